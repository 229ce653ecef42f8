"""Reading each tracked person's head in a virtual close-up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import dist, hypot, inf
from typing import NamedTuple

import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.faces.reader import FACE_HEIGHT_M, ExactHint, FaceReader, face_box
from eigenroom.geometry import Camera, bearing_deg, camera_from_room_at, facing_in_camera
from eigenroom.pipeline.close_ups import cut, view_of
from eigenroom.pipeline.stillness import REREAD_STILL_S, Likeness
from eigenroom.pipeline.workload import TURNS_PER_STEP, SearchDelay
from eigenroom.records import Body, CloseUp, Face, FaceHint, HeadSighting

VIEW_WIDTH_M = 0.6
VIEW_PX = 144
USUAL_BOX = face_box((VIEW_PX / 2, VIEW_PX / 2), VIEW_PX * FACE_HEIGHT_M / VIEW_WIDTH_M)
LEAST_FACE_PX = 12  # in the wide picture; smaller heads give noise, not a pose
HEADS_PER_STEP = 4  # in a crowd the heads take turns, so that a step's time is bounded
REREAD_S, REREAD_WALKING_S, REREAD_ELSEWHERE_S = 0.06, 0.13, 0.19
STALE_S = 0.45  # a look this old would soon lapse
STALE_STILL_S = 0.9  # that of a still head is kept alive by its last close-up
SWAMPED_TURNS = -2
STANDING_M_PER_S, WALKING_M_PER_S = 0.1, 0.4
PLAIN_SCORE = 0.99
SEARCH_EVERY_S = 1.0


@dataclass(frozen=True, slots=True)
class _Reading:
    time_s: float
    close_up: CloseUp
    likeness: Likeness


class _Turn(NamedTuple):
    age_s: float  # of its last reading
    present_s: float  # one that was never read goes stale too
    still: bool
    body: Body
    face_px: float

    @property
    def is_stale(self) -> bool:
        return min(self.age_s, self.present_s) > (STALE_STILL_S if self.still else STALE_S)


class HeadReader:
    def __init__(self, reader: FaceReader) -> None:
        self._reader = reader
        self._readings: dict[int, _Reading] = {}
        self._arrived_at_s: dict[int, float] = {}
        self._searched_at_s, self._delay = -inf, SearchDelay()
        self._put_off: Callable[[], list[CloseUp]] = list

    def step(
        self,
        time_s: float,
        grey: Pixels,
        wide: Camera,
        bodies: Sequence[Body],
        turns: int = TURNS_PER_STEP,
        prompt_turns: int = TURNS_PER_STEP,
        read_elsewhere: int | None = None,
    ) -> list[CloseUp]:
        """Close-ups of the heads whose turn it is. A head that has not stirred keeps its last one.

        Args:
            turns: how many heads there is time for.
            prompt_turns: how many of them to read now. The rest are read only if `catch_up` is called next.
            read_elsewhere: the id of someone whose look another camera gives, so that only the head's place is needed.
        """
        self._readings = {body.id: last for body in bodies if (last := self._readings.get(body.id))}
        self._arrived_at_s = {body.id: self._arrived_at_s.get(body.id, time_s) for body in bodies}
        kept, waiting = [], []
        for body in bodies:
            last = self._readings.get(body.id)
            age_s = time_s - last.time_s if last else inf
            if age_s < (REREAD_ELSEWHERE_S if body.id == read_elsewhere else _reread_s(body)):
                continue
            still = last is not None and body.seen and last.likeness.is_unchanged(grey)
            if last and still:
                kept.append(last.close_up)
                if age_s < REREAD_STILL_S:
                    continue
            if face_px := _readable_px(body, wide):
                waiting.append(_Turn(age_s, time_s - self._arrived_at_s[body.id], still, body, face_px))
        due = _chosen(waiting, turns)
        read = partial(self._read, time_s, grey, wide, bodies)
        fresh = read(due[:prompt_turns], turns - len(due))
        self._put_off = partial(read, due[prompt_turns:], turns - len(due))
        return [close_up for close_up in kept if close_up is self._readings[close_up.id].close_up] + fresh

    def catch_up(self) -> list[CloseUp]:
        """Close-ups of the heads that the last step had a turn for, but not before its result was due."""
        read, self._put_off = self._put_off, list
        return read()

    def _read(
        self, time_s: float, grey: Pixels, wide: Camera, bodies: Sequence[Body], due: Sequence[_Turn], turns_left: int
    ) -> list[CloseUp]:
        if not due:
            return []
        views = [view_of(wide, turn.body.head_m or (), VIEW_WIDTH_M, VIEW_PX) for turn in due]
        hints = [self._hint(cut(grey, wide, view), view, turn.body) for turn, view in zip(due, views, strict=True)]
        close_ups = []
        for (*_, body, face_px), view, hint, face in zip(due, views, hints, self._reader.read(hints), strict=True):
            face = face or self._search(time_s, hint, turns_left)
            own = face is not None and _is_own(face, view, body, bodies)
            close_ups.append(CloseUp(body.id, hint.grey, view, face if own else None))
            self._readings[body.id] = _Reading(time_s, close_ups[-1], Likeness(grey, body.head_px, face_px))
        return close_ups

    def _hint(self, grey: Pixels, view: Camera, body: Body) -> FaceHint:
        """Someone who stands has their face where it last was."""
        last = self._readings.get(body.id)
        face = last and last.close_up.face
        if not (last and face and face.score > PLAIN_SCORE and _speed_m_per_s(body) < STANDING_M_PER_S):
            return FaceHint(grey, USUAL_BOX, body.floor_m)
        x, y, width, height = face.box
        left, top = view.project(view.position_m + last.close_up.camera.rays((x, y))).tolist()
        if dist((left, top), USUAL_BOX[:2]) > USUAL_BOX[3] / 2:
            return FaceHint(grey, USUAL_BOX, body.floor_m)
        return ExactHint(grey, (left, top, width, height), body.floor_m)

    def _search(self, time_s: float, hint: FaceHint, turns_left: int) -> Face | None:
        """The body's outline can misplace a head, as under a raised arm or a hat."""
        if time_s - self._searched_at_s < SEARCH_EVERY_S or not self._delay.is_over(time_s, turns_left):
            return None
        self._searched_at_s = time_s
        return next(iter(self._reader.find(hint.grey, 0.7 * hint.box[3])), None)


def facing_of(face: Face, view: Camera) -> Floats:
    """The (3,) room direction of a face, whose own angles are relative to the ray that sees it."""
    ray_from_room = camera_from_room_at(*bearing_deg(view.rays(face.eyes_px)))
    return facing_in_camera(face.yaw_deg, face.pitch_deg) @ ray_from_room


def sighting_of(id: int, face: Face, view: Camera, facing_room: Floats, wide: Camera) -> HeadSighting:
    """A face in a virtual close-up, put back into the wide picture."""
    x, y = face.eyes_px
    eyes, below = wide.project(wide.position_m + view.rays([(x, y), (x, y + face.box[3])]))
    fx, fy, fz = facing_room.tolist()
    return HeadSighting(id, (float(eyes[0]), float(eyes[1])), float(np.linalg.norm(below - eyes)), (fx, fy, fz))


def _chosen(waiting: list[_Turn], turns: int) -> list[_Turn]:
    """Every step reads the heads that are stale, and all but the busiest also one that has stirred."""
    stirred = turns > SWAMPED_TURNS and any(not (turn.still or turn.is_stale) for turn in waiting)
    least = sum(turn.is_stale for turn in waiting) + stirred
    queue = sorted(waiting, key=lambda turn: (turn.still and not turn.is_stale, -turn.age_s))
    return queue[: min(max(turns, least), HEADS_PER_STEP)]


def _reread_s(body: Body) -> float:
    return REREAD_WALKING_S if _speed_m_per_s(body) > WALKING_M_PER_S else REREAD_S


def _speed_m_per_s(body: Body) -> float:
    return hypot(*(body.velocity_m_per_s or (0, 0)))


def _readable_px(body: Body, wide: Camera) -> float | None:
    """The height of a face in the wide picture, if it is in sight and large enough to read."""
    (x, y), lens = body.head_px, wide.lens
    if not (body.seen and body.head_m and 0 <= x < lens.width_px and 0 <= y < lens.height_px):
        return None
    face_px = lens.focal_px[1] * FACE_HEIGHT_M / max(float(wide.to_camera(body.head_m)[2]), FACE_HEIGHT_M)
    return face_px if face_px > LEAST_FACE_PX else None


def _is_own(face: Face, view: Camera, body: Body, bodies: Sequence[Body]) -> bool:
    """A neighbour's face can be in the close-up too: a face belongs to the head that is nearest to it."""
    placed = [other for other in bodies if other.head_m and (other.seen or other is body)]
    if len(placed) == 1:
        return True
    offsets_px = view.project([other.head_m or () for other in placed]) - face.eyes_px
    return placed[int(np.argmin(np.hypot(*offsets_px.T)))] is body
