"""A folder with one mask a frame."""

from pathlib import Path

import cv2
from PIL import Image, PngImagePlugin

from eigenroom.arrays import Pixels
from eigenroom.errors import InputError

MARK_KEY, MARK = "Software", "eigenroom"  # in the first mask of a run


def write_mask(folder: Path, number: int, mask: Pixels) -> None:
    """The first replaces all those of an earlier run, so that two videos are never mixed."""
    if number:
        (folder / _name(number)).write_bytes(cv2.imencode(".png", mask)[1].tobytes())
        return
    folder.mkdir(parents=True, exist_ok=True)
    _remove_masks(folder)
    text = PngImagePlugin.PngInfo()
    text.add_text(MARK_KEY, MARK)
    Image.fromarray(mask).save(folder / _name(0), pnginfo=text)


def _remove_masks(folder: Path) -> None:
    """Frames and true masks are often saved under the same names, and must not be lost."""
    old = sorted(folder.glob("[0-9]" * 6 + ".png"))
    if old and not (_is_marked(old[0]) and all(path.name == _name(number) for number, path in enumerate(old))):
        raise InputError(f"{folder} holds numbered pictures that are not an earlier run's masks. Name another folder.")
    for path in reversed(old):
        path.unlink()


def _is_marked(path: Path) -> bool:
    with Image.open(path) as image:
        return image.info.get(MARK_KEY) == MARK


def _name(number: int) -> str:
    return f"{number:06}.png"
