"""The set-up's server, without a browser."""

import re
import subprocess
import sys
import tomllib

import cv2
import pytest

from eigenroom.records import Move, Stop
from eigenroom.runner.setup.files import lens_in
from eigenroom.simulator.world import WideCamera, World
from eigenroom.storage.calibration_file import write_calibration
from eigenroom.web.setup.page import SetupPage
from tests.calibration.installer import CAMERAS, Installer
from tests.calibration.truth import OVER_SCREEN, RUG_M, pixels_of
from tests.web.scripted import PATIENCE_S, until

WIDE = WideCamera((640, 360))
POINTS = {"pixels": pixels_of(World(wide=WIDE).wide_camera(), RUG_M).tolist(), "floor_m": RUG_M.tolist()}


class Client:
    def __init__(self, http, url):
        self.http, self.url = http, url

    def state(self):
        return self.http.get(self.url + "state").json()

    def do(self, action, status=200, **message):
        answer = self.http.post(f"{self.url}do/{action}", json=message)
        assert answer.status_code == status, answer.text
        return answer.json()

    def connect(self, **cameras):
        self.do("cameras", **cameras)
        until(lambda: self.state()["size_px"])


@pytest.fixture
def installer(tmp_path):
    return Installer(tmp_path, wide=WIDE)


@pytest.fixture
def client(installer, http):
    with SetupPage(installer.session, port=0) as setup:
        yield Client(http, setup.url)


def test_the_command_sets_up_a_room_on_a_video_that_then_runs(eigenroom, http, tmp_path):
    video = cv2.VideoWriter(tmp_path / "room.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, WIDE.size_px)
    for _ in range(5):
        video.write(World(wide=WIDE).wide_picture(0).to_rgb())
    video.release()
    command = [sys.executable, "-m", "eigenroom", "calibrate", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            client = Client(http, re.search(r"http://\S+/", process.stderr.readline())[0])
            assert "gone.avi" in client.do("cameras", 400, wide="gone.avi")["error"]
            client.connect(wide="room.avi")
            assert "Place the wide camera" in client.do("save", 400)["error"]
            client.do("points", **POINTS)
            client.do("save")
            client.do("finish")
            assert process.communicate(timeout=PATIENCE_S)[1] == "Run the room with: eigenroom run room.toml\n"
        finally:
            process.kill()
    assert len(eigenroom("run", "room.toml", "--headless", cwd=tmp_path).records) == 5


def test_the_camera_moves_only_once_asked_and_stops_when_no_page_is_open(client, installer, monkeypatch):
    sent = []
    monkeypatch.setattr(installer, "send", lambda command: command and sent.append(command))
    client.connect(**CAMERAS, profile="sony-srg-300h")
    client.do("points", **POINTS)
    assert not sent
    client.do("start-aiming")
    until(lambda: client.state() and sent)
    monkeypatch.setattr("eigenroom.runner.setup.watch.UNWATCHED_S", -1)
    until(lambda: client.state()["trouble"])
    assert (type(sent[0]), sent[-1], client.state()["routine"]) == (Move, Stop(), None)


def test_a_login_is_never_shown_and_never_follows_a_changed_address(client, tmp_path):
    address = "rtsp://admin:hunter2@127.0.0.1:9/1"
    shown = client.do("cameras", wide=address)["state"]["cameras"]["wide"]
    assert shown == "rtsp://•••@127.0.0.1:9/1"
    assert "login again" in client.do("cameras", 400, wide=shown.replace(":9", ":10"))["error"]
    assert "hunter2" not in client.do("cameras", 400, wide=address.removeprefix("rtsp://"))["error"]
    assert "hunter2" not in str(client.state())


def test_a_lens_file_is_saved_beside_the_room_and_over_nothing(client, tmp_path):
    write_calibration(tmp_path / "room-lens.yml", OVER_SCREEN.lens)
    text = (tmp_path / "room-lens.yml").read_text()
    client.connect(wide=CAMERAS["wide"])
    assert "That file cannot be used" in client.do("lens-file", 400, text="a: 1")["error"]
    client.do("lens-file", text=text)
    client.do("points", **POINTS)
    client.do("save")
    wide = tomllib.loads((tmp_path / "room.toml").read_text())["wide"]
    assert (wide["calibration"], wide.get("hfov_deg")) == ("room-lens-2.yml", None)
    assert lens_in(tmp_path / "room-lens-2.yml").hfov_deg == pytest.approx(80)


def test_a_lens_that_the_camera_was_not_placed_with_is_pointed_out(client, tmp_path):
    write_calibration(tmp_path / "lens.yml", OVER_SCREEN.lens)
    client.connect(wide=CAMERAS["wide"])
    steps = [("points", POINTS), ("lens-file", {"text": (tmp_path / "lens.yml").read_text()}), ("points", POINTS)]
    states = [client.do(action, **message)["state"] for action, message in [*steps, ("save", {}), ("no-lens", {})]]
    assert [state["lens_changed"] for state in states] == [False, True, False, False, True]


def test_a_room_that_would_not_run_is_not_saved(client, tmp_path):
    client.connect(wide=CAMERAS["wide"])
    client.do("screen", width_m=3, height_m=2, zones=[])
    client.do("wide-numbers", position_m=[0, 0, 2.5], pan_deg=180, tilt_deg=-30, hfov_deg=75)
    assert "behind the screen" in client.do("save", 400)["error"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("headers", [{"Host": "other.test"}, {"Origin": "http://other.test"}])
def test_other_sites_can_neither_read_nor_act(client, installer, http, headers):
    assert http.get(client.url + "state", headers=headers).status_code == 403
    assert http.post(client.url + "do/cameras", json=CAMERAS, headers=headers).status_code == 403
    assert installer.session.watch is None
