"""The two ways to know where the subject is: from the room, corrected by the face; or from the face alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import dist, hypot, inf, log, radians, tan

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.faces.reader import FACE_HEIGHT_M, FaceReader
from eigenroom.geometry import Camera
from eigenroom.pipeline.active_view import SEARCH_EVERY_S, ActiveView, Expected, Misfit
from eigenroom.pipeline.workload import LATE_FOR_S
from eigenroom.records import Aim, Body, CloseUp, Face, Frame, Observation, Point
from eigenroom.room import Active, Following
from eigenroom.steering.history import History
from eigenroom.steering.motion import HeadMotion
from eigenroom.steering.mount import Mount
from eigenroom.steering.targets import Correction, FaceTrack, Target

GATE_M = 0.35  # how far from its expected place a face can still be the subject's
SIZE_GATE = log(1.7)
WIDE_DELAY_S = 0.25  # that a live wide camera may have, unstated
RATE_STEP_S = 0.1
HIDDEN_S = 0.3
KNOWN_DEG, SEARCH_KNOWN_EVERY_S = 0.2, 1.0
HAND_MEMORY_S = 1.0
WALKING_M_PER_S = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Lead:
    bodies: tuple[Body, ...]
    target: Target | None = None
    closed: bool = False
    close_up: CloseUp | None = None


class RoomGuide:
    def __init__(self, active: Active, settings: Following, reader: FaceReader, motion: HeadMotion) -> None:
        self._active, self._part = active, settings.target
        self.view = ActiveView(reader, motion, active.delay_s)
        self.correction = Correction()
        self._subject: int | None = None
        self._head_path = History(2)
        self._seen_at_s = self._stepped_at_s = -inf
        self._hand: tuple[float, Point] | None = None
        self._put_off: Callable[[], CloseUp | None] | None = None
        self._late: CloseUp | None = None
        self._missed: tuple[float, Frame, Expected, Misfit] | None = None

    def step(
        self,
        observation: Observation,
        bodies: tuple[Body, ...],
        subject: Body | None,
        hurried: bool,
        wide: Camera | None,
    ) -> Lead:
        """A `hurried` step leaves its picture to `catch_up`, and gives the close-up of the picture before."""
        self.catch_up()
        close_up = self._late if observation.now_s - self._stepped_at_s <= LATE_FOR_S else None
        self._late, self._stepped_at_s = None, observation.now_s
        if subject is None or subject.head_m is None or observation.wide is None or wide is None:
            return Lead(bodies)
        if subject.id != self._subject:
            self._subject, self._head_path, self._hand, close_up = subject.id, History(2), None, None
            self.view.forget_face()
        active, time_s, now_s = self._active, observation.wide.time_s, observation.now_s
        # Cameras mounted together share the wide camera's place, so a wrong depth cannot change the bearing.
        mount = Mount.at(active.position_m or wide.position_m, active.pan_deg, active.tilt_deg)
        self._head_path.add(time_s, mount.bearing_deg(subject.head_m))
        if active.source and observation.active:
            close_loop = partial(self._close_loop, now_s, observation.active, mount, subject, bodies)
            self._put_off, close_up = (close_loop, close_up) if hurried else (None, close_loop())
        closed = self.view.holds_face(now_s)
        self._seen_at_s = time_s if subject.seen or closed else self._seen_at_s
        point_m = self._point_m(time_s, subject) or subject.head_m
        bearing_deg = mount.bearing_deg(point_m)
        later_m = np.add(point_m, np.multiply((*(subject.velocity_m_per_s or (0, 0)), 0), RATE_STEP_S))
        target = Target(
            subject.id,
            time_s,
            bearing_deg + self.correction.offset_deg(now_s),
            (mount.bearing_deg(later_m) - bearing_deg) / RATE_STEP_S,
            dist(point_m, mount.position_m),
            fresh=time_s - self._seen_at_s < HIDDEN_S,
            doubt_deg=self.correction.doubt_deg / 2 if active.source else 0.0,
            eyes=point_m is subject.head_m,
        )
        return Lead(bodies, target, closed, close_up)

    def catch_up(self) -> None:
        """Read a picture that was put off, and search one in which the face was missed. The room guides meanwhile."""
        if self._put_off:
            self._late, self._put_off = self._put_off(), None
        if self._missed is None:
            return
        (now_s, frame, expected, misfit), self._missed = self._missed, None
        # Once the mounting error is known, a face that comes back is almost always read where it is expected.
        every_s = SEARCH_EVERY_S if self.correction.doubt_deg > KNOWN_DEG else SEARCH_KNOWN_EVERY_S
        if face := self.view.search(frame, expected, misfit, every_s):
            self.correction.add(now_s, self.view.bearing(frame, face, self._head_path))

    def _point_m(self, time_s: float, subject: Body) -> Point | None:
        """The hand to follow, if any; where it last was while it is briefly unseen."""
        hands = subject.hands_m
        if self._part != "head" and hands and (hand_m := hands.left if self._part == "left-hand" else hands.right):
            self._hand = time_s, hand_m
        return self._hand[1] if self._hand and time_s - self._hand[0] < HAND_MEMORY_S else None

    def _close_loop(
        self, now_s: float, frame: Frame, mount: Mount, subject: Body, bodies: Sequence[Body]
    ) -> CloseUp | None:
        if (aim := self.view.aim_at_exposure(frame)) is None or subject.head_m is None:
            return None
        # Only the lasting error counts here. With the passing one, a face on a poster could drag the gate along.
        camera = mount.camera(_less(aim, self.correction.mounting_deg), *frame.picture.size_px)
        distance_m = dist(subject.head_m, mount.position_m)
        then_m = mount.point_m(self._head_path.at(frame.time_s - self.view.exposures.delay_s), distance_m)
        others_m = [body.head_m for body in bodies if body.head_m and body is not subject]
        heads_px = camera.project(np.array([then_m, *others_m]))
        focal_px = camera.lens.focal_px[0]
        height_px = focal_px * FACE_HEIGHT_M / distance_m
        gate_m = GATE_M + WIDE_DELAY_S * hypot(*(subject.velocity_m_per_s or (0, 0)))
        gate_px = focal_px * (gate_m / distance_m + tan(radians(self.correction.doubt_deg)))

        def misfit(face: Face) -> float:
            own_px, *others_px = np.hypot(*(heads_px - face.eyes_px).T)
            if min(others_px, default=inf) < own_px + height_px:
                return inf  # it may be a neighbour's, and the open loop is better than the wrong face
            return float(max(own_px / gate_px, abs(log(face.box[3] / height_px)) / SIZE_GATE))

        expected = Expected(tuple(heads_px[0].tolist()), height_px, gate_px)
        if face := self.view.read(frame, expected, misfit, subject.floor_m):
            self.correction.add(now_s, self.view.bearing(frame, face, self._head_path))
        elif expected.is_in(frame):  # otherwise the camera is still on its way
            self._missed = now_s, frame, expected, misfit
        return CloseUp(subject.id, frame.picture.y, camera, face, active=True)


class FaceGuide:
    """Keeps to one face. Its size gives the distance, and so a place in the room if the camera has one."""

    def __init__(self, active: Active, settings: Following, reader: FaceReader, motion: HeadMotion) -> None:
        self._mount = Mount.at(active.position_m or (0, 0, 0), active.pan_deg, active.tilt_deg)
        self._placed, self._patience_s = active.position_m is not None, settings.home_after_s
        self.view = ActiveView(reader, motion, active.delay_s)
        self._track: FaceTrack | None = None
        self._body: Body | None = None
        self._arrivals = 0

    def step(
        self,
        observation: Observation,
        bodies: tuple[Body, ...],
        subject: Body | None,
        hurried: bool,
        wide: Camera | None,
    ) -> Lead:
        """Nothing is put off, even if `hurried`: the face is all there is to steer by."""
        now_s, frame = observation.now_s, observation.active
        if self._track and now_s - self._track.seen_at_s > self._patience_s:
            self._track = self._body = None
            self.view.forget_face()
        self._body = self._body and replace(self._body, seen=False)
        aim = self.view.aim_at_exposure(frame) if frame else None
        close_up = self._look(now_s, frame, self._mount.camera(aim, *frame.picture.size_px)) if frame and aim else None
        target = self._track.target(now_s) if self._track else None
        return Lead((self._body,) if self._body else (), target, target is not None, close_up)

    def _look(self, now_s: float, frame: Frame, camera: Camera) -> CloseUp | None:
        focal_px, track = camera.lens.focal_px[0], self._track
        if track is None:
            face = self._find(frame, None, lambda face: 1 / (1 + face.box[3]))  # the nearest person
        else:
            then_deg = track.expected_deg(frame.time_s - self.view.exposures.delay_s)
            eyes_px = camera.project(self._mount.point_m(then_deg, track.distance_m))
            px_per_m = focal_px / track.distance_m
            gate_px = px_per_m * (2 * GATE_M + WALKING_M_PER_S * (now_s - track.seen_at_s))
            expected = Expected(tuple(eyes_px.tolist()), px_per_m * FACE_HEIGHT_M, gate_px)
            face = self._find(frame, expected, lambda face: dist(face.eyes_px, eyes_px) / gate_px)
        if face is None:
            return None
        bearing, distance_m = self.view.bearing(frame, face, None), focal_px * FACE_HEIGHT_M / face.box[3]
        if track is None:
            self._arrivals += 1
            track = self._track = FaceTrack(self._arrivals, now_s, bearing, distance_m)
        else:
            track.add(now_s, bearing, distance_m)
        x, y, z = self._mount.point_m(bearing.offset_deg, track.distance_m).tolist()
        self._body = Body(track.id, face.box, face.eyes_px, head_m=(x, y, z) if self._placed else None)
        return CloseUp(track.id, frame.picture.y, camera, face, active=True)

    def _find(self, frame: Frame, expected: Expected | None, misfit: Misfit) -> Face | None:
        return self.view.read(frame, expected, misfit) or self.view.search(frame, expected, misfit)


def _less(aim: Aim, offset_deg: Floats) -> Aim:
    """The aim in the room's terms: the camera's own account, less what the face has shown to be its error."""
    return Aim(aim.pan_deg - float(offset_deg[0]), aim.tilt_deg - float(offset_deg[1]), aim.hfov_deg)
