import os
import tomllib
import zipfile

import cv2
import numpy as np
import pytest

from eigenroom.storage.pose_model import read_pose_model, write_pose_model


@pytest.fixture
def model(folder, eigenroom, tmp_path):
    eigenroom("teach", folder, "--method", "pixels", "-o", tmp_path / "pose.npz")
    return tmp_path / "pose.npz"


def test_reports_saves_and_is_used(folder, eigenroom, shoot, tmp_path):
    cv2.imwrite(str(tmp_path / "new.png"), shoot(20).grey)

    taught = eigenroom("teach", folder, "-o", "pose.npz", cwd=tmp_path)
    line = tomllib.loads(taught.stderr[taught.stderr.index("[pose]") :])["pose"]["model"]
    [record] = eigenroom("pose", tmp_path / "new.png", "--model", line).records

    assert "Cross-validated accuracy: 100.0% (15 of 15)" in taught.stdout
    assert record["faces"][0]["label"] == "right"


def test_failed_runs_leave_the_old_model_whole(folder, eigenroom, model):
    before = model.read_bytes()
    for number in range(5):  # now two poses look the same
        (folder / "left" / f"{number}.png").write_bytes((folder / "right" / f"{number}.png").read_bytes())
    poor = eigenroom("teach", folder, "--method", "pixels", "--least-accuracy", 0.9, "-o", model, status=2)
    (folder / "left" / "0.png").write_text("not a picture")
    for number in (1, 2):
        cv2.imwrite(str(folder / "left" / f"{number}.png"), np.zeros((90, 90), np.uint8))
    few = eigenroom("teach", folder, "-o", model, status=2)

    assert "under 90%, so nothing was saved" in poor.stderr
    assert '"left" has 2 of 5' in few.stderr
    assert model.read_bytes() == before


def test_an_interrupted_save_leaves_the_old_model_whole(model, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    before, loaded = model.read_bytes(), read_pose_model(model)
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_pose_model(model, loaded)

    assert model.read_bytes() == before
    assert sorted(path.name for path in model.parent.iterdir()) == ["pose.npz", "poses"]


def test_a_model_is_taught_again_from_its_own_crops(eigenroom, model):
    assert "15 of 15" in eigenroom("teach", model, "--parametric", "-o", model).stdout
    assert (read_pose_model(model).recipe.method, read_pose_model(model).recipe.kind) == ("pixels", "parametric")


def test_writes_over_nothing_but_a_model(folder, eigenroom):
    assert "not a sound pose model" in eigenroom("teach", folder, "-o", folder / "left" / "0.png", status=2).stderr


def test_a_workbook_is_not_taken_for_a_model(eigenroom, tmp_path):
    zipfile.ZipFile(tmp_path / "labels.xlsx", "w").close()
    assert "Save its sheet as CSV" in eigenroom("teach", tmp_path / "labels.xlsx", status=2).stderr
