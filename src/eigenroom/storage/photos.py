"""Photos as people have them, and the folders that they lie in."""

import logging
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from eigenroom.arrays import Pixels
from eigenroom.errors import InputError
from eigenroom.records.pictures import MAX_PIXELS, check_size, grey_of

PHOTO_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".jfif", ".jpe", ".jpeg", ".jpg", ".pbm", ".pgm", ".png", ".pnm", ".ppm"}
    | {".heic", ".tif", ".tiff", ".webp"}  # HEIC is listed so that it gets a message rather than silence
)
BACKDROP = (128, 128, 128, 255)
File = str | PathLike[str]
Photo = Pixels | Image.Image | File
"""An 8-bit RGB or grey array, a Pillow image, or a file."""
Given = TypeVar("Given", bound=Photo)


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def files_in(folder: Path, suffixes: Collection[str] = PHOTO_SUFFIXES) -> Iterator[Path]:
    """The files of these kinds at any depth, in name order, without hidden files and folders."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__MACOSX":
            continue
        try:
            if path.is_dir():
                if not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
                    yield from files_in(path, suffixes)
            elif path.suffix.lower() in suffixes:
                yield path
        except PermissionError:
            logging.getLogger(__name__).warning("%s was skipped: permission was denied.", path)


def each_of(photos: Given | Iterable[Given]) -> Iterable[Given]:
    """One photo or file, several, or a stack of photos in one array."""
    return [photos] if is_one_photo(photos) else photos  # type: ignore[list-item, return-value]


def is_one_photo(photos: object) -> bool:
    if isinstance(photos, np.ndarray):
        return photos.dtype.kind not in "OU" and (photos.ndim < 3 or (photos.ndim == 3 and photos.shape[2] <= 4))
    return isinstance(photos, str | PathLike | Image.Image)


def grey_photo(photo: Photo) -> Pixels:
    if isinstance(photo, Image.Image):
        with _failures_explained("The image"):
            check_size(*photo.size, "The image")
            return grey_of(_as_grey(ImageOps.exif_transpose(photo)))
    return read_grey(Path(photo)) if isinstance(photo, str | PathLike) else grey_of(photo)


def read_grey(path: Path) -> Pixels:
    """A photo as upright 8-bit grey, (height, width)."""
    with _failures_explained(str(path)), Image.open(path) as image:
        check_size(*image.size, str(path))
        image.draft("L", None)  # a JPEG then skips its colour
        ImageOps.exif_transpose(image, in_place=True)
        return _as_grey(image)


def _as_grey(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        # Cameras put 10, 12 or 16 bits into these, and Pillow's own conversion clips at 255.
        deep = np.asarray(image, np.float32).clip(0)
        return np.asarray(np.rint(deep * (255 / max(float(deep.max()), 1e-9))), np.uint8)
    if image.has_transparency_data:
        flat = Image.alpha_composite(Image.new("RGBA", image.size, BACKDROP), image.convert("RGBA"))
        return np.asarray(flat.convert("L"))
    return np.asarray(image if image.mode == "L" else image.convert("L"))


@contextmanager
def _failures_explained(source: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"{source} is over {MAX_PIXELS // 10**6} megapixels. Scale it down.") from None
    except UnidentifiedImageError:
        raise InputError(f"{source} is not a picture that can be read. Save it as JPEG or PNG.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{source} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
