"""The work of one step, counted and not timed."""

from itertools import pairwise

import numpy as np

from eigenroom.pipeline.people import PeopleTracker
from eigenroom.records import Frame
from eigenroom.runner.readers import load_reader
from eigenroom.simulator.scripts import Script
from tests.bodies import situations


def refits(times_s):
    """(steps, people): who of a standing crowd was fitted anew, after four seconds in which they take their places."""
    scripts = [
        Script(number, (3.2, y_m - 0.3), start_s=0.5, fidget=0).walk((3.2, y_m)).stand(9)
        for number, y_m in enumerate((-1.5, -0.7, 0.1, 0.9, 1.7))
    ]
    world = situations.world(*scripts)
    tracker = PeopleTracker(world.room.tracking, lambda *_: world.wide_camera(), load_reader, world.screen)
    masks = []
    for number, time_s in enumerate([*(number / 10 for number in range(40)), *times_s]):
        bodies = tracker.step(Frame(number, time_s, world.wide_picture(time_s)))
        masks.append([body.silhouette and body.silhouette.mask for body in bodies])
    steps = pairwise(masks[39:])
    return np.array([[now is not before for before, now in zip(*step, strict=True)] for step in steps])


def test_a_standing_crowd_is_looked_at_a_few_at_a_time_and_nobody_is_left_out():
    refitted = refits(number / 10 for number in range(40, 70))
    assert refitted.shape == (30, 5)
    assert refitted.sum(axis=1).max() <= 3
    assert refitted.sum(axis=0).min() >= 2


def test_nobody_is_left_out_when_frames_are_so_few_that_each_is_a_lesson():
    refitted = refits(range(5, 11))
    assert refitted.shape == (6, 5)
    assert refitted.sum(axis=0).min() >= 3
