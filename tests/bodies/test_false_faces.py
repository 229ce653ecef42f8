"""The tracker with a face reader that is sure of faces where there are none."""

import numpy as np
import pytest

from eigenroom.faces.reader import face_box
from eigenroom.records import Face
from tests.bodies import situations
from tests.bodies.watching import Watched, shots_of


class Deluded:
    """Finds a face anywhere in every search, and one near every fifth hint, up to two face heights off."""

    def __init__(self, seed):
        self._dice = np.random.default_rng(seed)

    def find(self, grey, least_face_px=None, known=()):
        return [_face(self._dice.uniform(0.1, 0.9, 2) * grey.shape[::-1], least_face_px * self._dice.uniform(1, 3))]

    def read(self, hints):
        return [self._near(*hint.box) if self._dice.random() < 0.2 else None for hint in hints]

    def _near(self, x, y, width, height):
        eyes_px = (x + width / 2, y + height / 5) + self._dice.uniform(-2, 2, 2) * height
        return _face(eyes_px, height * self._dice.uniform(0.7, 2))


def _face(eyes_px, height_px):
    eyes_px = tuple(eyes_px.tolist())
    return Face(face_box(eyes_px, height_px), 0, 0, 0, 0.99, eyes_px)


@pytest.fixture(scope="module", params=[situations.crossing, situations.low_camera])
def filmed(request):
    world, seconds = request.param(1)
    return world, list(shots_of(world, seconds))


@pytest.mark.parametrize("seed", range(3))
def test_false_faces_make_nobody_and_move_nobody(filmed, seed):
    room = Watched(*filmed, reader=Deluded(seed))
    assert (len(room.ids), room.switches) == (len(filmed[0].scripts), 0)
    assert room.errors_m("floor_m").mean() < 0.1
    assert room.errors_m("head_m").mean() < 0.12
