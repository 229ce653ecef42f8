"""Peak memory of `eigenroom run` with two 1080p cameras and five people: `python -m benchmarks.memory`.

The room is simulated, and served on loopback from this process. Needs Linux.
"""

import json
import re
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit
from websockets.sync.client import connect

from benchmarks.clips import crowd, film
from benchmarks.commands import OURS
from eigenroom.simulator.serving import ServedWorld
from eigenroom.simulator.world import ActiveCamera
from tests.loopback import free_port

SIZE_PX, PEOPLE, SECONDS = (1920, 1080), 5, 20
VIEWS = ("overview", "mirror", "close-up")


def measured(settings: dict[str, Any], folder: Path, page: bool) -> str:
    """With `page`, a browser takes each of its views after every record."""
    room, port = folder / "two.toml", free_port()
    room.write_text(tomlkit.dumps(settings))
    command = [*OURS, "run", room, *(["--port", str(port)] if page else ["--headless"])]
    with ExitStack() as opened:
        child = opened.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        opened.callback(child.terminate)
        records = map(json.loads, child.stdout)
        first_s = next(records)["time_s"]
        addresses = [f"ws://127.0.0.1:{port}/streams/{view}" for view in VIEWS if page]
        views = [opened.enter_context(connect(address, max_size=None, max_queue=None)) for address in addresses]
        for count, record in enumerate(records):
            for view in views:
                view.send("next")
            if record["time_s"] - first_s > SECONDS - 2:
                peak_kb = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())[1])
                return f"{peak_kb / 1024:.0f} MB ({count} frames, {len(record['people'])} people tracked)"
    raise RuntimeError("The room ended early.")


@contextmanager
def serving(served: ServedWorld) -> Iterator[None]:
    served.warm_up()
    thread = threading.Thread(target=served.serve)
    with closing(served):
        thread.start()
        yield
    thread.join()


def main() -> None:
    world = replace(crowd(PEOPLE, SIZE_PX, 2 * SECONDS), active=ActiveCamera(SIZE_PX))
    with TemporaryDirectory() as name:
        folder, served = Path(name), ServedWorld(world)
        film(world, folder, SECONDS)
        filmed = served.settings
        filmed["wide"]["source"] = filmed["active"]["source"] = "visit.mp4"  # H.264 holds several frames, unlike JPEG
        with serving(served):
            for title, settings in (("live Motion JPEG", served.settings), ("H.264 files", filmed)):
                for page in (False, True):
                    print(f"{title}, {'page watched' if page else 'headless'}: {measured(settings, folder, page)}")


if __name__ == "__main__":
    main()
