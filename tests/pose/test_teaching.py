from dataclasses import replace

import numpy as np
import pytest

from eigenroom.errors import InputError
from eigenroom.faces.pose.methods import METHODS, method_named
from eigenroom.records import FaceHint
from eigenroom.room import validate_room
from eigenroom.runner.readers import load_reader
from eigenroom.storage.pose_model import write_pose_model
from eigenroom.teaching import Lesson, Recipe, layout_of, teach, validation

YAWS_DEG = {"left": -20, "centre": 0, "right": 20}
HERE, THERE = (2.0, -1.0), (2.0, 1.0)


def room_with(**changes):
    wide = {"source": "a.mp4", "position_m": [0.1, 0, 2.5], "tilt_deg": -29, "hfov_deg": 80}
    return validate_room({"wide": wide | changes, "screen": {"width_m": 3.05, "height_m": 2.44}})


def read(reader, shot, floor_m=None):
    return reader.read([FaceHint(shot.grey, shot.box, floor_m)])[0]


def reader_of(model):
    return method_named(model.recipe.method).taught(model)


@pytest.fixture(scope="module")
def named(shots):
    return [Lesson(shot.grey, name, box=shot.box) for name, portraits in shots.items() for shot in portraits]


@pytest.fixture(scope="module")
def by_place(named):
    """The same looks have opposite names at the two places, so only the place can tell."""
    opposite = {"left": "right", "centre": "centre", "right": "left"}
    there = [replace(lesson, name=opposite[lesson.name], floor_m=THERE) for lesson in named]
    return [*(replace(lesson, floor_m=HERE) for lesson in named), *there]


@pytest.fixture(scope="module")
def placed_model(by_place):
    return teach(by_place, Recipe("pixels"), layout_of(room_with()))[0]


@pytest.mark.parametrize("kind", ["view-based", "parametric"])
@pytest.mark.parametrize("method", METHODS)
def test_names_new_pictures_and_still_gives_angles(named, shoot, method, kind):
    model, report = teach(named, Recipe(method, kind))
    faces = {name: read(reader_of(model), shoot(yaw_deg, view_width_m=0.5)) for name, yaw_deg in YAWS_DEG.items()}

    assert (report.pictures, report.accuracy) == (15, 1)
    assert [face.label for face in faces.values()] == list(YAWS_DEG)
    assert [face.yaw_deg for face in faces.values()] == pytest.approx(list(YAWS_DEG.values()), abs=12)


@pytest.mark.parametrize(("recipe", "within_deg"), [(Recipe("network"), 4), (Recipe("pixels", "parametric"), 8)])
def test_taught_angles_hold_between_the_poses(named, shoot, caplog, recipe, within_deg):
    """This user's labels lie 8° to the right of the truth, as if their head pointed beside what they look at."""
    model, report = teach([replace(each, name=None, angles_deg=(YAWS_DEG[each.name] + 8, 0)) for each in named], recipe)
    face = read(reader_of(model), shoot(10))

    assert face.yaw_deg == pytest.approx(18, abs=within_deg)
    assert face.label is None
    assert report.error_deg[0] < 3 < report.untaught_error_deg[0]
    assert not caplog.text


@pytest.mark.parametrize("method", METHODS)
def test_a_head_turned_away_gets_no_taught_name(named, shoot, method):
    face = read(reader_of(teach(named, Recipe(method))[0]), shoot(65))

    assert face.label is None
    assert face.yaw_deg == pytest.approx(65, abs=20)


def test_a_taught_pixel_model_sees_no_face_in_the_back_of_a_head(placed_model, shoot):
    assert read(reader_of(placed_model), shoot(180), HERE) is None


@pytest.mark.parametrize("method", METHODS)
def test_labels_that_mean_nothing_score_as_chance(named, method):
    _, report = teach([replace(lesson, name="abc"[index % 3]) for index, lesson in enumerate(named)], Recipe(method))
    assert not report.better_than_chance


def test_the_place_decides_between_like_pictures(placed_model, shoot):
    reader, shot = reader_of(placed_model), shoot(-20)
    assert [read(reader, shot, place).label for place in (HERE, THERE)] == ["left", "right"]


def test_places_need_their_room(by_place):
    with pytest.raises(InputError, match="--room"):
        teach(by_place)


def test_another_layout_is_refused_but_another_aim_is_not(placed_model, tmp_path, shoot):
    write_pose_model(tmp_path / "pose.npz", placed_model)

    assert read(load_reader(None, tmp_path / "pose.npz", room_with(pan_deg=5)), shoot(20), HERE).label == "right"
    with pytest.raises(InputError, match=r"another layout: the wide camera was at \[0.1, 0.0, 2.5\]"):
        load_reader(None, tmp_path / "pose.npz", room_with(position_m=[0.1, 0.7, 2.5]))


@pytest.mark.parametrize(("method", "version"), [(None, "older"), ("network", None)])
def test_a_model_outlives_its_features(placed_model, tmp_path, shoot, caplog, method, version):
    ruined = tuple(replace(space, means=space.means[::-1]) for space in placed_model.spaces.models)
    old = replace(placed_model, spaces=replace(placed_model.spaces, models=ruined))
    write_pose_model(tmp_path / "pose.npz", replace(old, features_version=version or old.features_version))

    assert read(load_reader(method, tmp_path / "pose.npz"), shoot(20), THERE).label == "left"
    assert "refitted" in caplog.text


def test_unusable_pictures_are_skipped_with_their_reason(named, shoot):
    blank = Lesson(np.full((160, 160), 99, np.uint8), "left", source="wall.png")
    crowd = Lesson(np.hstack([shoot(0).grey] * 2), "left", source="pair.png")
    _, report = teach([*named, blank, crowd], Recipe("pixels"))

    assert report.pictures == 15
    assert [reason.split(".png ")[1][:13] for reason in report.skipped] == ["shows no face", "shows 2 faces"]


def test_an_unknown_method_is_named():
    with pytest.raises(InputError, match=r'no pose method "pixel"\. Choose from: network, pixels'):
        load_reader("pixel")


def test_teaching_one_row_of_targets_leaves_pitch_readable(shots, shoot):
    lessons = [Lesson(shot.grey, name, (YAWS_DEG[name], 0), box=shot.box) for name in shots for shot in shots[name]]
    reader = reader_of(teach(lessons, Recipe("network"))[0])
    pitches_deg = [read(reader, shoot(0, pitch_deg=pitch_deg)).pitch_deg for pitch_deg in (-15, 15)]
    assert np.diff(pitches_deg) == pytest.approx(30, abs=6)


def test_a_name_taught_at_many_pitches_holds_at_all_of_them_after_saving(shoot, tmp_path):
    pitches_deg = (-35, -18, 0, 18, 35)
    lessons = [Lesson(shoot(yaw, 1, pitch).grey, name) for name, yaw in YAWS_DEG.items() for pitch in pitches_deg]
    write_pose_model(tmp_path / "a.npz", teach(lessons)[0])
    reader = load_reader(model=tmp_path / "a.npz")
    assert [read(reader, shoot(-20, 2, pitch)).label for pitch in pitches_deg] == ["left"] * 5
    assert read(reader, shoot(75)).label is None


def test_one_name_for_both_sides_is_told_from_the_poses_between_them(named, shoot):
    aside = [Lesson(shoot(yaw, turn).grey, "away") for yaw in (-55, 55) for turn in range(2)]
    reader = reader_of(teach([*named, *aside, Lesson(shoot(60).grey, "away")])[0])
    assert [read(reader, shoot(yaw, 7)).label for yaw in (-55, -20, 0, 20, 55)] == ["away", *YAWS_DEG, "away"]


def test_cross_validation_leaves_a_person_out_of_every_pose_at_once(named, monkeypatch):
    """Three people give one picture of each pose. Their pitch tells them apart."""
    lessons = [replace(lesson, angles_deg=(0, index % 5)) for index, lesson in enumerate(named) if index % 5 < 3]
    fit, taught = validation.fit_model, []

    def noting(examples, *rest):
        taught.append(set(examples.angles_deg[:, 1]))
        return fit(examples, *rest)

    monkeypatch.setattr(validation, "fit_model", noting)
    teach(lessons)
    assert taught == [{1, 2}, {0, 2}, {0, 1}]


def test_mirrored_angles_and_names_that_are_no_zone_are_pointed_out(named, tmp_path, caplog):
    room = validate_room(
        {
            "wide": {"source": "a.mp4", "hfov_deg": 80, "position_m": [0, 0, 2]},
            "screen": {"width_m": 3, "height_m": 2, "zones": ["left", "center", "right"]},
        }
    )
    lessons = [replace(lesson, angles_deg=(-YAWS_DEG[lesson.name], 0)) for lesson in named]
    write_pose_model(tmp_path / "pose.npz", teach(lessons, layout=layout_of(room))[0])
    load_reader(None, tmp_path / "pose.npz", room)

    assert "against their labels. Here yaw +" in caplog.text
    assert caplog.text.count("no zone: centre. To do so, a pose must be named one of: left, center, right, away") == 2


def test_lessons_may_be_colour_pictures_and_rows_of_an_array(shots):
    lessons = [Lesson(shot.rgb, None, np.array([YAWS_DEG[name], 0])) for name in shots for shot in shots[name][:3]]
    assert teach(lessons)[1].pictures == 9
