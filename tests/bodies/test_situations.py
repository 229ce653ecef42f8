"""Each thing that happens in a room, simulated and judged against the simulator's truth."""

import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from eigenroom.records import Pair, Picture
from eigenroom.simulator.props import Prop
from eigenroom.simulator.scripts import SIT_BACK_M, Script
from tests.bodies import situations
from tests.bodies.watching import Watched, shots_of, watched

SEED = 1


def assert_tracked(room, people, missed_s=1.0):
    assert (len(room.ids), room.switches) == (people, 0)
    assert room.missed_s <= missed_s
    assert room.phantom_s <= 1


@pytest.mark.parametrize(
    "situation",
    [
        situations.crossing,
        situations.corner_camera,
        situations.close_together,
        situations.side_by_side,
        situations.behind_another,
        situations.behind_a_partition,
        situations.turning_back_unseen,
        situations.low_camera,
        situations.stopping_in_a_corner,
        situations.walking_from_the_start,
        situations.sitting,
        situations.coming_to_a_desk,
    ],
)
def test_everyone_keeps_one_id_and_their_place(situation):
    world, seconds = situation(SEED)
    room = watched(world, seconds)
    assert_tracked(room, len(world.scripts))
    assert room.errors_m("floor_m").mean() < 0.15
    assert room.errors_m("head_m").mean() < 0.16
    assert not room.warnings


def test_two_who_come_in_one_behind_the_other_are_told_apart():
    room = watched(*situations.one_behind_the_other(SEED))
    assert len(room.ids) == len(room.moments[-1].pairs) == 2
    assert len({(true.id, body.id) for true, body in room.pairs(4.5)}) == 2


def test_heavy_compression_makes_nobody():
    def coded(plane):
        return cv2.imdecode(cv2.imencode(".jpg", plane, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], cv2.IMREAD_GRAYSCALE)

    world, seconds = situations.lights(SEED)
    shots = ((at_s, Picture(*map(coded, (one.y, one.u, one.v))), true) for at_s, one, true in shots_of(world, seconds))
    assert_tracked(Watched(world, shots), 1)


def test_twenty_people():
    room = watched(*situations.crowd(SEED))
    assert_tracked(room, 20)
    assert len(room.moments[-1].pairs) == 20
    assert room.errors_m("floor_m").mean() < 0.1


@pytest.mark.parametrize("seated", [False, True])
def test_a_statue_stays_for_ten_minutes_of_changing_daylight(seated):
    script = Script(SEED, (2.6, -2.4), start_s=0.3, fidget=0).enter((2.9, -0.3)).turn(0)
    script = (script.sit().until(607).stand_up() if seated else script.until(608)).leave()
    world = situations.world(
        script,
        props=[Prop("chair", (2.9 + SIT_BACK_M, -0.3))],
        light_over_time=lambda time_s: 1 - 0.3 * math.sin(math.pi * time_s / 610),
    )
    shot = cache(lambda time_s: (world.wide_picture(time_s), world.truth(time_s)))
    moving_s = [*np.arange(0, 7, 0.1), *np.arange(607, script.end_s + 2, 0.1)]
    # One picture a second while nothing moves, and each is drawn once for ten seconds.
    shots = [(time_s, *shot(time_s)) for time_s in moving_s] + [(n, *shot(n - (n - 7) % 10)) for n in range(7, 607)]
    room = Watched(world, sorted(shots, key=lambda one: one[0]))
    assert room.ids == {1}
    assert len(room.pairs(7, 606.5)) == 600
    assert room.errors_m("head_m", 7, 606.5).max() < 0.25
    assert not room.moments[-1].bodies


@pytest.mark.parametrize("situation", [situations.furniture, situations.lights_in_an_empty_room])
def test_a_chair_a_door_and_the_lights_are_nobody(situation):
    room = watched(*situation(SEED))
    assert not room.ids
    assert not room.warnings


@pytest.mark.parametrize("situation", [situations.pushing_a_chair, situations.lights, situations.flicker])
def test_a_visitor_is_kept_through_a_change_and_leaves_nothing_behind(situation):
    room = watched(*situation(SEED))
    assert_tracked(room, 1)
    assert not room.moments[-1].bodies
    assert not room.warnings


def test_a_lectern_that_took_over_the_track_of_whoever_moved_it_is_let_go():
    mover = situations.visitor(SEED, (3.0, -1.2)).until(4).walk((3, 0), m_per_s=0.8).stand(1).walk((3.2, -1.2)).leave()
    world = situations.world(mover, props=[Prop("lectern", (2.6, -1.2), moves=[(4.2, (2.6, 0), 0)], move_s=1.6)])
    empty = world.wide_picture(13)
    room = Watched(world, [*shots_of(world, 11), *((time_s, empty, ()) for time_s in range(12, 80))])
    assert not room.moments[-1].bodies


def test_a_fade_from_black_is_no_bump():
    room = watched(situations.world(light_over_time=lambda time_s: min(1, max(0.01, 3 * (time_s - 0.3)))), 2)
    assert not room.warnings
    assert not room.ids


def test_a_blackout_loses_nobody():
    room = watched(*situations.blackout(SEED))
    assert_tracked(room, 1)
    assert room.moments[-1].bodies[0].seen


def test_a_deep_shadow_is_not_part_of_the_silhouette_and_depth_is_true():
    world = situations.world(situations.visitor(SEED, (3.0, -0.4)), shadows=0.45)
    [(true, body)] = watched(world, 5.1).pairs(5)
    x, y, width, height = map(round, body.silhouette.box)
    mask, truth = np.zeros(situations.SMALL[::-1], np.uint8), world.people_mask(5)
    mask[y : y + height, x : x + width] = cv2.resize(body.silhouette.mask, (width, height)) > 127
    assert np.count_nonzero(mask & truth) / np.count_nonzero(mask | (truth > 0)) > 0.8
    middle_m = (*true.floor_m, true.head_m[2] / 2)
    assert body.depth_m == pytest.approx(world.wide_camera().to_camera(middle_m)[2], abs=0.1)


def test_people_in_the_first_frame_are_found_and_leave_no_ghost():
    room = watched(*situations.there_from_the_start(SEED))
    assert_tracked(room, 2, missed_s=3)
    assert len(room.moments[-1].pairs) == len(room.moments[-1].bodies) == 1


@pytest.mark.parametrize(("person", "stay_s"), [(2, 0.1), (3, 1.5), (7, 1.5)])
def test_a_ghost_takes_neither_the_track_nor_the_height_of_whoever_leaves_it(person, stay_s):
    last = watched(*situations.walking_out_of_a_ghost(person, stay_s)).moments[-1]
    [true], [body] = last.truths, last.bodies
    assert math.dist(true.floor_m, body.floor_m) < 0.25


def test_someone_whose_back_is_turned_in_the_first_frame_is_found():
    room = watched(*situations.back_turned_from_the_start(SEED))
    assert_tracked(room, 1, missed_s=3)
    assert not room.moments[-1].bodies


@pytest.mark.parametrize(
    "situation", [situations.behind_a_table, situations.behind_a_lectern, situations.feet_out_of_the_picture]
)
def test_hidden_feet_do_not_move_the_head_and_are_not_invented(situation):
    room = watched(*situation(SEED))
    assert_tracked(room, 1)
    hidden = [(true, body) for true, body in room.pairs(4) if true.settled and abs(true.floor_m[1]) < 0.1]
    assert len(hidden) > 10
    for true, body in hidden:
        assert math.dist(true.head_m, body.head_m) < 0.15
        assert (body.feet_m.left, body.feet_m.right) == (None, None)


def test_at_a_desk_the_face_alone_starts_the_track_and_gives_depth():
    room = watched(*situations.desk(SEED))
    assert_tracked(room, 1)
    assert room.errors_m("head_m", 1).mean() < 0.15


@pytest.mark.parametrize("seed", [SEED, SEED + 1])
def test_raised_hands_are_within_ten_centimetres_and_on_the_right_side(seed):
    room = watched(*situations.hands(seed))
    for side in ("left", "right"):
        hands_m = [(getattr(true.hands_m, side), getattr(body.hands_m, side)) for true, body in room.pairs()]
        highest_m = max(true_m[2] for true_m, _ in hands_m)
        errors_m = [math.dist(true_m, hand_m) for true_m, hand_m in hands_m if true_m[2] > highest_m - 0.015]
        assert len(errors_m) >= 10
        assert max(errors_m) < 0.1
    true, body = room.moments[-1].pairs[0]
    assert math.dist(true.feet_m.left, body.feet_m.left) < 0.1
    assert math.dist(true.feet_m.right, body.feet_m.right) < 0.1


def test_from_a_steep_camera_a_head_in_profile_is_no_raised_hand():
    walker = situations.visitor(SEED, (3.0, -0.4)).walk((2.3, 0.6))
    camera = {"position_m": (0.8, 0, 3.0), "tilt_deg": -55, "hfov_deg": 100}
    hands = [body.hands_m for _, body in watched(situations.world(walker, camera=camera), 5.5).pairs(3.5)]
    assert len(hands) == 20
    assert sum(hand_m[2] > 1.6 for pair in hands for hand_m in (pair.left, pair.right) if hand_m) <= 2


def test_someone_hidden_has_no_hands_or_feet():
    room = watched(*situations.behind_a_partition(SEED))
    hidden = [body for true, body in room.pairs(3) if true.visible < 0.1]
    assert hidden
    assert all(body.hands_m == body.feet_m == Pair() for body in hidden)


def test_a_bump_gives_one_warning_and_places_stay_true():
    room = watched(*situations.bumped(SEED))
    [(time_s, text)] = room.warnings
    assert 5 <= time_s < 5.5
    assert "wide camera" in text
    assert_tracked(room, 1)
    assert room.errors_m("floor_m", 6).mean() < 0.15


@pytest.mark.parametrize(
    "tracking", [{"floor": {"x_m": [0, 4.6], "y_m": [0, 2.3]}}, {"exclude": [{"x": [0.5, 1], "y": [0, 1]}]}]
)
def test_people_outside_the_floor_area_or_in_an_excluded_part_are_not_reported(tracking):
    world = situations.world(situations.visitor(SEED, (3.0, -0.9)), situations.visitor(SEED + 1, (3.0, 0.9)))
    room = watched(world, 4, **tracking)
    assert room.ids == {1}
    assert {true.id for true, _ in room.pairs()} == {2}


def test_a_wall_screen_in_the_picture_shows_nobody():
    """The camera looks at the screen, and a visitor walks where the room's settings say that the screen is."""
    filmed = situations.world(situations.visitor(SEED, (3.4, 0.0)))
    turned_round = {"position_m": (1.0, 0, 2.0), "pan_deg": 180, "tilt_deg": -29}
    shots = list(shots_of(filmed, 4))
    room = situations.world(camera=turned_round)
    assert not Watched(room, shots).ids
    assert Watched(replace(room, screen=room.screen.model_copy(update={"width_m": 0.1, "height_m": 0.1})), shots).ids
