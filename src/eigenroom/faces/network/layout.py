"""What the three networks take and give. Training builds them from these same numbers.

The proposer scans a picture, the locator centres a rough guess, and the reader reads the centred head.
Lengths are in face heights unless they say otherwise.
"""

from dataclasses import dataclass

import numpy as np

FACE_ASPECT = 0.13 / 0.15  # a face box's width over its height, from every side
BLOCK_PX = 4  # the networks take each square of pixels as channels: a convolution over one channel is slow
PROPOSER_STRIDE_PX = 8
PROPOSER_FACE_PX = 17.0  # it answers for faces within a factor of 1.5 of this
# The proposer sees grey through this table. On a log scale, exposure is only an offset.
LOG_KNEE = 12
LOG_GREY = np.rint(255 * np.log1p(np.arange(256) / LOG_KNEE) / np.log1p(255 / LOG_KNEE)).astype(np.uint8)
FLAT_GREY = 2.0  # added to a window's spread before dividing by it, so that noise is not stretched into a face


@dataclass(frozen=True, slots=True)
class Window:
    """A square cut around a head."""

    side_px: int
    faces: float  # its side in face heights


LOCATOR_WINDOW = Window(48, 2.7)
READER_WINDOW = Window(80, 1.9)

# Every network's output starts with these four values. The reader's goes on.
LOGIT, SHIFT, LOG_SCALE = 0, slice(1, 3), 3
FACING, UP, POINTS = slice(4, 7), slice(7, 10), slice(10, 20)
FEATURES = slice(20, None)
# In a mirror every x changes its sign, and the eyes and the mouth's corners change places.
MIRROR_ORDER = [*range(POINTS.start), 12, 13, 10, 11, 14, 15, 18, 19, 16, 17]
MIRROR_SIGNS = np.array([1, -1, 1, 1, *(-1, 1, 1) * 2, *(-1, 1) * 5], np.float32)
