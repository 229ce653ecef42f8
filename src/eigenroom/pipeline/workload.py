"""How much a step has done, so that what can wait is left for the next. Work is counted, as timing would not replay."""

from collections.abc import Sequence
from math import inf

from eigenroom.arrays import Pixels
from eigenroom.faces.reader import FaceReader
from eigenroom.records import Box, Face, FaceHint

TURNS_PER_STEP = 7  # a turn is reading one head, or following one person, which costs about the same
LATE_TURNS = 3  # the last of them are taken after the step's result is out
LATE_FOR_S = 0.5  # what was read late is of no use to a step that comes later than this
USUAL_PEOPLE, TURNS_PER_PERSON = 5, 2
SEARCH_TURNS = TURNS_PER_STEP
LEAST_TURNS_TO_SEARCH = 4
LONGEST_DELAY_S, FORGOTTEN_S = 0.7, 2.0


class Workload:
    """A `FaceReader` that counts the turns taken through it."""

    def __init__(self, reader: FaceReader) -> None:
        self._reader = reader
        self.turns_left = TURNS_PER_STEP  # negative after more work that could not wait
        self.after_gap = False
        self._time_s = -inf

    @property
    def prompt_turns(self) -> int:
        """How many more can be taken without holding up the result. When frames are far apart, nothing can be late."""
        return TURNS_PER_STEP if self.after_gap else max(self.turns_left - LATE_TURNS, 0)

    def begin_step(self, time_s: float) -> None:
        self.turns_left, self.after_gap, self._time_s = TURNS_PER_STEP, time_s - self._time_s > LATE_FOR_S, time_s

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
