"""The shipped weights, on simulated people with exact labels and on real photos."""

import csv
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.faces.network import NetworkReader
from eigenroom.faces.network.weights import FOLDER
from eigenroom.faces.overlap import shared
from eigenroom.faces.reader import ExactHint
from eigenroom.geometry.directions import wrapped_deg
from eigenroom.records import FaceHint
from eigenroom.simulator.people import generate_person
from eigenroom.simulator.portraits import portrait
from eigenroom.storage.photos import read_grey


@pytest.fixture(scope="module")
def reader():
    return NetworkReader()


@pytest.fixture(scope="module")
def person():
    return generate_person(1)


def rows_of(folder):
    with (folder / "labels.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("angles", [(0, 0, 0), (30, 0, 0), (-60, 15, 0), (0, -35, 0), (10, 30, 20), (-85, 0, 0)])
def test_finds_one_face_with_its_angles_and_points(reader, person, angles):
    view = portrait(person, *angles, noise=2)
    [face] = reader.find(view.grey)
    assert (face.yaw_deg, face.pitch_deg, face.roll_deg) == pytest.approx(angles, abs=7)
    assert shared(face.box, view.box) > 0.7
    assert np.abs(face.points_px - view.points_px).mean() < 0.03 * view.box[3]
    assert face.eyes_px == pytest.approx((79.5, 79.5), abs=2.5)


@pytest.mark.parametrize("yaw", [150, 180, -150])
def test_the_back_of_a_head_is_read_but_not_found(reader, person, yaw):
    view = portrait(person, yaw)
    [face] = reader.read([FaceHint(view.grey, view.box)])
    assert abs(wrapped_deg(face.yaw_deg - yaw)) < 35
    assert reader.find(view.grey) == []


def test_a_rough_hint_gives_the_same_answer_as_an_exact_one(reader, person):
    view = portrait(person, 20, -20, size_px=(112, 112), view_width_m=0.5)
    x, y, side, _ = view.box
    hints = [
        FaceHint(
            view.grey, (x + side * (across + (1 - scale) / 2), y + side * (down + (1 - scale) / 2), *[side * scale] * 2)
        )
        for across, down, scale in [(0, 0, 1), (0.5, 0, 1), (-0.4, 0.4, 1.4), (0.2, -0.3, 0.7)]
    ]
    assert np.ptp([(face.yaw_deg, face.pitch_deg) for face in reader.read(hints)], axis=0).max() < 3


@pytest.mark.parametrize("off", [0, 0.2, 0.55])
def test_a_head_that_has_left_its_exact_hint_is_still_read(reader, person, off):
    view = portrait(person, 20, -20, size_px=(112, 112), view_width_m=0.5)
    [face] = reader.read([ExactHint(view.grey, tuple(np.add(view.box, (off * view.box[3], 0, 0, 0))))])
    assert (face.yaw_deg, face.pitch_deg) == pytest.approx((20, -20), abs=7)
    assert shared(face.box, view.box) > 0.7


def test_answers_keep_their_places_among_hints_without_a_head(reader, person):
    view = portrait(person, 40)
    useless = [(np.nan, 0, 9, 9), (0, 0, 0, 0), (5000, 0, 40, 40), (0, 0, 1e30, 1e30), (0, 0, -40, -40)]
    hints = [FaceHint(view.grey, box) for box in useless] + [FaceHint(np.full_like(view.grey, 90), view.box)]
    faces = reader.read([*hints, FaceHint(view.grey, view.box)] * 20)
    assert [face is not None for face in faces] == ([False] * 6 + [True]) * 20
    assert reader.read([]) == []


def test_finds_every_face_of_a_crowd_in_a_large_picture(reader):
    cells = [portrait(generate_person(n), 12 * n - 50, size_px=(80, 80), view_width_m=0.45).grey for n in range(9)]
    faces = reader.find(np.tile(np.hstack(cells), (15, 1)))  # tall enough to be scanned in bands
    assert sorted((int(f.eyes_px[0] // 80), int(f.eyes_px[1] // 80)) for f in faces) == list(np.ndindex(9, 15))


def test_a_search_passes_over_known_faces_and_finds_the_rest(reader):
    grey = np.hstack([portrait(generate_person(n), 20, size_px=(80, 80), view_width_m=0.45).grey for n in (1, 2)])
    first, second = reader.find(grey)
    assert [face.box for face in reader.find(grey, known=[first.box])] == [pytest.approx(second.box, abs=1)]


@pytest.mark.parametrize("side", [40, 100, 1500])
def test_finds_a_face_that_fills_the_picture(reader, person, side):
    grey = cv2.resize(portrait(person, 10, view_width_m=0.3).grey[50:150, 30:130], (side, side))
    [face] = reader.find(grey)
    assert face.yaw_deg == pytest.approx(10, abs=7)


@given(st.integers(0, 90), st.integers(0, 300), st.integers(0, 255), st.integers(0, 40), st.sampled_from([None, 1, 70]))
def test_no_face_in_noise_of_any_size(reader, height, width, level, spread, least_face_px):
    grey = np.random.default_rng(level).normal(level, spread, (height, width)).clip(0, 255).astype(np.uint8)
    assert reader.find(grey, least_face_px) == []


def test_one_reader_serves_several_threads(reader, person):
    greys = [portrait(person, yaw).grey for yaw in (-40, 0, 40)] * 8
    with ThreadPoolExecutor(4) as pool:
        yaws = list(pool.map(lambda grey: reader.find(grey)[0].yaw_deg, greys))
    assert yaws == [reader.find(grey)[0].yaw_deg for grey in greys]


def test_the_weights_are_small_and_their_version_is_cheap():
    assert sum(path.stat().st_size for path in FOLDER.glob("*.onnx")) < 2_000_000
    program = "import sys; from eigenroom.faces.network import VERSION; sys.exit('onnxruntime' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_real_heads_from_another_camera(reader, data):
    rows = rows_of(data / "qmul")[::5]
    answers = [[(f.yaw_deg, f.pitch_deg) for f in reader.find(read_grey(data / "qmul" / row["path"]))] for row in rows]
    truth = [(float(row["yaw_deg"]), float(row["pitch_deg"])) for row in rows]
    yaw_error, pitch_error = np.abs(np.subtract([[*found, (0, 0)][0] for found in answers], truth)).mean(0)
    assert yaw_error < 14
    assert pitch_error < 9


def test_real_scenes_without_a_face(reader, data):
    counts = [len(reader.find(read_grey(data / "no_faces" / row["path"]))) for row in rows_of(data / "no_faces")]
    assert np.mean(counts) <= 0.03
