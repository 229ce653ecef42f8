"""Simulated clips, rooms and photos on disk, as input for benchmarks and tests."""

from collections.abc import Iterator
from math import ceil, sqrt
from pathlib import Path

import av
import numpy as np
import tomlkit
from PIL import Image

from eigenroom.simulator.layout import LEFT_DOOR_M, RIGHT_DOOR_M
from eigenroom.simulator.people import generate_person
from eigenroom.simulator.portraits import portrait
from eigenroom.simulator.scripts import Script
from eigenroom.simulator.world import WideCamera, World

MOST_AT_ONCE = 5  # more who appeared together would be one blob, and hardly anyone would be tracked
ARRIVAL_GAP_S = 0.7


def crowd(people: int, size_px: tuple[int, int], seconds: float) -> World:
    """People who take their places and then look from zone to zone."""
    dice, few = np.random.default_rng(people), people <= MOST_AT_ONCE
    scripts = list(_appearing(people) if few else _filing_in(people))
    for script in scripts:
        while script.now_s < seconds:
            script.look_at(dice.choice((-1, 0, 1)), 1.5, seconds=dice.uniform(2, 4))
    camera = WideCamera(size_px) if few else WideCamera(size_px, position_m=(0.1, 0, 2.9), tilt_deg=-33, hfov_deg=95)
    return World(scripts, camera, active=None)


def milling(people: int, size_px: tuple[int, int], seconds: float) -> World:
    """People who come in and never stop walking, from one random place to the next."""
    dice, scripts = np.random.default_rng(people), list(_filing_in(people))
    for script in scripts:
        while script.now_s < seconds:
            script.walk((dice.uniform(2.4, 4.2), dice.uniform(-1.6, 1.6)), m_per_s=0.8)
    return World(scripts, WideCamera(size_px), active=None)


def arriving_s(people: int) -> float:
    """Until when those of a `crowd` are all walking or still coming in."""
    return 2.2 if people <= MOST_AT_ONCE else ARRIVAL_GAP_S * people + 1


def _appearing(people: int) -> Iterator[Script]:
    """All at once after a second, in loose rows, and with a step aside."""
    columns = ceil(sqrt(people) * 1.1)
    for number in range(people):
        row, column = divmod(number, columns)
        x_m = 2.4 + 1.9 * row / columns
        y_m = x_m * 1.1 * ((column + 0.5 + 0.4 * (row % 2)) / columns - 0.55)
        yield Script(500 + number, (x_m, y_m - 0.3), start_s=1).walk((x_m, y_m), m_per_s=0.5)


def _filing_in(people: int) -> Iterator[Script]:
    """By both doors, into rows of five from the back."""
    for number in range(people):
        row, column = divmod(number, 5)
        x_m, y_m = 4.2 - 0.65 * row, (0, -0.8, 0.8, -1.6, 1.6)[column] + 0.25 * (row % 2)
        door_x_m, door_y_m = LEFT_DOOR_M if y_m <= 0 else RIGHT_DOOR_M
        script = Script(500 + number, (door_x_m, 0.85 * door_y_m), start_s=0.3 + ARRIVAL_GAP_S * number)
        yield script.enter((x_m, y_m), 1.2).turn(0)


def film(world: World, folder: Path, seconds: float) -> Path:
    """Write the wide picture as `visit.mp4`, and return the `room.toml` beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    with av.open(folder / "visit.mp4", "w") as file:
        stream = file.add_stream("libx264", round(world.fps), {"preset": "veryfast", "crf": "21"})
        stream.codec_context.width, stream.codec_context.height = world.wide.size_px
        for number in range(round(seconds * world.fps)):
            picture = world.wide_picture(number / world.fps)
            planes = np.concatenate([plane.ravel() for plane in (picture.y, picture.u, picture.v)])
            file.mux(stream.encode(av.VideoFrame.from_ndarray(planes.reshape(-1, picture.size_px[0]), "yuv420p")))
        file.mux(stream.encode())
    settings = world.settings("visit.mp4")
    settings.pop("active", None)
    (folder / "room.toml").write_text(tomlkit.dumps(settings))
    return folder / "room.toml"


def photograph(folder: Path, people: int, each: int, side_px: int = 320) -> list[Path]:
    """Write `s01/1.jpg`...: head-and-shoulders photos, turned a little this way and that."""
    dice, paths = np.random.default_rng(0), []
    for person in range(1, people + 1):
        figure = generate_person(700 + person)
        (folder / f"s{person:02}").mkdir(parents=True, exist_ok=True)
        for number in range(1, each + 1):
            paths.append(folder / f"s{person:02}" / f"{number}.jpg")
            shot = portrait(
                figure, dice.uniform(-15, 15), dice.uniform(-8, 8), size_px=(side_px, side_px), view_width_m=0.6
            )
            Image.fromarray(shot.rgb).save(paths[-1], quality=90)
    return paths
