"""Collecting looks whose truth is known: stand here, look at this target."""

from dataclasses import replace
from math import dist, inf
from typing import Any

import numpy as np

from eigenroom.calibration.looks import Gaze, Place, Target, lesson_of
from eigenroom.calibration.routines import Stillness, visitors
from eigenroom.pipeline.whole import Pipeline
from eigenroom.records import CloseUp, Command, Follow, Observation, Person
from eigenroom.room import Screen
from eigenroom.teaching import Lesson

LOOKS_PER_TARGET = 8
TURN_S = 1.5  # for the head to come round, and the smoothed look after it
APART_S = 0.1
ON_PLACE_M, OFF_PLACE_M = 0.25, 0.45
STANDING_S, SWAY_M = 1.0, 0.15
INSISTING_S, INSISTED_M = 4.0, 0.4  # with their feet out of the picture, someone in the ring can seem beside it
UNREAD_S = 3.0


class TargetRoutine:
    """Shows each target at each place. A place of None is wherever the person settles.

    Args:
        by_active: take close-ups from the active camera, which then follows the person.
    """

    def __init__(
        self, pipeline: Pipeline, screen: Screen, places_m: list[Place | None], targets: list[Target], by_active: bool
    ) -> None:
        self._pipeline, self._screen, self._by_active = pipeline, screen, by_active
        self._places_m, self._targets = list(places_m), targets
        self.gazes: list[Gaze] = []
        self.lessons: list[Lesson] = []
        self._stillness, self._insistence = Stillness(STANDING_S), Stillness(INSISTING_S)
        self._shown_at_s: float | None = None  # None until the person is in place
        self._taken_at_s = -inf
        self._person: Person | None = None
        self._subject: int | None = None
        self._taken: CloseUp | None = None  # the pipeline repeats the close-up of a head that has not stirred
        self._prompt = "Waiting for the camera."

    @property
    def done(self) -> bool:
        return self._turn // len(self._targets) >= len(self._places_m)

    def skip_place(self) -> None:
        """Leave out the present place, such as one where a table stands."""
        if not self.done:
            index = self._turn // len(self._targets)
            kept = index * len(self._targets) * LOOKS_PER_TARGET
            del self._places_m[index], self.gazes[kept:], self.lessons[kept:]
            self._shown_at_s = None

    def step(self, observation: Observation) -> Command | None:
        if self.done:
            return None
        asked = (Follow(self._person.id),) if self._person and self._person.id != self._subject else ()
        result, now_s = self._pipeline.step(replace(observation, requests=asked)), observation.now_s
        self._subject = result.subject
        people = visitors(result.record.people)
        person = self._person = people[0] if len(people) == 1 else None
        head_m = person.head_m if person else None
        still, insists = (one.holds(now_s, head_m, SWAY_M) for one in (self._stillness, self._insistence))
        if person is None or not self._in_place(person, still, insists):
            self._shown_at_s, self._prompt = None, self._invitation(len(people))
            return result.command
        if self._shown_at_s is None:
            self._shown_at_s = now_s
        unread = now_s - max(self._taken_at_s, self._shown_at_s + TURN_S) > UNREAD_S
        self._prompt = "Your face cannot be read from here." if unread else "Point your nose at the target."
        if now_s - self._shown_at_s >= TURN_S and now_s - self._taken_at_s >= APART_S:
            for close_up in result.close_ups:
                if (close_up.id, close_up.active) == (person.id, self._by_active) and close_up is not self._taken:
                    self._take(now_s, person, close_up)
        return result.command

    @property
    def progress(self) -> dict[str, Any]:
        screen, showing = self._screen, self._shown_at_s is not None and not self.done
        y_m, z_m = self._target.screen_m
        return {
            "name": "targets",
            "prompt": "Done. Thank you." if self.done else self._prompt,
            "done": self.done,
            "count": len(self.gazes),
            "wanted": len(self._places_m) * len(self._targets) * LOOKS_PER_TARGET,
            "target": [y_m / screen.width_m + 0.5, (screen.z_m[1] - z_m) / screen.height_m] if showing else None,
            "filled": len(self.gazes) % LOOKS_PER_TARGET / LOOKS_PER_TARGET,
            "place_m": self._place_m,
            "person_m": self._person.floor_m if self._person else None,
        }

    @property
    def _turn(self) -> int:
        return len(self.gazes) // LOOKS_PER_TARGET

    @property
    def _target(self) -> Target:
        return self._targets[self._turn % len(self._targets)]

    @property
    def _place_m(self) -> Place | None:
        return None if self.done else self._places_m[self._turn // len(self._targets)]

    def _in_place(self, person: Person, still: bool, insists: bool) -> bool:
        begun = self._shown_at_s is not None
        off_m = 0.0 if self._place_m is None else dist(person.floor_m, self._place_m) if person.floor_m else inf
        return off_m < OFF_PLACE_M if begun else still and off_m < (INSISTED_M if insists else ON_PLACE_M)

    def _invitation(self, people: int) -> str:
        if people != 1:
            return "One person at a time, please." if people else "Come into the camera's view."
        return "Stand in the ring, and face the screen." if self._place_m else "Settle where you usually are."

    def _take(self, now_s: float, person: Person, close_up: CloseUp) -> None:
        if person.look is None or person.head_m is None or close_up.face is None:
            return
        place_m, turn = self._place_m, self._turn
        gaze = Gaze(self._target, np.array(person.head_m), person.look)
        self.lessons.append(lesson_of(close_up, gaze, place_m))
        self.gazes.append(gaze)
        self._taken, self._taken_at_s = close_up, now_s
        if self._turn != turn:
            self._shown_at_s = now_s if self._place_m == place_m else None
