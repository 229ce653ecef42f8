"""The first, cheap look at a whole picture: the proposer's scan of every halving of it."""

from collections.abc import Iterator
from math import exp
from typing import NamedTuple

import cv2
import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.faces.network.layout import LOG_GREY, LOG_SCALE, LOGIT, PROPOSER_FACE_PX, PROPOSER_STRIDE_PX, SHIFT
from eigenroom.faces.network.weights import Network
from eigenroom.faces.network.windows import Spot
from eigenroom.records import Box

STRIDE = PROPOSER_STRIDE_PX
LEAST_PROPOSED_PX = 12.0  # the smallest face in a level
LEAST_LEVEL_PX = 10
LEAST_LOGIT, PLAIN_LOGIT = -2.5, 0.0
DOUBTFUL_ALLOWED, CELLS_PER_DOUBTFUL = 6, 60  # besides every plain proposal; a larger picture is allowed more
ALONE_PIXELS = 100_000
BAND_PX, BAND_MARGIN_PX = 512, 32
NEIGHBOURS = np.ones((3, 3), np.uint8)


class Proposal(NamedTuple):
    level: Pixels  # the picture at a size that suits this face
    spot: Spot  # in the level's pixels
    scale: float  # the picture's pixels to one of the level's
    logit: float

    @property
    def box(self) -> Box:
        """In the picture's pixels."""
        return self.in_picture(self.spot).box

    def in_picture(self, spot: Spot) -> Spot:
        return Spot(
            (spot.x_px + 0.5) * self.scale - 0.5, (spot.y_px + 0.5) * self.scale - 0.5, spot.size_px * self.scale
        )


def propose(proposer: Network, grey: Pixels, least_face_px: float) -> list[Proposal]:
    """Places that may hold a face, likeliest first."""
    first_scale = least_face_px / LEAST_PROPOSED_PX
    levels = list(_halvings(grey, first_scale))
    # Small levels share a sheet, which saves passes. A large one goes alone, as a shared sheet is a tenth empty.
    large = sum(level.size > ALONE_PIXELS for level in levels)
    groups = [[level] for level in levels[:large]] + [levels[large:]]
    scans = [_scan(proposer, group, first_scale * 2**index) for index, group in enumerate(groups) if group]
    peaks = sorted((peak for found, _ in scans for peak in found), key=lambda peak: -peak.logit)
    plain = sum(peak.logit > PLAIN_LOGIT for peak in peaks)
    return peaks[: plain + DOUBTFUL_ALLOWED + sum(cells for _, cells in scans) // CELLS_PER_DOUBTFUL]


def _scan(proposer: Network, levels: list[Pixels], first_scale: float) -> tuple[list[Proposal], int]:
    """The peaks in these successive halvings, and how many cells were looked at."""
    sheet, corners, owners = _side_by_side(levels)
    outputs = _outputs(proposer, cv2.LUT(sheet, LOG_GREY))
    logits = outputs[LOGIT]
    rows, columns = np.nonzero((logits > LEAST_LOGIT) & (logits == cv2.dilate(logits, NEIGHBOURS)) & (owners >= 0))
    fields = outputs[:, rows, columns].T, owners[rows, columns], rows, columns
    peaks = []
    for output, owner, row, column in zip(*(field.tolist() for field in fields), strict=True):
        (across, down), (left, top) = output[SHIFT], corners[owner]
        x_px, y_px = (column + 0.5 + across) * STRIDE - 0.5 - left, (row + 0.5 + down) * STRIDE - 0.5 - top
        spot = Spot(x_px, y_px, PROPOSER_FACE_PX * exp(output[LOG_SCALE]))
        peaks.append(Proposal(levels[owner], spot, first_scale * 2**owner, output[LOGIT]))
    return peaks, logits.size


def _halvings(grey: Pixels, first_scale: float) -> Iterator[Pixels]:
    scale = first_scale
    while min(grey.shape) / scale >= LEAST_LEVEL_PX:
        while scale > 2:  # halving is several times faster than any other averaging
            grey, scale = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scale / 2
        grey = cv2.resize(grey, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_LINEAR)
        scale = 2
        yield grey


def _side_by_side(levels: list[Pixels]) -> tuple[Pixels, list[tuple[int, int]], Pixels]:
    """One picture: the first level, and the rest in a column beside it.

    Also each level's top left corner, and which level each of the proposer's cells belongs to, or -1.
    """
    cells = [(-(-level.shape[0] // STRIDE), -(-level.shape[1] // STRIDE)) for level in levels]
    places, row = [(0, 0)], 0
    for rows, _ in cells[1:]:
        places.append((row, cells[0][1] + 1))
        row += rows + 1
    width = places[-1][1] + cells[min(1, len(cells) - 1)][1]
    owners = np.full((max(cells[0][0], row), width), -1, np.int8)
    sheet = np.full((len(owners) * STRIDE, width * STRIDE), round(cv2.mean(levels[-1])[0]), np.uint8)
    for index, (level, (row, column), (rows, columns)) in enumerate(zip(levels, places, cells, strict=True)):
        owners[row : row + rows, column : column + columns] = index
        sheet[row * STRIDE :, column * STRIDE :][: level.shape[0], : level.shape[1]] = level
    return sheet, [(column * STRIDE, row * STRIDE) for row, column in places], owners


def _outputs(proposer: Network, sheet: Pixels) -> Floats:
    """The (4, rows, columns) outputs. A large sheet is taken in overlapping bands, to bound the memory."""
    bands = []
    for top in range(0, len(sheet), BAND_PX):
        start = max(top - BAND_MARGIN_PX, 0)
        outputs = proposer(sheet[None, start : top + BAND_PX + BAND_MARGIN_PX])[0]
        bands.append(outputs[:, (top - start) // STRIDE :][:, : BAND_PX // STRIDE])
    return np.concatenate(bands, axis=1)
