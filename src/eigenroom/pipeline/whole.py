"""The product: one observation in, one result out."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from eigenroom.attention import Audience, Facing
from eigenroom.faces.reader import FaceReader
from eigenroom.geometry import Camera
from eigenroom.pipeline.following import Following
from eigenroom.pipeline.heads import HeadReader, facing_of, sighting_of
from eigenroom.pipeline.people import PeopleTracker
from eigenroom.records import Body, CloseUp, Event, Frame, HeadSighting, Marker, Observation, Record, Result
from eigenroom.room import Room

if TYPE_CHECKING:
    from eigenroom.pipeline.naming import Namer


class Pipeline:
    """A room's state. Live cameras, files, the simulator and replays all step it the same way.

    Args:
        wide_camera_for: gives the wide camera for a picture's width and height; None in a room without one.
    """

    def __init__(
        self,
        room: Room,
        reader: FaceReader,
        wide_camera_for: Callable[[int, int], Camera] | None,
        namer: "Namer | None" = None,
    ) -> None:
        self._name, self._namer = room.name, namer
        self._people = PeopleTracker(room.tracking, wide_camera_for, lambda: reader, room.screen)
        self._heads = HeadReader(reader)
        self._following = Following(room, reader)
        self._audience = Audience(room.screen, room.attention)
        self._sightings: list[HeadSighting] = []

    def step(self, observation: Observation) -> Result:
        frame = observation.wide or observation.active
        assert frame is not None
        bodies, close_ups = self._see(observation.wide) if observation.wide else ((), [])
        wide_camera = self._people.camera
        followed = self._following.step(observation, bodies, wide_camera)
        bodies, close_ups = followed.bodies, close_ups + followed.close_ups
        facings = self._facings(close_ups, wide_camera)
        names = self._namer.step(frame, wide_camera, bodies, close_ups) if self._namer else {}
        people, events = self._audience.step(frame.time_s, bodies, facings, names)
        events += [Event("marker", label=ask.label) for ask in observation.requests if isinstance(ask, Marker)]
        events += [Event("warning", message=text) for text in (*self._people.warnings, *followed.warnings)]
        record = Record(self._name, frame.number, frame.time_s, frame.utc, people, followed.status, tuple(events))
        return Result(observation, record, followed.command, bodies, tuple(close_ups), wide_camera, followed.subject)

    def _see(self, frame: Frame) -> tuple[tuple[Body, ...], list[CloseUp]]:
        bodies = self._people.step(frame, self._sightings)
        assert self._people.camera is not None
        return bodies, self._heads.step(frame.time_s, frame.picture.y, self._people.camera, bodies)

    def _facings(self, close_ups: Sequence[CloseUp], wide_camera: Camera | None) -> dict[int, Facing]:
        """Each head's direction, by the active camera if that holds it. Keeps the rest for the tracker's next step."""
        facings, self._sightings = {}, []
        for close_up in close_ups:
            if face := close_up.face:
                direction = facing_of(face, close_up.camera)
                if close_up.active or not self._following.reads(close_up.id):
                    facings[close_up.id] = Facing(direction, face.score, face.label)
                if wide_camera and not close_up.active:
                    self._sightings.append(sighting_of(close_up.id, face, close_up.camera, direction, wide_camera))
        return facings
