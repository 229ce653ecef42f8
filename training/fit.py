"""Trains the three networks together for a set time."""

import os
import time
from collections.abc import Callable
from pathlib import Path

import torch

from training.batches import Batch, batches_for
from training.losses import LOSSES
from training.networks import all_networks
from training.optimiser import Optimiser
from training.pool import Pool
from training.replay import Replay

ON_GPU = torch.cuda.device_count() > 0
DEVICE = "cuda" if ON_GPU else "cpu"
PRECISION = torch.bfloat16 if ON_GPU or torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
WORKERS, POOL_TILES, FIRST_CHUNKS = (max(1, os.cpu_count() - 1), 500_000, 45) if ON_GPU else (1, 60_000, 16)
FULL_PACE = 1 if ON_GPU else 0.6  # smaller batches want smaller steps
GPU_BATCH, GPU_STEPS_AT_A_TIME = 512, 8
REPORTS = 20


class Learner:
    def __init__(self, start_from: Path | None) -> None:
        self.networks = all_networks().to(DEVICE, memory_format=torch.channels_last).share_memory()
        if start_from:
            self.networks.load_state_dict(torch.load(start_from, map_location=DEVICE))
        self.optimiser = Optimiser(self.networks, PRECISION)
        self.recent_losses: dict[str, torch.Tensor] = {}

    def learn(self, batches: dict[str, Batch]) -> None:
        self.networks.zero_grad()
        for name, batch in batches.items():
            with torch.autocast(DEVICE, torch.bfloat16, enabled=torch.bfloat16 == PRECISION, cache_enabled=False):
                outputs = self.networks[name](batch.grey)
            losses = LOSSES[name](outputs, batch)
            sum(losses.values()).backward()
            for part, loss in losses.items():
                self.recent_losses.setdefault(f"{name[0]}.{part}", loss.detach().clone()).lerp_(loss.detach(), 0.02)
        self.optimiser.step()


def fit(pack: Path, output: Path, seconds: float, start_from: Path | None = None, seed: int = 0) -> None:
    """Real photos join the rendered heads once `training.real` has labelled them."""
    deadline_s = time.monotonic() + seconds
    torch.set_flush_denormal(True)  # blur kernels are full of them, and Intel processors crawl through them
    pool = Pool(pack, POOL_TILES, WORKERS, seed, DEVICE)
    torch.manual_seed(seed)
    learner = Learner(start_from)
    pool.take_chunks(FIRST_CHUNKS)
    advance = _on_gpu(learner, pool) if ON_GPU else _on_cpu(learner, pool)
    start_s, rounds, reports = time.monotonic(), 0, 0
    while (done := (time.monotonic() - start_s) / max(deadline_s - start_s, 1)) < 1:
        learner.optimiser.set_pace(FULL_PACE * min(done / 0.02, 1, 0.01 + (1 - done) / 0.75))
        advance()
        rounds += 1
        if not sum(learner.recent_losses.values()).isfinite():
            raise FloatingPointError("Training has diverged.")
        if done * REPORTS >= reports:
            reports += 1
            losses = (f"{name} {loss:.3f}" for name, loss in learner.recent_losses.items())
            print(f"{done:.0%} {rounds} rounds, {pool.made} heads:", *losses, flush=True)
            torch.save(learner.networks.state_dict(), output)
    torch.save(learner.networks.state_dict(), output)
    pool.close()


def _on_cpu(learner: Learner, pool: Pool) -> Callable[[], None]:
    replay = Replay(pool, learner.networks)
    pool.workers.append(replay.maker)  # so that it ends with them
    return lambda: learner.learn(replay.draw())


def _on_gpu(learner: Learner, pool: Pool) -> Callable[[], None]:
    """A step is thousands of tiny kernels, so it is recorded once as a CUDA graph and replayed."""
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")

    def step() -> None:
        learner.learn(batches_for(pool, learner.networks, GPU_BATCH))

    def advance() -> None:
        for _ in range(GPU_STEPS_AT_A_TIME):
            graph.replay()
        pool.take_chunks(WORKERS, wait=False)

    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return advance
