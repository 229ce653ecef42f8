"""One person's look: a steadied head direction, and a zone that does not flicker."""

from dataclasses import dataclass
from math import dist, exp, radians

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.attention.screen_points import ScreenPoint, meet_wall, onto_screen, zone_at, zones_around
from eigenroom.geometry import head_angles_in_room_deg
from eigenroom.records import Event, Look, Point
from eigenroom.room import AWAY, Screen

STEADYING_S = 0.25
TURN_DEG = 6.0  # a change this large is a turn of the head, not noise, and is followed at once
BORDER_DEG = 1.5  # how far a look must pass a border to leave its zone
NEW_ZONE_S = 0.06  # a new zone must outlast a single frame
DOUBT_DEG = 4.0  # about the error of a reading


@dataclass(frozen=True, slots=True, eq=False)
class Facing:
    """One reading of a head."""

    direction_room: Floats  # (3,) unit vector
    score: float
    label: str | None = None  # a taught pose's name, which decides the zone if it names one


class LookFilter:
    def __init__(self, person_id: int, screen: Screen | None, dwell_s: float, time_s: float, facing: Facing) -> None:
        self._id, self._screen, self._dwell_s = person_id, screen, dwell_s
        self._facing, self._direction, self.read_at_s = facing, facing.direction_room, time_s
        self._zone: str | None = None
        self._zone_since_s: float | None = None
        self._leaving_since_s: float | None = None
        self._dwelt = False

    def add(self, time_s: float, facing: Facing) -> None:
        turn = float(np.linalg.norm(facing.direction_room - self._direction)) / radians(TURN_DEG)
        kept = exp(-(time_s - self.read_at_s) / STEADYING_S - turn**2)
        blend = kept * self._direction + (1 - kept) * facing.direction_room
        self._facing, self._direction, self.read_at_s = facing, blend / np.linalg.norm(blend), time_s

    def look(self, time_s: float, head_m: Point) -> tuple[Look, list[Event]]:
        yaw_deg, pitch_deg = head_angles_in_room_deg(self._direction)
        if (screen := self._screen) is None:
            return Look(None, None, yaw_deg, pitch_deg, self._facing.score), []
        point_m = meet_wall(head_m, self._direction.tolist())
        m_per_deg = radians(dist(head_m, (0, *point_m))) if point_m else 0.0
        taught = self._taught_zone(screen)
        zone_now = taught or zone_at(screen, point_m)
        events = self._settle(time_s, taught or self._wanted_zone(screen, zone_now, point_m, BORDER_DEG * m_per_deg))
        agreeing = zones_around(screen, point_m, DOUBT_DEG * m_per_deg).count(self._zone)
        screen_m = onto_screen(screen, point_m) if point_m and self._zone != AWAY else None
        confidence = self._facing.score * (0.5 + agreeing / 8)
        crossed_to = None if zone_now == self._zone else zone_now or ""
        return Look(self._zone, screen_m, yaw_deg, pitch_deg, confidence, crossed_to), events

    def _taught_zone(self, screen: Screen) -> str | None:
        label = self._facing.label
        return label if label == AWAY or any(label == zone.name for zone in screen.rectangles) else None

    def _wanted_zone(
        self, screen: Screen, zone: str | None, point_m: ScreenPoint | None, border_m: float
    ) -> str | None:
        if zone == self._zone or self._zone_since_s is None:
            return zone
        around = zones_around(screen, point_m, border_m)
        # A zone narrower than the border is surrounded on all sides, and could otherwise never be entered.
        return self._zone if 0 < around.count(self._zone) < len(around) else zone

    def _settle(self, time_s: float, wanted: str | None) -> list[Event]:
        if wanted == self._zone:
            self._leaving_since_s = None
        elif self._leaving_since_s is None:
            self._leaving_since_s = self.read_at_s
        left = self._leaving_since_s is not None and self.read_at_s - self._leaving_since_s >= NEW_ZONE_S
        if left or self._zone_since_s is None:
            self._zone, self._zone_since_s, self._leaving_since_s, self._dwelt = wanted, time_s, None, False
            return [] if wanted is None else [Event("look", self._id, wanted)]
        duration_s = time_s - self._zone_since_s
        if self._dwelt or duration_s < self._dwell_s or self._zone in (None, AWAY):
            return []
        self._dwelt = True
        return [Event("dwell", self._id, self._zone, duration_s)]
