"""Choosing the face reader for a command or a room."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from eigenroom.errors import InputError
from eigenroom.faces.pose.methods import DEFAULT, method_named
from eigenroom.faces.pose.model import PoseModel
from eigenroom.faces.reader import FaceReader

if TYPE_CHECKING:
    from eigenroom.room import Room


def load_reader(method: str | None = None, model: Path | None = None, room: "Room | None" = None) -> FaceReader:
    """The reader of a method, taught by a model if one is named.

    With no method, the model's own is taken, or else the default. A model that was taught with another method, or
    with an older version of it, is fitted again from its crops. One that is tied to another room is refused.
    """
    if model is None:
        return method_named(method or DEFAULT).untaught
    from eigenroom.storage.pose_model import read_pose_model

    taught = read_pose_model(model)
    if room is not None:
        _check_layout(taught, model, room)
    name = method or taught.recipe.method
    chosen = method_named(name)
    if (name, chosen.version) != (taught.recipe.method, taught.features_version):
        from eigenroom.teaching import refit

        logging.getLogger(__name__).warning(
            "%s was taught with other features, so it is being refitted. "
            "To do that once and for all: eigenroom teach %s --method %s -o %s",
            *(model, model, name, model),
        )
        taught = refit(taught, name)
    return chosen.taught(taught)


def _check_layout(taught: PoseModel, path: Path, room: "Room") -> None:
    from eigenroom.teaching.layout import difference, layout_of, warn_of_idle_names

    layout = layout_of(room)
    if change := difference(taught.layout, layout):
        raise InputError(f"{path} was taught for another layout: {change}. Teach it again in this room.")
    warn_of_idle_names(taught.names, layout)
