"""The guided page in real Chromium, from an empty folder to a room that runs."""

import tomllib
from contextlib import closing
from math import dist
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from eigenroom.devices.heads import open_head
from eigenroom.runner.cameras import wide_camera_for
from eigenroom.runner.room_run import RoomRun
from eigenroom.runner.setup.session import Session
from eigenroom.simulator.rig import SimulatedRig
from eigenroom.simulator.scripts import Script
from eigenroom.simulator.world import WideCamera, World
from eigenroom.steering.mount import Mount
from eigenroom.storage.room_file import read_room
from eigenroom.web.setup.page import SetupPage
from tests.calibration.installer import CAMERAS, MARKS_OUT_M, Installer, height_m_of
from tests.calibration.truth import HEADS_M, RUG_M, floor_errors_m, pixels_of
from tests.devices.onvif_mock import OnvifCamera
from tests.devices.rig import move
from tests.devices.test_onvif import arrives
from tests.web.scripted import until

WIDE = WideCamera((960, 540), (0.1, 0.4, 2.5), pan_deg=5)
WINDOW_PX = (1280, 800)
ROUTINE_MS = 200_000
MARKUP = '<img src=x onerror="throw 1">'


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill(page, form, **values):
    for name, value in values.items():
        page.locator(f"#{form}-form [name={name}]").fill(str(value))
    page.keyboard.press("Tab")


def connect(page, active=False, wide=CAMERAS["wide"]):
    page.locator("#choose-room").click()
    fill(page, "cameras", wide=wide)
    if active:
        page.get_by_label("There is a pan-tilt-zoom camera too").check()
        fill(page, "cameras", control=CAMERAS["control"], active=CAMERAS["active"])
        page.get_by_label("Its model").select_option("sony-srg-300h")
    press(page, "Connect")
    press(page, "Next")
    fill(page, "screen", width_m=3.05, height_m=2.44)
    press(page, "Next")
    expect(page.get_by_text("Where is the wide camera?")).to_be_visible()


def click_rug(page, camera, depth_m=1.8):
    fill(page, "floor", near_m=2.2, width_m=2.6, depth_m=depth_m)
    fill(page, "height", height_m=2.5)
    picture = page.locator("#wide-view")
    shrink = picture.bounding_box()["width"] / camera.lens.width_px
    for x, y in (pixels_of(camera, RUG_M[[2, 0, 3, 1]]) + 0.5) * shrink:  # in no order
        picture.click(position={"x": x, "y": y})


def save(page):
    press(page, "Next")
    press(page, "Save the room")
    expect(page.locator("#saved")).to_be_visible()


def test_the_guided_set_up_ends_in_a_room_that_runs(visit, tmp_path):
    installer = Installer(tmp_path, wide=WIDE)
    with SetupPage(installer.session, port=0) as setup:
        page = visit(setup.url, WINDOW_PX)
        connect(page, active=True)
        click_rug(page, installer.world.wide_camera(), depth_m=1.2)
        expect(page.locator("#wide-verdict")).to_contain_text("Not good enough. The points disagree")
        expect(page.locator("#prompt")).to_contain_text("The points disagree")
        expect(page.locator("#next")).to_be_disabled()
        fill(page, "floor", depth_m=1.8)
        expect(page.locator("#wide-verdict")).to_contain_text("Good")
        expect(page.locator("#points .good")).to_contain_text([" cm"] * 4)
        assert page.locator("#marks .grid").count() > 5
        press(page, "Next")
        page.locator("#start-aiming").click()
        expect(page.locator("#active-verdict")).to_contain_text("Good", timeout=ROUTINE_MS)
        assert not list(tmp_path.iterdir())
        save(page)
        press(page, "Finish")
        until(setup.finished.is_set)

    room = read_room(tmp_path / "room.toml")
    mount = Mount.at(room.active.position_m, room.active.pan_deg, room.active.tilt_deg)
    assert installer.aiming_errors_deg(mount, wide_camera_for(room.wide)(*WIDE.size_px), HEADS_M).mean() < 0.5
    visitor = Script(2, start_s=1).enter((2.8, 0.6)).look_at(-1.0, 1.5).stand(3)
    with RoomRun(room, SimulatedRig(World([visitor], WIDE, fps=10), visitor.now_s)) as run:
        *_, record = (result.record for result in run)
    [person] = record.people
    assert dist(person.floor_m, (2.8, 0.6)) < 0.15
    assert (person.look.zone, record.camera.loop) == ("left", "closed")


def test_floor_points_outlast_a_reload_and_typed_numbers_count_with_a_decimal_comma(visit, tmp_path):
    installer = Installer(tmp_path, wide=WideCamera((320, 180)), active=None)
    installer.session.connect(CAMERAS["wide"])
    installer.session.change({"screen": {"width_m": 3, "height_m": 2}})
    with SetupPage(installer.session, port=0) as setup:
        page = visit(setup.url, WINDOW_PX)

        def go_to_the_wide_camera():
            page.locator("#choose-room").press("Enter")
            page.get_by_role("button", name="Wide camera").click()

        go_to_the_wide_camera()
        click_rug(page, installer.world.wide_camera())
        expect(page.locator("#wide-verdict")).to_contain_text("Good")
        page.reload()
        go_to_the_wide_camera()
        expect(page.locator("#points .good")).to_have_count(4)
        press(page, "Type it")
        page.locator("#wide-form [name=z]").clear()
        page.keyboard.type("2,75")
        page.keyboard.press("Tab")
        expect(page.locator("#wide-verdict")).to_contain_text("2.75 m up")
    with SetupPage(Session(tmp_path / "room.toml"), port=urlsplit(setup.url).port):
        expect(page.locator("#choose-room")).to_be_visible()  # a restart must not find the old steps done


def test_walking_about_places_the_wide_camera(visit, tmp_path):
    installer = Installer(tmp_path, wide=WideCamera((640, 360), WIDE.position_m, 5, hfov_deg=90), active=None)
    with SetupPage(installer.session, port=0) as setup:
        page = visit(setup.url, WINDOW_PX)
        connect(page)
        press(page, "Walk about")
        fill(page, "walk", person_m=round(height_m_of(installer.script), 2), out_m=MARKS_OUT_M)
        press(page, "Start walking")
        expect(page.locator("#prompt")).to_contain_text("That is walking enough", timeout=ROUTINE_MS)
        for side in ("left", "right"):
            until(lambda: installer.is_idle, ROUTINE_MS / 1000)
            press(page, f"Take the {side} mark")
            expect(page.locator(f"#{side}-done")).to_contain_text("✓", timeout=ROUTINE_MS)
        expect(page.locator("#wide-verdict")).to_contain_text("Good")
        save(page)
    solved = wide_camera_for(read_room(tmp_path / "room.toml").wide)(640, 360)
    assert floor_errors_m(solved, installer.world.wide_camera()).mean() < 0.1


def test_an_onvif_camera_is_described_from_its_data_sheet_and_then_turns_by_true_degrees(visit, tmp_path):
    sheet = {"least_pan_deg": -170, "greatest_pan_deg": 170, "least_tilt_deg": -30, "greatest_tilt_deg": 90}
    installer = Installer(tmp_path, wide=WideCamera((320, 180)))
    with closing(OnvifCamera()) as camera:
        with SetupPage(installer.session, port=0) as setup:
            page = visit(setup.url, WINDOW_PX)
            page.locator("#choose-room").click()
            page.get_by_label("There is a pan-tilt-zoom camera too").check()
            fill(page, "cameras", wide=CAMERAS["wide"], control=camera.settings()["control"])
            fill(page, "cameras", **sheet | {"least_tilt_deg": 95}, hfov_deg=60, zoom=20)
            press(page, "Connect")
            expect(page.locator("#problem")).to_contain_text("tilt_deg")
            problem = page.locator("#problem").bounding_box()
            assert problem["y"] + problem["height"] <= page.locator("#footer").bounding_box()["y"]
            fill(page, "cameras", **sheet)
            press(page, "Connect")
            expect(page.locator("#next")).to_be_enabled()
            page = visit(setup.url, WINDOW_PX)
            page.locator("#choose-room").click()
            expect(page.get_by_label("Optical zoom")).to_have_value("20")
            active = installer.session.room.active
        assert (active.profile.hfov_deg, active.profile.zoom) == (60, ((0, 1), (1, 20)))
        with closing(open_head(active)) as head:
            head.send(move(20, 10))
            arrives(camera, head, 20, 10)


def test_a_desk_by_keyboard_on_a_phone_keeps_the_file_and_hides_its_password(visit, tmp_path):
    old = f"# Mine\nname = '{MARKUP}'\n\n[wide]\nsource = 'rtsp://admin:hunter2@127.0.0.1:9/1'  # on the shelf\n"
    (tmp_path / "room.toml").write_text(old)
    with SetupPage(Installer(tmp_path, wide=WideCamera((320, 180)), active=None).session, port=0) as setup:
        page = visit(setup.url, (360, 700), is_mobile=True)
        for name in ("A desk", "Show me", "Next", "Save the room"):
            button = page.get_by_role("button", name=name)
            expect(button).to_be_enabled()
            button.press("Enter")
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.locator("#saved")).to_be_visible()
        assert "hunter2" not in page.evaluate("fetch('/state').then((answer) => answer.text())")
    text = (tmp_path / "room.toml").read_text()
    assert text.startswith(old)
    screen = tomllib.loads(text)["screen"]
    assert np.hypot(screen["width_m"], screen["height_m"]) == pytest.approx(24 * 0.0254, abs=0.002)
