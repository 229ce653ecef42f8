"""The pages in real Chromium: on a scripted room, where the right picture is known, and on the demo."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from eigenroom.records import CameraStatus, Event, Follow, Health, Home, Marker, Nudge, Observation, Pause, Resume
from eigenroom.simulator.world import WideCamera
from tests.conftest import ROOT
from tests.web.scripted import (
    ACTIVE,
    GREEN,
    PATIENCE_S,
    RED,
    SIZE_PX,
    WIDE,
    ScriptedRoom,
    Visitor,
    open_socket,
    step,
    until,
)

DEMO_PATIENCE_S = 120  # its first start compiles the renderer
MARKUP = '<img src=x onerror="throw 1">&amp;'
PAIR = Visitor(1, (2.6, 1.2), "left"), Visitor(2, (2.4, -0.6), "right")
CAMERA = CameraStatus(1, "closed", -30.0, 20.0, 20.0)
STONE_M, ORANGE_LANTERN_M = (2.2, 1.35), (2.2, 0.4, 1.05)


def pixels(page, selector):
    """The canvas as (rows, columns, 3) RGB."""
    file = page.locator(selector).screenshot()
    return cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR)[..., ::-1].astype(int)


def where(picture, colour):
    """The (n, 2) columns and rows that have about this colour."""
    return np.argwhere(np.abs(picture - colour).max(axis=2) < 50)[:, ::-1]


def click_in_wide(page, pixel, size_px):
    canvas = page.locator("#wide")
    box = canvas.bounding_box()
    shown = np.array([box["width"], box["height"]])
    x, y = shown / 2 + (pixel - np.array(size_px) / 2) * (shown / size_px).min()
    canvas.click(position={"x": x, "y": y})


def test_the_operator_steers_by_mouse_and_by_keyboard(visit):
    with ScriptedRoom(active=ACTIVE) as room, room.playing(step(0, *PAIR, subject=1, camera=CAMERA)):
        page = visit(room.url, (1200, 700))
        expect(page.locator("#loop")).to_have_text("closed loop")
        expect(page.locator("#delay")).to_have_text(re.compile(r"delay \d+ ms"))
        expect(page.locator("#stale")).to_be_hidden()

        def causes(request):
            assert until(lambda: room.requests and room.requests.pop()) == request

        click_in_wide(page, WIDE.project((2.4, -0.6, 1.0)), SIZE_PX)
        causes(Follow(2))
        page.get_by_role("button", name="Person 1").press("Enter")
        causes(Follow(1))
        keys = {"p": Pause(), "h": Home(), "f": Resume(), "ArrowLeft": Nudge(-2.0), "ArrowUp": Nudge(0.0, 2.0)}
        for key, request in (keys | {"+": Nudge(zoom=1.25)}).items():
            page.keyboard.press(key)
            causes(request)
        page.get_by_label("Marker label").press_sequentially("half-pf")  # made of shortcut keys
        page.keyboard.press("Enter")
        causes(Marker("half-pf"))
        assert not room.requests


def test_it_fits_a_phone_behind_a_token_and_keeps_names_as_text(visit, monkeypatch):
    monkeypatch.setenv("EIGENROOM_TOKEN", "a-token-of-our-own-choice")
    screen = {"width_m": 3.0, "height_m": 2.4, "zones": [MARKUP]}
    result = step(0, Visitor(1, (2.6, 0.0), MARKUP, MARKUP), events=[Event("marker", label=MARKUP)])
    with ScriptedRoom(name=MARKUP, screen=screen, active=ACTIVE) as room, room.playing(result):
        room.health = [Health("wide camera", True), Health(MARKUP, False, "no answer")]
        page = visit(room.url, (360, 700), is_mobile=True, has_touch=True)
        for selector in ("#name", "#people .who", "#people .muted", "#events", "#health .bad:first-child"):
            expect(page.locator(selector)).to_contain_text(MARKUP)
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.locator("#people button").tap()
        assert until(lambda: room.requests) == [Follow(1)]
    expect(page.get_by_text("The room is not answering")).to_be_visible()


def test_a_room_with_only_an_active_camera_and_no_screen_has_a_page(visit):
    result = step(0, camera=CAMERA)
    result = replace(result, observation=Observation(0.0, None, result.observation.wide), wide_camera=None)
    active = {"control": ACTIVE["control"], "source": "none.mp4"}
    with ScriptedRoom(wide=None, screen=None, active=active) as room, room.playing(result):
        page = visit(room.url, (1200, 700))
        expect(page.locator("#loop")).to_have_text("closed loop")
        expect(page.locator("#wide")).to_be_hidden()
        expect(visit(room.url + "gallery").locator("#hint")).to_contain_text("[screen]")
        expect(visit(room.url + "mirror").locator("#hint")).to_contain_text("[wide]")


def test_a_look_lights_an_exhibit_and_a_dwell_opens_it(visit):
    with ScriptedRoom() as room:
        page = visit(room.url + "gallery")
        left, right = (page.locator(f"[data-zone={zone}]") for zone in ("left", "right"))
        with room.playing(step(0, PAIR[0])):
            expect(left.locator(".caption")).to_have_css("opacity", "1")
            expect(left.locator(".story")).to_be_hidden()
            room.publish(step(1, PAIR[0], events=[Event("dwell", 1, "left")]))
            expect(left.get_by_text("Fibonacci")).to_be_visible()
            expect(right.locator(".caption")).to_have_css("opacity", "0")
            expect(right.locator(".story")).to_be_hidden()
        assert left.bounding_box()["x"] == 0
        with room.playing(step(2, PAIR[1])):
            expect(left.locator(".story")).to_be_hidden()
            expect(right).to_contain_class("looked")
        expect(right).not_to_contain_class("looked")  # the records have stopped


def test_the_operator_is_told_when_the_last_picture_is_not_live(visit):
    with ScriptedRoom() as room:
        room.publish(step(0, *PAIR))
        room.health = [Health("wide camera", False, "Check its power.")]
        page = visit(room.url)
        expect(page.locator("#stale")).to_contain_text("nothing here is live. Check its power.")
        expect(page.locator("#people-card")).to_have_css("opacity", "0.45")


def test_the_users_exhibits_take_the_zones(visit, tmp_path):
    for name in ("a", "b", "Centre"):
        cv2.imwrite(str(tmp_path / f"{name}.png"), np.zeros((30, 40), np.uint8))
    (tmp_path / "b.txt").write_text(MARKUP)
    with ScriptedRoom(tmp_path, wall={"folder": "."}) as room:
        page = visit(room.url + "gallery")
        for zone, title in {"left": "a", "centre": "Centre", "right": MARKUP}.items():
            expect(page.locator(f"[data-zone={zone}] h2")).to_have_text(title)
            expect(page.locator(f"[data-zone={zone}] img")).to_have_js_property("naturalWidth", 40)


def test_the_mirror_hides_a_person_behind_a_nearer_object(visit):
    def reflection(floor_m, is_new):
        def seen():
            picture = pixels(page, "#stage")
            red, green = where(picture, RED), where(picture, GREEN)
            return len(red) > 100 and is_new(red) and (red, green)

        with room.playing(step(0, Visitor(1, floor_m))):
            return until(seen)

    with ScriptedRoom() as room:
        page = visit(room.url + "mirror")
        red, green = reflection((STONE_M[0] - 0.1, STONE_M[1]), lambda red: True)
        assert 400 < red[:, 0].mean() < green[:, 0].mean()  # their right is the screen's right, as in a glass
        whole_px = np.ptp(red[:, 1])
        assert whole_px == pytest.approx(1.75 * 1.6 * 450 / 5.1, rel=0.05)
        behind, _ = reflection((STONE_M[0] + 0.1, STONE_M[1]), lambda other: len(other) < 0.8 * len(red))
        # The stone is wider than they are, and from 0.6 to 1.25 m high.
        assert 0.25 * whole_px < np.ptp(behind[:, 1]) < 0.6 * whole_px
        assert abs(behind[:, 1].min() - red[:, 1].min()) < 5


def test_a_hand_pushes_a_lantern_only_at_its_depth(visit):
    x_m, y_m, z_m = ORANGE_LANTERN_M
    lantern_y = "import('/static/mirror/lanterns.js').then(({lanterns}) => lanterns[0].place[0])"
    with ScriptedRoom() as room:
        page = visit(room.url + "mirror", (400, 225))
        with room.playing(step(0, Visitor(1, (x_m + 1.5, 0.0), right_hand_m=(x_m + 1.5, y_m - 0.1, z_m)))):
            until(lambda: len(where(pixels(page, "#stage"), RED)) > 100)
            assert page.evaluate(lantern_y) == y_m
        with room.playing(step(1, Visitor(1, (x_m, 0.0), right_hand_m=(x_m, y_m - 0.1, z_m)))):
            until(lambda: page.evaluate(lantern_y) > y_m + 0.15)


def test_the_close_up_page_is_only_the_picture(visit):
    with ScriptedRoom() as room, room.playing(step(0, *PAIR, subject=2)):
        page = visit(room.url + "close-up", (640, 360))
        expect(page.locator("#stage")).to_have_js_property("width", 1280)
        picture = pixels(page, "body")
        np.testing.assert_allclose([picture[200, 270], picture[200, 370]], [GREEN, RED], atol=12)
        assert page.inner_text("body").strip() == ""


def test_the_example_page_runs_from_disk_and_from_the_wall_folder(visit, tmp_path, http):
    example = ROOT / "examples" / "records.html"
    assert len(example.read_text(encoding="utf-8").splitlines()) <= 20
    shutil.copy(example, tmp_path)
    result = step(0, PAIR[0], replace(PAIR[1], name=MARKUP))
    with ScriptedRoom(tmp_path, wall={"folder": "."}) as room, room.playing(result):
        field = visit(room.url).get_by_label("Records, for a page of your own")
        expect(field).to_have_value(re.compile("key="))
        for page in (visit(example.as_uri(), prompt_answer=field.input_value()), visit(room.url + "own/records.html")):
            expect(page.locator("#people")).to_have_text(f"1 looks: left {MARKUP} looks: right", use_inner_text=True)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The address of one running demo. Its visitors come again and again, so each test waits for what it needs."""
    messages = tmp_path_factory.mktemp("demo") / "messages.txt"
    command = [sys.executable, "-m", "eigenroom", "demo", "--port", "0", "--seconds", "900"]
    with messages.open("w") as file, subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=file) as process:

        def address():
            assert process.poll() is None, messages.read_text()
            return re.search(r"http://\S+/", messages.read_text())

        try:
            yield until(address, DEMO_PATIENCE_S)[0]
        finally:
            process.terminate()
    assert "Traceback" not in messages.read_text()


def next_record(url, condition):
    with open_socket(url, "/records") as records:

        def matching():
            record = json.loads(records.recv(DEMO_PATIENCE_S))
            return condition(record) and record

        return until(matching, DEMO_PATIENCE_S, every_s=0)


def test_the_demo_appears_and_moves_and_a_click_changes_the_subject(visit, demo):
    page = visit(demo, (1200, 700))
    expect(page.locator("#people [aria-pressed=true]")).to_be_visible(timeout=DEMO_PATIENCE_S * 1000)
    first = pixels(page, "#wide")
    assert first.std() > 20
    until(lambda: (np.abs(pixels(page, "#wide") - first).max(axis=2) > 40).mean() > 0.01)

    def follows_the_clicked():
        record = next_record(demo, lambda record: len(record["people"]) > 1 and record["camera"]["subject"])
        other = next(one for one in record["people"] if one["id"] != record["camera"]["subject"])
        x, y, width, height = other["box"]
        asked.clear()
        click_in_wide(page, (x + width / 2, y + height / 2), WideCamera().size_px)
        later = next_record(demo, lambda later: later["time_s"] > record["time_s"] + 1.5)
        page.evaluate("0")  # lets Playwright deliver the request
        return asked == [{"type": "follow", "id": other["id"]}] and later["camera"]["subject"] == other["id"]

    asked = []
    page.on("request", lambda request: request.method == "POST" and asked.append(request.post_data_json))
    until(follows_the_clicked, DEMO_PATIENCE_S)  # a walker may be gone from under the click


def test_a_demo_visitors_look_opens_an_exhibit(visit, demo):
    page = visit(demo + "gallery", (640, 360))
    expect(page.locator(".open .story").first).to_be_visible(timeout=DEMO_PATIENCE_S * 1000)


def test_a_posted_marker_is_an_event_in_the_demos_records(demo, http):
    with open_socket(demo, "/records") as records:
        http.post(demo + "markers", content="trial 3").raise_for_status()
        marker = {"type": "marker", "label": "trial 3"}
        until(lambda: marker in json.loads(records.recv(PATIENCE_S))["events"], every_s=0)
