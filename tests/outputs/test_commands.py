"""Recording, replay and the report through the real pipeline, on the simulated room."""

import re
import runpy
import shutil
from contextlib import closing
from math import dist

import pytest

from eigenroom.storage.recording.reader import Recording
from tests.conftest import ROOT
from tests.outputs.receivers import Listener
from tests.outputs.simulated import STANDING_M, record_world, small_world

STORED = ROOT / "tests" / "stored" / "recording-1"
RECIPES = ROOT / "docs" / "recipes.md"


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    """A lossless recording of both cameras, and the records of the run that it was made from."""
    folder = tmp_path_factory.mktemp("take")
    return folder, "".join(record.to_json() + "\n" for record in record_world(folder, small_world(), 5, lossless=True))


@pytest.fixture
def room_file(live, tmp_path):
    """A room of one camera that plays the recording's video."""
    settings = (live[0] / "room.toml").read_text()
    shutil.copy(live[0] / "wide-1.mkv", tmp_path)
    (tmp_path / "room.toml").write_text(re.sub(r"(?ms)^\[active.*?(?=^\[(?!active)|\Z)", "", settings))
    return tmp_path / "room.toml"


def test_a_lossless_replay_gives_the_live_records(eigenroom, live):
    folder, records = live
    assert all(text in records for text in ('"enter"', '"trial 1"', '"subject": 1'))
    assert eigenroom("replay", folder, "--headless").stdout == records


def test_record_then_replay_twice_and_with_other_settings(eigenroom, room_file, tmp_path):
    take = tmp_path / "take"
    with closing(Listener()) as listener:
        room_file.write_text(room_file.read_text() + f'\n[[output]]\nurl = "augmenta://{listener.place}"\n')
        recorded = eigenroom("record", room_file, take, "--headless", "--seconds", 4).records
        assert listener.datagrams()
        first, second = (eigenroom("replay", take, "--headless").records for _ in range(2))
        assert not listener.datagrams()
        room_file.write_text(re.sub(r'(?m)^name = ".*"', 'name = "other"', room_file.read_text(), count=1))
        changed = eigenroom("replay", take, "--headless", "--room", room_file, "--send").records
        assert listener.datagrams()

    assert first == second
    assert changed == [record | {"room": "other"} for record in first]
    assert [record["time_s"] for record in first] == [record["time_s"] for record in recorded]
    assert first[-1]["time_s"] == pytest.approx(4, abs=0.1)
    assert any(dist(one["floor_m"], STANDING_M) < 0.5 for one in first[-1]["people"])


def test_sending_to_no_output_names_the_file_that_lacks_one(eigenroom, live):
    assert f"{live[0] / 'room.toml'} has no [[output]]" in eigenroom("replay", live[0], "--send", status=2).stderr


def test_neither_command_overwrites_a_recording(eigenroom, live, room_file):
    assert "Name a new folder" in eigenroom("record", room_file, live[0], "--headless", status=2).stderr
    assert "is an input" in eigenroom("replay", live[0], "-o", live[0] / "steps.jsonl", status=2).stderr


def test_the_stored_recording_opens_whole(caplog):
    recording = Recording(STORED)
    observations = list(recording.observations(recording.room()))
    assert [(one.wide.picture.size_px, one.active.picture.size_px) for one in observations] == [((160, 90),) * 2] * 8
    assert [request.label for one in observations for request in one.requests] == ["trial 1"]
    assert all(one.readings and one.limits for one in observations)
    assert not caplog.records


def test_the_pandas_recipe_adds_up(eigenroom, live, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "records.jsonl").write_text(live[1])
    (tmp_path / "recipe.py").write_text(*re.findall(r"(?s)```python\n(.*?)```", RECIPES.read_text("utf-8")))
    eigenroom("report", "records.jsonl", "-o", "report.html")
    names = runpy.run_path("recipe.py")
    assert names["seconds"].to_numpy().sum() == pytest.approx(len(names["people"]) / small_world().fps, abs=0.01)
