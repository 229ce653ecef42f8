"""Pictures as decoders give them: brightness and colour apart, so that nothing is converted at full size."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import cv2
import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.errors import InputError
from eigenroom.records.published import Box, Person
from eigenroom.records.sightings import Face

MAX_PIXELS = 120_000_000
Boxed = TypeVar("Boxed", Person, Face)


def check_size(width_px: int, height_px: int, source: str) -> None:
    """Refuse a picture too large to work on, before it is decoded."""
    if width_px * height_px > MAX_PIXELS:
        raise InputError(f"{source} is {width_px}x{height_px}, over {MAX_PIXELS // 10**6} megapixels. Scale it down.")


def checked(image: Pixels) -> Pixels:
    """A caller's image, once it is known to be 8-bit grey (height, width) or RGB (height, width, 3)."""
    mode = getattr(image, "mode", None)
    if isinstance(mode, str) and mode not in ("RGB", "L"):  # in a Pillow image, a palette's numbers would pass for grey
        raise InputError(f'An image must be RGB or grey, not of mode {mode}. Use its convert("RGB").')
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (3,)) or not image.size:
        raise InputError(
            f"An image must be uint8 of shape (height, width) or (height, width, 3), not {image.dtype} {image.shape}."
        )
    check_size(image.shape[1], image.shape[0], "The image")
    return image


def grey_of(image: Pixels) -> Pixels:
    """A caller's RGB or grey image as grey."""
    image = checked(image)
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """8-bit Y, Cb and Cr planes in video range (Y from 16 to 235). Treat them as read-only."""

    y: Pixels  # (height, width)
    u: Pixels  # (ceil(height / 2), ceil(width / 2))
    v: Pixels
    input_size_px: tuple[int, int] | None = None  # only if it was stretched to make the input's pixels square

    @classmethod
    def from_array(cls, image: Pixels) -> Self:
        """From 8-bit RGB (height, width, 3) or grey (height, width)."""
        image = checked(image)
        height, width = image.shape[:2]
        rgb = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB) if image.ndim == 2 else image
        even = cv2.copyMakeBorder(rgb, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        planes = cv2.cvtColor(even, cv2.COLOR_RGB2YUV_I420)
        u, v = planes[len(even) :].reshape(2, (height + 1) // 2, (width + 1) // 2)
        return cls(planes[:height, :width], u, v)

    @property
    def size_px(self) -> tuple[int, int]:
        """Width and height."""
        return self.y.shape[1], self.y.shape[0]

    def in_input(self, box: Box) -> Box:
        """A box on this picture, in the input's own pixels."""
        if self.input_size_px is None:
            return box
        across, down = (given / own for given, own in zip(self.input_size_px, self.size_px, strict=True))
        return box[0] * across, box[1] * down, box[2] * across, box[3] * down

    def all_in_input(self, found: Iterable[Boxed]) -> tuple[Boxed, ...]:
        """People or faces, with their boxes in the input's own pixels."""
        return tuple(replace(one, box=self.in_input(one.box)) if self.input_size_px else one for one in found)

    def to_rgb(self, width_px: int | None = None) -> Pixels:
        """As (height, width, 3) RGB. With `width_px` it is scaled first, which costs far less than after."""
        width, height = self.size_px
        if width_px is not None:
            width, height = width_px, max(1, round(height * width_px / width))
        half = (width + 1) // 2, (height + 1) // 2
        y = cv2.resize(self.y, (width, height), interpolation=cv2.INTER_AREA)
        y = cv2.copyMakeBorder(y, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        u, v = (cv2.resize(plane, half, interpolation=cv2.INTER_AREA) for plane in (self.u, self.v))
        planes = np.concatenate([y.ravel(), u.ravel(), v.ravel()]).reshape(-1, y.shape[1])
        return cv2.cvtColor(planes, cv2.COLOR_YUV2RGB_I420)[:height, :width]


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """One picture of a source."""

    number: int  # counts the source's frames from 0, dropped ones included
    time_s: float  # of exposure; never runs backwards
    picture: Picture
    utc: str | None = None
