"""Follows heads through a video: reads where they last were, and searches the whole picture only now and then."""

from dataclasses import dataclass
from math import inf

from eigenroom.arrays import Pixels
from eigenroom.faces.overlap import distinct, shared_by_both
from eigenroom.faces.parts import Changes, find_within
from eigenroom.faces.reader import ExactHint, FaceReader
from eigenroom.records import Box, Face, FaceHint

SEARCH_EVERY_S, SEARCH_UNCHANGED_EVERY_S = 0.3, 3.0
SMALL_PIXELS = 640 * 480
LARGE_FACE_SHARE = 1 / 7  # of the picture's shorter side
SURE = 0.95  # a head with a lower score may be clutter, so it does not keep a search from a face beside it
STEADY_OVERLAP = 0.85  # of a head's boxes in two frames
HIDDEN_S = 1.0  # how long a lost head is still looked for at its last place
AWAY_S = 30.0  # the back of a head is easy to imagine, so one is not believed for ever


def is_steady(before: Box, face: Face) -> bool:
    """Whether a head has moved so little since its last reading that its box will be an `ExactHint` for the next."""
    return face.score > SURE and shared_by_both(before, face.box) > STEADY_OVERLAP


@dataclass(slots=True)
class _Head:
    box: Box
    seen_s: float
    faced_s: float
    steady: bool = False

    def hint(self, grey: Pixels) -> FaceHint:
        return (ExactHint if self.steady else FaceHint)(grey, self.box)


class FaceFollower:
    """Uses only the frames so far. A head that turns away is still reported; one that is hidden is not."""

    def __init__(self, reader: FaceReader) -> None:
        self._reader = reader
        self._heads: list[_Head] = []
        self._shape: tuple[int, ...] = ()
        self._time_s = self._searched_s = self._all_searched_s = -inf
        self._changes: Changes | None = None

    def step(self, grey: Pixels, time_s: float) -> list[Face]:
        """The heads in this frame, those followed longest first."""
        if grey.shape != self._shape or time_s < self._time_s:
            self._heads, self._shape, self._searched_s, self._changes = [], grey.shape, -inf, None
        faces = self._reader.read([head.hint(grey) for head in self._heads])
        seen = [(head, face) for head, face in zip(self._heads, faces, strict=True) if face]
        lost = [head for head, face in zip(self._heads, faces, strict=True) if not face]
        found = self._search(grey, time_s, [face for _, face in seen], lost)
        seen += [(_Head(face.box, time_s, time_s), face) for face in found]
        self._time_s = time_s
        for head in lost:
            head.steady = False
        for head, face in seen:
            head.steady = is_steady(head.box, face)
            head.box, head.seen_s = face.box, time_s
            if abs(face.yaw_deg) <= 90:
                head.faced_s = time_s
        seen = [(head, face) for head, face in seen if time_s - head.faced_s <= AWAY_S]
        heads = [head for head, _ in seen] + [head for head in lost if time_s - head.seen_s <= HIDDEN_S]
        kept = distinct([head.box for head in heads])
        self._heads = [heads[index] for index in kept]
        return [seen[index][1] for index in kept if index < len(seen)]

    def _search(self, grey: Pixels, time_s: float, seen: list[Face], lost: list[_Head]) -> list[Face]:
        """In every frame while someone is missing.

        A large picture is searched for small faces only in its turns, and mostly only where it has changed.
        """
        known = [face.box for face in seen if face.score > SURE]
        just_lost = any(head.seen_s == self._time_s for head in lost)
        is_due = time_s - self._searched_s >= SEARCH_EVERY_S or just_lost
        if seen and not lost and not is_due:
            return []
        if grey.size > SMALL_PIXELS and not is_due:
            return self._reader.find(grey, LARGE_FACE_SHARE * min(grey.shape), known)
        self._searched_s = time_s
        if self._changes and not just_lost and time_s - self._all_searched_s < SEARCH_UNCHANGED_EVERY_S:
            part = self._changes.take(grey)
            return find_within(self._reader, grey, part, known=known) if part else []
        self._changes, self._all_searched_s = Changes(grey) if grey.size > SMALL_PIXELS else None, time_s
        return self._reader.find(grey, known=known)
