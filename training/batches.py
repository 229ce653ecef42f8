"""Labelled batches for each network."""

from dataclasses import dataclass
from math import ceil

import torch
from torch.nn.functional import avg_pool2d

from eigenroom.faces.network import layout
from eigenroom.faces.network.layout import Window
from training.camera import log_grey, photographed
from training.chance import Chance
from training.mining import Scenes, hard_scenes
from training.pool import Pool
from training.scenes import Placing, composed, placed_head, placed_labels, placed_scene

PATCH_PX = 64
LEAST_CANVAS_PX, LEAST_RECORDED_PX = 80, 28  # a window is drawn at least so large, and filmed at least so large


@dataclass(frozen=True, slots=True)
class Batch:
    grey: torch.Tensor  # (count, 1, side, side)
    is_head: torch.Tensor  # (count,)
    shift: torch.Tensor  # (count, 2) of the head, in the window's face heights
    log_scale: torch.Tensor  # (count,) of the head against the window's face height
    labels: torch.Tensor  # (count, LABEL_SIZE)


@dataclass(frozen=True, slots=True)
class Slack:
    """How badly a window may be centred, and from where on it counts as a miss."""

    shift: float
    log_scale: float
    missed_shift: float


LOCATOR_SLACK, READER_SLACK = Slack(0.65, 0.55, 1.2), Slack(0.22, 0.25, 0.75)


def batches_for(pool: Pool, networks: torch.nn.ModuleDict, count: int) -> dict[str, Batch]:
    hard = hard_scenes(pool, networks, count * 7 // 32)
    return {
        "proposer": patch_batch(pool, count // 2),
        "locator": window_batch(pool, count * 3 // 4, layout.LOCATOR_WINDOW, LOCATOR_SLACK, hard),
        "reader": window_batch(pool, count * 5 // 4, layout.READER_WINDOW, READER_SLACK, hard),
    }


def window_batch(pool: Pool, count: int, window: Window, slack: Slack, hard: Scenes) -> Batch:
    """Heads; then near misses, where the window is beside a head or far too small or large; then `hard` scenes."""
    heads, labels = pool.heads(count)
    chance, easy = Chance(count, heads.device), count - len(hard[0])
    has_head = torch.arange(count, device=heads.device)[:, None, None] < easy - count // 32
    beside, mis_sized = chance.happens(0.05), chance.happens(0.05)
    looseness = chance.uniform(0.15, 1.4).clamp(max=1)
    x, y = (chance.uniform(-1, 1) * slack.shift * looseness for _ in range(2))
    log_scale = chance.uniform(-1, 1) * slack.log_scale * looseness
    bearing, away = chance.normal(1.8), slack.missed_shift + chance.uniform(0, 0.9)
    x, y = torch.where(beside, away * bearing.sin(), x), torch.where(beside, -away * bearing.cos(), y)
    wrong_scale = (slack.log_scale + chance.uniform(0.45, 1.2)) * torch.where(chance.happens(0.3), -0.85, 1)
    log_scale = torch.where(mis_sized, wrong_scale, log_scale)
    x, y = (value + mis_sized * log_scale.exp() * chance.normal(0.5) for value in (x, y))
    is_head, unit = has_head & ~beside & ~mis_sized, 2 / window.faces
    head = placed_head(chance, x * unit, y * unit, log_scale.exp() * unit)

    zoom = layout.LOCATOR_WINDOW.faces / window.faces
    mined, random = hard[1].recentred(0, 0, zoom), placed_scene(Chance(easy, heads.device))
    backdrop = torch.cat([pool.scene_indices(easy), hard[0]]), Placing(*map(torch.cat, zip(random, mined, strict=True)))
    times = ceil(LEAST_CANVAS_PX / window.side_px)
    scenes = composed(pool, heads, head, backdrop, times * window.side_px, has_head, is_head)
    grey = avg_pool2d(photographed(scenes, chance, LEAST_RECORDED_PX / scenes.shape[-1])[:, None], times)
    return Batch(
        grey, is_head.flatten(), torch.cat([x, y], 1)[..., 0], log_scale.flatten(), placed_labels(labels, head)
    )


def patch_batch(pool: Pool, count: int) -> Batch:
    """For the proposer, which also learns that a part of a large face is not a face."""
    heads, labels = pool.heads(count)
    chance = Chance(count, heads.device)
    has_head = chance.happens(0.75)
    log_scale = torch.where(chance.happens(0.88), chance.uniform(-0.45, 0.45), chance.uniform(0.7, 2))
    unit = 2 * layout.PROPOSER_FACE_PX / PATCH_PX
    head = placed_head(chance, chance.uniform(-0.75, 0.75), chance.uniform(-0.75, 0.75), log_scale.exp() * unit)
    scene = placed_scene(chance)
    scene = Placing(scene.x, scene.y, scene.size * 0.55, scene.turn, scene.mirror)
    scenes = composed(pool, heads, head, (pool.scene_indices(count), scene), 2 * PATCH_PX, has_head, has_head & False)
    grey = avg_pool2d(photographed(scenes, chance, 0.5)[:, None], 2).round()
    shift = torch.cat([head.x, head.y], 1)[..., 0] / unit
    return Batch(log_grey(grey), has_head.flatten(), shift, log_scale.flatten(), placed_labels(labels, head))
