"""Wrong units and axes in a room's settings, and unusual rooms that are right."""

import pytest

from eigenroom.errors import InputError
from eigenroom.room import validate_room
from eigenroom.runner.plausibility import checked_camera_for

WIDE = {"source": "a.mp4", "position_m": [0.1, 0.7, 2.5], "tilt_deg": -29, "hfov_deg": 80}
SCREEN = {"width_m": 3.05, "height_m": 2.44}


def camera_of(wide=None, screen=None, floor=None):
    settings = {"wide": WIDE | (wide or {}), "screen": SCREEN | (screen or {}), "tracking": {"floor": floor}}
    return checked_camera_for(validate_room(settings))(1280, 720)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"screen": {"width_m": 305, "height_m": 244}}, "width_m is 305"),
        ({"screen": {"width_m": 53, "height_m": 30}}, "height_m is 30"),
        ({"screen": {"bottom_m": 80}}, "centimetres"),
        ({"wide": {"position_m": [10, 70, 250]}}, "centimetres"),
        ({"wide": {"position_m": [0.7, 2.5, 0.1]}}, "third number"),
        ({"wide": {"hfov_deg": 1.4}}, "radians"),
        ({"wide": {"pan_deg": 180}}, "behind the screen"),
        ({"floor": {"x_m": [100, 460], "y_m": [-230, 230]}}, "tracking"),
    ],
)
def test_a_slip_is_named(slip, message):
    with pytest.raises(InputError, match=message):
        camera_of(**slip)


@pytest.mark.parametrize(
    ("wide", "floor"),
    [
        ({"position_m": [0, 0, 1.2], "tilt_deg": 0}, {"x_m": [0.2, 0.7], "y_m": [-0.4, 0.4]}),  # a desk
        ({"position_m": [0.1, 0, 0.4], "tilt_deg": 20}, None),  # at the foot of the screen
        ({"position_m": [3, 0, 30], "tilt_deg": -90}, {"x_m": [2.9, 3.1], "y_m": [0, 0.1]}),  # from an atrium's roof
        ({"position_m": [5, 0, 2.5], "pan_deg": 180}, None),  # from the back wall
        ({"tilt_deg": -8}, {"x_m": [20, 25], "y_m": [-2, 2]}),  # down a long hall
    ],
)
def test_an_unusual_room_is_let_be(wide, floor):
    assert camera_of(wide, floor=floor).position_m == pytest.approx((WIDE | wide)["position_m"])


@pytest.mark.parametrize(("tilt_deg", "warned"), [(-60, False), (-85, True)])
def test_a_camera_that_looks_straight_down_is_warned_of(caplog, tilt_deg, warned):
    camera_of({"position_m": [2, 0, 4], "tilt_deg": tilt_deg})
    assert ("too steeply" in caplog.text) == warned
