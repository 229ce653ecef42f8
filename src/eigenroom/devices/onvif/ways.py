"""Three ways to bring an ONVIF camera to a goal. Each is asked again after every position reading.

Vectors are (pan, tilt, zoom): the camera's own degrees, and a zoom from 0 to 1.
"""

from dataclasses import dataclass
from datetime import timedelta
from time import monotonic
from typing import Any, Protocol

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.devices.driver import Refused
from eigenroom.devices.onvif.session import Session

SPACES = "http://www.onvif.org/ver10/tptz/PanTiltSpaces/"
NEAR = np.array([0.25, 0.25, 0.01])
SLOWEST = 0.02  # of full speed; 0 would mean "do not move"


@dataclass(slots=True)
class Axes:
    """How the camera counts, and where it is."""

    spans_deg: Floats  # (2, 2): least and greatest pan and tilt
    top_deg_per_s: Floats  # (2,)
    position: Floats
    space: str = SPACES + "PositionGenericSpace"
    zooms: bool = False
    hfov_deg: float = 60.0
    changed_s: float = 0.0

    def from_camera(self, x: float, y: float) -> Floats:
        least, greatest = self.spans_deg.T
        if self.space.endswith("Degrees"):
            return np.array([x, y])
        return np.asarray(least + (np.array([x, y]) + 1) / 2 * (greatest - least))

    def to_camera(self, place: Floats) -> Floats:
        least, greatest = self.spans_deg.T
        if self.space.endswith("Degrees"):
            return place
        return np.append(2 * (place[:2] - least) / (greatest - least) - 1, place[2])

    def vector(self, values: Floats, space: str, *, zoom: bool = True) -> dict[str, Any]:
        x, y, z = (round(float(value), 4 + 2 * (space == self.space)) + 0.0 for value in values)
        return {"PanTilt": {"x": x, "y": y, "space": space}} | ({"Zoom": {"x": z}} if self.zooms and zoom else {})


@dataclass(frozen=True, slots=True, eq=False)
class Goal:
    place: Floats
    speeds: Floats  # as shares of full speed


class Way(Protocol):
    name: str  # the ONVIF operation

    @property
    def driving(self) -> bool:
        """Whether the camera was told to move and would not end by itself."""

    def pursue(self, goal: Goal) -> None: ...

    def forget(self) -> None:
        """The camera was stopped."""


class Absolute:
    name, driving = "AbsoluteMove", False

    def __init__(self, session: Session, axes: Axes) -> None:
        self._session, self._axes = session, axes
        self._sent: Goal | None = None
        self._takes_speed = True

    def pursue(self, goal: Goal) -> None:
        if goal is self._sent:
            return
        position = self._axes.vector(self._axes.to_camera(goal.place), self._axes.space)
        # The standard lets a camera take x for the speed of the whole move, so that must serve the tilt too.
        speeds = np.r_[goal.speeds[:2].max(), goal.speeds[1:]]
        speed = self._axes.vector(speeds, SPACES + "GenericSpeedSpace", zoom=False)
        self._takes_speed = _call(self._session, self.name, {"Position": position}, self._takes_speed, Speed=speed)
        self._sent = goal

    def forget(self) -> None:
        self._sent = None


class Relative:
    """Steps from rest to rest. The standard leaves a step's size open, so each one corrects our idea of it."""

    name, driving = "RelativeMove", False
    START_S, REST_S, MOST_STEPS = 0.8, 0.25, 4

    def __init__(self, session: Session, axes: Axes, space: str) -> None:
        self._session, self._axes, self._space = session, axes, space
        self._gains = np.ones(3)  # what the camera does, over what we expect
        self._goal: Goal | None = None
        self._step: tuple[float, Floats, Floats] | None = None  # when, from where, and how far at a gain of 1
        self._steps = 0

    def pursue(self, goal: Goal) -> None:
        if goal is not self._goal:
            self._goal, self._steps = goal, 0
        if not self._at_rest():
            return
        self._learn()
        error = goal.place - self._axes.position
        error[np.abs(error) <= NEAR] = 0
        if not error.any():
            self._steps = self.MOST_STEPS  # from here on, any difference is an operator's doing
        if self._steps < self.MOST_STEPS:
            reach = self._reach()
            step = np.clip(error / self._gains / reach, -1, 1)
            self._step, self._steps = (monotonic(), self._axes.position, step * reach), self._steps + 1
            self._session.call(self.name, Translation=self._axes.vector(step, self._space))

    def forget(self) -> None:
        self._step = None

    def _reach(self) -> Floats:
        """How far a step of 1 goes. Of the usual readings, the generic space gets the one that cannot overshoot."""
        if self._space.endswith("Fov"):
            return np.array([self._axes.hfov_deg / 2, self._axes.hfov_deg / 2 * 9 / 16, 1])
        return np.append(np.ptp(self._axes.spans_deg, axis=1), 1)

    def _at_rest(self) -> bool:
        if self._step is None:
            return True
        sent_s, changed_s = self._step[0], self._axes.changed_s
        return monotonic() > (changed_s + self.REST_S if changed_s > sent_s else sent_s + self.START_S)

    def _learn(self) -> None:
        if self._step is not None:
            _, start, expected = self._step
            moved, self._step = self._axes.position - start, None
            telling = (np.abs(expected) > 4 * NEAR) & (np.abs(moved) > np.abs(expected) / 5)
            self._gains[telling] = np.clip(moved[telling] / expected[telling], -4, 4)


class Continuous:
    """Sets velocities from the distance left. An axis that has arrived or overshot rests until the next goal.

    When all have arrived it ceases `driving`, and the camera must then be halted.
    """

    name = "ContinuousMove"
    APPROACH_S, RENEW_S, WRONG_WAY_S, FULL_ZOOM_S = 0.5, 0.4, 0.8, 3.0
    STICKING_S, UNSTICKING_SPEED = 0.9, 0.1

    def __init__(self, session: Session, axes: Axes) -> None:
        self._session, self._axes = session, axes
        self._takes_timeout = True
        self._slowest, self._idle_s = SLOWEST, 0.0
        self._signs = np.ones(3)  # some cameras count velocity and position in opposite directions
        self._goal: Goal | None = None
        self._heading: Floats = np.zeros(3)
        self._velocity: Floats = np.zeros(3)
        self._last_position, self._sent_s = axes.position, 0.0
        self._wrong_since_s = np.full(3, np.inf)

    @property
    def driving(self) -> bool:
        return bool(self._velocity.any())

    def pursue(self, goal: Goal) -> None:
        error = goal.place - self._axes.position
        self._check_direction()
        if goal is not self._goal:
            self._goal, self._heading = goal, np.sign(error)
        self._heading[error * self._heading <= NEAR] = 0
        full_per_s = np.r_[self._axes.top_deg_per_s, 1 / self.FULL_ZOOM_S]
        if not self.driving:
            self._idle_s = monotonic()
        elif monotonic() > max(self._idle_s, self._axes.changed_s) + self.STICKING_S:
            self._slowest = self.UNSTICKING_SPEED  # it takes a smaller velocity for none
        speeds = np.minimum(np.abs(error) / self.APPROACH_S / full_per_s, goal.speeds).clip(self._slowest)
        velocity = self._heading * np.round(speeds, 2)
        changed, self._velocity = (velocity != self._velocity).any(), velocity
        if velocity.any() and (changed or monotonic() > self._sent_s + self.RENEW_S):
            self._sent_s = monotonic()
            self._send(velocity * self._signs)

    def forget(self) -> None:
        self._goal, self._velocity = None, np.zeros(3)

    def _send(self, velocity: Floats) -> None:
        needed = {"Velocity": self._axes.vector(velocity, SPACES + "VelocityGenericSpace")}
        self._takes_timeout = _call(self._session, self.name, needed, self._takes_timeout, Timeout=timedelta(seconds=1))

    def _check_direction(self) -> None:
        progress = (self._axes.position - self._last_position) * self._velocity
        self._last_position = self._axes.position
        self._wrong_since_s[progress < 0] = np.minimum(self._wrong_since_s[progress < 0], monotonic())
        self._wrong_since_s[(progress > 0) | (self._velocity == 0)] = np.inf
        if (backwards := monotonic() - self._wrong_since_s > self.WRONG_WAY_S).any():
            self._signs[backwards] *= -1
            self._wrong_since_s[backwards], self._sent_s = np.inf, 0.0


def _call(session: Session, name: str, needed: dict[str, Any], with_extras: bool, **extras: Any) -> bool:
    """Some cameras refuse optional arguments. Returns whether to go on giving them."""
    if with_extras:
        try:
            session.call(name, **needed, **extras)
        except Refused:
            pass
        else:
            return True
    session.call(name, **needed)
    return False
