"""One person's time in a room, and what counts as a look."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import floor

from eigenroom.room import AWAY
from eigenroom.storage.records_file import StoredPerson

NO_ZONE = "(no zone)"  # on the screen, but in none of its zones
UNKNOWN = "(unknown)"  # the head could not be read, or the room has no screen
SHORTEST_LOOK_S = 0.25  # less is a head passing over
LONGEST_UNREAD_S = 1.0  # a look survives this long without a reading
FLOOR_CELL_M, SCREEN_CELL_M = 0.1, 0.05
FLOOR_CELLS_PER_M, SCREEN_CELLS_PER_M = 1 / FLOOR_CELL_M, 1 / SCREEN_CELL_M

Grid = defaultdict[int, defaultdict[int, float]]  # seconds by cell; nested, as tuples are slow keys


def _grid() -> Grid:
    return defaultdict(lambda: defaultdict(float))


def _cells(grid: Grid) -> Iterator[tuple[int, int, float]]:
    return ((row, column, time_s) for row, times_s in grid.items() for column, time_s in times_s.items())


@dataclass(slots=True, eq=False)
class Part:
    """All that happened in a room under one marker's label."""

    label: str
    observed_s: float = 0.0
    floor: Grid = field(default_factory=_grid)
    screen: defaultdict[str, Grid] = field(default_factory=lambda: defaultdict(_grid))  # by zone
    moves: Counter[tuple[str, str]] = field(default_factory=Counter)
    stays: list["Stay"] = field(default_factory=list)

    def floor_cells(self) -> Iterator[tuple[int, int, float]]:
        """x and y in cells, and seconds."""
        return _cells(self.floor)

    def screen_cells(self) -> Iterator[tuple[str, int, int, float]]:
        """The zone, y and z in cells, and seconds."""
        return ((zone, *cell) for zone, grid in self.screen.items() for cell in _cells(grid))


@dataclass(slots=True)
class ZoneTally:
    time_s: float = 0.0
    looks: int = 0
    first_at_s: float | None = None  # on the visit's clock


@dataclass(slots=True, eq=False)
class Stay:
    """A visit from its start, or from a marker, to its end or the next marker."""

    visit: "Visit"
    part: Part
    began_s: float  # the record's time
    began_at_s: float  # on the visit's clock
    zones: defaultdict[str, ZoneTally] = field(default_factory=lambda: defaultdict(ZoneTally))


@dataclass(slots=True, eq=False)
class Visit:
    run: int
    id: int
    entered_s: float
    entered_epoch_s: float | None
    name: str | None = None
    stays: list[Stay] = field(default_factory=list)
    _clock_s: float = 0.0  # time present so far, which stands still through an outage
    _stay: Stay | None = None
    _steady_zone: str | None = None  # while frames in this zone only add to `_steady`'s time
    _steady: ZoneTally = field(default_factory=ZoneTally)
    _looking_at: str | None = None
    _last_looked_at: str | None = None  # kept through unread spells
    _turned_to: str | None = None  # not yet for long enough to be a look
    _turned_at_s: float = 0.0
    _turned_for_s: float = 0.0
    _unread_s: float = 0.0

    def add(self, person: StoredPerson, part: Part, time_s: float, lasting_s: float) -> None:
        """Count one frame. This is the report's inner loop.

        Looks follow the held `zone`. Time goes to the zone faced, as holding takes from one zone and gives to another.
        """
        if person.name is not None:
            self.name = person.name or self.name
        if person.floor_m is not None:
            x_m, y_m = person.floor_m
            part.floor[floor(x_m * FLOOR_CELLS_PER_M + 1e-9)][floor(y_m * FLOOR_CELLS_PER_M + 1e-9)] += lasting_s
        if (look := person.look) is None:
            zone = zone_now = UNKNOWN
        else:
            zone = look.zone or (NO_ZONE if look.screen_m else UNKNOWN)
            zone_now = zone if look.crossed_to is None else look.crossed_to or NO_ZONE
            if look.screen_m is not None and zone_now != AWAY:
                y_m, z_m = look.screen_m
                grid = part.screen[zone_now]
                grid[floor(y_m * SCREEN_CELLS_PER_M + 1e-9)][floor(z_m * SCREEN_CELLS_PER_M + 1e-9)] += lasting_s
        if zone == zone_now == self._steady_zone:
            self._steady.time_s += lasting_s
        else:
            stay = self._stay or self._begin_stay(part, time_s)
            stay.zones[zone_now].time_s += lasting_s
            self._follow_look(stay, zone, lasting_s)
        self._clock_s += lasting_s

    def end_stay(self) -> None:
        self._stay = self._steady_zone = None

    def _follow_look(self, stay: Stay, zone: str, lasting_s: float) -> None:
        tally, self._steady_zone = stay.zones[zone], None
        if zone == self._looking_at:
            self._turned_to, self._unread_s = None, 0.0
            if tally.first_at_s is None:  # a look that began before this stay's marker
                tally.first_at_s = self._clock_s
            self._steady_zone, self._steady = zone, tally
        elif zone == UNKNOWN:
            self._unread_s += lasting_s
            if self._unread_s > LONGEST_UNREAD_S:
                self._looking_at = self._turned_to = None
                self._steady_zone, self._steady = zone, tally
        else:
            self._turn(stay, zone, self._clock_s, lasting_s)

    def _begin_stay(self, part: Part, time_s: float) -> Stay:
        self._stay = Stay(self, part, time_s, self._clock_s)
        self.stays.append(self._stay)
        part.stays.append(self._stay)
        return self._stay

    def _turn(self, stay: Stay, zone: str, at_s: float, lasting_s: float) -> None:
        if zone != self._turned_to:
            self._turned_to, self._turned_at_s, self._turned_for_s = zone, at_s, 0.0
        self._turned_for_s += lasting_s
        self._unread_s = 0.0
        if self._turned_for_s < SHORTEST_LOOK_S - 1e-6:
            return
        tally = stay.zones[zone]
        tally.looks += 1
        if tally.first_at_s is None:
            tally.first_at_s = max(self._turned_at_s, stay.began_at_s)
        if self._last_looked_at and self._last_looked_at != zone:
            stay.part.moves[self._last_looked_at, zone] += 1
        self._looking_at = self._last_looked_at = zone
        self._turned_to = None
