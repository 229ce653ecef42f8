"""The figures of a whole room, or of one marker's part of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from eigenroom.experiments.report.tally import RoomTally
from eigenroom.experiments.report.visits import NO_ZONE, SCREEN_CELL_M, UNKNOWN, Part, Stay, Visit
from eigenroom.room import AWAY, Screen

OFF_SCREEN = (AWAY, UNKNOWN)
LAST_ZONES = (NO_ZONE, *OFF_SCREEN)


@dataclass(frozen=True, slots=True)
class Attendance:
    """One visitor over one or more stays. First looks count from the first stay's start."""

    visit: Visit
    time_s: dict[str, float]
    looks: dict[str, int]
    first_look_s: dict[str, float]

    @classmethod
    def of(cls, stays: Sequence[Stay]) -> "Attendance":
        whole = cls(stays[0].visit, {}, {}, {})
        for stay in stays:
            for zone, tally in stay.zones.items():
                whole.time_s[zone] = whole.time_s.get(zone, 0.0) + tally.time_s
                whole.looks[zone] = whole.looks.get(zone, 0) + tally.looks
                if tally.first_at_s is not None:
                    whole.first_look_s.setdefault(zone, tally.first_at_s - stays[0].began_at_s)
        return whole

    @property
    def present_s(self) -> float:
        return sum(self.time_s.values())

    @property
    def on_screen_s(self) -> float:
        return sum((time_s for zone, time_s in self.time_s.items() if zone not in OFF_SCREEN), 0.0)

    @property
    def screen_looks(self) -> int:
        return sum(looks for zone, looks in self.looks.items() if zone not in OFF_SCREEN)

    @property
    def first_look(self) -> tuple[float, str] | None:
        """When and where this visitor first looked at the screen."""
        return min(((at_s, zone) for zone, at_s in self.first_look_s.items() if zone not in OFF_SCREEN), default=None)


@dataclass(frozen=True, slots=True)
class ZoneFigures:
    zone: str
    time_s: float
    share: float  # of all time present
    looks: int
    visitors: int  # who looked at it
    median_first_look_s: float | None


class Summary:
    def __init__(self, label: str, parts: Sequence[Part], attendances: list[Attendance], zones: list[str]) -> None:
        self.label, self.parts, self.attendances = label, parts, attendances
        self.observed_s = sum(part.observed_s for part in parts)
        self.visitors = len({one.visit for one in attendances})
        self.present_s = [one.present_s for one in attendances]
        self.first_look_s = [first[0] for one in attendances if (first := one.first_look)]
        self.lookers = len({one.visit for one in attendances if one.first_look})
        self.person_s = sum(self.present_s)
        self.on_screen_s = sum(one.on_screen_s for one in attendances)
        self.zones = [self._figures(zone) for zone in zones]
        self.time_s = {figures.zone: figures.time_s for figures in self.zones}
        self.moves: Counter[tuple[str, str]] = Counter()
        for part in parts:
            self.moves.update(part.moves)

    @property
    def median_present_s(self) -> float | None:
        return _median(self.present_s)

    @property
    def median_first_look_s(self) -> float | None:
        return _median(self.first_look_s)

    def _figures(self, zone: str) -> ZoneFigures:
        time_s = sum((one.time_s.get(zone, 0.0) for one in self.attendances), 0.0)
        looks = sum(one.looks.get(zone, 0) for one in self.attendances)
        lookers = [one for one in self.attendances if zone in one.first_look_s]
        first_look_s = _median([one.first_look_s[zone] for one in lookers])
        share = time_s / self.person_s if self.person_s else 0.0
        return ZoneFigures(zone, time_s, share, looks, len({one.visit for one in lookers}), first_look_s)


class RoomSummary:
    """`screen`, where it is known, adds the zones that nobody looked at."""

    def __init__(self, tally: RoomTally, screen: Screen | None = None) -> None:
        self.tally, self.screen = tally, screen
        parts = [part for part in tally.parts.values() if part.label or part.observed_s or part.stays]
        self.zone_centres_m = _zone_centres_m(parts, screen)
        seen = {zone for part in parts for stay in part.stays for zone in stay.zones} | self.zone_centres_m.keys()
        self.zones = sorted(seen - set(LAST_ZONES), key=lambda zone: (self.zone_centres_m.get(zone, ()), zone))
        self.zones += [zone for zone in LAST_ZONES if zone in seen]
        self.whole = Summary("", parts, [Attendance.of(visit.stays) for visit in tally.visits], self.zones)
        self.by_marker = [
            Summary(part.label, [part], [Attendance.of([stay]) for stay in part.stays], self.zones) for part in parts
        ]


def _zone_centres_m(parts: Sequence[Part], screen: Screen | None) -> dict[str, tuple[float, float]]:
    """The middle of each zone's rectangle or, failing that, of the looks at it."""
    sums: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for part in parts:
        for zone, column, row, time_s in part.screen_cells():
            sums[zone][0] += time_s
            sums[zone][1] += time_s * (column + 0.5) * SCREEN_CELL_M
            sums[zone][2] += time_s * (row + 0.5) * SCREEN_CELL_M
    centres_m = {zone: (y / time_s, z / time_s) for zone, (time_s, y, z) in sums.items() if time_s}
    return centres_m | {
        zone.name: (sum(zone.y_m) / 2, sum(zone.z_m) / 2) for zone in (screen.rectangles if screen else ())
    }


def _median(values: Sequence[float]) -> float | None:
    return median(values) if values else None
