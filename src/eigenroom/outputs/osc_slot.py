"""One person's messages among our own OSC addresses."""

import struct
from collections.abc import Mapping

from eigenroom.outputs.osc_bytes import element, element_start, int32
from eigenroom.records import Pair, Person

# Few receivers know OSC's nil, so a leading 1 or 0 says whether a measure's numbers mean anything.
MEASURES = {"floor": "iff", "head": "ifff", "hand/left": "ifff", "hand/right": "ifff", "look": "ifff", "screen": "iff"}
NO_HANDS, ZEROS_2, ZEROS_3 = Pair(), (0.0, 0.0), (0.0, 0.0, 0.0)


class Slot:
    """The addresses are laid out once, so that all of a person's numbers are packed in one native call."""

    def __init__(self, root: str, number: int, zone_numbers: Mapping[str | None, int], with_name: bool) -> None:
        self.number, self._at = number, f"{root}/person/{number}"
        self._zone_numbers, self._with_name = zone_numbers, with_name
        starts = {element_start(f"{self._at}/{name}", tags): tags for name, tags in {"id": "i", **MEASURES}.items()}
        self._starts = tuple(starts)
        self._pack = struct.Struct(">" + "".join(f"{len(start)}s{tags}" for start, tags in starts.items())).pack
        self._said: tuple[int, str | None, str | None] | None = None
        self._id, self._words = 0, b""

    def elements(self, person: Person) -> bytes:
        at_id, at_floor, at_head, at_left, at_right, at_look, at_screen = self._starts
        floor_m, head_m, hands, look = person.floor_m, person.head_m, person.hands_m or NO_HANDS, person.look
        zone, screen_m = (look.zone, look.screen_m) if look else (None, None)
        if (said := (person.id, zone, person.name)) != self._said:
            self._said, self._id, self._words = said, int32(person.id), self._text_elements(zone, person.name)
        numbers = self._pack(
            at_id, self._id,
            at_floor, floor_m is not None, *(floor_m or ZEROS_2),
            at_head, head_m is not None, *(head_m or ZEROS_3),
            at_left, hands.left is not None, *(hands.left or ZEROS_3),
            at_right, hands.right is not None, *(hands.right or ZEROS_3),
            at_look, look is not None, *((look.yaw_deg, look.pitch_deg, look.confidence) if look else ZEROS_3),
            at_screen, screen_m is not None, *(screen_m or ZEROS_2),
        )  # fmt: skip
        return numbers + self._words

    def _text_elements(self, zone: str | None, name: str | None) -> bytes:
        zone_element = element(f"{self._at}/zone", "is", self._zone_numbers.get(zone, 0), zone or "")
        return zone_element + element(f"{self._at}/name", "s", name or "") if self._with_name else zone_element
