"""Scores a run of the simulated room against the simulator's truth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import dist

from eigenroom.records import Person, Record
from eigenroom.room import AWAY
from eigenroom.simulator.truth import TruePerson
from eigenroom.simulator.world import World

MATCH_M = 0.5  # a reported person farther than this from a true one is not them
MOST_FRAME_S = 1.0  # a longer gap between records is not counted as looking time


@dataclass(slots=True)
class Mean:
    total: float = 0.0
    count: int = 0

    def add(self, value: float) -> None:
        self.total += value
        self.count += 1

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count else None


@dataclass(eq=False)
class DemoScore:
    """Give it every record in turn. Only people in the wide camera's view are asked for.

    A settled look is a frame in which a visitor's head is in sight and has been still for half a second. It is read
    wrong if the zone differs, and also if the visitor or the look is missing from the record.
    """

    world: World
    frames: int = 0
    visitors: set[int] = field(default_factory=set)
    id_switches: int = 0
    false_people: int = 0  # summed over frames
    tracked: Mean = field(default_factory=Mean)
    floor_error_m: Mean = field(default_factory=Mean)
    head_error_m: Mean = field(default_factory=Mean)
    looks_right: Mean = field(default_factory=Mean)
    true_zone_s: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    read_zone_s: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    _track_of: dict[int, int] = field(default_factory=dict)  # by visitor
    _time_s: float | None = None

    @property
    def found(self) -> int:
        return len(self._track_of)

    def add(self, record: Record) -> None:
        frame_s = 1 / self.world.fps if self._time_s is None else min(record.time_s - self._time_s, MOST_FRAME_S)
        self._time_s, self.frames = record.time_s, self.frames + 1
        truth = self.world.truth(record.time_s)
        matches = dict(self._matches(truth, record.people))
        self.false_people += len(record.people) - len(matches)
        for true in truth:
            if true.in_view:
                self._add_place(true, matches.get(true.id))
                self._add_look(true, matches.get(true.id), frame_s)

    def summary(self) -> str:
        """A few lines for people."""
        if not self.visitors:
            return f"Nobody came into view in these {self.frames} simulated frames, so there is nothing to score."
        rows = {
            "People found": f"{self.found} of {len(self.visitors)}, in {_percent(self.tracked)} of their frames",
            "Id switches": str(self.id_switches),
            "False people": f"{self.false_people / self.frames:.2f} a frame",
            "Mean error": f"{_cm(self.floor_error_m)} on the floor, {_cm(self.head_error_m)} at the head",
            "Settled looks": f"{_percent(self.looks_right)} read right, of {self.looks_right.count}",
            "Seconds looked": ", ".join(
                f"{zone} {self.read_zone_s[zone]:.1f} (truly {self.true_zone_s[zone]:.1f})" for zone in self._zones()
            ),
        }
        heading = f"Simulated figures, against the simulator's own truth over {self.frames} frames:"
        return "\n".join([heading, *(f"  {name:<16}{text}" for name, text in rows.items())])

    def _zones(self) -> list[str]:
        return [*(zone.name for zone in self.world.screen.rectangles), AWAY]

    def _matches(self, truth: Sequence[TruePerson], people: Sequence[Person]) -> Iterator[tuple[int, Person]]:
        """Last frame's pairs hold while they are near; the rest pair off nearest first."""
        pairs = [
            (self._track_of.get(true.id) != person.id, dist(true.floor_m, person.floor_m), true.id, index)
            for true, (index, person) in product(truth, enumerate(people))
            if person.floor_m is not None
        ]
        visitors, indices = set(), set()
        for _, apart_m, visitor, index in sorted(pairs):
            if apart_m <= MATCH_M and visitor not in visitors and index not in indices:
                visitors.add(visitor)
                indices.add(index)
                yield visitor, people[index]

    def _add_place(self, true: TruePerson, person: Person | None) -> None:
        self.visitors.add(true.id)
        self.tracked.add(person is not None)
        if person is None or person.floor_m is None:
            return
        self.id_switches += self._track_of.get(true.id, person.id) != person.id
        self._track_of[true.id] = person.id
        self.floor_error_m.add(dist(true.floor_m, person.floor_m))
        if person.head_m is not None:
            self.head_error_m.add(dist(true.head_m, person.head_m))

    def _add_look(self, true: TruePerson, person: Person | None, frame_s: float) -> None:
        read, crossed_to = (person.look.zone, person.look.crossed_to) if person and person.look else (None, None)
        faced = read if crossed_to is None else crossed_to
        for seconds, zone in ((self.true_zone_s, true.zone), (self.read_zone_s, faced)):
            if zone:
                seconds[zone] += frame_s
        if true.settled and true.head_visible and true.zone is not None:
            self.looks_right.add(read == true.zone)


def _percent(share: Mean) -> str:
    return "none" if share.value is None else f"{share.value:.1%}"


def _cm(error_m: Mean) -> str:
    return "unknown" if error_m.value is None else f"{100 * error_m.value:.1f} cm"
