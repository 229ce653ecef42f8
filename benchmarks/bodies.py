"""CPU time of the body tracker on simulated rooms, beside that of decoding them: `python -m benchmarks.bodies`."""

import tempfile
import time
from pathlib import Path

import cv2

from benchmarks.clips import arriving_s, crowd, film
from eigenroom.devices.video_file import VideoFile
from eigenroom.pipeline.people import PeopleTracker
from eigenroom.runner.readers import load_reader
from eigenroom.simulator.world import World

SIZE_PX = (1920, 1080)
CROWDS = (0, 1, 5, 20)
WALKING_S, SETTLING_S, STANDING_S = 1.2, 2, 4  # people walk in at first, and then stand and look about


def costs_ms(world: World, video: Path, arrived_s: float) -> tuple[float, float, float, int]:
    """A frame's decoding; its tracking while people walk, and while they stand; and how many were found."""
    reader = load_reader()
    tracker = PeopleTracker(world.room.tracking, lambda *_: world.wide_camera(), lambda: reader, world.screen)
    steps_s, began_s = [], time.process_time()
    with VideoFile(video) as frames:
        for frame in frames:
            decoded_s = time.process_time()
            bodies = tracker.step(frame)
            steps_s.append(time.process_time() - decoded_s)
    decoding_s = (time.process_time() - began_s - sum(steps_s)) / len(steps_s)
    walking = steps_s[round((arrived_s - WALKING_S) * world.fps) : round(arrived_s * world.fps)]
    standing = steps_s[-round(STANDING_S * world.fps) :]
    return 1000 * decoding_s, 1000 * sum(walking) / len(walking), 1000 * sum(standing) / len(standing), len(bodies)


def main() -> None:
    cv2.setNumThreads(1)
    print("people  found  decoding  walking  standing  (ms a frame)")
    for people in CROWDS:
        clip_s = arriving_s(people) + SETTLING_S + STANDING_S
        world = crowd(people, SIZE_PX, clip_s)
        with tempfile.TemporaryDirectory() as folder:
            video = film(world, Path(folder), clip_s).with_name("visit.mp4")
            decoding, walking, standing, found = costs_ms(world, video, arriving_s(people))
        print(f"{people:6} {found:6} {decoding:9.2f} {walking:8.2f} {standing:9.2f}", flush=True)


if __name__ == "__main__":
    main()
