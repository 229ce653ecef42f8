"""Windows, boxes and angles, against answers worked out another way."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.faces.network.answers import head_angles_deg
from eigenroom.faces.network.layout import LOCATOR_WINDOW, READER_WINDOW
from eigenroom.faces.network.windows import Spot, cut
from eigenroom.faces.overlap import distinct, shared
from eigenroom.geometry.directions import camera_from_room_at
from eigenroom.simulator.skeleton import room_from_body_at


def test_signs_of_the_angles():
    assert head_angles_deg((-1, 0, -1), (0, -1, 0)) == pytest.approx((45, 0, 0))  # nose to the picture's left
    assert head_angles_deg((0, -1, -1), (0, -1, 1)) == pytest.approx((0, 45, 0))  # nose up
    assert head_angles_deg((0, 0, -1), (1, -1, 0)) == pytest.approx((0, 0, 45))  # crown to the right: clockwise


@given(st.floats(-179, 179), st.floats(-85, 85), st.floats(-179, 179), st.floats(0.1, 3))
def test_angles_undo_the_simulators_rotation(yaw, pitch, roll, length):
    axes = camera_from_room_at(0, 0) @ room_from_body_at(yaw, pitch, roll)
    assert head_angles_deg(length * axes[:, 0], axes[:, 2]) == pytest.approx((yaw, pitch, roll), abs=1e-6)


@given(st.floats(110, 140), st.floats(8, 80), st.sampled_from([LOCATOR_WINDOW, READER_WINDOW]))
def test_a_window_on_a_ramp_shows_its_own_coordinates(middle, size, window):
    ramp = np.tile(np.arange(256, dtype=np.float32), (256, 1))  # bytes would hide half a pixel in their rounding
    expected = middle + ((np.arange(window.side_px) + 0.5) / window.side_px - 0.5) * window.faces * size
    for seen in (cut(ramp, Spot(middle, 100, size), window), cut(ramp.T, Spot(100, middle, size), window).T):
        assert np.abs(seen - expected).max() < 0.05


def test_a_window_outside_the_picture_repeats_its_edge():
    grey = np.array([[1, 2], [3, 4]], np.uint8)
    assert (cut(grey, Spot(-90, -90, 30), READER_WINDOW) == 1).all()
    assert (cut(grey, Spot(90, 90, 30), READER_WINDOW) == 4).all()


def test_a_box_inside_another_is_the_same_head():
    assert shared((0, 0, 10, 10), (8, 0, 4, 4)) == 0.5
    assert distinct([(0, 0, 100, 100), (10, 10, 20, 20), (90, 0, 100, 100), (300, 300, 5, 5)]) == [0, 2, 3]
