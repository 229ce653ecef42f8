"""Names in a video with no calibrated room: as in 1991, motion says where the heads are."""

from dataclasses import dataclass
from math import hypot, inf

from eigenroom.arrays import Pixels
from eigenroom.faces.names.book import NameBook
from eigenroom.faces.names.identification import LEAST_FACE_PX, flaw_of, view_of
from eigenroom.faces.names.portraits import is_frontal
from eigenroom.faces.names.recogniser import Recogniser
from eigenroom.faces.reader import FaceReader
from eigenroom.pipeline.naming import MOST_TURN_DEG
from eigenroom.pipeline.people import PeopleTracker
from eigenroom.records import Body, Box, Face, FaceHint, Frame
from eigenroom.room import Tracking

SEARCH_EVERY_S = 0.4


@dataclass(frozen=True, slots=True)
class NamedHead:
    id: int
    box: Box
    name: str | None
    nearest: str | None  # None until the face has been seen from the front
    distance: float | None


class VideoNamer:
    def __init__(self, recogniser: Recogniser, reader: FaceReader) -> None:
        self._recogniser, self._reader = recogniser, reader
        self._people = PeopleTracker(Tracking(), None, lambda: reader)
        self._book = NameBook(recogniser)
        self._faces: dict[int, Face] = {}
        self._searched_at_s: dict[int, float] = {}

    def step(self, frame: Frame) -> list[NamedHead]:
        """The heads that can be seen, from any side."""
        grey, bodies = frame.picture.y, self._people.step(frame)
        self._book.keep_only([body.id for body in bodies])
        self._follow_heads(grey, frame.time_s, [body for body in bodies if body.seen])
        views = {
            id: view_of(self._recogniser, grey, face)
            for id, face in self._faces.items()
            if self._book.wants_look(id, frame.time_s) and is_frontal(face, MOST_TURN_DEG) and not flaw_of(face)
        }
        self._book.look(frame.time_s, views, [body.id for body in bodies if not body.seen])
        names = self._book.names
        return [
            NamedHead(id, frame.picture.in_input(face.box), names.get(id), *(self._book.nearest(id) or (None, None)))
            for id, face in sorted(self._faces.items())
        ]

    def _follow_heads(self, grey: Pixels, time_s: float, bodies: list[Body]) -> None:
        known = [body.id for body in bodies if body.id in self._faces]
        read = dict(zip(known, self._reader.read([FaceHint(grey, self._faces[id].box) for id in known]), strict=True))
        self._searched_at_s = {body.id: self._searched_at_s.get(body.id, -inf) for body in bodies}
        self._faces = {}
        for body in bodies:
            face = read.get(body.id)
            if face is None and time_s - self._searched_at_s[body.id] >= SEARCH_EVERY_S:
                self._searched_at_s[body.id] = time_s
                face = self._search(grey, body)
            if face is not None and _owner(face, bodies) is body:
                self._faces[body.id] = face

    def _search(self, grey: Pixels, body: Body) -> Face | None:
        """Without a calibration the head's size is unknown, but it is no wider than its body."""
        (x, y), reach = body.head_px, max(0.7 * body.box[2], 2 * LEAST_FACE_PX)
        left, top = max(int(x - reach), 0), max(int(y - reach), 0)
        around = grey[top : max(int(y + reach), 0), left : max(int(x + reach), 0)]
        if min(around.shape) < LEAST_FACE_PX:
            return None
        boxes = [face.box for face in self._reader.find(around, max(LEAST_FACE_PX, reach / 8))]
        faces = self._reader.read([FaceHint(grey, (left + u, top + v, width, height)) for u, v, width, height in boxes])
        return min((face for face in faces if face), key=lambda face: _apart_px(face, body), default=None)


def _owner(face: Face, bodies: list[Body]) -> Body:
    return min(bodies, key=lambda body: _apart_px(face, body))


def _apart_px(face: Face, body: Body) -> float:
    return hypot(face.eyes_px[0] - body.head_px[0], face.eyes_px[1] - body.head_px[1])
