"""Keeping the background in step with exposure, daylight and switched lamps."""

from collections.abc import Sequence
from functools import reduce
from statistics import median

import cv2
import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.bodies.background import Background
from eigenroom.bodies.planes import BLACK, NEUTRAL, ORIGIN, WHITE

SAMPLES_ACROSS = 32
DRIFT_LEVELS = 1.5  # the light has changed when the typical pixel is this far off
LEAST_SAMPLES = 40
STIFFNESS = 0.05  # holds back the terms on which the samples say little
BLANK_LEVELS = 12  # a picture with less contrast than this shows nothing
PATCH_PX = 5  # contrast is between patches: a camera turns its gain up in the dark, and single pixels are then noise


class Lighting:
    """Fits a smooth change of tone between the background and the picture, and applies it, also behind people."""

    def __init__(self, size_px: tuple[int, int]) -> None:
        width, height = size_px
        step = max(1, width // SAMPLES_ACROSS)
        rows, columns = np.mgrid[step // 2 : height : step, step // 2 : width : step].reshape(2, -1)
        self._places = rows * width + columns
        self._x, self._y = np.linspace(-1, 1, width, dtype=np.float32), np.linspace(-1, 1, height, dtype=np.float32)
        x, y = self._x[columns], self._y[rows]
        self._field = np.stack([np.ones_like(x), x, x * x, y, y * y], axis=1)
        self._few = self._places[::7]
        self._patches = self._few[:, None] - np.add.outer(width * np.arange(PATCH_PX), np.arange(PATCH_PX)).ravel()
        self.exposure = 1.0  # the brightness now, against the first picture's

    def is_blank(self, planes: Pixels, background: Background) -> bool:
        now = self.contrast(planes[0])
        return now < BLANK_LEVELS and self.contrast(background.expected[0]) > max(2 * now, BLANK_LEVELS)

    def contrast(self, grey: Pixels) -> float:
        sums: list[int] = sorted(grey.take(self._patches, mode="clip").sum(axis=1).tolist())
        return (sums[-1 - len(sums) // 20] - sums[len(sums) // 20]) / PATCH_PX**2

    def follow(self, planes: Pixels, background: Background, ignored: Sequence[Pixels], thorough: bool) -> None:
        """Pixels set in any of the `ignored` masks have no say. A slight drift waits for a `thorough` look."""
        off = sorted((planes[0].take(self._few) - background.mean[0].take(self._few)).tolist())
        if not thorough and abs(off[len(off) // 4]) + abs(off[3 * len(off) // 4]) < 4 * DRIFT_LEVELS:
            return
        clear = reduce(np.bitwise_or, (mask.take(self._places) for mask in ignored)) == 0
        clear &= (planes[0].take(self._places) < WHITE - 5) & (background.expected[0].take(self._places) < WHITE - 5)
        places = self._places[clear]
        if len(places) < LEAST_SAMPLES:
            return
        seen = planes.reshape(3, -1).take(places, axis=1).astype(np.float32)
        room = background.mean.reshape(3, -1).take(places, axis=1)
        quartiles = np.sort(seen - room)[:, [len(places) // 4, len(places) // 2, 3 * len(places) // 4]]
        if abs(quartiles[:, 1]).max() > DRIFT_LEVELS or abs(quartiles[0, 0] + quartiles[0, 2]) > 2 * DRIFT_LEVELS:
            self._retone(background, seen, room, self._field[clear])

    def _retone(self, background: Background, seen: Floats, room: Floats, field: Floats) -> None:
        light = (room[0] - BLACK) / WHITE
        gain = median(((seen[0] - BLACK + 2) / (room[0] - BLACK + 2).clip(1)).tolist())
        terms = np.column_stack([field * light[:, None], light * light, np.ones_like(light)])
        change = seen[0] - room[0]
        weights, trust = _robust_fit(terms, change, change - (gain - 1) * WHITE * light)
        self.exposure = min(8.0, max(0.125, self.exposure * gain))

        level, across, across2, down, down2, curve, offset = weights.tolist()
        lights = (background.mean[0] - BLACK) / WHITE
        slopes = np.add.outer(level + (down + down2 * self._y) * self._y, (across + across2 * self._x) * self._x)
        background.mean[0] += (slopes + curve * np.minimum(lights, 1)) * lights + offset
        for plane in (1, 2):
            terms = np.column_stack([(room[plane] - NEUTRAL) / 32, light])
            tint, cast = _least_squares(terms, seen[plane] - room[plane], trust).tolist()
            cv2.addWeighted(
                background.mean[plane], 1 + tint / 32, lights, cast, -tint * NEUTRAL / 32, background.mean[plane]
            )
        np.clip(background.mean, 0, 2 * WHITE, out=background.mean)
        background.refresh()


def _least_squares(terms: Floats, values: Floats, trust: Floats) -> Floats:
    weighted = terms.T * trust
    return np.linalg.solve(weighted @ terms + STIFFNESS * np.eye(terms.shape[1]), weighted @ values)


def _robust_fit(terms: Floats, values: Floats, misfit: Floats) -> tuple[Floats, Floats]:
    """Weights for (n, k) terms, and how far each sample was trusted, starting from a first guess's misfit."""
    for _ in range(3):
        spread = 3 * np.sort(abs(misfit))[len(misfit) // 2] + 2
        trust = np.maximum(0, 1 - (misfit / spread) ** 2) ** 2
        weights = _least_squares(terms, values, trust)
        misfit = values - terms @ weights
    return weights, trust


def relight(planes: Pixels, background: Background, people: Pixels) -> None:
    """Start again from this picture. Behind people, carry the old background over with the change seen around them."""
    size = planes.shape[2], planes.shape[1]
    small = max(1, size[0] // 8), max(1, size[1] // 8)
    clear = (people == 0).astype(np.float32)

    def nearby(image: Floats) -> Floats:
        blurred = cv2.GaussianBlur(cv2.resize(image, small, interpolation=cv2.INTER_AREA), (0, 0), 2)
        return np.asarray(cv2.resize(blurred, size), np.float32)

    weight = nearby(clear) + 1e-4
    room = background.mean - ORIGIN[..., None]
    seen = planes - ORIGIN[..., None]
    gain = (nearby(seen[0] * clear) + 1e-2) / (nearby(room[0] * clear) + 1e-2).clip(1e-2)
    for mean, before, now, plane in zip(background.mean, room, seen, planes, strict=True):
        lit = before * gain
        mean += lit - before + nearby((now - lit) * clear) / weight
        np.copyto(mean, plane, where=people == 0)
    np.clip(background.mean, 0, 255, out=background.mean)
    background.still_ticks[:] = 0
    background.refresh()
