"""The product: one observation in, one result out."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from eigenroom.attention import Audience, Facing
from eigenroom.faces.reader import FaceReader
from eigenroom.geometry import Camera
from eigenroom.pipeline.following import Following
from eigenroom.pipeline.heads import HeadReader, facing_of, sighting_of
from eigenroom.pipeline.people import PeopleTracker
from eigenroom.pipeline.workload import Workload
from eigenroom.records import Body, CloseUp, Event, Face, Frame, HeadSighting, Marker, Observation, Record, Result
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
        self._workload = Workload(reader)
        self._people = PeopleTracker(room.tracking, wide_camera_for, lambda: self._workload, room.screen)
        self._heads = HeadReader(reader)
        self._following = Following(room, self._workload)
        self._audience = Audience(room.screen, room.attention)
        self._last: Result | None = None  # until `catch_up` has dealt with it
        self._faces: dict[CloseUp, Facing] = {}  # of the last step
        self._sightings: dict[CloseUp, HeadSighting] = {}
        self._late: list[CloseUp] = []  # read after their own step, so they go into the next result
        self._carried_ids: set[int] = set()  # whose close-ups in the last result were such
        self._names: dict[int, str] = {}

    def step(self, observation: Observation) -> Result:
        frame = observation.wide or observation.active
        assert frame is not None
        self.catch_up()
        self._workload.begin_step(observation.now_s)
        tracked = self._track(observation.wide) if observation.wide else ()
        wide_camera = self._people.camera
        followed = self._following.step(observation, tracked, wide_camera, not self._workload.prompt_turns)
        self._workload.spend(len(followed.close_ups))  # closing the loop costs a turn
        # The virtual close-ups come last, as they can best wait.
        close_ups = self._read_heads(observation.wide, tracked) if observation.wide else []
        unread = {body.id for body in tracked} - {close_up.id for close_up in close_ups}
        late = [] if self._workload.after_gap else [one for one in self._late if one.id in unread]
        bodies, close_ups = followed.bodies, close_ups + late + followed.close_ups
        self._carried_ids = {one.id for one in late}
        people, events = self._audience.step(frame.time_s, bodies, self._facings(close_ups), self._names)
        events += [Event("marker", label=ask.label) for ask in observation.requests if isinstance(ask, Marker)]
        events += [Event("warning", message=text) for text in (*self._people.warnings, *followed.warnings)]
        people = frame.picture.all_in_input(people)
        record = Record(self._name, frame.number, frame.time_s, frame.utc, people, followed.status, tuple(events))
        self._last = Result(
            observation, record, followed.command, bodies, tuple(close_ups), wide_camera, followed.subject
        )
        return self._last

    def catch_up(self) -> None:
        """Do what the last result did not have to wait for. The next step does it otherwise, to the same effect."""
        result, self._last = self._last, None
        if result is None:
            return
        self._following.catch_up()
        late = self._heads.catch_up()
        outdated = self._carried_ids | {one.id for one in late}
        current = [one for one in result.close_ups if one.active or one.id not in outdated] + late
        self._faces |= {one: _facing(one, one.face) for one in late if one.face}
        self._late = late
        if result.observation.wide and self._people.camera:
            self._people.catch_up(self._sighted(current, self._people.camera))
        if self._namer and (frame := result.observation.wide or result.observation.active):
            self._names = self._namer.step(frame, self._people.camera, result.bodies, current)

    def _sighted(self, close_ups: Sequence[CloseUp], wide: Camera) -> list[HeadSighting]:
        known = self._sightings
        self._sightings = {
            one: known.get(one) or sighting_of(one.id, one.face, one.camera, self._faces[one].direction_room, wide)
            for one in close_ups
            if one.face and not one.active
        }
        return list(self._sightings.values())

    def _track(self, frame: Frame) -> tuple[Body, ...]:
        bodies = self._people.step(frame)
        self._workload.spend(self._people.turns)
        self._workload.allow_for(len(bodies))
        return bodies

    def _read_heads(self, frame: Frame, bodies: Sequence[Body]) -> list[CloseUp]:
        wide, workload = self._people.camera, self._workload
        assert wide is not None
        return self._heads.step(
            frame.time_s,
            frame.picture.y,
            wide,
            bodies,
            workload.turns_left,
            workload.prompt_turns,
            self._following.reading,
        )

    def _facings(self, close_ups: Sequence[CloseUp]) -> dict[int, Facing]:
        """Each head's direction, by the active camera if that holds it."""
        known = self._faces
        self._faces = {one: known.get(one) or _facing(one, one.face) for one in close_ups if one.face}
        return {
            close_up.id: facing
            for close_up, facing in self._faces.items()
            if close_up.active or close_up.id != self._following.reading
        }


def _facing(close_up: CloseUp, face: Face) -> Facing:
    return Facing(facing_of(face, close_up.camera), face.score, face.label)
