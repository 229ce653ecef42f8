"""A folder with one mask a frame."""

from pathlib import Path

import cv2
import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.errors import InputError
from eigenroom.storage.photos import read_grey


def write_mask(folder: Path, number: int, mask: Pixels) -> None:
    """The first replaces all those of an earlier run, so that two videos are never mixed."""
    if number == 0:
        folder.mkdir(parents=True, exist_ok=True)
        _remove_masks(folder)
    (folder / _name(number)).write_bytes(cv2.imencode(".png", mask)[1].tobytes())


def _remove_masks(folder: Path) -> None:
    """Frames are often saved under the same names, and must not be lost."""
    old = sorted(folder.glob("[0-9]" * 6 + ".png"))
    in_order = all(path.name == _name(number) for number, path in enumerate(old))
    # The last may have been cut off.
    if not (in_order and all(np.isin(read_grey(path), (0, 255)).all() for path in (old[:1] + old[-2:-1]))):
        raise InputError(f"{folder} holds numbered pictures that are not an earlier run's masks. Name another folder.")
    for path in reversed(old):
        path.unlink()


def _name(number: int) -> str:
    return f"{number:06}.png"
