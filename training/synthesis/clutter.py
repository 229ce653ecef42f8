"""Scenes without a head: crops of photos, with things, shapes and writing strewn over them."""

import cv2
import numpy as np

from training.synthesis.stock import Stock
from training.tiles import TILE_PX

LETTERS = list("ABCDEGMOQRSTUVW0689aeghnos@&:-() ")
PART_SHARE, SMALL_SHARE = 0.15, 0.04


def cluttered(stock: Stock, things: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """(TILE_PX, TILE_PX) grey. `things` are (height, width, 2): grey and coverage."""
    if rng.random() < PART_SHARE:
        return _part_of_someone(stock.sitters[rng.integers(len(stock.sitters))], rng)
    scene = _crop(stock.scenery, rng)
    if rng.random() < 0.3:
        share = _crop(stock.scenery, rng)
        scene = np.where(share > np.median(share), scene, _crop(stock.scenery, rng))
    if rng.random() < 0.35:
        _draw_shapes(scene, rng)
    for _ in range(rng.choice([0, 1, 3, 9], p=[0.4, 0.2, 0.25, 0.15])):
        thing = things[rng.integers(len(things))]
        turn = cv2.getRotationMatrix2D(np.array(thing.shape[1::-1]) / 2, rng.normal(0, 50), rng.uniform(0.3, 1.2))
        turn[:, 2] += rng.uniform(0, TILE_PX, 2) - np.array(thing.shape[1::-1]) / 2
        placed = cv2.warpAffine(thing, turn, scene.shape)
        scene = np.where(placed[..., 1] > 160, placed[..., 0], scene)
    scene = 255 - scene if rng.random() < 0.2 else scene
    return _small_picture(scene, rng) if rng.random() < SMALL_SHARE else scene


def _small_picture(scene: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Clutter or noise with its edge repeated. A cropped face is seen so too, and the frame must not pass for one."""
    grain_px = rng.integers(16, 100)
    if rng.random() < 0.6:
        scene = np.uint8(rng.normal(rng.uniform(20, 230), rng.uniform(2, 45), (grain_px, grain_px)).clip(0, 255))
    across_px, down_px = (TILE_PX - rng.uniform(35, 70) * rng.uniform(0.85, 1.2, 2)).astype(int) // 2
    small = cv2.resize(scene, (TILE_PX - 2 * across_px, TILE_PX - 2 * down_px))
    return np.pad(small, ((down_px,) * 2, (across_px,) * 2), "edge")


def _part_of_someone(sitter: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Hair, an ear or a collar, which fool the networks most. The crop is too small to hold the face."""
    grey, mask = np.split(sitter, 2)
    middle_px = rng.choice(cv2.findNonZero(np.uint8(mask > 128)).reshape(-1, 2)).tolist()
    side_px = int(len(grey) * rng.uniform(0.15, 0.28))
    crop = cv2.resize(
        cv2.getRectSubPix(grey, (side_px, side_px), middle_px), (TILE_PX,) * 2, None, 0, 0, cv2.INTER_CUBIC
    )
    return cv2.normalize(crop, None, 0, rng.uniform(90, 255), cv2.NORM_MINMAX) if rng.random() < 0.5 else crop


def _crop(scenery: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    photo = scenery[rng.integers(len(scenery))]
    height, width = (TILE_PX * 2 ** (rng.uniform(-0.5, 1.7) + rng.uniform(-0.3, 0.3, 2))).astype(int)
    top, left = rng.integers(photo.shape[0] - height + 1), rng.integers(photo.shape[1] - width + 1)
    crop = cv2.resize(photo[top : top + height, left : left + width], (2 * TILE_PX,) * 2)
    crop = np.rot90(cv2.resize(crop, (TILE_PX,) * 2, interpolation=cv2.INTER_AREA), rng.integers(4)).copy()
    return cv2.normalize(crop, None, 0, 255, cv2.NORM_MINMAX) if rng.random() < 0.5 else crop


def _draw_shapes(scene: np.ndarray, rng: np.random.Generator) -> None:
    """Doors, shelves, windows, lamps and signs, in effect."""
    kinds = rng.choice(4, 2)
    for size_px in np.sort(rng.lognormal(2.7, 0.9, rng.integers(3, 50)))[::-1]:
        start, tone, kind = rng.integers(-10, TILE_PX, 2), int(rng.integers(256)), kinds[rng.integers(2)]
        reach = np.int32(size_px * rng.lognormal(0, 0.6, 2))
        if kind == 0:
            cv2.rectangle(scene, start, start + reach, tone, int(rng.choice([-1, -1, 1, 3])))
        elif kind == 1:
            cv2.ellipse(scene, start, reach // 2, rng.uniform(0, 180), 0, 360, tone, int(rng.choice([-1, -1, 2])))
        elif kind == 2:
            cv2.line(scene, start, start + np.int32(rng.normal(0, 60, 2)), tone, int(rng.integers(1, 6)), cv2.LINE_AA)
        else:
            text = "".join(rng.choice(LETTERS, 6))
            cv2.putText(scene, text, start, cv2.FONT_HERSHEY_SIMPLEX, min(size_px / 25, 3), tone, 2, cv2.LINE_AA)
