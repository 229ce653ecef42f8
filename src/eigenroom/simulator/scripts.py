"""What a simulated person does, written as a chain of actions that follow each other in time."""

from collections import defaultdict
from functools import lru_cache
from math import inf, pi, sin
from typing import Literal, Self

import numpy as np

from eigenroom.geometry import head_angles_in_room_deg, wrapped_deg
from eigenroom.records import Point
from eigenroom.simulator.curves import Curve
from eigenroom.simulator.figure import Figure
from eigenroom.simulator.layout import LEFT_DOOR_M, RIGHT_DOOR_M
from eigenroom.simulator.people import generate_person
from eigenroom.simulator.shapes import ramp, smoothed
from eigenroom.simulator.skeleton import Pose, Reach, room_from_body_at

Place = tuple[float, float]
Hand = Literal["left", "right"]
GLANCE_S, TURN_S, REACH_S, SIT_S = 0.45, 0.6, 0.6, 1.2
SETTLE_S = 0.5  # stillness after which a look counts as settled
SPEED_UP_S, KEY_S = 0.5, 0.1
STRIDE_M = 1.15  # two steps
COMFORTABLE_TURN_DEG = 35.0  # beyond this the body follows the head
SIT_BACK_M = 0.42  # from the ankles to the middle of the seat
_person_of = lru_cache(maxsize=8)(generate_person)  # one takes a good part of a second to make


class Script:
    """One person's doings. Each action starts when the one before ends; after the last they stay as they are.

    Args:
        person: a figure, or the seed of a generated one.
        at_m: where they are at `start_s`, before which they do not exist.
        yaw_deg: 0 faces the screen, + is their own right.
        fidget: scales the small movements of someone at rest, about half a degree; 0 is a statue.
    """

    def __init__(
        self,
        person: Figure | int,
        at_m: Place = LEFT_DOOR_M,
        *,
        start_s: float = 0.0,
        yaw_deg: float = 0.0,
        fidget: float = 1.0,
    ) -> None:
        self.figure = person if isinstance(person, Figure) else _person_of(person)
        self.start_s, self.end_s = start_s, inf
        self.now_s = start_s  # when the next action will start
        self._fidget, self._phase = fidget, sum(self.figure.name.encode()) + start_s
        first = {"x": at_m[0], "y": at_m[1], "body_yaw": yaw_deg, "yaw": yaw_deg, "sway_period": 2.0}
        self._curves = defaultdict(Curve, {name: Curve(value) for name, value in first.items()})
        self._unsettled = Curve()

    def stand(self, seconds: float) -> Self:
        """Stay as they are, standing or seated."""
        self.now_s += seconds
        return self

    def until(self, time_s: float) -> Self:
        """Stay as they are until this time."""
        return self.stand(max(0.0, time_s - self.now_s))

    def walk(self, *places_m: Place, m_per_s: float = 1.0, facing_deg: float | None = None) -> Self:
        """Walk a smooth path through the places, facing along it or keeping the head at `facing_deg`."""
        path_m = smoothed([self.floor_m(self.now_s), *places_m], 12 * len(places_m) + 1)
        along_m = np.cumsum([0, *np.linalg.norm(np.diff(path_m, axis=0), axis=1)])
        if along_m[-1] < 1e-3:
            return self
        seconds = along_m[-1] / m_per_s + SPEED_UP_S
        times_s = np.linspace(0, seconds, int(seconds / KEY_S) + 3)
        pace = np.clip(np.minimum(times_s, seconds - times_s) / SPEED_UP_S, 0, 1)
        gone_m = np.cumsum([0, *(pace[1:] + pace[:-1])])
        gone_m *= along_m[-1] / gone_m[-1]
        x, y = (np.interp(gone_m, along_m, axis) for axis in path_m.T)
        course_deg = np.unwrap(np.degrees(np.arctan2(np.gradient(y), -np.gradient(x))), period=360)
        course_deg += self._nearest_deg("body_yaw", course_deg[0]) - course_deg[0]
        head_deg = course_deg if facing_deg is None else self._nearest_deg("yaw", facing_deg)
        keys = {"x": x, "y": y, "stride": pace * min(1.0, m_per_s), "gone": self._curves["gone"].last + gone_m}
        for name, wanted in (("body_yaw", course_deg), ("yaw", head_deg), ("pitch", -4.0), ("roll", 0.0)):
            start = self._curves[name].last
            keys[name] = start + (wanted - start) * ramp(times_s, 0, TURN_S)
        for name, values in keys.items():
            self._curves[name].follow((self.now_s + times_s).tolist(), values.tolist())
        return self._move(float(seconds))

    def turn(self, yaw_deg: float) -> Self:
        """Turn body and head."""
        yaw_deg = self._nearest_deg("body_yaw", yaw_deg)
        return self._glide(TURN_S, body_yaw=yaw_deg, yaw=yaw_deg, pitch=0)._move(TURN_S)

    def look(self, yaw_deg: float, pitch_deg: float = 0.0, roll_deg: float = 0.0, *, seconds: float = 0.0) -> Self:
        """Turn the head to these room angles, and the body if need be; the whole takes at least `seconds`."""
        yaw_deg, end_s = self._nearest_deg("yaw", yaw_deg), self.now_s + seconds
        body_deg = self._body_yaw_for_deg(yaw_deg)
        turn_s = GLANCE_S + abs(body_deg - self._curves["body_yaw"].last) / 240
        self._glide(turn_s, yaw=yaw_deg, pitch=pitch_deg, roll=roll_deg, body_yaw=body_deg)
        return self._move(turn_s).until(end_s)

    def look_at(self, y_m: float, z_m: float = 1.5, *, seconds: float = 0.0) -> Self:
        """Point the head at a place on the screen's plane."""
        angles_deg, seated = (0.0, 0.0), self._curves["seated"].last
        for _ in range(2):  # turning the head moves the eyes
            body_deg = self._body_yaw_for_deg(self._nearest_deg("yaw", angles_deg[0]))
            eyes_m = self.figure.posed(Pose(self.floor_m(self.now_s), body_deg, *angles_deg, seated=seated)).eyes_m
            angles_deg = head_angles_in_room_deg((0, y_m, z_m) - eyes_m)
        return self.look(*angles_deg, seconds=seconds)

    def sway(self, lean_deg: float = 10.0, period_s: float = 2.0) -> Self:
        """From now on, rock the upper body from side to side; `sway(0)` ends it. It takes no time."""
        if lean_deg:
            self._curves["sway_period"].follow([self.now_s], [period_s])
        return self._glide(TURN_S, sway=lean_deg)

    def sit(self) -> Self:
        """Sit down, the feet staying put: a chair belongs `SIT_BACK_M` behind them."""
        return self._glide(SIT_S, seated=1)._move(SIT_S)

    def stand_up(self) -> Self:
        return self._glide(SIT_S, seated=0)._move(SIT_S)

    def raise_hand(self, hand: Hand = "right", seconds: float = 2.0) -> Self:
        """Hold a hand above the head for `seconds`, between raising and lowering it."""
        up_and_out = room_from_body_at(self._curves["body_yaw"].last) @ (0.15, 0.33 if hand == "left" else -0.33, 1)
        return self.reach(hand, tuple(up_and_out), seconds)

    def point_at(self, y_m: float, z_m: float = 1.5, hand: Hand = "right", seconds: float = 2.0) -> Self:
        """Point a straight arm at a place on the screen's plane."""
        shoulder_m = self.figure.posed(self.pose(self.now_s)).joint_m(hand.title() + "Arm")
        return self.reach(hand, tuple((0, y_m, z_m) - shoulder_m), seconds)

    def reach(self, hand: Hand, direction_room: Point, seconds: float = 2.0) -> Self:
        """Hold an arm out along any direction."""
        for axis, value in zip("xyz", direction_room, strict=True):
            self._curves[f"{hand}_{axis}"].follow([self.now_s], [value])
        self._glide(REACH_S, **{hand: 1}).stand(REACH_S + seconds)
        return self._glide(REACH_S, **{hand: 0}).stand(REACH_S)

    def enter(self, place_m: Place, m_per_s: float = 1.0) -> Self:
        """Walk from behind a doorway, through it, to a place."""
        return self.walk(_inside(self.floor_m(self.now_s)), place_m, m_per_s=m_per_s)

    def leave(self, door_m: Place | None = None, m_per_s: float = 1.0) -> Self:
        """Walk out by a doorway, the nearer unless one is given, and be gone."""
        door_m = door_m or (LEFT_DOOR_M if self.floor_m(self.now_s)[1] < 0 else RIGHT_DOOR_M)
        return self.walk(_inside(door_m), door_m, m_per_s=m_per_s).vanish()

    def vanish(self) -> Self:
        self.end_s = self.now_s
        return self

    def present(self, time_s: float) -> bool:
        return self.start_s <= time_s < self.end_s

    def settled(self, time_s: float) -> bool:
        """Whether they have neither walked, turned nor swayed for a moment."""
        return not self._unsettled(time_s) and not self._curves["sway"](time_s)

    def floor_m(self, time_s: float) -> Place:
        return self._curves["x"](time_s), self._curves["y"](time_s)

    def pose(self, time_s: float) -> Pose:
        def at(name: str) -> float:
            return self._curves[name](time_s)

        def fidget_deg(radians_per_s: float) -> float:
            return 0.5 * self._fidget * sin(radians_per_s * time_s + self._phase)

        def arm(hand: Hand) -> Reach | None:
            return Reach((at(f"{hand}_x"), at(f"{hand}_y"), at(f"{hand}_z")), at(hand)) if at(hand) else None

        lean_deg = at("sway") * sin(2 * pi * time_s / at("sway_period")) + fidget_deg(0.9)
        return Pose(
            floor_m=self.floor_m(time_s),
            body_yaw_deg=at("body_yaw"),
            yaw_deg=wrapped_deg(at("yaw") + fidget_deg(1.3)),
            pitch_deg=at("pitch") + fidget_deg(1.7),
            roll_deg=at("roll") - 0.4 * lean_deg,
            lean_deg=lean_deg,
            seated=at("seated"),
            stride=at("stride"),
            stride_phase=2 * pi * at("gone") / STRIDE_M,
            left_arm=arm("left"),
            right_arm=arm("right"),
        )

    def _glide(self, seconds: float, **values: float) -> Self:
        for name, value in values.items():
            self._curves[name].glide(self.now_s, seconds, value)
        return self

    def _move(self, seconds: float) -> Self:
        self._unsettled.follow([self.now_s, self.now_s + seconds + SETTLE_S], [1, 0])
        return self.stand(seconds)

    def _nearest_deg(self, name: str, angle_deg: float) -> float:
        """The same direction, written so that the curve turns the short way to it."""
        return self._curves[name].last + wrapped_deg(angle_deg - self._curves[name].last)

    def _body_yaw_for_deg(self, yaw_deg: float) -> float:
        body_deg = self._curves["body_yaw"].last
        twist_deg = wrapped_deg(yaw_deg - body_deg)
        if abs(twist_deg) <= COMFORTABLE_TURN_DEG or self._curves["seated"].last:
            return body_deg
        return body_deg + twist_deg - float(np.copysign(COMFORTABLE_TURN_DEG / 2, twist_deg))


def _inside(door_m: Place) -> Place:
    """Just inside the doorway, so that a path does not cut through its posts."""
    return door_m[0], 0.62 * door_m[1]
