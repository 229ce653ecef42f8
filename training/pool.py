"""The tiles that training draws from: worker processes keep making new ones, which replace the oldest."""

import multiprocessing
import queue
from contextlib import suppress
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch

from training.morphs import endless_morphs
from training.real import real_tiles
from training.synthesis.clutter import cluttered
from training.synthesis.stock import Stock, pictures_in
from training.synthesis.views import endless_tiles
from training.tiles import LABEL_SIZE, TILE_PX

CHUNK = 64
PATIENCE_S = 90
REAL_IN_CHUNK = 14  # once the real photos are labelled


def load_things(pack: Path) -> list[np.ndarray]:
    pictures = pictures_in(pack / "things", cv2.IMREAD_UNCHANGED).values()
    return [np.dstack([cv2.cvtColor(p, cv2.COLOR_BGRA2GRAY), p[..., 3]]) for p in pictures if p.shape[2] == 4]


def _produce(pack: Path, real: tuple | None, seed: tuple[int, int], chunks: multiprocessing.Queue) -> None:
    cv2.setNumThreads(1)
    rng, stock, things = np.random.default_rng(seed), Stock.load(pack), load_things(pack)
    rendered, morphed = endless_tiles(stock, rng), endless_morphs(*real, rng) if real else ()
    while True:
        heads = list(islice(morphed, REAL_IN_CHUNK))
        heads += islice(rendered, CHUNK - len(heads))
        tiles, labels = map(np.stack, zip(*heads, strict=True))
        chunks.put((tiles, labels, np.stack([cluttered(stock, things, rng) for _ in tiles])))


class Pool:
    def __init__(self, pack: Path, capacity: int, workers: int, seed: int, device: str) -> None:
        context, real = multiprocessing.get_context("fork"), real_tiles(pack)
        self._chunks = context.Queue(4 * workers)
        self.workers = [
            context.Process(target=_produce, args=(pack, real, (seed, n), self._chunks), daemon=True)
            for n in range(workers)
        ]
        for worker in self.workers:
            worker.start()
        self.made, self._capacity = 0, capacity // CHUNK * CHUNK
        self.tiles = torch.empty((capacity, 2, TILE_PX, TILE_PX), dtype=torch.uint8, device=device)
        self.labels = torch.empty((capacity, LABEL_SIZE), device=device)
        self.scenes = torch.empty((capacity, 1, TILE_PX, TILE_PX), dtype=torch.uint8, device=device)
        self._filled = torch.zeros((), device=device)  # a tensor, so that a recorded CUDA graph sees it grow
        things = torch.from_numpy(np.stack([cv2.resize(thing, (96, 96)) for thing in load_things(pack)]))
        self.things = things.permute(0, 3, 1, 2).contiguous().to(device)

    def take_chunks(self, count: int, wait: bool = True) -> None:
        """Take in up to `count` chunks of what the workers have made."""
        chunks = []  # all are received before any is copied, because a copy waits for the GPU's work to end
        with suppress(queue.Empty):
            while len(chunks) < count:
                chunks.append(self._chunks.get(wait, PATIENCE_S))
        if wait and len(chunks) < count:
            raise RuntimeError("The rendering processes have stopped; any error is above.")
        for chunk in chunks:
            tiles, labels, scenes = map(torch.from_numpy, chunk)
            start = self.made % self._capacity
            self.scenes[start : start + CHUNK, 0] = scenes
            self.tiles[start : start + CHUNK], self.labels[start : start + CHUNK] = tiles, labels
            self.made += CHUNK
        self._filled.fill_(min(self.made, self._capacity))

    def close(self) -> None:
        for worker in self.workers:
            worker.kill()

    def scene_indices(self, count: int) -> torch.Tensor:
        return (torch.rand(count, device=self._filled.device) * (self._filled - 0.1)).long()

    def heads(self, count: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Random tiles, from 0 to 1, and their labels."""
        indices = self.scene_indices(count)
        return self.tiles[indices] / 255, self.labels[indices]
