"""What the reader's output says, as a face."""

from collections.abc import Sequence
from math import atan2, degrees, exp, hypot

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.faces.network import layout
from eigenroom.faces.network.windows import Spot
from eigenroom.records import Face


def mean_with_mirrored(output: Floats, mirrored: Floats) -> Floats:
    """From the outputs for a window and for its mirror image. The features stay the window's own."""
    mean = (output[: layout.POINTS.stop] + layout.MIRROR_SIGNS * mirrored[layout.MIRROR_ORDER]) / 2
    return np.concatenate([mean, output[layout.FEATURES]])


def face_of(spot: Spot, output: Floats) -> Face:
    values = output[: layout.POINTS.stop].tolist()
    points_px = output[layout.POINTS].reshape(5, 2).astype(float) * spot.size_px + spot[:2]
    (right_x, right_y), (left_x, left_y) = points_px[:2].tolist()
    return Face(
        spot.corrected(values).box,
        *head_angles_deg(values[layout.FACING], values[layout.UP]),
        score=1 / (1 + exp(-values[layout.LOGIT])),
        eyes_px=((right_x + left_x) / 2, (right_y + left_y) / 2),
        points_px=points_px,
        features=output[layout.FEATURES].copy(),
    )


def head_angles_deg(facing: Sequence[float], up: Sequence[float]) -> tuple[float, float, float]:
    """Yaw, pitch and roll from two directions of any length, in camera axes: x right, y down, z forward."""
    x, y, z = facing
    level, length = hypot(x, z), hypot(x, y, z)
    # The head's up, along the up and the side that it would have without roll; both are scaled by level * length.
    upright = (up[0] * x + up[2] * z) * y - up[1] * level**2
    sideways = (up[2] * x - up[0] * z) * length
    return degrees(atan2(-x, -z)), degrees(atan2(-y, level)), degrees(atan2(sideways, upright))
