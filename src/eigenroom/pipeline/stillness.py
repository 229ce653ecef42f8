"""Whether a head has stirred, which costs a hundredth of reading it again."""

import cv2

from eigenroom.arrays import Pixels

REREAD_STILL_S = 0.33  # a head that has not stirred is read this often all the same
CELLS = 16  # a side; each cell averages the sensor's noise away
REACH = 0.75  # from the eyes, in face heights
STIRRED = 0.07  # the cells' change over their spread: about what a turn of two degrees makes


class Likeness:
    """A coarse copy of the square around a head."""

    def __init__(self, grey: Pixels, eyes_px: tuple[float, float], face_px: float) -> None:
        side_px = CELLS * max(round(2 * REACH * face_px / CELLS), 1)  # whole cells are the fastest to average
        height, width = grey.shape
        left = max(min(round(eyes_px[0] - side_px / 2), width - 1), 0)
        top = max(min(round(eyes_px[1] - side_px / 2), height - 1), 0)
        self._shape, self._square = grey.shape, (slice(top, top + side_px), slice(left, left + side_px))
        self._cells = self._cells_of(grey)
        self._most_change = STIRRED * CELLS * cv2.meanStdDev(self._cells)[1].item()

    def is_unchanged(self, grey: Pixels) -> bool:
        return grey.shape == self._shape and cv2.norm(self._cells_of(grey), self._cells) < self._most_change

    def _cells_of(self, grey: Pixels) -> Pixels:
        return cv2.resize(grey[self._square], (CELLS, CELLS), interpolation=cv2.INTER_AREA)
