"""What a model of pan-tilt-zoom camera can do: a name from `profiles.toml`, or the table `[active.profile]`."""

import tomllib
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import atan, degrees, radians, tan
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from eigenroom.room.values import Flag, Number, Positive, Section, Span

Speeds = Annotated[tuple[Positive, ...], Field(min_length=1, max_length=127)]
SPEED_CODES = (0x18, 0x14)  # of pan and tilt, which every VISCA camera has


@cache
def built_in_profiles() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("profiles.toml").read_text("utf-8"))


class Profile(Section):
    """Pan + is right and tilt + is up, with the camera upright."""

    pan_deg: Span
    tilt_deg: Span
    hfov_deg: Annotated[Positive, Field(lt=180)]  # at its widest
    zoom: Annotated[tuple[tuple[Number, Positive], ...], Field(min_length=1)] = ((0, 1),)  # (position, magnification)
    pan_deg_per_s: Speeds = (60,)  # for VISCA's speeds 1, 2, 3..., or only the full speed
    tilt_deg_per_s: Speeds | None = None  # None: as pan
    unconfirmed: str = ""
    # The rest is for VISCA.
    units_per_deg: tuple[Number, Number] | None = None  # pan, tilt; negative where the camera counts the other way
    digits: tuple[Literal[4, 5], Literal[4, 5]] = (4, 4)  # of a pan and of a tilt position
    one_speed: Flag = False  # an absolute move takes one speed, and tilt keeps pace with pan
    move_gap_s: Annotated[Number, Field(ge=0, le=1)] = 0.0

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, given: Any) -> Any:
        table = {"like": given} if isinstance(given, str) else given
        while isinstance(table, dict) and "like" in table:
            own = dict(table)
            table = _named(str(own.pop("like"))) | own
        return table

    @field_validator("zoom")
    @classmethod
    def _rises(cls, zoom: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
        if zoom[0][1] != 1 or any(b[0] <= a[0] or b[1] <= a[1] for a, b in pairwise(zoom)):
            raise ValueError("should be rising pairs of position and magnification, such as [[0, 1], [16384, 20]]")
        if zoom[0][0] < 0 or zoom[-1][0] > 0xFFFF:
            raise ValueError("should have positions from 0 to 65535")
        return zoom

    @model_validator(mode="after")
    def _fits_its_digits(self) -> Self:
        spans = (self.pan_deg, self.tilt_deg)
        for span, units, digits in zip(spans, self.units_per_deg or (), self.digits, strict=False):
            if not 0 < round(max(abs(end * units) for end in span)) < 16**digits / 2:
                raise ValueError(f"has a range and units_per_deg that do not fit {digits} hex digits")
        return self

    @property
    def speeds_deg_per_s(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Of each pan and tilt speed code. A lone figure is the full speed, and the codes divide it evenly."""
        given = self.pan_deg_per_s, self.tilt_deg_per_s or self.pan_deg_per_s
        pan, tilt = (
            speeds if len(speeds) > 1 else tuple(speeds[0] * (code / codes) for code in range(1, codes + 1))
            for speeds, codes in zip(given, SPEED_CODES, strict=True)
        )
        return pan, tilt

    @property
    def hfov_span_deg(self) -> tuple[float, float]:
        return self.hfov_at(self.zoom[-1][0]), self.hfov_deg

    def hfov_at(self, zoom_position: float) -> float:
        positions, magnifications = zip(*self.zoom, strict=True)
        magnification = float(np.interp(zoom_position, positions, magnifications))
        return 2 * degrees(atan(tan(radians(self.hfov_deg / 2)) / magnification))

    def zoom_for(self, hfov_deg: float) -> float:
        """The zoom position that comes nearest to a field of view."""
        positions, magnifications = zip(*self.zoom, strict=True)
        magnification = tan(radians(self.hfov_deg / 2)) / tan(radians(min(max(hfov_deg, 1e-3), self.hfov_deg) / 2))
        return float(np.interp(magnification, magnifications, positions))


def _named(name: str) -> dict[str, Any]:
    profiles = built_in_profiles()
    if (key := name.strip().lower()) not in profiles:
        likely = "".join(f'did you mean "{match}"? ' for match in get_close_matches(key, profiles, 1))
        raise ValueError(f'names "{name}", an unknown camera; {likely}The known ones are {", ".join(profiles)}')
    return profiles[key]
