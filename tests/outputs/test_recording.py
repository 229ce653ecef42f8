import json
import shutil
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.errors import InputError
from eigenroom.geometry import Lens
from eigenroom.records import Aim, AimReading, Follow, Frame, HeadLimits, Marker, Nudge, Observation, Pause, Picture
from eigenroom.storage.calibration_file import read_calibration, write_calibration
from eigenroom.storage.recording import recorder
from eigenroom.storage.recording.reader import Recording
from eigenroom.storage.recording.recorder import Recorder
from eigenroom.storage.recording.writer import RecordingWriter
from tests.conftest import ROOT
from tests.outputs.scenes import WIDE, room_with

ACTIVE = {"control": "onvif://admin:hunter2@127.0.0.1", "source": "rtsp://127.0.0.1/hunter2", "position_m": [0, 0, 1]}
ROOM = room_with(active=ACTIVE)
LIMITS = HeadLimits((-170.0, 170.0), (-30.0, 90.0), (3.0, 60.0), 100.0)
FPS = 20


def frame(number, size_px=(64, 48)):
    noise = np.random.default_rng(number).integers(0, 256, (*size_px[::-1], 3), np.uint8)
    return Frame(number, number / FPS, Picture.from_array(noise), f"2025-05-06T09:00:{number / FPS:06.3f}+00:00")


def observation(number, size_px=(64, 48)):
    reading = AimReading(number / FPS - 0.01, Aim(np.float64(number / 3), np.float32(0.5), 20.0))
    requests = (Marker(f"trial {number}"), Follow(3), Nudge(pan_deg=0.1), Pause())[: number % 5]
    active = frame(number + 1000, (32, 24)) if number % 2 else None
    return Observation(number / FPS + 0.003, frame(number, size_px), active, (reading,), LIMITS, requests)


def contents(one):
    """An observation as plain values that compare."""
    frames = [
        (shot.number, shot.time_s, shot.utc, *(getattr(shot.picture, plane).tolist() for plane in "yuv"))
        for shot in (one.wide, one.active)
        if shot
    ]
    return one.now_s, frames, one.readings, one.limits, one.requests


def record(folder, observations, room=ROOM, lossless=True):
    with closing(Recorder(folder, room, lossless=lossless, patient=True)) as taking:
        for one in observations:
            taking.add(one)
    return folder


def replay(folder, room=ROOM):
    return list(Recording(folder).observations(room))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return record(tmp_path_factory.mktemp("whole"), map(observation, range(12)))


def test_a_lossless_recording_gives_back_everything_through_odd_and_changing_sizes(tmp_path):
    sizes_px = [(64, 48), (64, 48), (33, 27), (33, 27), (64, 48)]
    given = [observation(number, size_px) for number, size_px in enumerate(sizes_px)]
    given.append(replace(given[-1], wide=replace(frame(5), time_s=given[-1].wide.time_s)))  # two in one instant
    assert list(map(contents, replay(record(tmp_path / "Zoë 照片", given)))) == list(map(contents, given))


def test_an_ordinary_recording_keeps_the_pictures_close(tmp_path):
    rows, columns = np.mgrid[:90, :160]
    greys = [(128 + 100 * np.sin(columns / 7 + shift / 3) * np.cos(rows / 5)).astype(np.uint8) for shift in range(9)]
    given = [Observation(n / FPS, Frame(n, n / FPS, Picture.from_array(grey))) for n, grey in enumerate(greys)]
    for before, after in zip(given, replay(record(tmp_path, given, lossless=False)), strict=True):
        assert np.abs(after.wide.picture.y.astype(int) - before.wide.picture.y).mean() < 2


def test_ffprobe_plays_the_video_at_its_own_times(program, whole):
    command = [program("ffprobe"), "-v", "error", "-show_entries", "frame=pts_time", "-of", "json"]
    frames = json.loads(subprocess.check_output([*command, whole / "wide-1.mkv"]))["frames"]
    assert [float(one["pts_time"]) for one in frames] == [number / FPS for number in range(12)]


def test_the_settings_are_kept_with_their_calibration_and_without_passwords(tmp_path):
    lens = Lens.from_hfov(70, 64, 48)
    write_calibration(tmp_path / "mine.yml", lens)
    wide = WIDE | {"hfov_deg": None, "calibration": tmp_path / "mine.yml", "source": "rtsp://a:hunter2@127.0.0.1/1"}
    zones = ["left", {"name": 'the "logo"', "y_m": [0, 1], "z_m": [1, 2]}]
    screen = {"width_m": 3.0, "height_m": 2.0, "zones": zones}
    active = ACTIVE | {"profile": "sony-srg-300h"}
    room = room_with("mqtt://me:hunter2@127.0.0.1", wide=wide, active=active, screen=screen, follow={"eye_line": 0.5})
    record(tmp_path / "take", [observation(1)], room)
    (tmp_path / "mine.yml").unlink()
    kept = Recording((tmp_path / "take").rename(tmp_path / "moved")).room()

    assert not [path for path in (tmp_path / "moved").iterdir() if b"hunter2" in path.read_bytes()]
    assert (kept.name, kept.screen, kept.follow) == (room.name, room.screen, room.follow)
    assert kept.active.profile == room.active.profile
    assert read_calibration(kept.wide.calibration).focal_px == lens.focal_px


def test_the_rooms_own_table_is_no_output_of_its_recording(tmp_path):
    record(tmp_path / "take", [observation(1)], room_with({"file": tmp_path / "people.csv"}, "osc://127.0.0.1"))
    assert list(map(str, Recording(tmp_path / "take").room().output)) == ["osc://127.0.0.1"]


def test_a_room_without_the_active_camera_gets_none_of_it(whole):
    assert {(one.active, one.readings, one.limits) for one in replay(whole, room_with())} == {(None, (), None)}


def test_a_slow_disk_never_holds_up_a_live_loop_and_loses_no_marker(tmp_path, monkeypatch):
    disk_is_back, write = threading.Event(), RecordingWriter.write
    monkeypatch.setattr(RecordingWriter, "write", lambda *args: disk_is_back.wait() and write(*args))
    monkeypatch.setattr(recorder, "MOST_WAITING_PIXELS", 10_000)
    given = list(map(observation, range(30)))
    with closing(Recorder(tmp_path, ROOM)) as taking:
        for one in given:
            taking.add(one)
        disk_is_back.set()
    kept = replay(tmp_path)

    assert len(kept) == 30 - taking.left_out < 10
    for field in ("requests", "readings"):
        assert [item for one in kept for item in getattr(one, field)] == [
            item for one in given for item in getattr(one, field)
        ]


def child(folder, script):
    start = "from tests.outputs.test_recording import *\nimport os, pathlib\nfolder = pathlib.Path(sys.argv[1])\n"
    return subprocess.run([sys.executable, "-c", start + script, folder], cwd=ROOT, capture_output=True, text=True)


def test_a_killed_recording_opens_up_to_its_last_second(tmp_path):
    script = """
writer = RecordingWriter(folder, ROOM, lossless=True)
for number in range(70):
    writer.write(observation(number))
os._exit(9)
"""
    assert child(tmp_path, script).returncode == 9
    kept = replay(tmp_path, room_with())
    assert len(kept) > 70 - FPS
    assert [contents(one)[1] for one in kept] == [contents(observation(n))[1][:1] for n in range(len(kept))]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_ends_the_recording_with_a_message_and_keeps_it(tmp_path):
    script = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))
record(folder, map(observation, range(500)))
"""
    assert "What was written can be replayed" in child(tmp_path, script).stderr.splitlines()[-1]
    written = (tmp_path / "steps.jsonl").read_text().count("\n")
    kept = replay(tmp_path)
    assert written - FPS < len(kept) <= written < 500
    assert contents(kept[-1])[1][0] == contents(observation(len(kept) - 1))[1][0]


def test_a_folder_in_use_is_refused_and_an_unused_one_removed(whole, tmp_path):
    with pytest.raises(InputError, match="Name a new folder"):
        Recorder(whole, ROOM)
    assert not record(tmp_path / "take", []).exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("recording.json", None, "not a recording"),
        ("recording.json", '{"format": "eigenroom recording", "version": 2}', "version 2"),
        ("wide-1.mkv", None, "wide-1.mkv is missing"),
        ("wide-1.mkv", "", "no picture from the wide camera"),
        ("steps.jsonl", '{"now_s": 1}\n{"now_s": "soon"}\n', "line 2 is damaged"),
    ],
)
def test_a_broken_recording_names_its_fault(whole, tmp_path, name, content, cause):
    folder = shutil.copytree(whole, tmp_path / "copy")
    (folder / name).unlink() if content is None else (folder / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        replay(folder)


@given(name=st.sampled_from(["wide-1.mkv", "active-1.mkv", "steps.jsonl"]), share=st.floats(0.25, 1))
def test_a_file_cut_anywhere_gives_only_true_pictures(whole, tmp_path, name, share):
    folder, content = shutil.copytree(whole, tmp_path / "copy", dirs_exist_ok=True), (whole / name).read_bytes()
    (folder / name).write_bytes(content[: round(share * len(content))])
    for number, one in enumerate(replay(folder)):
        frames = contents(one)[1]
        assert frames == contents(observation(number))[1][: len(frames)]


@given(file=st.integers(0, 4), share=st.floats(0, 1), junk=st.binary(min_size=1, max_size=8))
def test_a_damaged_recording_is_read_or_refused(whole, tmp_path, file, share, junk):
    folder = shutil.copytree(whole, tmp_path / "copy", dirs_exist_ok=True)
    path = sorted(folder.iterdir())[file]
    content = path.read_bytes()
    at = round(share**3 * len(content))  # headers are the tender parts
    path.write_bytes(content[:at] + junk + content[at + len(junk) :])
    try:
        kept = replay(folder, Recording(folder).room())
    except InputError as error:
        assert "copy" in str(error)
    else:
        assert 0 < len(kept) <= 12
