"""The whole chain, from the demo's pictures to the report's table, against the simulator's truth."""

import json
import re
from collections import Counter

import pandas as pd
import pytest

from eigenroom.simulator.demo import ACT_S, demo_world


@pytest.fixture(scope="module")
def demo(eigenroom, tmp_path_factory):
    """The file of its records, and its closing score."""
    path = tmp_path_factory.mktemp("demo") / "demo.jsonl"
    return path, eigenroom("demo", "--headless", "-o", path).stderr


def test_the_demo_reads_its_settled_looks(demo):
    path, score = demo
    records = [json.loads(line) for line in path.read_text().splitlines()]
    assert float(re.search(r"Settled looks +([\d.]+)%", score)[1]) >= 95
    assert "closed" in {record["camera"]["loop"] for record in records}
    assert max(len(record["people"]) for record in records) >= 3


def test_the_report_on_the_demo_gives_the_true_time_per_zone_within_5_percent(eigenroom, demo, tmp_path):
    eigenroom("report", demo[0], "-o", "demo.html", cwd=tmp_path)
    reported_s = pd.read_csv(tmp_path / "demo-zones.csv", index_col="zone")["time_s"]

    world = demo_world()
    times_s = [frame / world.fps for frame in range(round(ACT_S * world.fps))]
    frames = Counter(true.zone for time_s in times_s for true in world.truth(time_s) if true.in_view)
    true_s = {zone: frames[zone] / world.fps for zone in ("left", "centre", "right", "away")}
    assert reported_s[list(true_s)].to_dict() == pytest.approx(true_s, rel=0.05)
