"""Gaps in the video, and darkness."""

from dataclasses import replace

import numpy as np

from tests.bodies import situations
from tests.bodies.watching import Watched, shots_of, watched


def test_after_a_long_gap_a_stranger_on_the_same_spot_is_found_at_once_under_a_new_id():
    before, after = (situations.world(situations.visitor(seed, (2.8, -1.0))) for seed in (1, 2))
    later = [(time_s, after.wide_picture(time_s), after.truth(time_s)) for time_s in (300.0, 300.1)]
    room = Watched(before, [*shots_of(before, 3), *later])
    assert [[body.id for body in moment.bodies] for moment in room.moments[-3:]] == [[1], [2], [2]]
    assert len(room.pairs(300)) == 2


def test_lights_that_come_on_after_a_dark_start_are_no_bump():
    room = watched(situations.world(light_over_time=lambda time_s: 0.01 if time_s < 1 else 1), 1.3)
    assert not room.warnings


def test_darkness_that_is_all_noise_holds_people_too():
    def dark(picture):
        noise = np.random.default_rng(0).normal(30, 8, picture.y.shape)
        return replace(picture, y=noise.clip(0, 255).astype(np.uint8))

    world = situations.world(situations.visitor(1, (2.8, -1.0)))
    shots = ((at_s, dark(one) if 2.8 < at_s < 4.3 else one, true) for at_s, one, true in shots_of(world, 4.6))
    room = Watched(world, shots)
    assert not room.warnings
    assert all([body.id for body in moment.bodies] == [1] for moment in room.moments[20:])
    assert room.moments[-1].bodies[0].seen
