"""When and where the active camera's picture is read and searched."""

import numpy as np

from eigenroom.pipeline.active_view import ActiveView, Expected
from eigenroom.records import Face, Frame, Picture
from eigenroom.steering.motion import HeadMotion

TEXTURE = np.random.default_rng(0).integers(0, 255, (720, 1280), np.uint8)
EXPECTED = Expected((600.0, 300.0), 40.0, 100.0)


class Finder:
    """Finds a face 10 pixels from the corner of whatever it is shown, and reads one only if `readable`."""

    def __init__(self, readable):
        self.readable, self.searched, self.reads = readable, [], 0

    def find(self, grey, least_face_px=None, known=()):
        self.searched.append(grey.shape)
        return [Face((10, 10, 34, 40), 0, 0, 0, 1, (27, 18), np.full((5, 2), 20.0))]

    def read(self, hints):
        self.reads += len(hints)
        return [Face(hint.box, 0, 0, 0, 1, EXPECTED.eyes_px) if self.readable else None for hint in hints]


def faces(reader, pictures, expected=EXPECTED):
    view = ActiveView(reader, HeadMotion(), None)
    frames = [Frame(number, number / 15, Picture.from_array(grey)) for number, grey in enumerate(pictures)]
    return [view.read(frame, expected, lambda _: 0) or view.search(frame, expected, lambda _: 0) for frame in frames]


def test_only_the_part_within_reach_is_searched_and_the_face_is_in_the_whole_picture_s_pixels():
    [face] = faces(reader := Finder(readable=False), [TEXTURE])
    assert reader.searched == [(320, 320)]  # 100 pixels and a face and a half, each way
    assert (face.box, face.eyes_px) == ((450, 150, 34, 40), (467, 158))
    assert face.points_px.tolist() == [[460, 160]] * 5


def test_nothing_is_searched_if_the_face_cannot_be_in_the_picture():
    assert faces(reader := Finder(readable=False), [TEXTURE], Expected((-500.0, 300.0), 40.0, 100.0)) == [None]
    assert reader.searched == []


def test_a_still_face_is_read_three_times_a_second_and_a_moving_one_always():
    assert all(faces(still := Finder(readable=True), [TEXTURE] * 30))
    assert all(faces(moving := Finder(readable=True), [np.roll(TEXTURE, 9 * number) for number in range(30)]))
    assert (still.reads, moving.reads) == (6, 30)
