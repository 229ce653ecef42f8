"""A quick look for movement, so that a room at rest, or a person at rest, costs next to nothing."""

import cv2
import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.bodies.planes import Window, above

STEP_PX = 3
MOVED_LEVELS = 20
LEAST_MOVED = 6  # samples; a hand across the room has about as many


class Glance:
    """Compares every third working pixel with the picture that was last marked, and only when asked."""

    def __init__(self, grey: Pixels, visible: Pixels) -> None:
        self._visible = np.ascontiguousarray(visible[::STEP_PX, ::STEP_PX])
        self.at(grey)
        self.mark()

    def at(self, grey: Pixels) -> None:
        self._grey = grey
        self._samples: Pixels | None = None
        self._moved: Pixels | None = None

    def mark(self) -> None:
        self._marked, self._moved = self._sampled().copy(), None

    def overlook(self, window: Window) -> None:
        """Mark only this part: what has moved there so far is accounted for."""
        cells = _cells_of(window)
        self._marked[cells], self._moved = self._sampled()[cells], None

    def is_calm(self, window: Window) -> bool:
        if self._moved is None:
            self._moved = above(cv2.absdiff(self._sampled(), self._marked), MOVED_LEVELS) & self._visible
        return bool(np.count_nonzero(self._moved[_cells_of(window)]) < LEAST_MOVED)

    def _sampled(self) -> Pixels:
        if self._samples is None:
            self._samples = cv2.resize(self._grey, self._visible.shape[::-1], interpolation=cv2.INTER_NEAREST)
        return self._samples


def _cells_of(window: Window) -> tuple[slice, slice]:
    left, top, right, bottom = (max(0, edge // STEP_PX) for edge in window)
    return slice(top, bottom + 1), slice(left, right + 1)
