"""The follower, mostly against a scripted reader."""

import numpy as np
import pytest

from eigenroom.faces.following import AWAY_S, HIDDEN_S, SEARCH_EVERY_S, SEARCH_UNCHANGED_EVERY_S, FaceFollower
from eigenroom.faces.network import NetworkReader
from eigenroom.records import Face
from eigenroom.simulator.people import generate_person
from eigenroom.simulator.portraits import portrait

GREY = np.zeros((100, 400), np.uint8)


class Scripted:
    """Sees the heads in `heads`, as {x: yaw}. Like a real reader, its search misses those turned away."""

    def __init__(self, heads):
        self.heads, self.searches = heads, 0

    def faces(self):
        return [Face((x, 20, 26, 30), yaw, 0, 0, 0.9, (x + 13, 30)) for x, yaw in self.heads.items()]

    def find(self, grey, least_face_px=None, known=()):
        self.searches += 1
        return [face for face in self.faces() if abs(face.yaw_deg) <= 90 and face.box[3] >= (least_face_px or 0)]

    def read(self, hints):
        return [next((face for face in self.faces() if abs(face.box[0] - h.box[0]) < 15), None) for h in hints]


def places(follower, time_s, grey=GREY):
    return [face.box[0] for face in follower.step(grey, time_s)]


def started(heads):
    reader = Scripted(heads)
    follower = FaceFollower(reader)
    assert places(follower, 0) == list(heads)
    return reader, follower


def test_follows_a_moving_head_with_few_searches():
    reader, follower = started({0: 0})
    for frame in range(1, 50):
        reader.heads = {5 * frame: 0}
        assert places(follower, frame / 25) == [5 * frame]
    assert reader.searches <= 1 + 2 / SEARCH_EVERY_S


def test_a_newcomer_is_found_at_the_next_search_and_listed_last():
    reader, follower = started({200: 0})
    reader.heads = {10: 0, 200: 0}
    assert places(follower, SEARCH_EVERY_S) == [200, 10]


def test_a_small_face_in_a_large_empty_picture_waits_for_a_search_but_is_not_lost_when_it_jumps():
    reader, large = Scripted({}), np.zeros((720, 1280), np.uint8)
    follower = FaceFollower(reader)
    assert places(follower, 0, large) == []
    reader.heads, large[20:50, 50:76] = {50: 0}, 100
    assert [places(follower, time_s, large) for time_s in (0.04, SEARCH_EVERY_S)] == [[], [50]]
    reader.heads = {300: 0}
    assert places(follower, SEARCH_EVERY_S + 0.04, large) == [300]


def test_a_face_that_was_missed_where_nothing_changes_is_looked_for_again():
    reader, large = Scripted({}), np.zeros((720, 1280), np.uint8)
    follower = FaceFollower(reader)
    assert places(follower, 0, large) == []
    reader.heads = {50: 0}
    assert [places(follower, time_s, large) for time_s in (1, 2, SEARCH_UNCHANGED_EVERY_S)] == [[], [], [50]]


@pytest.mark.parametrize(("side_px", "contrast"), [(80, 1), (80, 0.4), (400, 1)])
def test_a_newcomer_to_a_large_noisy_picture_is_found_where_a_whole_search_finds_them(side_px, contrast):
    reader, dice = NetworkReader(), np.random.default_rng(0)
    shot = portrait(generate_person(3), 20, size_px=(side_px, side_px), view_width_m=0.42).grey
    room = np.full((1080, 1920), shot[0, 0], np.float32)
    empty = np.uint8(contrast * room + dice.normal(10, 3, room.shape))
    room[500 : 500 + side_px, 1300 : 1300 + side_px] = shot
    grey = np.uint8((contrast * room + dice.normal(10, 3, room.shape)).clip(0, 255))
    follower = FaceFollower(reader)
    assert follower.step(empty, 0) == []
    [followed], [found] = follower.step(grey, SEARCH_EVERY_S), reader.find(grey)
    assert followed.box == pytest.approx(found.box, abs=0.03 * side_px)


def test_the_first_face_in_a_small_picture_is_found_at_once():
    reader, follower = started({})
    reader.heads = {50: 0}
    assert places(follower, 0.04) == [50]


def test_keeps_a_head_that_turns_away_but_not_for_ever():
    reader, follower = started({50: 0})
    reader.heads = {50: 180}
    assert places(follower, AWAY_S - 1) == [50]
    assert places(follower, AWAY_S + 1) == []


def test_a_hidden_head_is_not_reported_and_is_picked_up_again_from_behind():
    reader, follower = started({50: 0})
    reader.heads = {}
    assert places(follower, HIDDEN_S / 2) == []
    reader.heads = {55: 170}
    assert places(follower, HIDDEN_S) == [55]


def test_a_head_that_is_long_gone_is_forgotten():
    reader, follower = started({50: 0})
    reader.heads = {}
    places(follower, 2 * HIDDEN_S)
    reader.heads = {50: 180}
    assert places(follower, 2.1 * HIDDEN_S) == []


def test_two_heads_that_meet_are_reported_once():
    reader, follower = started({50: 0, 70: 0})
    reader.heads = {60: 0}
    assert places(follower, 0.04) == [60]


def test_starts_afresh_when_the_size_changes_or_time_goes_back():
    for grey, time_s in ((GREY[:50], 0.04), (GREY, -5)):
        reader, follower = started({50: 0})
        reader.heads = {50: 180, 300: 0}
        assert places(follower, time_s, grey) == [300]
