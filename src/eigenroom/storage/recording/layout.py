"""The files of a recording, and the lines of its steps."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from eigenroom.records import AimReading, HeadLimits, Request

FORMAT, VERSION = "eigenroom recording", 1
MANIFEST, ROOM, STEPS = "recording.json", "room.toml", "steps.jsonl"
REQUESTS = {kind.__name__.lower(): kind for kind in get_args(Request)}

CameraName = Literal["wide", "active"]
Seconds = Annotated[float, Meta(ge=-1e10, le=1e10)]
Side = Annotated[int, Meta(gt=0)]


class Manifest(Struct):
    format: str
    version: int


class Shot(Struct, omit_defaults=True):
    """A frame, less its picture, and where that is."""

    number: Annotated[int, Meta(ge=0)]
    time_s: Seconds
    utc: str | None
    size_px: tuple[Side, Side]  # the video's sides are rounded up to even
    part: Annotated[int, Meta(gt=0, le=10**6)]  # a change of size starts a new video
    stamp_ms: int  # in that video
    input_size_px: tuple[Side, Side] | None = None


class Step(Struct, omit_defaults=True):
    """An observation."""

    now_s: Seconds
    wide: Shot | None = None
    active: Shot | None = None
    readings: tuple[AimReading, ...] = ()
    limits: HeadLimits | None = None
    requests: tuple[tuple[str, dict[str, Any]], ...] = ()  # a key of REQUESTS, and its fields


def video_name(camera: CameraName, part: int) -> str:
    return f"{camera}-{part}.mkv"
