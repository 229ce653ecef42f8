"""`eigenroom teach`."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import check_not_input, new_app, progress, say, show
from eigenroom.errors import InputError
from eigenroom.faces.pose.model import PoseModel
from eigenroom.storage.pose_labels import labelled_poses, with_pictures
from eigenroom.storage.pose_model import read_pose_model, write_pose_model
from eigenroom.storage.tables import WORKBOOK_SUFFIXES
from eigenroom.subspace.classifier import Rule
from eigenroom.teaching import Recipe, Report, layout_of, teach, teach_again
from eigenroom.teaching.teacher import check_picture_count

app = new_app()


@app.command("teach")
def command(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="A folder with a folder for each pose; a table with the columns path and pose (or yaw_deg and "
            "pitch_deg), and optionally floor_x_m and floor_y_m; or one model, to fit its pictures again.",
        ),
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Where to save the model.")] = None,
    method: Annotated[str | None, typer.Option(help="The features: network (the default) or pixels.")] = None,
    room: Annotated[Path | None, typer.Option(help="The room.toml that the places or the zones belong to.")] = None,
    places: Annotated[bool, typer.Option(help="Learn a set of eigenspaces for each place.")] = True,
    parametric: Annotated[
        bool | None, typer.Option("--parametric/--view-based", help="One eigenspace for all poses, or one each.")
    ] = None,
    components: Annotated[int | None, typer.Option(min=1, max=200, help="Eigenvectors in each eigenspace.")] = None,
    neighbours: Annotated[int | None, typer.Option(min=1, help="How many trained places are asked; 3.")] = None,
    rule: Annotated[
        Rule | None, typer.Option(help="Least DFFS, greatest likelihood (the default) or posterior.")
    ] = None,
    least_accuracy: Annotated[
        float | None, typer.Option(min=0, max=1, help="Save only at this accuracy; by default, if better than chance.")
    ] = None,
) -> None:
    """Learn pose eigenspaces from labelled pictures, report their cross-validated accuracy, and save them.

    Without --output nothing is saved.
    """
    _check_output(output)
    old = _given_model(inputs)
    kind = None if parametric is None else "parametric" if parametric else "view-based"
    recipe = (old.recipe if old else Recipe()).changed(
        method=method, kind=kind, components=components, neighbours=neighbours, rule=rule
    )
    if old:
        if room or not places:
            raise InputError("A model keeps its room and places. To change them, teach from the pictures again.")
        model, report = teach_again(old, recipe)
    else:
        model, report = _from_pictures(inputs, recipe, room, output, places=places)
    show(report)
    _check_accuracy(report, least_accuracy)
    if output is None:
        say("Nothing was saved. To keep the model, add: -o pose.npz")
        return
    write_pose_model(output, model)
    path = json.dumps(output.absolute().as_posix(), ensure_ascii=False)
    say(f"Saved {output}. To use it in a room, add to room.toml:\n\n[pose]\nmodel = {path}")


def _given_model(inputs: list[Path]) -> PoseModel | None:
    """A workbook is a zip too, and a model that was cut off no longer is."""
    for path in inputs:
        suffix = path.suffix.lower()
        if suffix == ".npz" or (suffix not in (".zip", *WORKBOOK_SUFFIXES) and zipfile.is_zipfile(path)):
            if len(inputs) > 1:
                raise InputError(f"{path} is a model, which takes no more pictures. Teach from all the pictures again.")
            return read_pose_model(path)
    return None


def _from_pictures(
    inputs: list[Path], recipe: Recipe, room: Path | None, output: Path | None, *, places: bool
) -> tuple[PoseModel, Report]:
    from eigenroom.storage.room_file import read_room

    layout = layout_of(read_room(room)) if room else None
    labelled = [
        (photo, lesson if places else replace(lesson, floor_m=None)) for photo, lesson in labelled_poses(inputs)
    ]
    check_picture_count(len(labelled))
    check_not_input(output, [room, *inputs])
    return teach(with_pictures(progress(labelled, "Finding faces", len(labelled))), recipe, layout)


def _check_output(output: Path | None) -> None:
    """Fail before the long work, and never write over anything but a pose model."""
    if output is None:
        return
    if not output.absolute().parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist.")
    if output.is_dir() or (output.exists() and output.stat().st_size):
        try:
            read_pose_model(output)
        except (InputError, IsADirectoryError):
            raise InputError(
                f"{output} exists and is not a sound pose model. Name another file, or delete it."
            ) from None


def _check_accuracy(report: Report, least: float | None) -> None:
    if least is None and not report.better_than_chance:
        raise InputError(
            "That is no better than guessing, so nothing was saved. Check the labels, or add --least-accuracy 0."
        )
    if least is not None and report.accuracy < least:
        raise InputError(
            f"That is under {least:.0%}, so nothing was saved. Add pictures of the poses that were mixed up."
        )
