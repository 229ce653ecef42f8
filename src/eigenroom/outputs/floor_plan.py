"""People on a unit square, as Augmenta and TUIO want them: seen from above, with the screen along the top edge."""

import logging
from dataclasses import dataclass
from math import atan2, degrees, hypot

from eigenroom.outputs.osc_bytes import int32
from eigenroom.records import Result
from eigenroom.room import Output, Room
from eigenroom.room.values import FloorArea

USUAL_FLOOR = FloorArea(x_m=(0.0, 4.6), y_m=(-2.3, 2.3))
WALKING_M_PER_S = 0.15  # slower than this, the direction is noise
EYES_TO_CROWN_M = 0.12
EDGE_M = 0.15  # keeps someone who stands on an output's own edge from flickering in and out
log = logging.getLogger(__name__)


@dataclass(slots=True)
class Dot:
    """One person. x runs to the right of someone facing the screen, and y out into the room, both from 0 to 1."""

    id: int  # as sent
    arrived_s: float
    time_s: float
    x: float = 0.0
    y: float = 0.0
    x_per_s: float = 0.0
    y_per_s: float = 0.0
    speed_per_s: float = 0.0
    acceleration: float = 0.0  # the change of speed per second
    heading_deg: float = 90.0  # of the walk, counter-clockwise from +x; kept while standing
    height_m: float = 0.0


class FloorPlan:
    def __init__(self, output: Output, room: Room) -> None:
        if room.wide is None:
            log.warning("[[output]] %s will show nobody: places on the floor need a [wide] camera.", output)
        self._own_floor = output.floor
        floor = output.floor or room.tracking.floor or USUAL_FLOOR
        (near_m, far_m), (left_m, right_m) = floor.x_m, floor.y_m
        self._corner_m, self.size_m = (left_m, near_m), (right_m - left_m, far_m - near_m)
        self.dots: dict[int, Dot] = {}  # oldest first; a new dictionary whenever someone comes or goes

    def update(self, result: Result) -> None:
        """Dots are moved in place and without calls, which costs a third of making new ones."""
        (left_m, near_m), (width_m, depth_m) = self._corner_m, self.size_m
        time_s, before, own_floor = result.record.time_s, self.dots, self._own_floor
        velocities = {body.id: body.velocity_m_per_s for body in result.bodies}
        present, arrivals = {}, False
        for person in result.record.people:
            floor_m, dot = person.floor_m, before.get(person.id)
            if not floor_m or (own_floor and not own_floor.holds(floor_m, margin_m=EDGE_M if dot else 0.0)):
                continue
            if dot is None:
                dot, arrivals = Dot(int32(person.id), time_s, time_s), True
            present[person.id] = dot
            x, y = (floor_m[1] - left_m) / width_m, (floor_m[0] - near_m) / depth_m
            dot.x = 0.0 if x < 0.0 else 1.0 if x > 1.0 else x
            dot.y = 0.0 if y < 0.0 else 1.0 if y > 1.0 else y
            outward, rightward = velocities.get(person.id) or (0.0, 0.0)
            dot.x_per_s, dot.y_per_s = rightward / width_m, outward / depth_m
            speed_per_s, step_s = hypot(dot.x_per_s, dot.y_per_s), time_s - dot.time_s
            dot.acceleration = (speed_per_s - dot.speed_per_s) / step_s if step_s > 1e-6 else 0.0
            dot.speed_per_s, dot.time_s = speed_per_s, time_s
            if hypot(outward, rightward) > WALKING_M_PER_S:
                dot.heading_deg = degrees(atan2(-outward, rightward)) % 360
            if person.head_m:
                dot.height_m = person.head_m[2] + EYES_TO_CROWN_M
        if arrivals or len(present) != len(before):
            self.dots = {id: dot for id, dot in before.items() if id in present} | present
