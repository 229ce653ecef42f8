"""People over time, in buckets that widen as the records go on, so that a month takes no more room than a minute."""

from dataclasses import dataclass
from math import inf

WIDTHS_S = (1, 5, 10, 30, 60, 300, 600, 1800, 3600, 6 * 3600, 86400, *(86400 * 7 * 4**power for power in range(6)))
MOST_BUCKETS = 400


@dataclass(slots=True)
class Bucket:
    observed_s: float = 0.0
    person_s: float = 0.0
    most_people: int = 0
    arrivals: int = 0

    @property
    def mean_people(self) -> float:
        return self.person_s / self.observed_s if self.observed_s else float(self.most_people)

    def add(self, observed_s: float, person_s: float, people: int, arrivals: int) -> None:
        self.observed_s += observed_s
        self.person_s += person_s
        self.arrivals += arrivals
        if people > self.most_people:
            self.most_people = people


class Timeline:
    """With `dated`, times are seconds since 1970; else the room's runs are laid end to end."""

    def __init__(self, dated: bool) -> None:
        self.dated, self.width_s, self.end_s = dated, WIDTHS_S[0], -inf
        self.buckets: dict[int, Bucket] = {}  # by start over width
        self._bucket, self._from_s, self._until_s = Bucket(), inf, -inf  # the one last added to

    def add(self, at_s: float, lasting_s: float, people: int, arrivals: int) -> None:
        if not self._from_s <= at_s < self._until_s:
            self._bucket = self.buckets.get(int(at_s // self.width_s)) or self._new_bucket(at_s)
            self._from_s = at_s // self.width_s * self.width_s
            self._until_s = self._from_s + self.width_s
        self._bucket.add(lasting_s, people * lasting_s, people, arrivals)
        if at_s + lasting_s > self.end_s:
            self.end_s = at_s + lasting_s

    def _new_bucket(self, at_s: float) -> Bucket:
        starts_s = [at_s, *(index * self.width_s for index in self.buckets)]
        span_s = max(starts_s) - min(starts_s)
        width_s = next((width for width in WIDTHS_S if span_s / width < MOST_BUCKETS), WIDTHS_S[-1])
        if width_s > self.width_s:
            wider: dict[int, Bucket] = {}
            for index, old in self.buckets.items():  # each width is a multiple of those before it
                new = wider.setdefault(index * self.width_s // width_s, Bucket())
                new.add(old.observed_s, old.person_s, old.most_people, old.arrivals)
            self.width_s, self.buckets = width_s, wider
        return self.buckets.setdefault(int(at_s // self.width_s), Bucket())
