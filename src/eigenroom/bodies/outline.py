"""Where a body is expected in the picture."""

from typing import NamedTuple

import cv2
import numpy as np

from eigenroom.arrays import Floats
from eigenroom.bodies.planes import Window

WIDTH_M = 0.5  # across the shoulders and hanging arms
ROWS, COLUMNS = 32, 10  # cells of the shape, about 5 cm each
# Head, trunk and legs: the rows that each takes, and its half-width in cells.
PARTS = ((0, 5, 2), (5, 19, 5), (19, 32, 4))
MARGIN = 6
FILL = 0.6  # the share of its outline's rectangle that a body covers


def _soft_shape() -> Floats:
    shape = np.zeros((ROWS + 2 * MARGIN, COLUMNS + 2 * MARGIN), np.float32)
    middle = MARGIN + COLUMNS // 2
    for first, last, half in PARTS:
        shape[MARGIN + first : MARGIN + last, middle - half : middle + half] = 1
    near, far = cv2.GaussianBlur(shape, (0, 0), 0.8), cv2.GaussianBlur(shape, (0, 0), 2.5)
    return np.asarray(0.85 * near + 0.15 * far, np.float32)


SHAPE = _soft_shape()


class Outline(NamedTuple):
    """A parallelogram in working pixels, whose long axis follows the room's vertical."""

    x: float  # of the axis, halfway up
    top: float
    bottom: float
    width: float
    lean: float = 0.0  # columns per row

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def area(self) -> float:
        """Of a typical body in it."""
        return FILL * self.width * self.height

    def x_at(self, row: float) -> float:
        return self.x + self.lean * (row - self.middle)

    def moved(self, across: float, down: float) -> "Outline":
        """Shifted down its own axis, and across."""
        return Outline(self.x + across + self.lean * down, self.top + down, self.bottom + down, self.width, self.lean)

    def scaled(self, times: float) -> "Outline":
        return Outline(self.x * times, self.top * times, self.bottom * times, self.width * times, self.lean)

    def window(self, across: float = 0.0, down: float = 0.0) -> Window:
        """The bounding rectangle, with margins."""
        half = self.width / 2 + abs(self.lean) * self.height / 2 + across
        return Window.around(self.x - half, self.top - down, self.x + half, self.bottom + down)

    def head(self) -> Window:
        """With room for it to turn."""
        x, half = self.x_at(self.top + 0.3 * self.width), 0.36 * self.width
        return Window.around(x - half, self.top - 0.1 * self.width, x + half, self.top + 0.66 * self.width)

    def share_in(self, picture: Window) -> float:
        window = self.window()
        return window.meet(picture).area / max(window.area, 1)

    def window_from_cells(self, window: Window, margin_across: int, margin_down: int) -> Floats:
        """The (2, 3) map into a window from a grid of the shape's cells, with margins of so many cells."""
        wide, tall = self.width / COLUMNS, self.height / ROWS
        first_row = self.top + (0.5 - margin_down) * tall
        first_column = self.x_at(first_row) + (0.5 - margin_across - COLUMNS / 2) * wide
        return np.array([[wide, self.lean * tall, first_column - window.left], [0, tall, first_row - window.top]])

    def shape(self, window: Window) -> Floats:
        """How likely each pixel of a window is to be on the body."""
        matrix = self.window_from_cells(window, MARGIN, MARGIN)
        return np.asarray(cv2.warpAffine(SHAPE, matrix, (window.width, window.height)), np.float32)
