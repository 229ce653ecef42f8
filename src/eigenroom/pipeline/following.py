"""The active camera: its picture's faces, the room's bodies and the steering, joined."""

from dataclasses import dataclass, field, replace

from eigenroom.faces.reader import FaceReader
from eigenroom.geometry import Camera
from eigenroom.pipeline.guides import FaceGuide, RoomGuide
from eigenroom.records import Body, CameraStatus, CloseUp, Command, Observation, Pause
from eigenroom.room import Room
from eigenroom.steering.operator import Operator
from eigenroom.steering.subject import SubjectChoice


@dataclass(frozen=True, slots=True, eq=False)
class Followed:
    bodies: tuple[Body, ...]  # the wide camera's or, without one, the face's
    subject: int | None
    status: CameraStatus | None = None
    command: Command | None = None
    close_ups: list[CloseUp] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Following:
    def __init__(self, room: Room, reader: FaceReader) -> None:
        self._choice = SubjectChoice(room.follow)
        self._operator = Operator(room.follow)
        self._guide: RoomGuide | FaceGuide | None = None
        if room.active:
            self._guide = (RoomGuide if room.wide else FaceGuide)(
                room.active, room.follow, reader, self._operator.motion
            )
        self.reading: int | None = None  # whose face the active camera holds

    def catch_up(self) -> None:
        if isinstance(self._guide, RoomGuide):
            self._guide.catch_up()

    def step(
        self, observation: Observation, bodies: tuple[Body, ...], wide_camera: Camera | None, hurried: bool = False
    ) -> Followed:
        subject = self._choice.step(observation.now_s, bodies, observation.requests)
        if (guide := self._guide) is None:
            return Followed(bodies, subject.id if subject else None)
        operator = self._operator
        warnings = [warning] if (warning := operator.hear(observation)) else []
        if observation.active:
            width_px, height_px = observation.active.picture.size_px
            operator.aspect = width_px / height_px
        lead = guide.step(observation, bodies, subject, hurried, wide_camera)
        if axis := guide.view.exposures.runaway.take_reversed_axis():
            observation = replace(observation, requests=(*observation.requests, Pause()))
            warnings.append(
                f"Following is paused: the active camera's {axis} seems reversed, as its error grows when it moves. "
                "`eigenroom doctor` tells what to change."
            )
        command = operator.step(observation, lead.target)
        subject_id = lead.target.id if lead.target else None
        self.reading = subject_id if lead.closed else None
        loop = "closed" if lead.closed and operator.loop == "open" else operator.loop
        aim = operator.motion.aim
        angles = (aim.pan_deg, aim.tilt_deg, aim.hfov_deg) if aim else (None, None, None)
        status = CameraStatus(subject_id, loop, *angles)
        return Followed(lead.bodies, subject_id, status, command, [lead.close_up] if lead.close_up else [], warnings)
