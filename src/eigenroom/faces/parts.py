"""Searching only a part of a picture, and which part of a video is worth it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.faces.reader import FaceReader
from eigenroom.records import Box, Face

STEP_PX = 6  # the smallest face has over a dozen samples
CHANGED_LEVELS = 10
LEAST_MARGIN_PX, MARGIN_SHARE = 64, 0.25  # for the rest of a head, of which only a part has changed


def find_within(
    reader: FaceReader, grey: Pixels, part: Box, least_face_px: float | None = None, known: Sequence[Box] = ()
) -> list[Face]:
    """All boxes and points are in the whole picture's pixels. The part may reach beyond it."""
    x, y, width, height = part
    left, top, right, bottom = (max(round(edge), 0) for edge in (x, y, x + width, y + height))
    within = grey[top:bottom, left:right]
    if min(within.shape) < min(least_face_px or 1, *grey.shape):
        return []
    found = reader.find(within, least_face_px, [_moved_box(box, -left, -top) for box in known])
    return [_moved(face, left, top) for face in found]


class Changes:
    """Where a video differs from what was last searched there."""

    def __init__(self, grey: Pixels) -> None:
        self._searched = _sampled(grey)

    def take(self, grey: Pixels) -> Box | None:
        """The part to search now, or None if nothing has changed."""
        samples = _sampled(grey)
        apart = cv2.medianBlur(cv2.absdiff(samples, self._searched), 3)  # noise changes single samples
        x, y, width, height = cv2.boundingRect(cv2.threshold(apart, CHANGED_LEVELS, 255, cv2.THRESH_BINARY)[1])
        if not width:
            return None
        self._searched[y : y + height, x : x + width] = samples[y : y + height, x : x + width]
        margin_px = max(LEAST_MARGIN_PX, MARGIN_SHARE * STEP_PX * min(width, height))
        x, y, width, height = (STEP_PX * count for count in (x, y, width, height))
        return x - margin_px, y - margin_px, width + 2 * margin_px, height + 2 * margin_px


def _sampled(grey: Pixels) -> Pixels:
    return grey[::STEP_PX, ::STEP_PX].copy()


def _moved_box(box: Box, across_px: int, down_px: int) -> Box:
    return box[0] + across_px, box[1] + down_px, box[2], box[3]


def _moved(face: Face, across_px: int, down_px: int) -> Face:
    return replace(
        face,
        box=_moved_box(face.box, across_px, down_px),
        eyes_px=(face.eyes_px[0] + across_px, face.eyes_px[1] + down_px),
        points_px=None if face.points_px is None else np.add(face.points_px, (across_px, down_px)),
    )
