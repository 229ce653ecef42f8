"""Write a recording, one observation at a time."""

import shutil
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from eigenroom.records import Observation
from eigenroom.room import Room
from eigenroom.storage.atomic import replacing
from eigenroom.storage.recording.layout import FORMAT, MANIFEST, ROOM, STEPS, VERSION, Manifest, Step, video_name
from eigenroom.storage.recording.video import VideoWriter


class RecordingWriter:
    """Everything is handed to the system as it comes, so a recording needs no closing to be readable."""

    def __init__(self, folder: Path, room: Room, lossless: bool = False) -> None:
        self._wide, self._active = VideoWriter(folder, "wide", lossless), VideoWriter(folder, "active", lossless)
        self._encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode  # NumPy's scalars
        with ExitStack() as opened:
            self._steps = opened.enter_context((folder / STEPS).open("xb"))  # "x": no two recorders share a folder
            opened.callback(self._wide.close)
            opened.callback(self._active.close)
            _keep_room(folder, room)
            with replacing(folder / MANIFEST) as file:
                file.write(self._encode(Manifest(FORMAT, VERSION)) + b"\n")
            self._opened = opened.pop_all()

    def write(self, observation: Observation) -> None:
        wide, active = observation.wide, observation.active
        step = Step(
            observation.now_s,
            self._wide.write(wide) if wide else None,
            self._active.write(active) if active else None,
            observation.readings,
            observation.limits,
            tuple((type(request).__name__.lower(), asdict(request)) for request in observation.requests),
        )
        self._steps.write(self._encode(step) + b"\n")
        self._steps.flush()

    def close(self) -> None:
        self._opened.close()


def _keep_room(folder: Path, room: Room) -> None:
    """The settings, without passwords, and the files that they need.

    A gallery is only pointed to: a copy would keep the faces of people whom it later forgets.
    CSV outputs are left out: a replay would add the same rows to the room's own table again.
    """
    settings: dict[str, Any] = room.model_dump(exclude_unset=True, exclude_none=True)
    settings["name"] = room.name
    if receivers := [output for output in settings.pop("output", ()) if "url" in output]:
        settings["output"] = receivers
    if room.wide:
        settings["wide"]["source"] = video_name("wide", 1)  # a stream's very path can be its password
    if room.active and room.active.source:
        settings["active"]["source"] = video_name("active", 1)
    for section, key in (("wide", "calibration"), ("pose", "model")):
        if path := settings.get(section, {}).get(key):
            settings[section][key] = shutil.copyfile(path, folder / f"{key}{path.suffix}").name
    with replacing(folder / ROOM) as file:
        file.write(tomlkit.dumps(_as_toml(settings)).encode())


def _as_toml(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_toml(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_as_toml(item) for item in value]
    return value.absolute().as_posix() if isinstance(value, Path) else value
