"""The slips that users make, none of which may cost them a file or give a wrong answer."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import ExifTags, Image

import eigenroom as package
from eigenroom.cli.console import record_lines, write_answers
from eigenroom.storage.masks import write_mask
from eigenroom.storage.photos import files_in

STORED = Path(__file__).parents[1] / "stored"
MASK = np.eye(4, dtype=np.uint8) * 255


@pytest.fixture
def photo(workshop):
    return workshop / "photos/s01/1.jpg"


def test_a_forgotten_output_name_costs_no_photo(eigenroom, workshop, photo, tmp_path):
    first, second = sorted(shutil.copytree(photo.parent, tmp_path / "photos").iterdir())[:2]
    assert "does not hold records" in eigenroom("pose", "-o", first, second, status=2).stderr
    assert first.read_bytes() == photo.read_bytes()


@pytest.mark.parametrize("name", ["visitors-1.gallery", "pose-model-1.npz", "room-1.toml"])
def test_records_replace_no_stored_file(tmp_path, name):
    path = Path(shutil.copy(STORED / name, tmp_path))
    with pytest.raises(package.InputError, match=name), record_lines(path) as write:
        write("{}")
    assert path.read_bytes() == (STORED / name).read_bytes()


@pytest.mark.parametrize("old", [b"", b"1,1,20.5,3\n", "room,frame\nZoë,0\n".encode(), b'{"frame": 0}\n\0\0'])
def test_records_replace_records(tmp_path, old):
    (tmp_path / "out").write_bytes(old)
    with record_lines(tmp_path / "out") as write:
        write("{}")
    assert (tmp_path / "out").read_text() == "{}\n"


def test_only_a_table_replaces_a_table(tmp_path):
    (path := tmp_path / "people.csv").write_text("room,frame\nhall,0\n")
    with pytest.raises(package.InputError, match=path.name), record_lines(path) as write:
        write("{}")
    assert path.read_text() == "room,frame\nhall,0\n"
    with record_lines(path, as_table=True) as write:
        write("room,frame")
    assert path.read_text() == "room,frame\n"


@pytest.mark.parametrize("job", ["pose", "track"])
def test_mistyped_inputs_cost_no_earlier_records(eigenroom, tmp_path, job):
    (tmp_path / "day.jsonl").write_text("precious\n")
    assert "typo.mp4" in eigenroom(job, "tpyo.mp4", "typo.mp4", "-o", "day.jsonl", cwd=tmp_path, status=2).stderr
    assert (tmp_path / "day.jsonl").read_text() == "precious\n"


def test_errors_that_waited_for_a_good_record_are_written_in_order(tmp_path):
    (tmp_path / "day.jsonl").write_text("old\n")
    with pytest.raises(typer.Exit, check=lambda ending: ending.exit_code == 2):
        write_answers([{"error": "a"}, {"faces": []}, {"error": "b"}], tmp_path / "day.jsonl")
    assert (tmp_path / "day.jsonl").read_text() == '{"error": "a"}\n{"faces": []}\n{"error": "b"}\n'


def test_records_are_not_mixed_into_the_rooms_table(eigenroom, workshop, tmp_path):
    shutil.copy(workshop / "visit.mp4", tmp_path)
    (tmp_path / "room.toml").write_text((workshop / "room.toml").read_text() + '\n[[output]]\nfile = "people.csv"\n')
    done = eigenroom("run", "room.toml", "--headless", "-o", "people.csv", cwd=tmp_path, status=2)
    assert "[[output]]" in done.stderr


def test_a_closed_pipe_does_not_cost_the_save(workshop, tmp_path):
    points = "x_px,y_px,x_m,y_m\n965,653,2.2,-1.3\n314,653,2.2,1.3\n424,409,4.0,1.3\n855,409,4.0,-1.3\n"
    (tmp_path / "points.csv").write_text(points)
    words = ["calibrate", "floor", "points.csv", workshop / "visit.mp4", "--camera-height-m", "2.5", "-o", "wide.yml"]
    with subprocess.Popen([sys.executable, "-m", "eigenroom", *words], cwd=tmp_path, stdout=subprocess.PIPE) as child:
        child.stdout.close()
    assert child.returncode == 0
    assert "rvec" in (tmp_path / "wide.yml").read_text()


def test_the_masks_of_two_videos_are_not_mixed(tmp_path):
    for frames in (5, 2):
        for number in range(frames):
            write_mask(tmp_path, number, MASK)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["000000.png", "000001.png"]


@pytest.mark.parametrize("name", ["000000.png", "000007.png"])
def test_masks_replace_no_other_pictures(tmp_path, name):
    write_mask(tmp_path, 0, MASK)
    Image.fromarray(~MASK).save(tmp_path / name)
    with pytest.raises(package.InputError, match="another folder"):
        write_mask(tmp_path, 0, MASK)
    assert (np.asarray(Image.open(tmp_path / name)) == ~MASK).all()


def test_a_closed_sub_folder_does_not_end_the_search(tmp_path, monkeypatch, caplog):
    def iterdir(folder):  # root may open anything
        if folder.name == "lost+found":
            raise PermissionError
        return (folder / name for name in os.listdir(folder))  # noqa: PTH208

    (tmp_path / "lost+found").mkdir()
    (tmp_path / "z.jpg").touch()
    monkeypatch.setattr(Path, "iterdir", iterdir)
    assert list(files_in(tmp_path)) == [tmp_path / "z.jpg"]
    assert "lost+found" in caplog.text


def test_a_photo_reads_the_same_however_it_is_given(photo, tmp_path):
    image, exif = Image.open(photo), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "phone.png", exif=exif)
    [expected] = package.read_pose(np.asarray(image))
    for given in (photo, str(photo), image, image.quantize(256), Image.open(tmp_path / "phone.png")):
        [face] = package.read_pose(given)
        assert (*face.box, face.yaw_deg) == pytest.approx((*expected.box, expected.yaw_deg), abs=2)


def test_a_torn_pillow_image_is_bad_input(photo, tmp_path):
    (tmp_path / "torn.jpg").write_bytes(photo.read_bytes()[:900])
    with pytest.raises(package.InputError, match="truncated"):
        package.read_pose(Image.open(tmp_path / "torn.jpg"))


def test_a_gallery_takes_one_picture_and_can_be_pickled(photo):
    gallery, image = package.Gallery(), Image.open(photo)
    gallery.enroll("s01", image.quantize(256))
    gallery.use(threshold=0.5)
    [identity] = pickle.loads(pickle.dumps(gallery)).identify(photo)
    assert identity.name == "s01"
    assert len(gallery.identify_crops(np.asarray(image.convert("RGB")))) == 1


def test_a_room_refuses_what_it_would_misread(workshop, photo):
    image = Image.open(photo).convert("RGB")
    for images, message in ((np.asarray(image), "each frame"), ([image.quantize(256)], "mode P")):
        with pytest.raises(package.InputError, match=message):
            next(package.run_room(workshop / "room.toml", images))


@pytest.mark.parametrize("jobs", [0, 1.5])
def test_jobs_are_counted_in_whole_cores(photo, jobs):
    with pytest.raises(package.InputError, match="jobs"):
        list(package.pose_records([photo], jobs=jobs))


@pytest.mark.parametrize("estimator", ["EigenspaceDensity", "ViewBasedClassifier"])
def test_components_are_not_a_share_of_the_variance(estimator):
    with pytest.raises(package.InputError, match="n_components"):
        getattr(package, estimator)(n_components=0.95).fit(np.eye(6), [0, 1] * 3)


def test_a_file_name_that_is_not_text_gives_a_room_name_that_is(photo, tmp_path):
    [record] = package.track(shutil.copy(photo, tmp_path / os.fsdecode(b"caf\xe9.jpg")))
    assert record.room.encode().endswith(b"caf?.jpg")
