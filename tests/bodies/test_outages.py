"""Gaps in the video, and darkness."""

from tests.bodies import situations
from tests.bodies.watching import Watched, shots_of


def test_after_a_long_gap_a_stranger_on_the_same_spot_is_found_at_once_under_a_new_id():
    before, after = (situations.world(situations.visitor(seed, (2.8, -1.0))) for seed in (1, 2))
    later = [(time_s, after.wide_picture(time_s), after.truth(time_s)) for time_s in (300.0, 300.1)]
    room = Watched(before, [*shots_of(before, 3), *later])
    assert [[body.id for body in moment.bodies] for moment in room.moments[-3:]] == [[1], [2], [2]]
    assert len(room.pairs(300)) == 2
