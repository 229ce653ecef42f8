"""Looks, zones and events, from scripted heads and hands."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.attention import Audience, Facing
from eigenroom.records import Body, Pair
from eigenroom.room import Attention, Screen

HEAD_M = (2.0, 0.0, 1.5)
SCREEN = Screen(width_m=3, height_m=2.4)  # borders at y = -0.5 and 0.5


def at(y_m, z_m=1.5, label=None):
    sight = np.subtract((0, y_m, z_m), HEAD_M)
    return Facing(sight / np.linalg.norm(sight), 1.0, label)


def play(facings, screen=SCREEN, hands=None):
    """One person at 15 frames a second. Returns their looks and all events."""
    audience, looks, events = Audience(screen, Attention()), [], []
    for frame, facing in enumerate(facings):
        body = Body(1, (0, 0, 1, 1), (0, 0), head_m=HEAD_M, hands_m=hands and hands[frame])
        [person], new = audience.step(frame / 15, [body], {1: facing} if facing else {}, {})
        looks.append(person.look)
        events += new
    return looks, events


def zones(events, type="look"):
    return [event.zone for event in events if event.type == type]


def test_a_look_by_hand():
    # 2 m from the screen, turned 1 m to their right: atan(1 / 2).
    [look], _ = play([at(1.0)])
    assert (look.zone, look.screen_m) == ("right", pytest.approx((1.0, 1.5)))
    assert (look.yaw_deg, look.pitch_deg) == pytest.approx((26.565, 0), abs=1e-3)


@pytest.mark.parametrize(
    "facing", [at(2.0), at(0, 3.0), Facing(np.array([1.0, 0, 0]), 1), Facing(np.array([0, 1.0, 0]), 1)]
)
def test_beside_above_behind_and_profile_are_away(facing):
    [look], _ = play([facing])
    assert (look.zone, look.screen_m) == ("away", None)


@given(st.integers(0, 2**32 - 1))
def test_a_zone_does_not_flicker_at_its_border(seed):
    noisy_m = np.random.default_rng(seed).normal(0.5, 0.04, 150)  # over a degree of noise
    _, events = play(map(at, noisy_m))
    assert np.count_nonzero(np.diff(noisy_m > 0.5)) > 40
    assert len(zones(events)) <= 3


def test_a_turn_is_followed_within_a_fifth_of_a_second_but_one_bad_frame_is_not():
    looks, events = play([at(-1)] * 10 + [at(1)] + [at(-1)] * 10 + [at(0)] * 3)
    assert zones(events) == ["left", "centre"]
    assert looks[-1].zone == "centre"


def test_a_held_look_says_where_it_has_crossed_to():
    looks, _ = play([at(0.48)] * 5 + [at(0.52)] * 30)  # half a degree either side of the border
    assert [(look.zone, look.crossed_to) for look in (looks[4], looks[-1])] == [("centre", None), ("centre", "right")]

    poster = {"name": "poster", "y_m": [-0.5, 0.5], "z_m": [1, 2]}
    looks, _ = play([at(0)] * 5 + [at(1)] * 5, Screen(width_m=3, height_m=2.4, zones=[poster]))
    assert [(look.zone, look.crossed_to) for look in (looks[5], looks[-1])] == [("poster", ""), (None, None)]


def test_one_dwell_per_stay_and_none_away():
    _, events = play([at(-1)] * 100 + [at(3)] * 50 + [at(1)] * 20 + [at(-1)] * 40)
    assert zones(events, "dwell") == ["left", "left"]


def test_look_is_null_once_the_head_cannot_be_read():
    looks, _ = play([at(0)] + [None] * 15)
    assert looks[3].zone == "centre"
    assert looks[-1] is None


def test_named_rectangles_lie_over_the_strips_however_small():
    logo = {"name": "logo", "y_m": [-0.02, 0.02], "z_m": [1.48, 1.52]}
    _, events = play([at(0.3)] * 5 + [at(0)] * 30, Screen(width_m=3, height_m=2.4, zones=["all", logo]))
    assert zones(events) == ["all", "logo"]


def test_a_taught_name_decides_the_zone_only_if_it_is_one():
    _, events = play([at(0, label="left")] * 5 + [at(0, label="frontal")] * 5)
    assert zones(events) == ["left", "centre"]


def test_without_a_screen_there_are_angles_but_no_zones():
    [look], events = play([at(2.0)], screen=None)
    assert (look.zone, look.yaw_deg, zones(events)) == (None, pytest.approx(45), [])


def test_enter_name_and_leave():
    audience, body = Audience(SCREEN, Attention()), Body(7, (0, 0, 1, 1), (0, 0))
    script = [(1, [body], {}), (2, [body], {7: "s01"}), (3, [body], {7: "s01"}), (5, [], {})]
    events = [event for time_s, bodies, names in script for event in audience.step(time_s, bodies, {}, names)[1]]
    assert [(event.type, event.id) for event in events] == [("enter", 7), ("name", 7), ("leave", 7)]
    assert events[-1].duration_s == 4


def test_raising_and_pointing_each_give_one_event():
    down, out, up = Pair(right=(2, 0.25, 0.8)), Pair(right=(1.4, 0.3, 1.4)), Pair(right=(2, 0.2, 1.9))
    hands = [down] * 10 + [out] * 2 + [up] * 20 + [Pair()] * 2 + [up] * 10 + [down] * 10 + [out] * 20
    _, events = play([None] * len(hands), hands=hands)
    assert [(event.type, event.hand, event.zone) for event in events[1:]] == [
        ("raise_hand", "right", None),
        ("point", "right", "right"),
    ]


def test_a_gap_in_the_frames_is_neither_a_dwell_nor_part_of_a_finished_stay():
    audience = Audience(SCREEN, Attention())
    stays, goes = (Body(id, (0, 0, 1, 1), (0, 0), head_m=HEAD_M) for id in (1, 2))
    for time_s in (0, 0.5, 1):
        audience.step(time_s, [stays, goes], {1: at(0)}, {})
    events = [event for time_s in (9, 10, 11) for event in audience.step(time_s, [stays], {1: at(0)}, {})[1]]
    assert [(event.type, event.duration_s) for event in events] == [("leave", 1), ("look", None), ("dwell", 2)]
