"""The driver against the emulator, when nothing goes wrong on the wire."""

import sys
import time
from math import inf, nan

import pytest

from eigenroom.devices.heads import open_head
from eigenroom.devices.visca import messages
from eigenroom.errors import InputError
from eigenroom.records import Aim, Move, Stop
from eigenroom.room import Active
from eigenroom.room.profile import built_in_profiles
from tests.devices.rig import Camera, keep_alive, move
from tests.loopback import until

h = bytes.fromhex
SERIAL = pytest.param("visca+serial", marks=pytest.mark.skipif(sys.platform == "win32", reason="needs a pty"))


def reports(head, pan_deg, tilt_deg, hfov_deg=None):
    def near(aim):
        zoomed = hfov_deg is None or abs(aim.hfov_deg - hfov_deg) < 0.2
        return abs(aim.pan_deg - pan_deg) < 0.1 and abs(aim.tilt_deg - tilt_deg) < 0.1 and zoomed

    return until(lambda: [reading for reading in head.readings() if near(reading.aim)], head)[0]


@pytest.mark.parametrize("scheme", ["visca", "visca+udp", "visca+tcp", SERIAL])
def test_each_transport_moves_zooms_and_reads_back(pair, scheme):
    camera, head = pair(scheme)
    started_s = time.monotonic()
    head.send(move(-30, -10, 50))
    assert started_s < reports(head, -30, -10, 50).time_s < time.monotonic()
    assert camera.moves[0] == h("81 01 06 02 18 17 0F 0A 00 00 0F 0E 00 00 FF")
    assert camera.emulator.refused == 0
    assert head.health().ok
    if scheme == "visca+serial":
        assert camera.heard[:2] == [h("88 30 01 FF"), h("88 01 00 01 FF")]


@pytest.mark.parametrize("profile", built_in_profiles())
def test_every_profile_is_understood_by_its_camera(pair, profile):
    camera, head = pair(profile=profile)
    head.send(move(3, -2, deg_per_s=1000))
    reports(head, 3, -2)
    assert camera.emulator.refused == 0


def test_a_camera_that_counts_leftwards_gets_negative_pan_for_right(pair):
    camera, head = pair(profile="sony-brc-x1000")
    head.send(move(30, -10))
    assert until(lambda: camera.moves, head)[0][6:] == h("0F 0E 04 05 0B 0F 06 0C 09 FF")


def test_a_ceiling_mount_and_a_reversed_axis_are_corrected(pair):
    camera, head = pair(settings={"reverse_pan": True, "reverse_tilt": True})
    assert head.limits.tilt_deg == (-90, 20)
    head.send(move(10, -25))
    reports(head, 10, -25)
    assert camera.at(-10, 25)

    camera, head = pair(settings={"flip": True})
    head.send(move(0, -200))
    assert until(lambda: camera.moves, head)[0][10:] == h("0E 0E 00 00 FF")


@pytest.mark.parametrize(("deg_per_s", "code"), [(0, 1), (0.01, 1), (-7, 6), (16, 7), (18, 8), (1e300, 24)])
def test_the_nearest_table_speed_is_sent_and_never_zero(pair, deg_per_s, code):
    camera, head = pair()
    head.send(Move(Aim(10, 10, 90), deg_per_s, 0))
    assert tuple(until(lambda: camera.moves, head)[0][4:6]) == (code, 1)
    assert camera.emulator.refused == 0


@pytest.mark.parametrize(("deg_per_s", "codes"), [(30, (12, 10)), (1000, (24, 20))])
def test_a_profile_with_no_table_of_speeds_still_uses_every_code(opened, deg_per_s, codes):
    camera = opened(Camera(profile="ptzoptics-20x-g2"))
    profile = {"pan_deg": [-170, 170], "tilt_deg": [-30, 90], "hfov_deg": 60, "units_per_deg": [14.4, 14.4]}
    head = opened(open_head(camera.active(profile=profile)))
    head.send(move(10, 10, deg_per_s=deg_per_s))
    assert tuple(until(lambda: camera.moves, head)[0][4:6]) == codes
    assert camera.emulator.refused == 0


def test_a_target_out_of_range_is_clamped(pair):
    camera, head = pair()
    head.send(move(1e9, -700, 1e-9))
    until(lambda: messages.zoom_to(0x4000) in camera.heard, head)
    assert camera.moves[0][6:] == h("02 02 00 00 0F 0C 00 00 FF")


@pytest.mark.parametrize("bad", [move(nan), move(5, inf), move(5, 0, nan), move(5, deg_per_s=nan)])
def test_a_target_that_is_no_number_is_refused(pair, bad):
    camera, head = pair()
    head.send(bad)
    until(lambda: camera.heard.count(messages.STOP_PAN_TILT) >= 2, head)
    assert not camera.moves
    assert "finite" in head.health().detail


@pytest.mark.usefixtures("unhurried")
def test_only_what_changed_is_sent(pair):
    camera, head = pair()
    for target in (move(2, 0, 60), move(4, 0, 60), move(4, 0, 60), move(4, 0, 55)):
        head.send(target)
        reports(head, target.aim.pan_deg, 0, target.aim.hfov_deg)
    assert len(camera.moves) == 2
    assert sum(message[1:4] == h("01 04 47") for message in camera.heard) == 2

    keep_alive(head, 0.2)
    camera.heard.clear()
    until(lambda: camera.heard.count(messages.ASK_POSITION) >= 12, head)
    assert set(camera.heard) == {messages.ASK_POSITION, messages.ASK_ZOOM}
    assert camera.heard.count(messages.ASK_ZOOM) < 12


@pytest.mark.usefixtures("unhurried")
def test_after_a_stop_the_operator_has_the_camera(pair):
    camera, head = pair()
    head.send(move(100, deg_per_s=5))
    until(lambda: camera.aim.pan_deg > 0, head)
    head.send(Stop())
    until(lambda: camera.heard.count(messages.STOP_ZOOM) == 2, head)
    camera.heard.clear()
    camera.operate("81 01 06 02 18 14 0F 0A 00 00 0F 0E 00 00 FF")
    reports(head, -30, -10)
    assert all(map(messages.is_inquiry, camera.heard))


@pytest.mark.parametrize("habits", [{"second_move": "queue"}, {"second_move": "refuse"}, {"stale": True}, {}])
def test_a_stream_of_moves_ends_at_the_newest_on_any_camera(pair, habits):
    camera, head = pair(**habits)
    for step in range(1, 11):
        head.send(move(2 * step, step, 60 - step, deg_per_s=40))
        time.sleep(0.03)
    reports(head, 20, 10, 50)
    assert camera.emulator.refused == 0


@pytest.mark.usefixtures("unhurried")
@pytest.mark.parametrize("second_move", ["queue", "refuse"])
def test_a_long_move_that_holds_up_newer_ones_is_cut_short(pair, second_move):
    camera, head = pair(second_move=second_move)
    for count, pan_deg in enumerate((170, 160), 1):
        head.send(move(pan_deg, deg_per_s=1))
        until(lambda: len(camera.moves) >= count, head)  # noqa: B023
    head.send(move(-5))
    until(lambda: camera.at(-5), head)


@pytest.mark.parametrize("second_move", ["replace", "queue", "refuse"])
def test_a_stop_gets_through_when_both_sockets_are_taken(pair, second_move):
    camera, head = pair(second_move=second_move)
    head.send(move(100, deg_per_s=1))
    until(lambda: camera.aim.pan_deg > 0, head)
    head.send(move(-100, 0, 3, deg_per_s=1))
    until(lambda: len(camera.moves) >= 2, head)
    head.send(Stop())
    until(lambda: camera.resting and not camera.emulator.owes_replies, head)
    assert abs(camera.aim.pan_deg) < 50


def test_the_wrong_position_width_is_a_profile_error(opened):
    camera = opened(Camera(profile="sony-brc-x1000"))
    with pytest.raises(InputError, match=r"9 digits, but the profile has 4\+4"):
        open_head(camera.active(profile="sony-srg-300h"))
    assert not camera.moves


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"control": "pelco://127.0.0.1", "profile": "sony-srg-300h"}, "visca+tcp://"),
        ({"control": "visca://127.0.0.1"}, "needs a profile"),
        ({"control": "visca+serial://", "profile": "sony-srg-300h"}, "names no camera"),
        (
            {"control": "visca://127.0.0.1", "profile": {"pan_deg": [-9, 9], "tilt_deg": [0, 9], "hfov_deg": 60}},
            "units_per_deg",
        ),
        ({"control": "visca://127.0.0.1", "profile": {"like": "sony-evi-d70", "zoom": [[0, 1], [1, 18]]}}, "0x4000"),
    ],
)
def test_settings_that_cannot_work_are_named(settings, words):
    with pytest.raises(InputError) as raised:
        open_head(Active.model_validate(settings))
    assert words in str(raised.value)
