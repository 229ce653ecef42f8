"""What the solvers' commands share: their options, and printing and saving a fit."""

import json
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from eigenroom.calibration.wide_fit import WideFit, placement_of
from eigenroom.cli.console import say, show
from eigenroom.errors import InputError
from eigenroom.runner.setup.files import first_picture, write_grid
from eigenroom.runner.setup.reports import Report, wide_report
from eigenroom.storage.calibration_file import read_calibration, write_calibration
from eigenroom.storage.room_editing import Changes, RoomDraft

RoomOption = Annotated[Path | None, typer.Option(help="Save the result in this room.toml; the rest of it is kept.")]
LensOption = Annotated[Path | None, typer.Option(help="An OpenCV or ROS calibration. Default: the room's, if any.")]
HeightOption = Annotated[float | None, typer.Option(min=0.01, max=200, help="The lens's height, if you measured it.")]
GridOption = Annotated[Path | None, typer.Option(help="Write the picture with a metre grid on it, as .png or .jpg.")]
FileOption = Annotated[Path | None, typer.Option("--output", "-o", help="Write an OpenCV calibration file.")]


def pair_of(text: str, option: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,5})\s*[xX×,]\s*(\d{1,5})\s*", text)):
        raise InputError(f"{option} takes two whole numbers, such as 9x6, not {text!r}.")
    return int(match[1]), int(match[2])


def rooms_lens(room: Path | None) -> Path | None:
    """The calibration that the room uses now, so that placing the camera anew does not lose its lens."""
    wide = RoomDraft.of(room).settings.get("wide") if room else None
    name = wide.get("calibration") if isinstance(wide, dict) else None
    return room.parent / Path(name).expanduser() if room and isinstance(name, str) else None


def check_replaceable(output: Path | None) -> None:
    """Write over nothing but an older calibration."""
    if output and output.exists() and output.stat().st_size:
        try:
            read_calibration(output)
        except InputError:
            raise InputError(f"{output} exists and is not a calibration. Name another file.") from None


def announce(report: Report) -> None:
    """Print a fit, and end the command if it was refused."""
    show(json.dumps(report, allow_nan=False))
    if refusal := report.get("refusal"):
        raise InputError(f"Refused, so nothing was saved. {refusal}")
    if caution := report.get("caution"):
        say(caution)


def save_in_room(room: Path, changes: Changes) -> None:
    RoomDraft.of(room).changed(changes).saved()
    say(f"Saved in {room}.")


def deliver_wide(
    fit: WideFit, picture: Path, lens: Path | None, room: Path | None, output: Path | None, grid: Path | None
) -> None:
    if grid:  # a refused fit's too, as it shows what went wrong
        write_grid(grid, first_picture(picture), fit.camera)
    announce(wide_report(fit))
    if room:
        keys = placement_of(fit.camera) | {"hfov_deg": None if lens else round(fit.camera.lens.hfov_deg, 2)}
        keys["calibration"] = lens and _as_seen_from(room, lens)
        if "source" not in RoomDraft.of(room).settings.get("wide", {}):
            keys = {"source": _as_seen_from(room, picture)} | keys
            say(f"The room had no wide source, so it is now {picture}. Change that to your camera.")
        save_in_room(room, {"wide": keys})
    if output:
        write_calibration(output, fit.camera)
    if not (room or output):
        say("Nothing was saved. To keep it, add: --room room.toml")


def _as_seen_from(room: Path, path: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), room.absolute().parent.resolve())).as_posix()
    except ValueError:  # another drive
        return path.absolute().as_posix()
