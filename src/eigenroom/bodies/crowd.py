"""Sharing one region of foreground among the people in it, by their shapes and colour classes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.bodies.colours import Colours
from eigenroom.bodies.outline import COLUMNS, PARTS, ROWS, Outline
from eigenroom.bodies.planes import Window, grown, whole
from eigenroom.bodies.regions import Region
from eigenroom.bodies.scene import Scene

REACH_ACROSS, REACH_DOWN = 10, 5  # cells searched each way
UNEXPLAINED = 0.25  # the likelihood of foreground that belongs to nobody
EMPTY_COST = 0.5  # of covering a pixel of background
BLIND_GAIN = 1.0  # what a pixel that cannot be seen is worth: less than a match, more than background
EVIDENCE = 14.0  # how many independent pixels a whole body counts for
COVERED_GAIN = 0.3  # of a pixel behind someone nearer; without it the hidden slide off to whoever shows beside them
IN_FRONT, BEHIND = 2.5, 0.6  # the weights of others' claims
COARSE_WIDTH_PX = 2.5 * COLUMNS  # people wider than this have a pixel a cell even on a grid of half the size


def _sliding(first: int, last: int, size: int, reach: int) -> Floats:
    """The (2 reach + 1, size + 2 reach) matrix that sums cells `first` to `last` at every shift."""
    offsets = np.arange(size + 2 * reach) - np.arange(2 * reach + 1)[:, None]
    return ((offsets >= first) & (offsets < last)).astype(np.float32)


def _sliding_body() -> tuple[Floats, Floats]:
    """Two matrices that between them sum the cells of head, trunk and legs at every shift, down and across."""
    weights = np.array([1.6, 1.0, 0.7], np.float32)[:, None]  # legs swing about; heads do not
    down = np.stack([_sliding(first, last, ROWS, REACH_DOWN) for first, last, _ in PARTS], axis=1) * weights
    middle = COLUMNS // 2
    across = np.stack([_sliding(middle - half, middle + half, COLUMNS, REACH_ACROSS).T for *_, half in PARTS])
    down *= EVIDENCE / (down[0].sum(1) @ across[:, :, 0].sum(1))
    return np.concatenate(down), np.concatenate(across)


_DOWN, _ACROSS = _sliding_body()
_SHIFTS = np.mgrid[-REACH_DOWN : REACH_DOWN + 1, -REACH_ACROSS : REACH_ACROSS + 1][::-1].reshape(2, -1)
_STEPS = np.vstack([np.ones_like(_SHIFTS[0]), _SHIFTS], dtype=np.float32)  # for each shift: 1, cells across, cells down
_SQUARED_STEPS = _STEPS[1:] ** 2


@dataclass(frozen=True, slots=True)
class Expectation:
    outline: Outline
    doubt_px: tuple[float, float]  # standard deviations, across and down
    colours: Colours
    fixed: bool  # known not to have moved

    def scaled(self, times: float) -> "Expectation":
        across, down = self.doubt_px
        return Expectation(self.outline.scaled(times), (across * times, down * times), self.colours, self.fixed)

    def window(self) -> Window:
        """All that the search can reach."""
        outline = self.outline
        if self.fixed:
            return outline.window(0.3 * outline.width, 0.04 * outline.height)
        across = min(2.5 * self.doubt_px[0] / outline.width + 0.4, REACH_ACROSS / COLUMNS) * outline.width
        return outline.window(across, min(2.5 * self.doubt_px[1] / outline.height + 0.06, 0.2) * outline.height)


@dataclass(frozen=True, slots=True)
class Share:
    """One person's part of the foreground."""

    outline: Outline
    region: Region | None
    own_area: int  # pixels that nobody else explains nearly as well


class _Claim:
    """One person's hold on the pixels near them."""

    def __init__(self, expected: Expectation, window: Window, outer: Window, bins: Pixels, solid: Floats) -> None:
        self.expected, self.window, self.place = expected, window, window.within(outer)
        self.outline = expected.outline
        self.likelihood = expected.colours.likelihood(bins[self.place], self.outline, window) * solid[self.place]
        self.strength = self.likelihood * self.outline.shape(window)

    def search(self, nearer: Floats, further: Floats, floor: Floats) -> None:
        """Move to where the body explains most of what the others do not."""
        others = cv2.addWeighted(nearer, IN_FRONT, further, BEHIND, UNEXPLAINED)
        gain = cv2.log(self.likelihood / others + 1) + COVERED_GAIN * IN_FRONT * nearer / others + floor
        outline, (doubt_across, doubt_down) = self.expected.outline, self.expected.doubt_px
        matrix = outline.window_from_cells(self.window, REACH_ACROSS, REACH_DOWN)
        size = COLUMNS + 2 * REACH_ACROSS, ROWS + 2 * REACH_DOWN
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cells = cv2.warpAffine(gain, matrix, size, flags=flags, borderValue=(BLIND_GAIN,))
        across, down = outline.width / COLUMNS, outline.height / ROWS
        doubts = np.array([(across / doubt_across) ** 2, (down / doubt_down) ** 2], np.float32)
        fits = _DOWN.dot(cells).reshape(2 * REACH_DOWN + 1, -1).dot(_ACROSS)
        score = 2 * fits.ravel() - doubts.dot(_SQUARED_STEPS)
        total, steps_across, steps_down = _STEPS.dot(np.exp(score - score.max())).tolist()
        self.outline = outline.moved(across * steps_across / total, down * steps_down / total)
        self.strength = self.likelihood * self.outline.shape(self.window)


def share_out(expected: Sequence[Expectation], region: Region, scene: Scene) -> list[Share | None]:
    """Fit people, nearest first, to a region. Those who are fixed get no share, but keep the others off."""
    step = 2 if min(one.outline.width for one in expected if not one.fixed) > COARSE_WIDTH_PX else 1
    coarse = [one.scaled(1 / step) for one in expected]
    planes, hidden = scene.planes[:, ::step, ::step], scene.hidden[::step, ::step]
    windows = [one.window().meet(whole(hidden)) for one in coarse]
    searched = [window for one, window in zip(coarse, windows, strict=True) if not one.fixed]
    outer = reduce(Window.join, searched)
    if not outer.area:
        return [None] * len(expected)
    mask, bins = region.over(outer.enlarged(step)), scene.palette.bins(planes, outer)
    solid = mask[::step, ::step] * np.float32(1 / 255)
    claims = {
        index: _Claim(one, window.meet(outer), outer, bins, solid)
        for index, (one, window) in enumerate(zip(coarse, windows, strict=True))
        if any(window.meet(other).area for other in searched)
    }
    total = _settle(claims.values(), EMPTY_COST * solid + hidden[outer.slices] * np.float32(BLIND_GAIN / 255))
    owners = _owners(claims, total.shape)
    if step > 1:
        owners = _enlarged(owners, step) & mask
    shares: list[Share | None] = [None] * len(expected)
    for index, claim in claims.items():
        if not claim.expected.fixed:
            window = claim.window.enlarged(step)
            own = (owners[window.within(outer.enlarged(step))] == index + 1).view(np.uint8) * np.uint8(255)
            own_area = int(np.count_nonzero(claim.strength > 0.75 * total[claim.place] + 0.05))
            shares[index] = Share(claim.outline.scaled(step), Region.of(own, window), own_area * step**2)
    return shares


def _settle(claims: Collection[_Claim], floor: Floats) -> Floats:
    """Let each search in turn, given the others. Returns the sum of their strengths."""
    nearer, further = np.zeros((2, *floor.shape), np.float32)
    for claim in claims:
        further[claim.place] += claim.strength
    for claim in claims:
        further[claim.place] -= claim.strength
        if not claim.expected.fixed:
            claim.search(nearer[claim.place], further[claim.place], floor[claim.place])
        nearer[claim.place] += claim.strength
    return np.asarray(nearer)


def _owners(claims: dict[int, _Claim], shape: tuple[int, ...]) -> Pixels:
    """For each pixel, 1 + the key of the strongest claim on it, or 0. A claim from behind must be clearly stronger."""
    best, owners = np.full(shape, 0.004, np.float32), np.zeros(shape, np.uint8)
    for index, claim in claims.items():
        so_far = best[claim.place]
        owners[claim.place][claim.strength > so_far] = index + 1
        np.maximum(so_far, claim.strength * 1.5, out=so_far)
    return owners


def _enlarged(owners: Pixels, times: int) -> Pixels:
    """Each spreads into the empty pixels around it, so as to keep the rim that the coarse grid missed."""
    spread = cv2.copyTo(owners, owners, grown(owners, 1))
    return cv2.resize(spread, None, fx=times, fy=times, interpolation=cv2.INTER_NEAREST)
