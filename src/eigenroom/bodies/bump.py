"""Telling a camera that has moved from a room whose light has changed: light moves no edges."""

from dataclasses import dataclass
from statistics import median  # NumPy's imports a large module when first called, which would hold up that frame

import cv2
import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.bodies.planes import edges

LEAST_MOVE_PX = 0.7
LEAST_CORNERS = 10
FLAT_LEVELS = 2.0  # a picture with less spread, as at the start of a fade, has only noise for corners
SAME_VIEW = 0.25  # the correlation of edges below which two pictures show different things


@dataclass(frozen=True, slots=True, eq=False)
class Bump:
    """The same (n, 2) corners of the room before and after; none if the view has changed beyond recognition."""

    before_px: Floats
    now_px: Floats
    now_from_before: Floats | None = None  # (3, 3)

    def carried(self, image: Pixels) -> Pixels:
        """A picture from before the bump, as the camera would show it now."""
        if self.now_from_before is None:
            return image
        return cv2.warpPerspective(image, self.now_from_before, image.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def bump_between(before: Pixels, now: Pixels, room: Pixels) -> Bump | None:
    """Compares two grey pictures where `room` is set."""
    corners = cv2.goodFeaturesToTrack(before, 80, 0.02, 12, mask=room)
    if corners is None or len(corners) < LEAST_CORNERS or before.std() < FLAT_LEVELS:
        return None
    lines = [np.sqrt(cv2.blur(edges(picture), (3, 3)), dtype=np.float32) for picture in (before, now)]
    start = corners + np.array(cv2.phaseCorrelate(lines[0].copy(), lines[1].copy())[0], np.float32)
    alike = [_levelled(picture) for picture in (before, now)]
    flow = cv2.OPTFLOW_USE_INITIAL_FLOW
    moved, found, _ = cv2.calcOpticalFlowPyrLK(alike[0], alike[1], corners, start, maxLevel=2, flags=flow)
    pairs = np.stack([corners, moved])[:, found[:, 0] > 0, 0]
    if pairs.shape[1] >= LEAST_CORNERS:
        matrix, agree = cv2.findHomography(pairs[0], pairs[1], cv2.RANSAC, 1.0)
        if matrix is not None and agree.sum() >= max(LEAST_CORNERS, 0.4 * len(corners)):
            pairs = pairs[:, agree[:, 0] > 0]
            far_enough = median(np.linalg.norm(pairs[1] - pairs[0], axis=1).tolist()) >= LEAST_MOVE_PX
            return Bump(pairs[0], pairs[1], matrix) if far_enough else None
    likeness = cv2.matchTemplate(lines[0], lines[1], cv2.TM_CCOEFF_NORMED)[0, 0]
    return Bump(np.empty((0, 2)), np.empty((0, 2))) if likeness < SAME_VIEW else None


def _levelled(picture: Pixels) -> Pixels:
    """With the light divided out."""
    return cv2.divide(picture, cv2.blur(picture, (25, 25)), scale=128)
