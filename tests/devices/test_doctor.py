"""`doctor` against the served simulator, whose mounting and delay are known."""

import re
import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from eigenroom.room import validate_room
from eigenroom.runner.doctor.checks import examine
from eigenroom.runner.doctor.motion import fit_delay
from eigenroom.simulator.pan_tilt import Mechanics
from eigenroom.simulator.props import Prop
from eigenroom.simulator.serving import ServedWorld
from eigenroom.simulator.world import ActiveCamera, WideCamera, World
from tests.devices.rig import PASSWORD, Camera
from tests.loopback import free_port, until


@pytest.fixture
def served():
    active = ActiveCamera((480, 270), mechanics=Mechanics(picture_delay_s=0.3))
    props = [Prop("chair", (3.0, 0.0)), Prop("table", (3.2, -0.9))]
    with closing(ServedWorld(World(wide=WideCamera((320, 180)), active=active, props=props))) as served:
        served.warm_up()
        thread = threading.Thread(target=served.serve)
        thread.start()
        yield served
    thread.join()


def report(settings, **options):
    return "\n".join(map(str, examine(validate_room(settings), seconds=1, **options)))


def test_it_finds_a_reversed_axis_a_wrong_scale_and_the_delay(served):
    settings = served.settings
    settings["active"] |= {"profile": {"like": "sony-srg-300h", "units_per_deg": [51.2, 76.8]}, "reverse_pan": True}
    text = report(settings, move=True)
    assert "wide camera: http://127.0.0.1" in text
    assert "320x180" in text
    assert "problem  pan is reversed. Set reverse_pan = false" in text
    assert float(re.search(r"tilt has the wrong scale.*by ([\d.]+)\.", text)[1]) == pytest.approx(1.5, abs=0.1)
    assert "ok       zoom: it should have magnified by 1.40" in text
    assert 0.25 < float(re.search(r"Set delay_s = ([\d.]+)", text)[1]) < 0.6  # a loaded machine adds to it


def test_the_delay_and_gain_are_fitted():
    times_s = np.arange(0, 3, 0.07)
    reported = np.c_[times_s, np.clip(10 * (times_s - 0.5), 0, 8)]
    seen = np.c_[times_s + 0.03, -0.5 * np.clip(10 * (times_s + 0.03 - 0.74), 0, 8)]
    assert fit_delay(reported, seen) == pytest.approx((0.24, -0.5), abs=0.01)


@pytest.fixture
def room_with(tmp_path):

    cv2.imwrite(str(tmp_path / "wide.png"), np.random.default_rng(0).integers(0, 255, (90, 160), np.uint8))
    wide = {"source": str(tmp_path / "wide.png"), "position_m": [0, 0, 2.5], "tilt_deg": -30, "hfov_deg": 80}
    return lambda camera, **changes: {"wide": wide, "active": camera.settings(**changes)}


def test_it_moves_the_camera_only_when_asked_and_puts_it_back(opened, room_with):
    camera = opened(Camera())
    text = report(room_with(camera))
    assert "problem" not in text
    assert "--move" in text
    assert not camera.moves

    text = report(room_with(camera, profile={"like": "sony-srg-300h", "zoom": [[0, 1]]}), move=True)
    assert "it should have turned to its right first" in text
    assert "it should have turned up first" in text
    assert camera.moves
    assert camera.at(0, 0)


def test_a_position_outside_the_profile_is_a_problem_and_nothing_moves(opened, room_with):
    camera = opened(Camera())
    camera.operate("81 01 06 02 18 17 00 00 00 00 0F 0C 00 00 FF")
    until(lambda: camera.at(0, -20))
    assert "outside the profile's range" in report(room_with(camera, profile="sony-evi-d100"), move=True)
    assert not camera.moves


def test_a_pan_range_counted_from_one_end_is_a_problem(opened, room_with):
    settings = room_with(opened(Camera()), profile={"like": "sony-srg-300h", "pan_deg": [0, 355]})
    assert re.search(r"problem  profile: .* pan_deg = \[-177.5, 177.5\]", report(settings))


def test_the_command_names_each_dead_device_and_no_password(eigenroom, tmp_path):
    (tmp_path / "room.toml").write_text(f"""
        [wide]
        source = "missing.mp4"
        calibration = "missing.yml"
        [active]
        source = "rtsp://admin:{PASSWORD}@127.0.0.1:{free_port()}/cam"
        control = "visca+tcp://127.0.0.1:{free_port()}"
        profile = "sony-srg-300h"
    """)
    done = eigenroom("doctor", tmp_path / "room.toml", status=1)
    assert "has 4 problems" in done.stderr
    assert all(words in done.stdout for words in ("missing.mp4", "missing.yml", "/cam", "raw VISCA on TCP port"))
    assert PASSWORD not in done.stdout + done.stderr
