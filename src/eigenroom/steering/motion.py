"""What the head has been told and has answered, and so where it is and where it will be."""

from collections import deque

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.records import Aim, AimReading, Command, Move
from eigenroom.steering.history import History

COMMAND_DELAY_S = 0.08  # until the motors answer
SILENCE_S = 1.5
AT_REST_DEG = 0.05
PUSHED_DEG = 1.5
PUSHED_ZOOM_SHARE = 0.15
SETTLING_S = 1.0


class HeadMotion:
    def __init__(self) -> None:
        self.aims = History(3)  # pan, tilt and field of view, as answered
        self.standing: Move | None = None  # the move in force
        self._sent: deque[tuple[float, Command]] = deque(maxlen=64)
        self._rest: Floats | None = None

    @property
    def aim(self) -> Aim | None:
        return Aim(*self.aims.latest.tolist()) if self.aims else None

    def sent(self, now_s: float, command: Command) -> None:
        self._sent.append((now_s + COMMAND_DELAY_S, command))
        self.standing, self._rest = command if isinstance(command, Move) else None, None

    def heard(self, reading: AimReading) -> bool:
        """Take an answer. Returns whether someone else has moved the camera from where it came to rest."""
        aim = _angles_deg(reading.aim)
        if self.aims and reading.time_s - self.aims.latest_s > SILENCE_S:
            self.standing = self._rest = None  # it may have restarted, and forgotten its move
        elif self._rest is None and self.aims and self._at_rest(reading.time_s, aim):
            self._rest = aim
        self.aims.add(reading.time_s, aim)
        if self._rest is None:
            return False
        turned, zoomed = np.hypot(*(aim - self._rest)[:2]) > PUSHED_DEG, abs(aim[2] / self._rest[2] - 1)
        if pushed := bool(turned or zoomed > PUSHED_ZOOM_SHARE):
            self.standing, self._rest = None, aim
        return pushed

    def bearing_deg(self, time_s: float) -> Floats:
        """The (2,) pan and tilt at a time after the last answer, by playing the commands in flight."""
        (pan_deg, tilt_deg, _), since_s = self.aims.latest.tolist(), self.aims.latest_s
        command: Command | None = None
        for acts_s, following in (*self._sent, (time_s, None)):
            if acts_s > since_s and (step_s := min(acts_s, time_s) - since_s) > 0:
                if isinstance(command, Move):
                    pan_deg = _towards(pan_deg, command.aim.pan_deg, command.pan_deg_per_s * step_s)
                    tilt_deg = _towards(tilt_deg, command.aim.tilt_deg, command.tilt_deg_per_s * step_s)
                since_s += step_s
            command = following
        return np.array([pan_deg, tilt_deg])

    def _at_rest(self, time_s: float, aim: Floats) -> bool:
        """Still for a while, and where it was sent: a head that was stopped short may yet go on."""
        if self._sent and time_s - self._sent[-1][0] < SETTLING_S:
            return False
        if self.standing:
            off_deg = np.abs(aim - _angles_deg(self.standing.aim))
            if off_deg[:2].max() > PUSHED_DEG / 2 or off_deg[2] > aim[2] * PUSHED_ZOOM_SHARE / 2:
                return False
        return bool(np.abs(aim - self.aims.at(time_s - SETTLING_S / 2)).max() < AT_REST_DEG)


def _towards(angle_deg: float, goal_deg: float, reach_deg: float) -> float:
    return angle_deg + min(max(goal_deg - angle_deg, -reach_deg), reach_deg)


def _angles_deg(aim: Aim) -> Floats:
    return np.array([aim.pan_deg, aim.tilt_deg, aim.hfov_deg])
