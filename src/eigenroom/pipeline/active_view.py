"""The active camera's picture: where it pointed, and which face in it is the subject's."""

from collections.abc import Callable
from copy import copy
from math import inf
from typing import NamedTuple

import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.faces.following import SURE, is_steady
from eigenroom.faces.parts import find_within
from eigenroom.faces.reader import ExactHint, FaceReader, face_box
from eigenroom.pipeline.stillness import REREAD_STILL_S, Likeness
from eigenroom.records import Aim, Face, FaceHint, Frame
from eigenroom.steering.exposure import Exposures, FaceBearing
from eigenroom.steering.history import History
from eigenroom.steering.motion import SILENCE_S, HeadMotion
from eigenroom.steering.targets import CLOSED_FOR_S

SEARCH_EVERY_S = 0.3
JUST_SEEN_S = 0.25
MARGIN_FACES = 1.5  # around the eyes, for the rest of the head
Misfit = Callable[[Face], float]  # under 1 for a face that may be the subject's


class Expected(NamedTuple):
    """Where the subject's face should be in a picture."""

    eyes_px: tuple[float, float]
    height_px: float
    reach_px: float  # a face with its eyes further off is not theirs

    def is_in(self, frame: Frame) -> bool:
        (x, y), (width_px, height_px) = self.eyes_px, frame.picture.size_px
        return 0 <= x < width_px and 0 <= y < height_px


class _Reading(NamedTuple):
    time_s: float
    face: Face
    likeness: Likeness
    steady: bool

    def holds_for(self, frame: Frame) -> bool:
        """Whether neither the head nor the camera has stirred."""
        return frame.time_s - self.time_s < REREAD_STILL_S and self.likeness.is_unchanged(frame.picture.y)


class ActiveView:
    def __init__(self, reader: FaceReader, motion: HeadMotion, delay_s: float | None) -> None:
        self._reader, self._motion = reader, motion
        self.exposures = Exposures(delay_s)
        self._last: _Reading | None = None
        self._others: list[Face] = []  # that the last reading came upon
        self._seen_at_s = self._searched_at_s = -inf

    def holds_face(self, now_s: float) -> bool:
        return now_s - self._seen_at_s < CLOSED_FOR_S

    def forget_face(self) -> None:
        self._last, self._seen_at_s = None, -inf
        self.exposures.new_face()

    def aim_at_exposure(self, frame: Frame) -> Aim | None:
        """None if the camera has not been answering."""
        aims = self._motion.aims
        if not aims or frame.time_s - aims.latest_s > SILENCE_S:
            return None
        return Aim(*self._aims_until(frame.time_s).at(frame.time_s - self.exposures.delay_s).tolist())

    def read(
        self, frame: Frame, expected: Expected | None, misfit: Misfit, floor_m: tuple[float, float] | None = None
    ) -> Face | None:
        """The face where it last was or where it is expected, if its misfit is under 1."""
        grey, self._others = frame.picture.y, []
        last = self._last if frame.time_s - self._seen_at_s < JUST_SEEN_S else None
        if last and last.holds_for(frame) and misfit(last.face) < 1:
            self._seen_at_s = frame.time_s
            return last.face
        hints = [(ExactHint if last.steady else FaceHint)(grey, last.face.box, floor_m)] if last else []
        if expected and expected.is_in(frame):
            hints.append(FaceHint(grey, face_box(expected.eyes_px, expected.height_px), floor_m))
        for hint in hints:
            [face] = self._reader.read([hint])
            if face and misfit(face) < 1:
                return self._keep(frame, face, steady=last is not None and is_steady(last.face.box, face))
            self._others += [face] if face and face.score > SURE else []
        return None

    def search(
        self, frame: Frame, expected: Expected | None, misfit: Misfit, every_s: float = SEARCH_EVERY_S
    ) -> Face | None:
        """After `read` has failed: the face with the least misfit, if that is under 1 and a search is due."""
        if frame.time_s - self._searched_at_s < every_s:
            return None
        self._searched_at_s, grey = frame.time_s, frame.picture.y
        face = min(
            self._within_reach(grey, expected) if expected else self._reader.find(grey), key=misfit, default=None
        )
        return self._keep(frame, face, steady=False) if face and misfit(face) < 1 else None

    def bearing(self, frame: Frame, face: Face, expected: History | None) -> FaceBearing:
        size_px = np.array(frame.picture.size_px)
        place = (face.eyes_px - (size_px - 1) / 2) / (size_px[0] / 2)
        return self.exposures.bearing(frame.time_s, place, self._aims_until(frame.time_s), expected)

    def _within_reach(self, grey: Pixels, expected: Expected) -> list[Face]:
        """Only as far as the subject's face can be: each other face in sight would cost several readings."""
        (x, y), half_px = expected.eyes_px, expected.reach_px + MARGIN_FACES * expected.height_px
        part = x - half_px, y - half_px, 2 * half_px, 2 * half_px
        return find_within(self._reader, grey, part, 0.6 * expected.height_px, [face.box for face in self._others])

    def _keep(self, frame: Frame, face: Face, steady: bool) -> Face:
        self._last = _Reading(frame.time_s, face, Likeness(frame.picture.y, face.eyes_px, face.box[3]), steady)
        self._seen_at_s = frame.time_s
        return face

    def _aims_until(self, time_s: float) -> History:
        """A picture can be newer than the camera's last answer."""
        aims = copy(self._motion.aims)
        aims.add(time_s, [*self._motion.bearing_deg(time_s), aims.latest[2]])
        return aims
