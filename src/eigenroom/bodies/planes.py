"""The small picture that all tracking is done on, and rectangles of it."""

from math import ceil, floor, sqrt
from typing import NamedTuple

import cv2
import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.records import Picture

WORKING_PIXELS = 384 * 288
LEAST_SIDE_PX = 16
BLACK, NEUTRAL, WHITE = 16, 128, 235  # video range
ORIGIN = np.array([[BLACK - 4], [NEUTRAL], [NEUTRAL]], np.float32)  # of Y, U and V with no light at all
SQUARE = np.ones((3, 3), np.uint8)


def working_size(width_px: int, height_px: int) -> tuple[int, int]:
    scale = min(1.0, sqrt(WORKING_PIXELS / (width_px * height_px)))
    return max(LEAST_SIDE_PX, round(width_px * scale)), max(LEAST_SIDE_PX, round(height_px * scale))


def reduced(picture: Picture, size_px: tuple[int, int]) -> Pixels:
    """The (3, height, width) Y, U and V planes. Sampling reads only the rows that it needs, unlike averaging."""
    planes = np.empty((3, size_px[1], size_px[0]), np.uint8)
    # Neighbours in a large coded picture share their noise, so there one sample is as good as four.
    sampling = cv2.INTER_NEAREST_EXACT if picture.y.shape[1] > 4 * size_px[0] else cv2.INTER_LINEAR
    for plane, small in zip((picture.y, picture.u, picture.v), planes, strict=True):
        cv2.resize(plane, size_px, small, interpolation=sampling)
    cv2.threshold(planes[0], WHITE, WHITE, cv2.THRESH_TRUNC, planes[0])
    return planes


def stacked(planes: Pixels) -> Pixels:
    """A view of (n, height, width) planes as one tall picture, so that one OpenCV call serves them all."""
    return planes.reshape(-1, planes.shape[-1])


def above(image: Pixels, limit: Pixels | float) -> Pixels:
    """255 where an 8-bit image exceeds the limit."""
    if isinstance(limit, np.ndarray):
        return cv2.compare(image, limit, cv2.CMP_GT)
    return cv2.threshold(image, limit, 255, cv2.THRESH_BINARY)[1]


def edges(image: Pixels) -> Pixels:
    """The range of values around each pixel."""
    return cv2.morphologyEx(image, cv2.MORPH_GRADIENT, SQUARE)


def grown(mask: Pixels, by_px: int) -> Pixels:
    return cv2.dilate(mask, np.ones((2 * by_px + 1, 2 * by_px + 1), np.uint8))


class Window(NamedTuple):
    """Whole working pixels; `right` and `bottom` are one past the end."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, left: float, top: float, right: float, bottom: float) -> "Window":
        return cls(floor(left + 0.5), floor(top + 0.5), ceil(right + 0.5), ceil(bottom + 0.5))

    @property
    def width(self) -> int:
        return self.right - self.left if self.right > self.left else 0

    @property
    def height(self) -> int:
        return self.bottom - self.top if self.bottom > self.top else 0

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def within(self, outer: "Window") -> tuple[slice, slice]:
        """The slices of this window in an array that covers `outer`."""
        rows = slice(self.top - outer.top, self.bottom - outer.top)
        return rows, slice(self.left - outer.left, self.right - outer.left)

    def padded(self, across: int, down: int) -> "Window":
        return Window(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def enlarged(self, times: int) -> "Window":
        return Window(self.left * times, self.top * times, self.right * times, self.bottom * times)

    def meet(self, other: "Window") -> "Window":
        """The part that both share, which may have no area."""
        left, top, right, bottom = self
        if left >= other.left and top >= other.top and right <= other.right and bottom <= other.bottom:
            return self
        left, top = max(left, other.left), max(top, other.top)
        return Window(left, top, max(left, min(right, other.right)), max(top, min(bottom, other.bottom)))

    def join(self, other: "Window") -> "Window":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Window(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def columns_apart(self, other: "Window") -> int:
        """Negative where the two share columns."""
        return max(self.left, other.left) - min(self.right, other.right)


def whole(image: Pixels) -> Window:
    return Window(0, 0, image.shape[-1], image.shape[-2])
