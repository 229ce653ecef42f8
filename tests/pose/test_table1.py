import re

import numpy as np
import pytest

from eigenroom.experiments.table1 import pointing04, tables
from eigenroom.experiments.table1.sitting import CAMERA, sit


def test_the_published_table_adds_up_to_its_84_percent():
    assert tables.PUBLISHED.sum(axis=0)[:3].tolist() == [[24, 2, 2], [1, 22, 6], [0, 1, 17]]
    assert tables.accuracy(tables.PUBLISHED) == 63 / 75


def test_a_sitting_has_the_published_layout_and_counts():
    sitting = sit(7)
    places_m = np.unique([shot.lesson.floor_m for shot in sitting.taught], axis=0) - CAMERA.position_m[:2]
    marks = {(round(np.hypot(x, y) / 0.0254), round(np.degrees(np.arctan2(y, x)))) for x, y in places_m}
    trained, others = ({shot.lesson.floor_m for shot in shots} for shots in (sitting.taught, sitting.elsewhere))
    taught_pictures = {shot.lesson.grey.tobytes() for shot in sitting.taught}

    assert [len(sitting.taught), len(sitting.at_trained_places), len(sitting.elsewhere)] == [300, 30, 45]
    assert marks == {(inches, pan_deg) for inches in (80, 120) for pan_deg in (-32, -16, 0, 16, 32)}
    assert not trained & others
    assert not taught_pictures & {shot.lesson.grey.tobytes() for shot in sitting.at_trained_places}


def test_the_command_reaches_its_targets_and_says_that_it_simulates(eigenroom, tmp_path):
    printed = eigenroom("reproduce", "table1", "--seeds", 1, "-o", tmp_path / "faces.png").stdout
    published, pixels, network = map(int, re.findall(r"(\d+)/75", printed))

    assert printed.startswith("SIMULATED")
    assert published == 63
    assert pixels / 75 >= 0.84
    assert network / 75 >= 0.97
    assert (tmp_path / "faces.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("method", "least"), [("pixels", 0.75), ("network", 0.95)])
def test_real_people_taught_one_day_are_read_on_another(data, method, least):
    photos = [photo for photo in pointing04.photos_in(data / "pointing04") if photo.person > 8]
    marks = [answer.right for answer in pointing04.answers(photos, [method]) if answer.own_model]

    assert len(marks) == 30
    assert np.mean(marks) >= least
