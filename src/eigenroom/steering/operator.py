"""The camera operator: turns a target, and the wishes of a person at the controls, into commands."""

from collections.abc import Sequence
from math import inf, isfinite

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.records import (
    Aim,
    Command,
    Follow,
    HeadLimits,
    Home,
    Loop,
    Move,
    Nudge,
    Observation,
    Pause,
    Request,
    Resume,
    Stop,
)
from eigenroom.room import Following
from eigenroom.steering.dead_zone import DeadZone
from eigenroom.steering.framing import eye_line_deg, next_hfov_deg, wanted_hfov_deg
from eigenroom.steering.motion import COMMAND_DELAY_S, SILENCE_S, HeadMotion
from eigenroom.steering.targets import Target

CATCH_UP_S = 0.2  # each move is timed to meet the subject this far ahead, so the next replaces it while under way
LONGEST_LEAD_S = 0.8
SETTLING_S, SETTLING_DEG_PER_S = 0.15, 10.0
HOMING_DEG_PER_S = 40.0
SEARCH_AFTER_S = 0.5
SAME_AIM_DEG = 0.02


class Operator:
    """Only ever asks for absolute moves, which end by themselves if this program dies."""

    def __init__(self, settings: Following) -> None:
        self._settings = settings
        self.motion = HeadMotion()
        self.loop: Loop = "home"  # "open" stands for following; whether a face closes the loop is not known here
        self.aspect = 16 / 9
        self._obeying: Pause | Home | None = None
        self._resume_at_s = inf
        self._subject: int | None = None
        self._dead_zone = DeadZone()
        self._lost_at_s = self._stepped_at_s = -inf

    def step(self, observation: Observation, target: Target | None) -> Command | None:
        """The command for this step, or None if the last one stands. Give `hear` the observation first."""
        now_s, limits = observation.now_s, observation.limits
        if now_s >= self._resume_at_s:
            self._obeying, self._resume_at_s = None, inf
        command = self._obey(self._timely(now_s, observation.requests), limits)
        # After a break in the frames, the subject needs a moment to be found again.
        if target is not None or (self.loop == "open" and now_s - self._stepped_at_s > SILENCE_S):
            self._lost_at_s = now_s
        self._stepped_at_s = now_s
        if isinstance(self._obeying, Pause):
            self.loop, self._subject = "manual", None
        elif limits is not None and self.motion.aims:
            command = self._unless_standing(self._choose(now_s, limits, target))
        if command is not None:
            self.motion.sent(now_s, command)
        return command

    def hear(self, observation: Observation) -> str | None:
        """Take the camera's answers, and yield if another controller has moved it. Returns a warning to give."""
        pushes = [self.motion.heard(reading) for reading in observation.readings]
        if not any(pushes) or (isinstance(self._obeying, Pause) and self._resume_at_s == inf):
            return None
        first, wait_s = self._resume_at_s == inf, self._settings.resume_after_s
        self._obeying, self._resume_at_s = Pause(), observation.now_s + wait_s
        return (
            f"Another controller moved the active camera. Following resumes {wait_s:g} s after it lets go." * first
            or None
        )

    def _timely(self, now_s: float, requests: Sequence[Request]) -> Sequence[Request]:
        """Nudges pile up while the frames or the camera's answers are missing, and would come as one long swing."""
        since_s = min(self._stepped_at_s, self.motion.aims.latest_s if self.motion.aims else -inf)
        if now_s - since_s <= SILENCE_S:
            return requests
        return [Pause() if isinstance(request, Nudge) else request for request in requests]

    def _obey(self, requests: Sequence[Request], limits: HeadLimits | None) -> Command | None:
        command: Command | None = None
        for request in requests:
            match request:
                case Pause():
                    self._obeying, command = request, Stop()
                case Home():
                    self._obeying = request
                case Resume() | Follow():
                    self._obeying, command = None, None
                case Nudge():
                    self._obeying, command = Pause(), self._nudged(request, command, limits)
                case _:
                    continue
            self._resume_at_s = inf
        return command

    def _nudged(self, nudge: Nudge, pending: Command | None, limits: HeadLimits | None) -> Command:
        # Quick nudges add up, but the first starts from the picture, not from where following was heading.
        earlier = pending if isinstance(pending, Move) else self.motion.standing if self.loop == "manual" else None
        aim = earlier.aim if earlier else self.motion.aim
        if aim is None or limits is None or not (isfinite(nudge.pan_deg + nudge.tilt_deg) and 0 < nudge.zoom < inf):
            return Stop()
        goal_deg = np.array([aim.pan_deg + nudge.pan_deg, aim.tilt_deg + nudge.tilt_deg])
        speeds = np.abs([nudge.pan_deg, nudge.tilt_deg]).clip(1) / CATCH_UP_S
        return self._move(limits, goal_deg, aim.hfov_deg / nudge.zoom, speeds)

    def _choose(self, now_s: float, limits: HeadLimits, target: Target | None) -> Command | None:
        if target is not None and self._obeying is None:
            self.loop = "open"
            return self._follow(now_s, limits, target)
        was_following, self._subject = self.loop == "open", None
        widest_deg = self._settings.hfov_deg or limits.hfov_deg[1]
        if self._obeying or now_s - self._lost_at_s >= self._settings.home_after_s:
            self.loop = "home"
            return self._move(limits, np.array(self._settings.home_deg), widest_deg, np.full(2, HOMING_DEG_PER_S))
        self.loop = "lost"
        if was_following:
            return Stop()
        if self.motion.standing is None and now_s - self._lost_at_s >= SEARCH_AFTER_S:
            return self._move(limits, self.motion.aims.latest[:2], widest_deg, np.full(2, SETTLING_DEG_PER_S))
        return None

    def _follow(self, now_s: float, limits: HeadLimits, target: Target) -> Move:
        settings, standing = self._settings, self.motion.standing
        if target.id != self._subject:
            self._subject, self._dead_zone = target.id, DeadZone()
        acts_s = now_s + COMMAND_DELAY_S
        camera_deg = self.motion.bearing_deg(acts_s)
        hfov_deg = standing.aim.hfov_deg if standing else float(self.motion.aims.latest[2])
        self._dead_zone.step(target.time_s, target.bearing_deg, target.rate_deg_per_s, settings.dead_zone * hfov_deg)
        held_deg = self._dead_zone.held_deg
        ahead_s = min(acts_s - target.time_s, LONGEST_LEAD_S) + CATCH_UP_S
        goal_deg = target.bearing_deg + target.rate_deg_per_s * ahead_s if held_deg is None else held_deg
        off_deg = float(np.abs(self._within(limits, target.bearing_deg) - camera_deg).max())
        wanted_deg = wanted_hfov_deg(settings, target, off_deg, self.aspect)
        hfov_deg = next_hfov_deg(settings, limits, hfov_deg, wanted_deg, fresh=target.fresh, moving=held_deg is None)
        goal_deg = goal_deg - (0, eye_line_deg(settings, hfov_deg, self.aspect) if target.eyes else 0)
        way_deg = np.abs(self._within(limits, goal_deg) - camera_deg)
        speeds = way_deg / CATCH_UP_S if held_deg is None else (way_deg / SETTLING_S).clip(SETTLING_DEG_PER_S)
        return self._move(limits, goal_deg, hfov_deg, speeds)

    def _within(self, limits: HeadLimits, bearing_deg: Floats) -> Floats:
        pan_deg, tilt_deg = bearing_deg.tolist()
        pan_deg = _clipped(pan_deg, self._settings.pan_limits_deg, limits.pan_deg)
        return np.array([pan_deg, _clipped(tilt_deg, self._settings.tilt_limits_deg, limits.tilt_deg)])

    def _move(self, limits: HeadLimits, goal_deg: Floats, hfov_deg: float, deg_per_s: Floats) -> Move:
        hfov_deg = _clipped(hfov_deg, limits.hfov_deg)
        pan_deg, tilt_deg = self._within(limits, goal_deg).tolist()
        return Move(Aim(pan_deg, tilt_deg, hfov_deg), *deg_per_s.clip(0.1, limits.top_deg_per_s).tolist())

    def _unless_standing(self, command: Command | None) -> Command | None:
        if not (isinstance(command, Move) and (standing := self.motion.standing)):
            return command
        new, old = command.aim, standing.aim
        change_deg = (
            abs(new.pan_deg - old.pan_deg) + abs(new.tilt_deg - old.tilt_deg) + abs(new.hfov_deg - old.hfov_deg)
        )
        return command if change_deg > SAME_AIM_DEG else None


def _clipped(value: float, *spans: tuple[float, float] | None) -> float:
    """To each span in turn, so the last always holds."""
    for least, greatest in filter(None, spans):
        value = min(max(value, least), greatest)
    return value
