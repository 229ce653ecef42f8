import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.errors import InputError
from eigenroom.geometry import Camera, Lens
from eigenroom.storage.calibration_file import read_calibration, write_calibration

LENS = Lens(640, 480, (500.0, 510.0), (320.5, 240.25), (-0.25, 0.125, 0.001, 0.002, 0.0))
CAMERA = Camera.aimed(LENS, [0.1, 0.7, 2.5], pan_deg=10, tilt_deg=-29, roll_deg=2)
PLAIN = """image_width: 640
image_height: 480
camera_matrix:
  rows: 3
  cols: 3
  data: [500, 0, 320.5, 0, 510, 240.25, 0, 0, 1]
distortion_coefficients:
  data: [-0.25, 0.125, 1e-3, 2e-03, 0.]
"""


def read(folder, content):
    path = folder / "camera.yml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_calibration(path)


@pytest.mark.parametrize(("name", "pixel"), [("opencv.yml", (588.992, 359.247)), ("ros.yaml", (502.827, 342.126))])
def test_real_files_project_as_opencv_does(data, name, pixel):
    lens = read_calibration(data / "calibration" / name)
    np.testing.assert_allclose(lens.project(np.array([1, 0.5, 2])), pixel, atol=1e-3)


@pytest.mark.parametrize("name", ["camera.yml", "camera.xml", "camera.json"])
def test_opencv_reads_what_we_write_and_so_do_we(tmp_path, name):
    write_calibration(tmp_path / name, CAMERA)
    assert (tmp_path / name).read_text().startswith("{") == name.endswith(".json")
    storage = cv2.FileStorage(str(tmp_path / name), cv2.FILE_STORAGE_READ)
    matrices = [storage.getNode(key).mat() for key in ("rvec", "tvec", "camera_matrix", "distortion_coefficients")]
    points_m = np.array([[3.0, 0.2, 0.0], [2.0, -0.5, 1.6]])
    pixels = cv2.projectPoints(points_m, *matrices)[0][:, 0]

    np.testing.assert_allclose(CAMERA.project(points_m), pixels, atol=1e-6)
    np.testing.assert_allclose(read_calibration(tmp_path / name).project(points_m), pixels, atol=1e-6)


@pytest.mark.parametrize("suffix", [".yml", ".xml", ".json"])
def test_reads_the_names_of_opencvs_interactive_tool(tmp_path, suffix):
    storage = cv2.FileStorage(suffix, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    storage.write("cameraResolution", np.array([640, 480], np.int32))
    storage.write("cameraMatrix", LENS.matrix)
    storage.write("dist_coeffs", np.array(LENS.distortion))
    assert read(tmp_path, storage.releaseAndGetString()) == LENS


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "%YAML:1.0\n" + PLAIN,
        "%YAML 1.2\n---\n" + PLAIN + "---\n",
        "\ufeff# Zoë's camera\n%YAML:1.0\n---\n" + PLAIN.replace("\n", "\r\n"),
        ("%YAML:1.0\n" + PLAIN).replace("\n", "\r"),
        PLAIN.replace("\n  ", "\n\t"),
        PLAIN.replace(": ", ":\xa0"),
        "width: 640\nheight: 480\nK: [[500, 0, 320.5], [0, 510, 240.25], [0, 0, 1]]\nD: [-.25, .125, .001, .002, 0]",
    ],
)
def test_spellings_give_the_same_lens(tmp_path, text):
    assert read(tmp_path, text) == LENS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no camera_matrix"),
        (PLAIN.replace("image_width", "wide"), "Add image_width"),
        (PLAIN.replace("500", "0"), "never calibrated"),
        (PLAIN.replace("320.5", "320,5"), "not 10"),
        (PLAIN.replace("320.5", ".Nan"), "not a number"),
        (PLAIN.replace("320.5, 0, 510, 240.25, 0, 0", "0, 0, 510, 0, 320.5, 240.25"), "Transpose"),
        (PLAIN + "distortion_model: equidistant", "'equidistant' is not supported"),
        (PLAIN + "fisheye_model: 1", "'fisheye' is not supported"),
        (PLAIN + "image_width: 1280", "two different values"),
        (PLAIN + "rvec: [1.5, 0, 0]", "no tvec"),
        (PLAIN + "rvec: [1.5, 0, 0]\ntvec: [0, 2500, 100]", "in metres"),
        (PLAIN + "rvec: [0, 0, 0]\ntvec: [0, 0, 0.4]", "under the floor"),
        (PLAIN.replace("\n  ", "\n\t", 1), "spaces alone"),
        (PLAIN[:-4], "line 8"),
        ("[a" + ", [" * 1100, "not valid"),
        (PLAIN.encode("utf-16"), "Save it as UTF-8"),
        (" " * 3_000_000, "too large"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_bad_files_name_their_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


@given(suffix=st.sampled_from([".yml", ".xml"]), at=st.integers(0, 900), cut=st.integers(0, 30), junk=st.text())
def test_a_damaged_file_is_read_or_refused(tmp_path, suffix, at, cut, junk):
    write_calibration(tmp_path / f"whole{suffix}", CAMERA)
    whole = (tmp_path / f"whole{suffix}").read_text()
    try:
        calibration = read(tmp_path, whole[:at] + junk + whole[at + cut :])
    except InputError as error:
        assert "camera.yml" in str(error)
    else:
        assert np.isfinite(getattr(calibration, "lens", calibration).matrix).all()
