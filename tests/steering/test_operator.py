"""The open loop, and the manners of a good camera operator."""

from math import atan, degrees, pi, sin

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigenroom.records import Aim, AimReading, Follow, Home, Move, Nudge, Observation, Pair, Pause, Resume, Stop
from eigenroom.room import Following
from eigenroom.steering.mount import Mount
from eigenroom.steering.operator import Operator
from eigenroom.steering.targets import Target
from tests.steering.bench import LIMITS, Bench, standing


def between(start_s, end_s, path):
    return lambda time_s: path(time_s) if start_s <= time_s < end_s else None


def walking(x_m, from_y_m, m_per_s):
    return lambda time_s: (x_m, from_y_m + m_per_s * time_s, 1.6)


def test_bearing_by_hand():
    # 1 m ahead, 1 m to the camera's right, sqrt(2) m below: two isosceles right triangles.
    assert Mount.at((0, 0, 2)).bearing_deg((1, -1, 2 - 2**0.5)) == pytest.approx([45, -45])
    assert Mount.at((0, 0, 2), pan_deg=30).bearing_deg((1, -1, 2)) == pytest.approx([15, 0])
    assert Mount.at((0, 0, 2), tilt_deg=-45).bearing_deg((1, 0, 1)) == pytest.approx([0, 0], abs=1e-9)


@given(*[st.floats(-80, 80)] * 4, st.floats(0.5, 30))
def test_point_and_bearing_are_inverses(zero_pan, zero_tilt, pan, tilt, distance_m):
    mount = Mount.at((1, 2, 3), zero_pan, zero_tilt)
    assert mount.bearing_deg(mount.point_m(np.array([pan, tilt]), distance_m)) == pytest.approx([pan, tilt], abs=1e-6)


@pytest.mark.parametrize(("framing", "width_m"), [("face", 0.6), ("head-and-shoulders", 1.2), ("upper-body", 2.2)])
def test_aims_and_frames(framing, width_m):
    bench = Bench({1: standing(3, -3)}, framing=framing)
    bench.run(4)
    assert bench.state[:2] == pytest.approx([45, 0], abs=0.2)
    assert bench.state[2] == pytest.approx(2 * degrees(atan(width_m / 2 / 18**0.5)), rel=0.07)


def test_eye_line_above_the_centre_tilts_down():
    bench = Bench({1: standing(3, 0)}, eye_line=0.25)
    bench.run(4)
    assert bench.state[1] == pytest.approx(-degrees(atan(1.2 * 9 / 16 / 4 / 3)), abs=0.3)


def test_cameras_mounted_together_aim_along_the_pixel_whatever_the_depth():
    aims = []
    for reach in (1, 2):
        bench = Bench({1: lambda _, reach=reach: (reach, -reach, 2.5 - 0.3 * reach)}, active={"position_m": None})
        bench.run(3)
        aims.append(bench.state[:2])
    assert aims[0] == pytest.approx(aims[1], abs=0.3)
    assert aims[0][0] == pytest.approx(45, abs=0.3)


def test_keeps_up_with_a_walker():
    bench = Bench({1: walking(3, -2.5, 1.0)})
    bench.run(5)
    assert np.abs(bench.errors_deg(1.5)).max() < 1.5


def test_keeps_the_first_subject_until_another_is_chosen():
    bench = Bench({1: standing(4, 0), 2: between(1, 99, walking(1.5, -1.5, 0.4))})
    bench.run(6)
    assert {step.subject for step in bench.steps} == {1}
    bench.run(2, Follow(2))
    assert bench.steps[-1].subject == 2
    assert np.abs(bench.errors_deg(7.5, person=2)).max() < 2


def test_holds_still_for_a_sway_inside_the_dead_zone():
    bench = Bench({1: lambda time_s: (3, 0.06 * sin(2 * pi * time_s / 3), 1.6)})
    bench.run(8)
    assert bench.run(20) == []


def test_follows_a_slow_walker_without_jerks():
    bench = Bench({1: walking(3, -1, 0.2)})
    bench.run(8)
    assert np.all(np.diff([pan for pan, *_ in bench.states[45:]]) < 0)


def test_comes_to_rest_soon_after_a_halt():
    bench = Bench({1: lambda time_s: (3, min(time_s - 2.5, 0.5), 1.6)})
    bench.run(6)
    assert np.ptp(np.array(bench.states)[57:, :2], axis=0).max() == 0  # 0.8 s after it
    assert np.abs(bench.errors_deg(4)).max() < 0.5


def test_pause_stops_at_once_and_sends_nothing_not_even_home():
    bench = Bench({1: between(0, 4, walking(3, -2, 1))})
    bench.run(2)
    assert bench.run(15, Pause()) == [Stop()]
    assert bench.steps[-1].status.loop == "manual"
    assert [command.aim.pan_deg for command in bench.run(1, Resume())] == [0]


def test_nudges_add_up_and_are_not_undone():
    bench = Bench({1: standing(3, 0)})
    bench.run(3)
    bench.run(0.1, Nudge(5), Nudge(5))
    assert len(bench.run(5, Nudge(5, 2))) == 1
    assert bench.state[:2] == pytest.approx([15, 2], abs=0.2)


@pytest.mark.parametrize("silent", ["stream", "link"])
def test_nudges_made_while_nothing_answers_are_not_made_later(silent):
    operator = Operator(Following())

    def step(now_s, heard_s, *requests):
        observation = Observation(now_s, None, None, (AimReading(heard_s, Aim(0, 0, 60)),), LIMITS, requests)
        operator.hear(observation)
        return operator.step(observation, None)

    step(0, 0)
    if silent == "link":
        for now_s in range(1, 10):
            step(now_s, 0)
    assert step(10, 10 if silent == "stream" else 0, *[Nudge(6)] * 20) == Stop()
    assert operator.loop == "manual"
    assert step(10.1, 10.1, Nudge(6)).aim.pan_deg == 6


def test_yields_to_the_cameras_own_remote_then_resumes():
    bench = Bench({1: standing(3, 0)}, resume_after_s=10)
    bench.run(6)
    bench.goal, bench.speed = bench.goal + np.array([20, 0, 0]), np.full(3, 10)
    assert bench.run(10) == []
    assert sum(len(step.warnings) for step in bench.steps) == 1
    bench.run(5)
    assert bench.state[0] == pytest.approx(0, abs=0.3)


def test_stops_on_loss_holds_then_goes_home_once():
    bench = Bench({1: between(0, 3, walking(3, -3, 0.5))}, home_deg=[-10, 5], home_after_s=4)
    bench.run(3)
    stop, widen = bench.run(3.5)
    assert stop == Stop()
    assert widen.aim.pan_deg > 20
    assert bench.steps[-1].status.loop == "lost"
    [home] = bench.run(20)
    assert (home.aim.pan_deg, home.aim.tilt_deg) == (-10, 5)


def test_a_break_in_the_stream_does_not_count_towards_going_home():
    operator = Operator(Following())
    for now_s, target in ((0, Target(1, 0, np.array([30.0, 0]), np.zeros(2), 3)), (10, None)):
        observation = Observation(now_s, None, None, (AimReading(now_s, Aim(30, 0, 20)),), LIMITS)
        operator.hear(observation)
        command = operator.step(observation, target)
    assert (operator.loop, command) == ("lost", Stop())


def test_home_request_ignores_the_subject():
    bench = Bench({1: standing(3, 2)})
    bench.run(3)
    assert len(bench.run(4, Home())) == 1
    assert bench.state == pytest.approx([0, 0, 63.7])


def test_never_tightens_on_someone_hidden():
    bench = Bench({1: lambda time_s: (2 + max(time_s - 3, 0), 0, 1.6)})
    bench.hidden = lambda time_s: time_s > 3
    bench.run(10)
    zooms = [state[2] for state in bench.states[52:]]
    assert zooms == sorted(zooms)
    assert zooms[-1] > bench.states[45][2]


def test_from_20_m_with_a_fixed_zoom_and_pan_limits():
    bench = Bench({1: lambda time_s: (20, -0.8 * max(time_s - 3, 0), 1.6)}, hfov_deg=6, pan_limits_deg=[-15, 15])
    moves = bench.run(9)
    assert np.abs(bench.errors_deg(2)).max() < 0.75  # a quarter of the way to the picture's edge
    moves += bench.run(6)
    assert {move.aim.hfov_deg for move in moves} == {6}
    assert max(move.aim.pan_deg for move in moves) == 15


def test_keeps_to_the_stage():
    bench = Bench({1: standing(2, 0), 2: between(1, 99, standing(5, 1))}, stage={"x_m": [4, 6], "y_m": [-2, 2]})
    bench.run(3)
    assert [bench.steps[0].subject, bench.steps[-1].subject] == [None, 2]


def test_scan_visits_each_in_turn():
    bench = Bench({1: standing(3, -1), 2: standing(3, 0), 5: standing(3, 1)}, mode="scan", scan_s=2)
    bench.run(8)
    assert [step.subject for step in bench.steps[15::30]] == [1, 2, 5, 1]


def test_follows_a_hand_and_returns_to_the_head_without_it():
    bench = Bench({1: standing(3, 0)}, target="left-hand")
    bench.hands = lambda time_s: Pair(left=(3, -0.6, 1.6) if time_s < 3 else None)
    bench.run(3)
    assert bench.state[0] == pytest.approx(degrees(atan(0.2)), abs=0.2)
    bench.run(3)
    assert bench.state[0] == pytest.approx(0, abs=0.3)


any_float = st.floats(allow_nan=True, allow_infinity=True)
any_request = st.one_of(
    st.builds(Nudge, any_float, any_float, any_float),
    st.sampled_from([Pause(), Resume(), Home(), Follow(1), Follow(9)]),
)


@settings(max_examples=25)
@given(st.lists(any_request, max_size=6), st.floats(-8, 8), st.floats(-8, 8))
def test_every_move_is_within_the_heads_limits(requests, x_m, y_m):
    bench = Bench({1: standing(x_m, y_m)})
    commands = bench.run(0.3) + [command for request in requests for command in bench.run(0.2, request)]
    for move in (command for command in commands if isinstance(command, Move)):
        assert LIMITS.pan_deg[0] <= move.aim.pan_deg <= LIMITS.pan_deg[1]
        assert LIMITS.tilt_deg[0] <= move.aim.tilt_deg <= LIMITS.tilt_deg[1]
        assert LIMITS.hfov_deg[0] <= move.aim.hfov_deg <= LIMITS.hfov_deg[1]
        assert 0 < move.pan_deg_per_s <= LIMITS.top_deg_per_s
