"""A pan-tilt head and a face seen through it, written apart from the simulator and with no pictures."""

from collections import deque

import numpy as np

from eigenroom.geometry import Camera, Lens
from eigenroom.pipeline.following import Following
from eigenroom.records import Aim, AimReading, Body, Face, Frame, HeadLimits, Move, Observation, Picture, Stop
from eigenroom.room import validate_room

FPS = 15
BASE_M = (0.0, 0.0, 1.6)
LIMITS = HeadLimits((-170, 170), (-20, 90), (2.3, 63.7), 101)
SPEEDS = np.array(
    [1.1, 1.3, 1.6, 2.2, 2.9, 6.7, 11, 23, 24, 27, 41, 43, 47, 49, 54, 57, 62, 64, 69, 72, 80, 84, 91, 101]
)
PICTURE = Picture.from_array(np.zeros((360, 640), np.uint8))
WIDE = Camera.aimed(Lens.from_hfov(80, 640, 360), (0, 0, 2.5), 0, -25)


def standing(x_m, y_m):
    return lambda time_s: (x_m, y_m, 1.6)


class Bench:
    """Runs `Following` on scripted people: a dict of id to a function from time to the eyes' place, or None."""

    def __init__(
        self, people, *, picture=False, wide=True, delay_s=0.1, error_deg=(0, 0), pan_sign=1, active=(), **follow
    ):
        settings = {
            "control": "visca+udp://127.0.0.1",
            "profile": "sony-srg-300h",
            "position_m": BASE_M,
            **dict(active),
        }
        sections = {"active": settings | ({"source": "a.mp4"} if picture else {}), "follow": {"eye_line": 0.5} | follow}
        if wide:
            sections["wide"] = {"source": "w.mp4", "position_m": [0, 0, 2.5], "tilt_deg": -25, "hfov_deg": 80}
        self.following = Following(validate_room(sections), self)
        self.people, self.picture, self.wide = people, picture, wide
        self.delay_s, self.error_deg, self.pan_sign = delay_s, np.array(error_deg), pan_sign
        self.state = np.array([0.0, 0.0, 63.7])
        self.goal, self.speed, self.in_flight = self.state.copy(), np.zeros(3), deque()
        self.hidden = self.turned_away = lambda time_s: False
        self.posters_m = []
        self.hands = lambda time_s: None
        self.times_s, self.states, self.steps, self.commands = [], [], [], []
        self.random = np.random.default_rng(0)

    @property
    def now_s(self):
        return len(self.times_s) / FPS

    def run(self, seconds, *requests):
        """Step on, with the requests in the first step. Returns the commands of this stretch."""
        sent = len(self.commands)
        for number in range(round(seconds * FPS)):
            self._step(() if number else requests)
        return [command for _, command in self.commands[sent:]]

    def errors_deg(self, since_s, person=1):
        """The (n, 2) angles by which the true aim missed the person."""
        rows = [(time_s, state) for time_s, state in zip(self.times_s, self.states, strict=True) if time_s >= since_s]
        x, y, z = (np.array([self.people[person](time_s) for time_s, _ in rows]) - BASE_M).T
        wanted_deg = np.degrees([np.arctan2(-y, x), np.arctan2(z, np.hypot(x, y))]).T
        return wanted_deg - [self._true_deg(state) for _, state in rows]

    def find(self, grey, least_face_px=None, known=()):
        """`grey` may be any part of the picture."""
        top, left = divmod(grey.ctypes.data - PICTURE.y.ctypes.data, PICTURE.y.strides[0])
        exposed_s = max(self.times_s[-1] - self.delay_s, 0)
        state = [np.interp(exposed_s, self.times_s, column) for column in np.transpose(self.states)]
        camera = Camera.aimed(Lens.from_hfov(state[2], 640, 360), BASE_M, *self._true_deg(state))
        faces = []
        people_m = [] if self.turned_away(exposed_s) else [path(exposed_s) for path in self.people.values()]
        for eyes_m in people_m + self.posters_m:
            if eyes_m and (depth_m := camera.to_camera(eyes_m)[2]) > 0:
                x, y = camera.project(eyes_m) - (left, top) + self.random.normal(0, 1, 2)
                size = 0.15 * camera.lens.focal_px[0] / depth_m
                if 0 < x < grey.shape[1] and 0 < y < grey.shape[0]:
                    faces.append(Face((x - 0.42 * size, y - 0.2 * size, 0.84 * size, size), 0, 0, 0, 1, (x, y)))
        return faces

    def read(self, hints):
        def near(hint):
            return (
                face for face in self.find(hint.grey) if np.hypot(*np.subtract(face.box, hint.box)[:2]) < hint.box[3]
            )

        return [next(near(hint), None) for hint in hints]

    def _true_deg(self, state):
        return np.multiply(state[:2], (self.pan_sign, 1)) + self.error_deg

    def _step(self, requests):
        now_s = self.now_s
        for moment_s in now_s + np.arange(-9, 1) / FPS / 10:
            while self.in_flight and self.in_flight[0][0] <= moment_s:
                self._act(self.in_flight.popleft()[1])
            self.state = self.state + np.clip(self.goal - self.state, -self.speed / FPS / 10, self.speed / FPS / 10)
        frame = Frame(len(self.times_s), now_s, PICTURE)
        self.times_s.append(now_s)
        self.states.append(self.state)
        readings = (AimReading(now_s, Aim(*self.state.tolist())),)
        seen = Observation(
            now_s, frame if self.wide else None, frame if self.picture else None, readings, LIMITS, requests
        )
        step = self.following.step(seen, self._bodies(now_s) if self.wide else (), WIDE if self.wide else None)
        self.following.catch_up()
        self.steps.append(step)
        if step.command:
            self.commands.append((now_s, step.command))
            self.in_flight.append((now_s + 0.06, step.command))

    def _act(self, command):
        if isinstance(command, Move):
            asked = np.array([[command.pan_deg_per_s], [command.tilt_deg_per_s]])
            self.goal = np.array([command.aim.pan_deg, command.aim.tilt_deg, command.aim.hfov_deg])
            self.speed = np.append(SPEEDS[np.abs(SPEEDS - asked).argmin(axis=1)], 40)
        else:
            assert command == Stop()
            self.goal = self.state

    def _bodies(self, now_s):
        bodies = []
        for id, path in self.people.items():
            if eyes_m := path(now_s):
                velocity = tuple(np.subtract(eyes_m, path(now_s - 0.2) or eyes_m)[:2] / 0.2)
                head_m = tuple(eyes_m + self.random.normal(0, 0.003, 3))
                seen, hands = not self.hidden(now_s), self.hands(now_s)
                bodies.append(Body(id, (0, 0, 1, 1), (0, 0), seen, None, eyes_m[:2], velocity, head_m, hands))
        return tuple(bodies)
