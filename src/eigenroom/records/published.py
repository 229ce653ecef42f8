"""The records that users get. Field names are the JSON keys."""

import json
from dataclasses import dataclass
from typing import Any, Literal

Box = tuple[float, float, float, float]  # x, y, width, height in the input's own pixels
Point = tuple[float, float, float]
Loop = Literal["open", "closed", "home", "manual", "lost"]
DECIMALS = 3


@dataclass(frozen=True, slots=True)
class Pair:
    """Hands or feet, by the person's own side. None is unseen."""

    left: Point | None = None
    right: Point | None = None


@dataclass(frozen=True, slots=True)
class Look:
    """Where a head points. This is head direction, not eye gaze."""

    zone: str | None  # "away" off the screen; None without a screen, or on it but in no zone
    screen_m: tuple[float, float] | None  # y, z; None off the screen
    yaw_deg: float
    pitch_deg: float
    confidence: float
    crossed_to: str | None = None  # only while `zone` is held past its border: the zone now faced, or "" for none


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    box: Box
    floor_m: tuple[float, float] | None = None  # between the ankles
    head_m: Point | None = None  # between the eyes
    hands_m: Pair | None = None
    feet_m: Pair | None = None
    look: Look | None = None
    name: str | None = None


@dataclass(frozen=True, slots=True)
class CameraStatus:
    """The active camera. Angles are None until it has answered."""

    subject: int | None
    loop: Loop
    pan_deg: float | None
    tilt_deg: float | None
    hfov_deg: float | None


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened in this frame. Fields that its type does not use are left out of the JSON."""

    type: Literal["enter", "leave", "look", "dwell", "name", "raise_hand", "point", "marker", "warning"]
    id: int | None = None
    zone: str | None = None  # look, dwell, point
    duration_s: float | None = None  # dwell, leave
    name: str | None = None  # name
    hand: Literal["left", "right"] | None = None  # raise_hand, point
    label: str | None = None  # marker
    message: str | None = None  # warning


@dataclass(frozen=True, slots=True)
class Record:
    """Everything known about one frame."""

    room: str
    frame: int
    time_s: float
    utc: str | None = None
    people: tuple[Person, ...] = ()
    camera: CameraStatus | None = None
    events: tuple[Event, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return dict(plain(self))

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)


def plain(value: Any) -> Any:
    """A record, or any part of one, as the dicts, lists and rounded numbers of its JSON."""
    if isinstance(value, float):
        return round(float(value), DECIMALS)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    fields = {name: plain(getattr(value, name)) for name in value.__slots__}
    return {name: item for name, item in fields.items() if item is not None} if isinstance(value, Event) else fields
