"""From frame in to record and camera command out, with two 1080p cameras: `python -m benchmarks.latency`.

The simulated room runs once. Its observations are then replayed, so that drawing them does not disturb the timing.
Some work follows each record. It holds up no later one, as long as all is done before the next frame comes.
"""

import argparse
import time
from contextlib import closing
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from benchmarks.clips import crowd, milling
from eigenroom.runner.room_run import RoomRun, pipeline_for
from eigenroom.simulator.rig import SimulatedRig
from eigenroom.simulator.world import ActiveCamera, World

SIZE_PX, SECONDS = (1920, 1080), 30


def step_times_ms(world: World) -> tuple[np.ndarray, int]:
    """The (steps, 2) wall time until each record and until all is done, and how many people the last record held."""
    world = replace(world, active=ActiveCamera(SIZE_PX))
    with closing(SimulatedRig(world, SECONDS)) as rig, RoomRun(world.room, rig) as run:
        observations = [result.observation for result in run]
    pipeline, times_s = pipeline_for(world.room), []
    for observation in observations:
        began_s = time.perf_counter()
        record = pipeline.step(observation).record
        record.to_json()
        out_s = time.perf_counter()
        pipeline.catch_up()
        times_s.append((out_s - began_s, time.perf_counter() - began_s))
    return 1000 * np.array(times_s), len(record.people)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=int, nargs="*", default=[1, 2, 5, 20])
    cv2.setNumThreads(1)  # as the command has it
    for people, scene in product(parser.parse_args().people, (crowd, milling)):
        times_ms, tracked = step_times_ms(scene(people, SIZE_PX, SECONDS))
        for until, each_ms in zip(("the record", "all is done"), times_ms.T, strict=True):
            print(
                f"{scene.__name__} of {people} ({tracked} tracked), until {until}: mean {each_ms.mean():.1f} ms, "
                f"99th percentile {np.percentile(each_ms, 99):.1f} ms, worst {each_ms.max():.1f} ms"
            )


if __name__ == "__main__":
    main()
