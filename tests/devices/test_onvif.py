"""The ONVIF driver against cameras that misbehave as real ones are reported to."""

import logging
import os
import signal
import subprocess
import sys
import traceback
from contextlib import closing

import psutil
import pytest
from lxml import etree

from eigenroom.devices import retries
from eigenroom.devices.heads import open_head
from eigenroom.devices.onvif import driver, guard, session
from eigenroom.errors import InputError
from eigenroom.records import Aim, Move, Stop
from eigenroom.room import Active
from tests.devices.onvif_mock import MOVES, PROFILE, SERVICES, OnvifCamera, schema
from tests.devices.rig import PASSWORD, keep_alive, move
from tests.devices.test_never_runs_away import start_steering
from tests.loopback import free_port, until

CONTINUOUS = {"moves": "continuous"}


@pytest.fixture
def pair(opened):
    def make(settings=None, **habits):
        camera = opened(OnvifCamera(**habits))
        return camera, opened(open_head(camera.active(**settings or {})))

    return make


def arrives(camera, head, pan_deg, tilt_deg, within_deg=0.6):
    def there():
        return max(abs(camera.position[0] - pan_deg), abs(camera.position[1] - tilt_deg)) < within_deg

    until(lambda: there() and camera.resting, head)


def test_the_validation_rejects_a_bad_message():
    bad = f'<Stop xmlns="{SERVICES["ptz"]}"><ProfileToken>b</ProfileToken><PanTilt>maybe</PanTilt></Stop>'
    assert not schema().is_valid(etree.fromstring(bad))
    assert schema().is_valid(etree.fromstring(bad.replace("maybe", "true")))


@pytest.mark.parametrize(
    "habits",
    [
        {},
        {"degrees": True, "move_status": ""},
        {"skew_s": -7200, "move_status": "<tt:MoveStatus>MOVING</tt:MoveStatus>"},
        {"refuses": ["Speed", "GetSystemDateAndTime", "GetConfigurationOptions"]},
    ],
)
def test_absolute_moves_are_preferred_and_read_back_in_degrees(pair, habits):
    camera, head = pair(**habits)
    head.send(move(17, -6, 32.2))  # twice the magnification
    arrives(camera, head, 17, -6, 0.01)
    assert camera.position[2] == pytest.approx(0.1, abs=0.001)
    aim = until(lambda: next((r.aim for r in head.readings() if r.aim.pan_deg > 16.99), None), head)
    assert (aim.pan_deg, aim.tilt_deg, aim.hfov_deg) == pytest.approx((17, -6, 32.2), abs=0.05)
    assert "by AbsoluteMove" in head.health().detail


@pytest.mark.parametrize(
    ("habits", "words"),
    [
        ({"ignores": ["AbsoluteMove"]}, "by RelativeMove; AbsoluteMove did not move it"),
        ({"refuses": ["AbsoluteMove"], "steps": "TranslationSpaceFov"}, "by RelativeMove; AbsoluteMove was refused"),
        ({"refuses": ["AbsoluteMove", "RelativeMove", "Timeout"]}, "by ContinuousMove"),
    ],
)
def test_it_falls_back_to_the_move_that_really_works(pair, habits, words):
    camera, head = pair(**habits)
    head.send(move(20, 8, 45))
    arrives(camera, head, 20, 8)
    assert words in head.health().detail
    assert camera.position[2] > 0.02


def test_a_tilt_keeps_its_speed_on_a_camera_that_takes_x_for_both_axes(pair):
    camera, head = pair(one_speed=True)
    head.send(Move(Aim(0, 60, 90), 0.1, 60))  # at the pan's speed, this would outlast our patience
    until(lambda: camera.position[1] > 59, head)


def test_when_no_move_works_each_is_named_without_the_password(pair):
    _, head = pair(refuses=MOVES)
    head.send(move(20))
    until(lambda: not head.health().ok, head)
    assert all(f"{name} was refused" in head.health().detail for name in MOVES)
    assert "admin:***" in head.health().detail


def test_a_velocity_that_runs_against_the_position_is_turned_round(pair):
    camera, head = pair(CONTINUOUS, velocity_signs=(1, -1, 1))
    head.send(move(5, 5, deg_per_s=15))
    arrives(camera, head, 5, 5)


@pytest.mark.parametrize(
    "habits", [{"ignores": ["Timeout", "Stop"]}, {"refuses": ["Timeout", "Stop"]}, {"ignores": ["Timeout", "zero"]}]
)
def test_a_continuous_move_is_halted_whichever_stop_the_camera_heeds(pair, habits):
    camera, head = pair(CONTINUOUS, **habits)
    head.send(move(170, deg_per_s=2))
    until(lambda: camera.position[0] > 0, head)
    until(lambda: camera.resting)  # the loop has stalled
    assert camera.position[0] < 100


def test_a_continuous_move_ends_at_its_goal_on_a_camera_that_heeds_only_stop(pair):
    camera, head = pair(CONTINUOUS, ignores=["Timeout", "zero"])
    head.send(move(3, deg_per_s=10))
    until(lambda: camera.position[0] > 2.5 and camera.resting, head)
    assert camera.position[0] < 20


def test_a_stop_that_fails_is_repeated_until_the_head_rests(pair):
    camera, head = pair(CONTINUOUS, ignores=["Timeout", "zero"])
    head.send(move(170, deg_per_s=2))
    until(lambda: camera.position[0] > 0, head)
    camera.calls.clear()
    camera.refuses = ["Stop"]
    head.send(Stop())
    until(lambda: camera.calls.count("Stop") > 1, head)
    camera.refuses = []
    until(lambda: camera.resting, head)


def test_a_continuous_move_ends_when_the_position_freezes(pair):
    camera, head = pair(CONTINUOUS, ignores=["Timeout"])
    head.send(move(170, deg_per_s=2))
    until(lambda: any(reading.aim.pan_deg > 0.1 for reading in head.readings()), head)
    camera.frozen = camera.position
    until(lambda: "stays still" in head.health().detail and camera.resting, head)
    stopped = camera.position
    head.send(move(169, deg_per_s=2))
    keep_alive(head, 0.4)
    assert camera.position == stopped


def test_a_camera_that_ignores_small_velocities_gets_larger_ones(pair):
    camera, head = pair(CONTINUOUS, least_velocity=0.08)
    head.send(move(2, deg_per_s=2))
    until(lambda: camera.position[0] > 1.5 and camera.resting, head)


def test_a_continuous_move_is_stopped_while_we_are_suspended_and_after_a_kill(opened):
    camera = opened(OnvifCamera(ignores=["Timeout"]))
    with start_steering(camera.settings(**CONTINUOUS), 170, 2) as process:
        until(lambda: not camera.resting)
        process.send_signal(signal.SIGSTOP)
        until(lambda: camera.resting)
        [child] = psutil.Process(process.pid).children()
        child.terminate()  # as a service manager does to what a killed service leaves behind
        process.send_signal(signal.SIGCONT)
        until(lambda: not camera.resting)
        process.kill()
    until(lambda: camera.resting)
    assert camera.position[0] < 100


def test_the_guard_is_left_to_stop_a_move_that_may_arrive_after_our_last_stop(opened, monkeypatch):
    monkeypatch.setattr(guard.Guard, "dismiss", lambda _, camera_stopped: dismissals.append(camera_stopped))
    monkeypatch.setattr(guard.Guard, "say_driving", lambda _: None)
    camera, dismissals = opened(OnvifCamera()), []
    with closing(open_head(camera.active(**CONTINUOUS))) as head:
        camera.hangs = "ContinuousMove"
        head.send(move(170, deg_per_s=2))
        until(lambda: camera.hangs is None, head)
    assert dismissals == [False]


def test_a_hung_call_does_not_block_a_stop_and_its_late_move_is_stopped_too(pair, monkeypatch):
    monkeypatch.setattr(session.Session.call, "__defaults__", (60,))
    camera, head = pair()
    camera.hangs = "AbsoluteMove"
    head.send(move(170, deg_per_s=2))
    until(lambda: camera.hangs is None, head)
    camera.calls.clear()
    head.send(Stop())
    until(lambda: "Stop" in camera.calls and camera.calls[-1] == "GetStatus", head)
    camera.released.set()
    until(lambda: camera.position[0] > 0 and camera.resting, head)
    assert camera.position[0] < 100


def test_a_hung_call_meets_our_deadline_and_the_link_comes_back(pair, monkeypatch):
    camera, head = pair()
    monkeypatch.setattr(driver, "CALL_S", 0.5)
    camera.calls.clear()
    camera.hangs = "GetStatus"
    until(lambda: "GetProfiles" in camera.calls and head.health().ok, head)


def test_a_wrong_password_is_reported_once_and_not_shown(opened, caplog):
    caplog.set_level(logging.DEBUG)
    camera = opened(OnvifCamera())
    camera.password = "another"
    with pytest.raises(InputError, match="refused the login") as raised:
        open_head(camera.active())
    assert camera.refused_logins <= 2
    shown = "".join(traceback.TracebackException.from_exception(raised.value, capture_locals=True).format())
    assert PASSWORD not in shown + caplog.text


def test_a_password_that_changes_later_is_not_tried_again_and_again(pair):
    camera, head = pair()
    camera.password = "another"
    until(lambda: "refused the login" in head.health().detail, head)
    keep_alive(head, 0.6)
    assert camera.refused_logins <= 3


def test_a_login_that_has_worked_is_tried_again_after_a_long_pause(pair, monkeypatch):
    monkeypatch.setattr(retries, "REFUSED_PAUSE_S", 0.2)
    camera, head = pair()
    camera.password = "still starting up"
    until(lambda: "refused the login" in head.health().detail, head)
    camera.password = PASSWORD
    until(lambda: head.health().ok, head)


def test_a_web_proxy_is_neither_used_nor_taken_from_the_rest_of_the_program(pair, monkeypatch):
    proxy = f"http://127.0.0.1:{free_port()}"
    monkeypatch.setenv("http_proxy", proxy)
    assert pair()[1].health().ok
    assert os.environ["http_proxy"] == proxy


def test_a_password_may_hold_any_character(opened):
    camera = opened(OnvifCamera())
    camera.password = "p@ss/w?rd#ü<"
    assert opened(open_head(camera.active(password=camera.password))).health().ok


def test_a_camera_that_tells_no_position_is_refused(opened):
    with pytest.raises(InputError, match="does not report where it points"):
        open_head(opened(OnvifCamera(ignores=["Position"])).active())


def test_a_closed_port_is_reported(opened):
    port = free_port()
    active = Active.model_validate({"control": f"onvif://admin:{PASSWORD}@127.0.0.1:{port}", "profile": PROFILE})
    head = opened(open_head(active))
    assert f"ONVIF on TCP port {port}): it does not answer" in head.health().detail
    assert PASSWORD not in f"{head.health()} {active!r} {active.model_dump_json()}"


def test_the_library_does_not_take_over_logging():
    check = "import logging, eigenroom.devices.onvif.session as s; s._camera_class(); assert not logging.root.handlers"
    subprocess.run([sys.executable, "-c", check], check=True)
