"""Outputs, recordings and reports: `python -m benchmarks.outputs [cost] [recording] [report] [rooms] [demo]`.

Needs Mosquitto, and Linux. The people are made up or simulated.
"""

import csv
import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from eigenroom.outputs import open_outputs
from eigenroom.records import CameraStatus, Event, Observation, Result
from eigenroom.room import Room
from eigenroom.runner.room_run import pipeline_for
from eigenroom.simulator.demo import demo_world
from eigenroom.simulator.rig import SimulatedRig
from eigenroom.simulator.world import WideCamera
from eigenroom.storage.recording.recorder import Recorder
from tests.loopback import free_port
from tests.outputs.crowd import crowd_records
from tests.outputs.receivers import Broker, Subscriber
from tests.outputs.scenes import person, result, room_with
from tests.outputs.simulated import record_world, small_world

COMMAND = [sys.executable, "-m", "eigenroom"]
UDP_SCHEMES = ("augmenta", "tuio", "osc", "opentrack")
ROOMS, DEMO_SEEDS = 50, 10
READER = """
import socket, sys
receiver = socket.socket(type=socket.SOCK_DGRAM)
receiver.bind(("127.0.0.1", int(sys.argv[1])))
while True:
    receiver.recv(2048)
"""


def cost(folder: Path) -> Iterator[str]:
    """All six kinds of output at once. Someone's look changes, with an event, every 15 frames.

    As in a run, each sending follows a step of the pipeline, which leaves the processor's caches cold.
    """
    world = small_world((1280, 720), active=False)
    observations = list(SimulatedRig(world, seconds=10).observations())
    sending = partial(_sending, world.room, observations)
    with ExitStack() as opened:
        broker = opened.enter_context(Broker(shutil.which("mosquitto"), folder))
        receiver = opened.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        receiver.bind(("127.0.0.1", 0))

        def room(udp_port: int, mqtt_port: int, records: bool = False) -> Room:
            mqtt = {"url": f"mqtt://127.0.0.1:{mqtt_port}", "records": records}
            return room_with(*(f"{kind}://127.0.0.1:{udp_port}" for kind in UDP_SCHEMES), mqtt, {"file": folder / "a"})

        ports = receiver.getsockname()[1], broker.port
        for people in (1, 5, 20):
            yield f"{people} present: {sending(room(*ports), people)}"
        yield f"5 present, with records on MQTT: {sending(room(*ports, records=True), 5)}"
        yield f"5 present, every receiver dead: {sending(room(free_port(socket.SOCK_DGRAM), free_port()), 5)}"
        yield f"5 present and named, with a camera: {sending(room(*ports), 5, named=True)}"
        read_port = free_port(socket.SOCK_DGRAM)
        reader = opened.enter_context(subprocess.Popen([sys.executable, "-c", READER, str(read_port)]))
        opened.callback(reader.kill)
        yield f"5 present, waking a local UDP reader: {sending(room(read_port, broker.port), 5)}"


def _sending(watched: Room, observations: list[Observation], room: Room, people: int, named: bool = False) -> str:
    def frame(number: int) -> Result:
        zone = ("left", "right")[number // 15 % 2]
        present = (
            person(id, (2 + number / 997, id / 7), zone if id == 1 else "centre", f"s{id}" if named else None)
            for id in range(1, people + 1)
        )
        one = result(*present, frame=number, events=[Event("look", 1, zone=zone)] * (number % 15 == 0), subject=1)
        camera = CameraStatus(1, "closed", number / 7, -3.0, 23.0) if named else None
        return replace(one, record=replace(one.record, camera=camera))

    pipeline, frames, loop_s = pipeline_for(watched), len(observations), []
    with closing(open_outputs(room)) as outputs:
        time.sleep(0.5)
        others_before_s = _other_threads_cpu_s()
        for number, observation in enumerate(observations):
            time.sleep(1 / 30)
            pipeline.step(observation)
            one = frame(number)
            began_s = time.thread_time()
            outputs.send(one)
            loop_s.append(time.thread_time() - began_s)
        others_s = _other_threads_cpu_s() - others_before_s
    return (
        f"{1e3 * (sum(loop_s) + others_s) / frames:.2f} ms of CPU a frame: {1e3 * np.mean(loop_s):.2f} in the loop "
        f"(99th percentile {1e3 * np.percentile(loop_s, 99):.2f}) and {1e3 * others_s / frames:.2f} on other threads"
    )


def _other_threads_cpu_s() -> float:
    others = (thread for thread in threading.enumerate() if thread is not threading.current_thread())
    return sum(time.clock_gettime(time.pthread_getcpuclockid(thread.ident)) for thread in others)


def recording(folder: Path) -> Iterator[str]:
    world = demo_world(wide=WideCamera((1920, 1080)), active=None)
    observations = list(islice(SimulatedRig(world).observations(), 45))
    for lossless in (False, True):
        take, began_s, loop_began_s = folder / str(lossless), time.process_time(), time.thread_time()
        with closing(Recorder(take, world.room, lossless=lossless, patient=True)) as recorder:
            for observation in observations:
                recorder.add(observation)
            loop_s = time.thread_time() - loop_began_s
        count, size = len(observations), sum(path.stat().st_size for path in take.iterdir())
        yield (
            f"1080p{', lossless' * lossless}: {1e3 * loop_s / count:.2f} ms a frame in the loop, "
            f"{1e3 * (time.process_time() - began_s) / count:.1f} ms of CPU in all, "
            f"{size / count * 30 * 3600 / 1e9:.1f} GB an hour at 30 frames a second"
        )


def report(folder: Path) -> Iterator[str]:
    """A million records, as 50 runs of the same 20,000."""
    for mean_people in (1, 5):
        records, path = list(crowd_records(20_000, mean_people, marker_every=2000)), folder / "records.jsonl"
        people = np.mean([len(record.people) for record in records])
        run = "".join(record.to_json() + "\n" for record in records)
        with path.open("w") as file:
            file.writelines([run] * 50)
        cpu_s, wall_s, peak_mb = _usage("report", path, "-o", folder / "report.html")
        size = f"{people:.1f} people a frame, {path.stat().st_size / 1e9:.1f} GB"
        yield f"1 million records ({size}): {cpu_s:.1f} s of CPU, {wall_s:.1f} s in all, {peak_mb:.0f} MB"


def _usage(*arguments: object) -> tuple[float, float, float]:
    """Through a small go-between, because a child's peak memory starts from its parent's."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    began_s = time.monotonic()
    printed = subprocess.check_output([sys.executable, "-c", script, *COMMAND, *map(str, arguments)])
    cpu_s, peak = map(float, printed.split())
    return cpu_s, time.monotonic() - began_s, peak / 1e3


def rooms(folder: Path) -> Iterator[str]:
    """A process a room, all at once, with a marker in every frame on top of the visitor's own events."""
    take = folder / "take"
    record_world(take, small_world(active=False), seconds=5, marker_every=1)
    settings = (take / "room.toml").read_text("utf-8").split("\n", 1)[1]  # less its name
    with Broker(shutil.which("mosquitto"), folder) as broker, Subscriber(broker.port, "eigenroom/#") as subscriber:
        replays = []
        for name in (f"room-{number}" for number in range(ROOMS)):
            (take / f"{name}.toml").write_text(f'{settings}\n[[output]]\nurl = "{broker.url}"\n', "utf-8")
            options = ["--room", take / f"{name}.toml", "--send", "--headless", "-o", folder / f"{name}.jsonl"]
            replays.append(subprocess.Popen([*COMMAND, "replay", take, *options]))
        failed = sum(replay.wait() != 0 for replay in replays)
        for number in range(ROOMS):
            subscriber.wait_for(f"eigenroom/room-{number}/status", "offline")
    records = [json.loads(line) for path in folder.glob("*.jsonl") for line in path.read_text("utf-8").splitlines()]
    sent = Counter((record["room"], record["frame"], event["type"]) for record in records for event in record["events"])
    events = (json.loads(payload) for topic, payload in subscriber.messages if topic.endswith("/event"))
    heard = Counter((event["room"], event["frame"], event["type"]) for event in events)
    lost, repeated = (sent - heard).total(), (heard - sent).total()
    yield f"{ROOMS} replays ({failed} failed): {sent.total()} events, {lost} lost, {repeated} repeated"


def demo(folder: Path) -> Iterator[str]:
    """The report's seconds per zone, against those of the simulated visitors who are in the wide camera's view."""
    for seed in range(DEMO_SEEDS):
        records, world = folder / "demo.jsonl", demo_world(seed)
        subprocess.run([*COMMAND, "demo", "--headless", "--seed", str(seed), "-o", records], check=True)
        subprocess.run([*COMMAND, "report", records, "-o", folder / "demo.html"], check=True)
        times_s = [json.loads(line)["time_s"] for line in records.read_text("utf-8").splitlines()]
        frames = Counter(true.zone for time_s in times_s for true in world.truth(time_s) if true.in_view)
        with (folder / "demo-zones.csv").open(encoding="utf-8-sig") as file:
            read_s = {row["zone"]: float(row["time_s"]) for row in csv.DictReader(file)}
        figures = [(zone, read_s.get(zone, 0.0), count / world.fps) for zone, count in sorted(frames.items())]
        yield f"seed {seed}: " + ", ".join(
            f"{z} {read:.1f} s of {true:.1f} ({read / true - 1:+.1%})" for z, read, true in figures
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cost, recording, report, rooms, demo)}
    for name in sys.argv[1:] or parts:
        with TemporaryDirectory() as scratch:
            for line in parts[name](Path(scratch)):
                print(f"{name}: {line}", flush=True)
