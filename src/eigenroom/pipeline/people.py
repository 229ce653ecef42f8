"""Bodies and faces together: who is in the wide picture."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from math import inf

import cv2

from eigenroom.arrays import Pixels
from eigenroom.bodies.blind import visible_part
from eigenroom.bodies.planes import working_size
from eigenroom.bodies.report import body_of
from eigenroom.bodies.tracker import Tracker
from eigenroom.bodies.view import View
from eigenroom.faces.reader import FaceReader
from eigenroom.geometry import Camera
from eigenroom.pipeline.people_faces import FaceScout
from eigenroom.records import Body, Frame, HeadSighting, Picture
from eigenroom.room import Screen, Tracking

SHORTEST_STEP_S = 1e-3
SAME_SHAPE = 0.02
ONE_BUMP_S = 10.0
TOWARDS_THE_SCREEN = -1 + 0j
BUMPED = "The wide camera has moved. Positions may be off until it is put back or calibrated again."


class PeopleTracker:
    """Step it with each frame in turn.

    Args:
        camera_for: gives the wide camera for a picture's width and height; without it there are no metres.
        reader: gives the face reader; called only when a face must be looked for.
    """

    def __init__(
        self,
        tracking: Tracking,
        camera_for: Callable[[int, int], Camera] | None,
        reader: Callable[[], FaceReader],
        screen: Screen | None = None,
    ) -> None:
        self.camera: Camera | None = None  # as it points now, after any bump
        self.warnings: tuple[str, ...] = ()  # of the last step
        self._tracking, self._camera_for, self._reader, self._screen = tracking, camera_for, reader, screen
        self._ids = count(1)
        self._size_px = (0, 0)
        self._time_s, self._bumped_at_s = 0.0, -inf

    def step(self, frame: Frame) -> tuple[Body, ...]:
        """Everyone in the floor area, oldest first."""
        self.warnings = ()
        (width, height), (old_width, old_height) = frame.picture.size_px, self._size_px
        if not old_width or abs(width * old_height / (height * old_width) - 1) > SAME_SHAPE:
            self._start(frame.picture)
        else:
            self._continue(frame)
        self._size_px, self._time_s = (width, height), frame.time_s
        self._scout.look(frame)
        tracker = self._tracker
        scale = width / tracker.picture.width, height / tracker.picture.height
        return tuple(body_of(track, tracker.picture, scale) for track in tracker.roster.reported())

    def catch_up(self, sightings: Sequence[HeadSighting]) -> None:
        """After a step: take in the faces that were read in its frame, and learn from that frame."""
        self._scout.take(sightings, self._time_s)
        self._tracker.catch_up()

    @property
    def turns(self) -> int:
        """The last step's work, where following one person counts as 1."""
        return self._tracker.turns

    def mask(self, size_px: tuple[int, int]) -> Pixels:
        """The last frame's people, as 255."""
        return cv2.threshold(cv2.resize(self._tracker.mask(), size_px), 127, 255, cv2.THRESH_BINARY)[1]

    def _start(self, picture: Picture) -> None:
        """At the first frame, and when the picture changes shape and so shows another view."""
        working_px = working_size(*picture.size_px)
        self.camera = self._camera_for(*picture.size_px) if self._camera_for else None
        view = View(self.camera, working_px, TOWARDS_THE_SCREEN if self._screen else None) if self.camera else None
        visible = visible_part(working_px, self._tracking, self._screen, view)
        self._tracker = Tracker(picture, visible, view, self._tracking.floor, self._ids)
        self._scout = FaceScout(self._tracker, self._reader)

    def _continue(self, frame: Frame) -> None:
        tracker = self._tracker
        tracker.step(frame.picture, max(SHORTEST_STEP_S, frame.time_s - self._time_s))
        if self._camera_for and frame.picture.size_px != self._size_px:
            self.camera = self._camera_for(*frame.picture.size_px)
        if self.camera and tracker.view and (tracker.scene.bump or frame.picture.size_px != self._size_px):
            self.camera = replace(self.camera, camera_from_room=tracker.view.camera.camera_from_room)
        if tracker.scene.bump:
            self.warnings = (BUMPED,) if frame.time_s - self._bumped_at_s > ONE_BUMP_S else ()
            self._bumped_at_s = frame.time_s
