"""From above, a hanging arm and one that points at the screen both look short."""

from math import dist

import pytest

from tests.bodies import situations
from tests.bodies.watching import watched


def hand_errors_m(seed, place_m, hand, act, **camera):
    """While the arm is held as `act` has it."""
    script = situations.visitor(seed, place_m).stand(1)
    held_s = script.now_s + 0.6
    room = watched(situations.world(act(script), camera=camera, fps=5), held_s + 1)
    hands_m = [(getattr(true.hands_m, hand), getattr(body.hands_m, hand)) for true, body in room.pairs(held_s)]
    return [dist(true_m, hand_m) for true_m, hand_m in hands_m if hand_m]


@pytest.mark.parametrize(
    ("seed", "place_m", "camera"),
    [(1, (2.6, 0.3), {}), (5, (2.0, 0.2), {"position_m": (0.1, 0, 3.0), "tilt_deg": -40})],
)
def test_a_hanging_arm_is_not_taken_to_point(seed, place_m, camera):
    errors_m = hand_errors_m(seed, place_m, "left", lambda one: one.reach("left", (0.25, -0.35, -1)), **camera)
    assert len(errors_m) >= 3
    assert max(errors_m) < 0.35


@pytest.mark.parametrize(
    ("seed", "place_m", "hand", "screen_m"),
    [(1, (2.6, 0.3), "right", (1.3, 1.5)), (1, (2.6, 0.3), "left", (-1.2, 2.0)), (3, (3.3, -0.6), "left", (-1.3, 1.0))],
)
def test_a_hand_that_points_at_the_screen_is_placed_at_arm_s_length(seed, place_m, hand, screen_m):
    errors_m = hand_errors_m(seed, place_m, hand, lambda one: one.point_at(*screen_m, hand))
    assert len(errors_m) >= 3
    assert max(errors_m) < 0.15


@pytest.mark.parametrize("seed", [3, 5])
def test_the_crown_of_someone_seated_is_no_hand_but_a_raised_hand_is(seed):
    script = situations.visitor(seed, (2.8, -0.3)).until(5).sit().stand(5)
    seated_s = script.now_s
    world = situations.world(script.raise_hand("right", 3), camera={"size_px": (960, 540)})
    room = watched(world, seated_s + 2.5)
    hands_m = [hand for _, body in room.pairs(5, seated_s) for hand in (body.hands_m.left, body.hands_m.right) if hand]
    assert all(z_m < 1.1 for *_, z_m in hands_m)
    true, body = room.pairs()[-1]
    assert dist(true.hands_m.right, body.hands_m.right) < 0.25
