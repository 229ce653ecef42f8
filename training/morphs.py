"""New people from the few real ones: two photos in nearly the same pose, warped onto each other and blended.

A network learns a few dozen faces by heart. A blend is a face that it has not seen, and its label is the better for
being a mean, since each person missed the pose that they were told in a way of their own.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from eigenroom.faces.network import layout
from training.synthesis.paint import noise
from training.tiles import FACING, POINTS, POINTS_WEIGHT, POSE_WEIGHT, TILE_FACE_PX, TILE_PX

PARTNERS = 60  # the photos nearest in pose: about two poses' worth of Pointing'04
UNBLENDED_SHARE = 0.3
GRID_PX = np.float32(np.dstack(np.meshgrid(*[np.arange(TILE_PX)] * 2)))


def endless_morphs(
    tiles: np.ndarray, labels: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """From (n, 2, TILE_PX, TILE_PX) photos with the masks of their people, and their labels."""
    tiles, labels = np.concatenate([tiles, tiles[..., ::-1]]), np.concatenate([labels, _mirrored(labels)])
    matcher = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    matcher.setFinestScale(1)
    matcher.setPatchSize(12)
    while True:
        first = rng.integers(len(tiles))
        unlike = labels[:, POSE_WEIGHT] != labels[first, POSE_WEIGHT]  # cropped photos are blended among themselves
        nearness = labels[:, FACING] @ labels[first, FACING] - 2 * unlike
        second = rng.choice(np.argpartition(-nearness, PARTNERS)[:PARTNERS])
        pair = [first, first if rng.random() < UNBLENDED_SHARE else second]
        (grey, mask), label = _blended(tiles[pair], labels[pair], matcher, rng)
        mask = mask if rng.random() < 0.65 else np.full_like(mask, 255)  # cut out, or with its own background
        yield np.stack([cv2.multiply(grey, mask, scale=1 / 255), mask]), label


def _mirrored(labels: np.ndarray) -> np.ndarray:
    start, mirrored = layout.FACING.start, labels.copy()
    mirrored[:, : POINTS.stop] = (
        labels[:, np.subtract(layout.MIRROR_ORDER[start:], start)] * layout.MIRROR_SIGNS[start:]
    )
    return mirrored


def _blended(
    tiles: np.ndarray, labels: np.ndarray, matcher: cv2.DISOpticalFlow, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    share = np.float32(rng.random())  # of the second
    points = labels[:, POINTS].reshape(2, 5, 2)
    guess_px = np.zeros_like(GRID_PX) + TILE_FACE_PX * (points[1] - points[0]).mean(0)
    flow_px = cv2.GaussianBlur(matcher.calc(*map(_detail, tiles), guess_px), (0, 0), 2.5)
    # A broad warp gives the blend proportions of its own. It is too smooth to turn the head.
    warp_px = np.float32(rng.uniform(0, 1.3)) * np.dstack([noise(rng, 5, TILE_PX), noise(rng, 5, TILE_PX)])
    sources_px = GRID_PX + warp_px - share * flow_px, GRID_PX + warp_px + (1 - share) * flow_px
    first, second = (
        cv2.remap(np.dstack(tile), source_px, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        for tile, source_px in zip(tiles, sources_px, strict=True)
    )
    shown = (share + np.float32(rng.uniform(0, 0.8)) * noise(rng, 4, TILE_PX)).clip(0, 1)
    label = labels[0] + share * (labels[1] - labels[0])
    columns, rows = np.int32(TILE_PX / 2 + TILE_FACE_PX * label[POINTS].reshape(5, 2)).clip(0, TILE_PX - 1).T
    label[POINTS] -= warp_px[rows, columns].ravel() / TILE_FACE_PX
    label[POINTS_WEIGHT] = labels[:, POINTS_WEIGHT].min()
    return cv2.split(cv2.blendLinear(first, second, 1 - shown, shown)), label


def _detail(tile: np.ndarray) -> np.ndarray:
    """What two people have in common: edges, but not the tone of skin, hair or wall."""
    grey = np.float32(tile[0]) + 10
    return np.uint8((128 + 220 * np.log(grey / cv2.blur(grey, (15, 15)))).clip(0, 255))
