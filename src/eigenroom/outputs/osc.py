"""Our own OSC addresses, for what Augmenta and TUIO lack: heads, hands, looks, names and events.

Each person has a numbered slot in the address, because patching tools make one channel per address.
"""

import re

from eigenroom.bodies.roster import MOST_PEOPLE
from eigenroom.errors import InputError
from eigenroom.outputs.osc_bytes import bundles, element, element_packer, int32
from eigenroom.outputs.osc_slot import Slot
from eigenroom.outputs.udp import UdpSender
from eigenroom.records import Event, Person, Record, Result
from eigenroom.room import Output, Room

PORT = 9000
NOBODY = Person(id=0, box=(0.0, 0.0, 0.0, 0.0))
REPEAT_S = 1.0  # empty slots are sent this often, in case a datagram was lost


def open_sender(output: Output, room: Room) -> UdpSender:
    assert output.url is not None
    root = output.url.parts.path.rstrip("/") or "/eigenroom"
    if not re.fullmatch(r"(/[\w.-]+)+", root, re.ASCII):
        raise InputError(f"[[output]] {output}: an OSC address takes only letters, digits and _ . - between slashes.")
    zones = [zone.name for zone in room.screen.rectangles] if room.screen else []
    sender = UdpSender(output, PORT, RoomOsc(root, zones, output.with_names))
    sender.clear()  # patches hold each address's last value, so empty the slots that a crashed run left
    return sender


class RoomOsc:
    def __init__(self, root: str, zones: list[str], with_names: bool) -> None:
        self._root, self._with_names = root, with_names
        self._frame, self._count = element_packer(f"{root}/frame", "if"), element_packer(f"{root}/count", "i")
        self._zones = element_packer(f"{root}/zones", "i" * len(zones))
        self._zone_numbers: dict[str | None, int] = {zone: number for number, zone in enumerate(zones, 1)}
        self._slots: list[Slot] = []  # every one that was ever needed, and at least one
        self._seats: dict[int, Slot] = {}  # by person id; the lowest slot that was free on arrival
        self._repeat_at_s = 0.0
        self._free_slot()
        self._never_cleared = range(2, MOST_PEOPLE + 1)

    def datagrams(self, result: Result) -> list[bytes]:
        record, seats_before = result.record, self._seats
        runs = [self._frame(int32(record.frame), record.time_s), *self._state(record)]
        for event in record.events:
            runs.append(self._event(event, seats_before | self._seats))
        camera = record.camera
        if camera and camera.pan_deg is not None:
            aim_deg = camera.pan_deg, camera.tilt_deg or 0.0, camera.hfov_deg or 0.0
            runs.append(element(f"{self._root}/camera", "isfff", int32(camera.subject or 0), camera.loop, *aim_deg))
        return bundles(runs)

    def farewell(self) -> list[bytes]:
        numbers, self._never_cleared = self._never_cleared, range(0)
        others = [self._slot(number).elements(NOBODY) for number in numbers]
        return bundles([*self._state(Record("", 0, self._repeat_at_s)), *others])

    def _state(self, record: Record) -> list[bytes]:
        runs = [self._count(len(record.people))]
        if self._zone_numbers:
            looked_at = [person.look.zone for person in record.people if person.look]
            runs.append(self._zones(*map(looked_at.count, self._zone_numbers)))
        for slot in self._reseat(record):
            runs.append(slot.elements(NOBODY))
        for person in record.people:
            runs.append(self._seats[person.id].elements(person))
        return runs

    def _reseat(self, record: Record) -> list[Slot]:
        """Give each newcomer a slot, and return the slots to report as empty."""
        ids, candidates = [person.id for person in record.people], []
        if ids != list(before := self._seats):
            candidates = list(before.values())
            self._seats = {id: before[id] for id in ids if id in before}
            for id in ids:
                if id not in self._seats:
                    self._seats[id] = self._free_slot()
        if record.time_s >= self._repeat_at_s:
            candidates, self._repeat_at_s = self._slots, record.time_s + REPEAT_S
        return candidates and [slot for slot in candidates if slot not in self._seats.values()]

    def _free_slot(self) -> Slot:
        if len(self._seats) == len(self._slots):
            self._slots.append(self._slot(len(self._slots) + 1))
        return next(slot for slot in self._slots if slot not in self._seats.values())

    def _slot(self, number: int) -> Slot:
        return Slot(self._root, number, self._zone_numbers, self._with_names)

    def _event(self, event: Event, seats: dict[int, Slot]) -> bytes:
        id = event.id or 0
        text = event.zone or event.name or event.label or event.message or ""
        fields = int32(id), seats[id].number if id in seats else 0, text, event.hand or "", event.duration_s or 0.0
        return element(f"{self._root}/event/{event.type}", "iissf", *fields)
