"""The last few seconds of a quantity, to look up what it was when a picture was exposed."""

import numpy as np
from numpy.typing import ArrayLike

from eigenroom.arrays import Floats

KEPT_S = 4.0
MOST_ROWS = 512


class History:
    def __init__(self, columns: int) -> None:
        self._rows = np.empty((0, 1 + columns))

    def __bool__(self) -> bool:
        return len(self._rows) > 0

    @property
    def latest_s(self) -> float:
        return float(self._rows[-1, 0])

    @property
    def latest(self) -> Floats:
        return self._rows[-1, 1:]

    def add(self, time_s: float, values: ArrayLike) -> None:
        if self and time_s <= self.latest_s:
            return
        first = max(int(self._rows[:, 0].searchsorted(time_s - KEPT_S)) - 1, len(self._rows) - MOST_ROWS, 0)
        rows = np.empty((len(self._rows) - first + 1, self._rows.shape[1]))
        rows[:-1], rows[-1, 0], rows[-1, 1:] = self._rows[first:], time_s, values
        self._rows = rows

    def at(self, times_s: float | Floats) -> Floats:
        """(columns,) values at a time or (n, columns) at n times, interpolated, and held beyond either end."""
        times, *columns = self._rows.T
        return np.array([np.interp(times_s, times, column) for column in columns]).T

    def last(self, span_s: float) -> Floats | None:
        """The (n, columns) values of the last `span_s`, or None if the history is not that long yet."""
        first = int(self._rows[:, 0].searchsorted(self.latest_s - span_s, side="right")) - 1
        return self._rows[first:, 1:] if first >= 0 else None
