"""How much a step has done, so that what can wait is left for the next. Work is counted, as timing would not replay."""

from collections.abc import Sequence
from math import inf

from eigenroom.arrays import Pixels
from eigenroom.faces.reader import FaceReader
from eigenroom.records import Box, Face, FaceHint

TURNS_PER_STEP = 7  # a turn is reading one head, or following one person, which costs about the same
LATE_TURNS = 3  # the last of them are taken after the step's result is out
USUAL_PEOPLE, TURNS_PER_PERSON = 5, 2
SEARCH_TURNS = TURNS_PER_STEP
LEAST_TURNS_TO_SEARCH = 4
LONGEST_DELAY_S, FORGOTTEN_S = 0.7, 2.0


class Workload:
    """A `FaceReader` that counts the turns taken through it."""

    def __init__(self, reader: FaceReader) -> None:
        self._reader = reader
        self.turns_left = TURNS_PER_STEP  # negative after more work that could not wait

    @property
    def is_hurried(self) -> bool:
        """Whether any more work would hold up the result."""
        return self.turns_left <= LATE_TURNS

    def begin_step(self) -> None:
        self.turns_left = TURNS_PER_STEP

    def allow_for(self, people: int) -> None:
        """A crowd takes longer steps, or its looks would lag."""
        self.turns_left += max(people - USUAL_PEOPLE, 0) * TURNS_PER_PERSON

    def spend(self, turns: int) -> None:
        self.turns_left -= turns

    def find(self, grey: Pixels, least_face_px: float | None = None, known: Sequence[Box] = ()) -> list[Face]:
        self.spend(SEARCH_TURNS)
        return self._reader.find(grey, least_face_px, known)

    def read(self, hints: Sequence[FaceHint]) -> list[Face | None]:
        self.spend(len(hints))
        return self._reader.read(hints)


class SearchDelay:
    """Holds a search for faces back until a step has time for it, but not for ever."""

    def __init__(self) -> None:
        self._first_asked_s, self._last_asked_s = inf, -inf

    def is_over(self, time_s: float, turns_left: int) -> bool:
        """Ask in each step that wants the search."""
        if time_s - self._last_asked_s > FORGOTTEN_S:
            self._first_asked_s = time_s
        over = turns_left >= LEAST_TURNS_TO_SEARCH or time_s - self._first_asked_s >= LONGEST_DELAY_S
        self._last_asked_s = -inf if over else time_s
        return over
