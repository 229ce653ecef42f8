"""What every way of finding and reading faces offers."""

from collections.abc import Sequence
from typing import Protocol

from eigenroom.arrays import Pixels
from eigenroom.records import Box, Face, FaceHint

FACE_HEIGHT_M = 0.15  # brow to chin, of an adult


def face_box(eyes_px: tuple[float, float], height_px: float) -> Box:
    """The box of an upright, frontal face with its eyes here."""
    return eyes_px[0] - 0.42 * height_px, eyes_px[1] - 0.2 * height_px, 0.84 * height_px, height_px


class ExactHint(FaceHint):
    """The box of a head that was read a moment ago, and was hardly moving. A reader may skip centring it."""


class FaceReader(Protocol):
    """Holds no state between calls, so one reader serves any number of pictures and people."""

    def find(self, grey: Pixels, least_face_px: float | None = None, known: Sequence[Box] = ()) -> list[Face]:
        """Search a whole picture. Returns faces (not backs of heads), best first. It need not find the `known` ones."""

    def read(self, hints: Sequence[FaceHint]) -> list[Face | None]:
        """Read the head near each hint, from any side; None where there is none."""
