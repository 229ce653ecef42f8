"""`run`, `demo`, `track` and `pose` from outside, and the same jobs from Python."""

import csv
import io
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from dask.distributed import Client
from joblib import parallel_config

import eigenroom as package
from eigenroom.devices.video_file import VideoFile

COMMAND = [sys.executable, "-m", "eigenroom"]


@pytest.fixture(scope="module")
def records(eigenroom, workshop):
    return eigenroom("run", workshop / "room.toml", "--headless").records


def test_a_visit_from_video_to_events(records, visit):
    world, seconds = visit
    assert [record["frame"] for record in records] == list(range(round(seconds * world.fps)))
    events = [event for record in records for event in record["events"]]
    assert [(event["type"], event.get("zone")) for event in events if event["type"] != "look"] == [
        ("enter", None),
        ("dwell", "left"),
        ("leave", None),
    ]
    settled = [
        (r["people"], true) for r in records for true in world.truth(r["time_s"]) if true.settled and true.in_view
    ]
    assert {true.zone for _, true in settled} == {"left", "right"}
    for [person], true in settled:
        assert person["look"]["zone"] == true.zone
        assert person["floor_m"] == pytest.approx(true.floor_m, abs=0.15)
        assert person["head_m"] == pytest.approx(true.head_m, abs=0.15)


def test_the_records_keys(records):
    record = next(record for record in records if record["people"] and record["people"][0]["look"])
    [person] = record["people"]
    assert list(record) == ["room", "frame", "time_s", "utc", "people", "camera", "events"]
    assert list(person) == ["id", "box", "floor_m", "head_m", "hands_m", "feet_m", "look", "name"]
    assert list(person["look"]) == ["zone", "screen_m", "yaw_deg", "pitch_deg", "confidence", "crossed_to"]
    assert (record["utc"], record["camera"], person["name"]) == (None, None, None)


def test_python_gives_the_commands_records(records, workshop):
    assert [record.to_dict() for record in package.run_room(workshop / "room.toml")] == records


def test_a_room_runs_on_arrays(workshop):
    with VideoFile(workshop / "visit.mp4") as video:
        run = package.run_room(workshop / "room.toml", (frame.picture.to_rgb() for frame in video), fps=15)
        assert [event.zone for record in run for event in record.events if event.type == "dwell"] == ["left"]
    with pytest.raises(package.InputError, match="uint8"):
        next(package.run_room(workshop / "room.toml", [np.zeros((90, 160, 3))]))


@pytest.mark.parametrize(
    "options",
    [
        "-vf scale=out_range=full -color_range pc -pix_fmt yuv420p10le -preset ultrafast",
        "-vf scale=853:481 -c:v mjpeg -q:v 4",
        "-pix_fmt gray -preset ultrafast",
        "-vf tinterlace=interleave_top -flags +ilme+ildct -preset ultrafast",
        "-vf select='gt(mod(n,7),1)' -vsync vfr -preset ultrafast",
    ],
)
def test_the_same_scene_in_another_encoding_gives_the_same_person(program, workshop, tmp_path, records, options):
    source, variant = workshop / "visit.mp4", tmp_path / "visit.mp4"
    subprocess.run([program("ffmpeg"), "-v", "error", "-i", source, *options.split(), variant], check=True)
    again = list(package.run_room(shutil.copy(workshop / "room.toml", tmp_path)))
    assert {person.id for record in again for person in record.people} == {1}
    [standing] = next(record for record in again if record.time_s >= 5).people
    assert standing.floor_m == pytest.approx(records[75]["people"][0]["floor_m"], abs=0.08)


def test_track_without_a_camera_gives_boxes_and_masks(eigenroom, workshop, visit, tmp_path):
    tracked = eigenroom("track", workshop / "visit.mp4", "--masks", tmp_path / "Zoë").records
    [person] = tracked[75]["people"]
    assert (person["floor_m"], person["head_m"], person["look"]) == (None, None, None)
    assert len(list(tmp_path.glob("Zoë/*.png"))) == len(tracked)
    mask, truth = cv2.imread(str(tmp_path / "Zoë/000075.png"), 0), visit[0].people_mask(5.0)
    assert np.count_nonzero(mask & truth) / np.count_nonzero(mask | truth) > 0.7


def test_track_writes_tables_and_mot_text(eigenroom, workshop):
    rows = list(csv.DictReader(io.StringIO(eigenroom("track", workshop / "visit.mp4", "--format", "csv").stdout)))
    lines = eigenroom("track", workshop / "visit.mp4", "--format", "mot").stdout.splitlines()
    assert rows
    assert [line.split(",")[:2] for line in lines] == [[str(int(row["frame"]) + 1), row["id"]] for row in rows]


def test_track_goes_on_past_a_bad_video(eigenroom, workshop):
    done = eigenroom("track", "gone.mp4", "visit.mp4", "photos/s01/1.jpg", cwd=workshop, status=2)
    assert "gone.mp4" in done.stderr
    assert list(dict.fromkeys(record["room"] for record in done.records)) == ["visit.mp4", "photos/s01/1.jpg"]


def test_pose_keeps_the_order_and_goes_on_past_bad_inputs(eigenroom, workshop, tmp_path):
    (tmp_path / "torn.jpg").write_bytes((workshop / "photos/s01/1.jpg").read_bytes()[:900])
    good = [f"./photos/s0{1 + number % 3}/{1 + number % 4}.jpg" for number in range(40)]
    bad = ["gone.png", str(tmp_path / "torn.jpg"), "room.toml"]
    found = eigenroom("pose", *good, *bad, *good, cwd=workshop, status=2).records
    assert [record["source"] for record in found] == good + bad + good
    assert [(len(r["faces"]), "error" in r) for r in found] == [(1, False)] * 40 + [(0, True)] * 3 + [(1, False)] * 40


@pytest.mark.parametrize("kind", [str, Path])
def test_one_path_needs_no_list_around_it(workshop, monkeypatch, kind):
    monkeypatch.chdir(workshop / "photos/s01")
    assert [(one["source"], len(one["faces"])) for one in package.pose_records(kind("1.jpg"))] == [("1.jpg", 1)]
    assert [record.room for record in package.track_many(kind("1.jpg"))] == ["1.jpg"]


def test_pose_on_a_dask_cluster_gives_the_same_records(workshop):
    inputs = [workshop / "photos"] * 6
    cluster = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, parallel_config(backend="dask"):
        spread = list(package.pose_records(inputs))
        assert any(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert spread == list(package.pose_records(inputs, jobs=1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hfov_deg", "fov_deg", "Did you mean hfov_deg?"),
        ("visit.mp4", "gone.mp4", "gone.mp4"),
        ("visit.mp4", "room.toml", "not a video"),
        ("-29.0", "29.0", "cannot see the floor"),
    ],
)
def test_a_bad_room_gets_one_line(eigenroom, workshop, tmp_path, old, new, message):
    shutil.copy(workshop / "visit.mp4", tmp_path)
    (tmp_path / "room.toml").write_text((workshop / "room.toml").read_text().replace(old, new))
    [line] = eigenroom("run", tmp_path / "room.toml", "--headless", status=2).stderr.splitlines()
    assert message in line


def test_an_input_is_never_overwritten(eigenroom, workshop, tmp_path):
    video = shutil.copy(workshop / "visit.mp4", tmp_path)
    assert "is an input" in eigenroom("track", video, "-o", video, status=2).stderr
    assert (tmp_path / "visit.mp4").read_bytes() == (workshop / "visit.mp4").read_bytes()


def test_earlier_records_outlive_a_run_that_fails_to_start(eigenroom, tmp_path):
    (tmp_path / "day.jsonl").write_text("precious\n")
    eigenroom("track", tmp_path / "gone.mp4", "-o", tmp_path / "day.jsonl", status=2)
    assert (tmp_path / "day.jsonl").read_text() == "precious\n"


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (None, 0)])
@pytest.mark.parametrize("job", ["track", "pose"])
def test_ctrl_c_and_a_closed_pipe_end_cleanly(workshop, job, ending, status):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, job, *[workshop / "visit.mp4"] * 50], **pipes) as child:
        lines = [child.stdout.readline()]
        child.send_signal(ending) if ending else child.stdout.close()
        lines += child.stdout.readlines() if ending else []
        assert (child.stderr.read(), child.wait()) == ("", status)
    assert all("frame" in json.loads(line) for line in lines)


def test_help_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    assert "reproduce" in done.stdout
    assert "numpy" not in done.stderr


def test_opencv_has_its_threads_back_when_the_last_job_ends(workshop):
    before = cv2.getNumThreads()
    cv2.setNumThreads(3)
    try:
        first, second = package.run_room(workshop / "room.toml"), package.track(workshop / "visit.mp4")
        next(first), next(second)
        first.close()
        assert cv2.getNumThreads() == 1
        second.close()
        assert cv2.getNumThreads() == 3
    finally:
        cv2.setNumThreads(before)
