"""Video whose pixels are not square: the same metres and angles, with boxes and masks in its own pixels."""

import shutil
import subprocess

import cv2
import numpy as np
import pytest

import eigenroom as package
from eigenroom.errors import InputError
from eigenroom.geometry import Lens

SQUEEZE = np.array([0.75, 1, 0.75, 1])


@pytest.fixture(scope="module")
def squeezed(program, workshop, tmp_path_factory):
    """The workshop's room, whose visit ends while they stand."""
    folder = tmp_path_factory.mktemp("squeezed")
    options = ["-t", "4.5", "-vf", "scale=960:720,setsar=4/3", "-preset", "ultrafast", "-crf", "12"]
    subprocess.run([program("ffmpeg"), "-i", workshop / "visit.mp4", *options, folder / "visit.mp4"], check=True)
    shutil.copy(workshop / "room.toml", folder)
    return folder


def test_a_room_and_its_recording(eigenroom, squeezed, visit):
    live = eigenroom("record", "room.toml", "take", "--headless", "--lossless", cwd=squeezed).records
    [person], [true] = live[-1]["people"], visit[0].truth(live[-1]["time_s"])
    assert (*person["floor_m"], *person["head_m"]) == pytest.approx((*true.floor_m, *true.head_m), abs=0.12)
    assert person["box"] == pytest.approx(SQUEEZE * true.box, abs=25)
    assert eigenroom("replay", "take", "--headless", cwd=squeezed).records == live


def test_tracking_and_its_masks(squeezed, visit, tmp_path):
    *_, record = package.track(squeezed / "visit.mp4", masks=tmp_path)
    [person], [true] = record.people, visit[0].truth(record.time_s)
    assert person.box == pytest.approx(SQUEEZE * true.box, abs=25)
    assert cv2.imread(str(tmp_path / f"{record.frame:06}.png")).shape[:2] == (720, 960)


def test_a_face(program, workshop, tmp_path):
    photo = workshop / "photos/s01/1.jpg"
    options = ["-vf", "scale=iw*3/4:ih,setsar=4/3"]
    subprocess.run([program("ffmpeg"), "-i", photo, *options, tmp_path / "face.mp4"], check=True)
    [expected], [record] = package.read_pose(photo), package.pose_records(tmp_path / "face.mp4")
    [face] = record["faces"]
    assert (*face["box"], face["yaw_deg"]) == pytest.approx((*SQUEEZE * expected.box, expected.yaw_deg), abs=3)


def test_a_lens_measured_in_the_stored_pixels_fits_the_stretched_picture():
    assert Lens(1440, 1080, (750, 1000), (719.5, 539.5)).resized(1920, 1080).focal_px == pytest.approx((1000, 1000))
    with pytest.raises(InputError, match="another shape"):
        Lens(1440, 1080, (999, 1000), (719.5, 539.5)).resized(1920, 1080)
