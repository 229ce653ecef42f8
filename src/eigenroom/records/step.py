"""What goes into one step of the pipeline and what comes out."""

from dataclasses import dataclass

from eigenroom.geometry import Camera
from eigenroom.records.aiming import AimReading, Command, HeadLimits
from eigenroom.records.pictures import Frame
from eigenroom.records.published import Record
from eigenroom.records.requests import Request
from eigenroom.records.sightings import Body, CloseUp


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    """All that the pipeline learns in one step. The same observations always give the same records.

    Times are on the run's clock, which starts near 0. At least one of the two frames is present.
    """

    now_s: float  # when the step began, so at or after each exposure
    wide: Frame | None
    active: Frame | None = None  # only when it is new
    readings: tuple[AimReading, ...] = ()  # since the last step
    limits: HeadLimits | None = None  # once the pan-tilt head has told them
    requests: tuple[Request, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Result:
    """The published record, the camera's next command, and what a page needs to draw them."""

    observation: Observation
    record: Record
    command: Command | None = None
    bodies: tuple[Body, ...] = ()
    close_ups: tuple[CloseUp, ...] = ()  # of the heads read in this step, or just after the one before
    wide_camera: Camera | None = None
    subject: int | None = None  # whom the real or virtual camera follows
    took_s: float = 0.0  # on the wall clock, where a run has timed the step
