"""`[active]`: the pan-tilt-zoom camera."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from eigenroom.room.profile import Profile
from eigenroom.room.values import Flag, Number, Position, Section, SourceValue, UrlValue
from eigenroom.room.wide import Tilt

Delay = Annotated[Number, Field(ge=0, le=2)]


class Active(Section):
    control: UrlValue
    source: SourceValue | None = None
    profile: Profile | None = None
    position_m: Position | None = None  # None: mounted together with the wide camera
    pan_deg: Number = 0.0  # where its zero points
    tilt_deg: Tilt = 0.0
    delay_s: Delay | None = None  # from exposure to the picture's arrival; None: measured while following
    flip: Flag = False  # it hangs from the ceiling with its own picture flip on, which mirrors its tilt range
    reverse_pan: Flag = False
    reverse_tilt: Flag = False
    reply_port: Annotated[int, Field(strict=True, ge=0, le=65535)] | None = None  # VISCA over UDP; 0: any
    baud: Annotated[int, Field(strict=True, ge=1200, le=1_000_000)] = 9600  # VISCA on a serial line
    moves: Literal["auto", "absolute", "relative", "continuous"] = "auto"  # ONVIF

    @field_validator("control", mode="before")
    @classmethod
    def _names_a_protocol(cls, control: Any) -> Any:
        if isinstance(control, str) and "://" not in control:
            examples = "visca://192.168.0.100, visca+serial:///dev/ttyUSB0 or onvif://user:password@192.168.0.100"
            raise ValueError(f"should start with the camera's protocol, as in {examples}")
        return control
