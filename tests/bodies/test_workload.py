"""The work of one step, counted and not timed."""

from itertools import pairwise

import numpy as np

from eigenroom.pipeline.people import PeopleTracker
from eigenroom.records import Frame
from eigenroom.runner.readers import load_reader
from eigenroom.simulator.scripts import Script
from tests.bodies import situations


def test_a_standing_crowd_is_looked_at_a_few_at_a_time_and_nobody_is_left_out():
    scripts = [
        Script(number, (3.2, y_m - 0.3), start_s=0.5, fidget=0).walk((3.2, y_m)).stand(9)
        for number, y_m in enumerate((-1.5, -0.7, 0.1, 0.9, 1.7))
    ]
    world = situations.world(*scripts)
    tracker = PeopleTracker(world.room.tracking, lambda *_: world.wide_camera(), load_reader, world.screen)
    masks = []
    for number in range(70):
        bodies = tracker.step(Frame(number, number / 10, world.wide_picture(number / 10)))
        masks.append([body.silhouette and body.silhouette.mask for body in bodies])
    steps = pairwise(masks[39:])
    refitted = np.array([[now is not before for before, now in zip(*step, strict=True)] for step in steps])
    assert refitted.shape == (30, 5)
    assert refitted.sum(axis=1).max() <= 3
    assert refitted.sum(axis=0).min() >= 2
