"""From frame in to record and camera command out, with two 1080p cameras: `python -m benchmarks.latency`.

The simulated room runs once. Its observations are then replayed, so that drawing them does not disturb the timing.
Where wall time exceeds CPU time, other programs had the core.
"""

import argparse
import time
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.clips import crowd
from eigenroom.runner.room_run import RoomRun, pipeline_for
from eigenroom.simulator.rig import SimulatedRig
from eigenroom.simulator.world import ActiveCamera

SIZE_PX, SECONDS = (1920, 1080), 30


def step_times_ms(people: int) -> tuple[np.ndarray, int]:
    """The (steps, 2) wall and CPU time of each step, and how many people the last record held."""
    world = replace(crowd(people, SIZE_PX, SECONDS), active=ActiveCamera(SIZE_PX))
    with closing(SimulatedRig(world, SECONDS)) as rig, RoomRun(world.room, rig) as run:
        observations = [result.observation for result in run]
    pipeline, times_s = pipeline_for(world.room), []
    for observation in observations:
        began_s, used_s = time.perf_counter(), time.thread_time()
        record = pipeline.step(observation).record
        record.to_json()
        times_s.append((time.perf_counter() - began_s, time.thread_time() - used_s))
    return 1000 * np.array(times_s), len(record.people)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=int, nargs="*", default=[1, 2, 5, 20])
    cv2.setNumThreads(1)  # as the command has it
    for people in parser.parse_args().people:
        times_ms, tracked = step_times_ms(people)
        for clock, each_ms in zip(("wall", "CPU"), times_ms.T, strict=True):
            print(
                f"{people:>2} people ({tracked} tracked), {clock:>4} time: mean {each_ms.mean():.1f} ms, "
                f"99th percentile {np.percentile(each_ms, 99):.1f} ms, worst {each_ms.max():.1f} ms"
            )


if __name__ == "__main__":
    main()
