"""Camera calibrations as OpenCV (YAML, XML, JSON) and ROS (YAML) save them.

`cv2.FileStorage` cannot read ROS's matrices and its errors name no remedy, so the reading is done here.
"""

import re
from collections.abc import Iterable, Iterator
from math import isfinite
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import yaml

from eigenroom.errors import InputError
from eigenroom.geometry import Camera, Lens
from eigenroom.storage.atomic import replacing
from eigenroom.storage.text import read_text

MOST_BYTES = 2 * 2**20
MAX_SIDE_PX = 100_000
MAX_DISTANCE_M = 500
LENS_MODELS = ("plumb_bob", "rational_polynomial")
# The names in OpenCV's samples, tutorials and interactive tool, and in ROS's CameraInfo, less case and underscores.
KEYS = {
    "image_width": ("imagewidth", "width"),
    "image_height": ("imageheight", "height"),
    "image_size": ("imagesize", "cameraresolution"),
    "camera_matrix": ("cameramatrix", "k"),
    "distortion_coefficients": ("distortioncoefficients", "distcoeffs", "distcoeff", "d"),
    "distortion_model": ("distortionmodel",),
    "fisheye_model": ("fisheyemodel",),
    "rvec": ("rvec",),
    "tvec": ("tvec",),
}
KEY_BY_SPELLING = {spelling: key for key, spellings in KEYS.items() for spelling in spellings}

Fields = dict[str, list[str]]  # each value as its words; a matrix's go row by row


def read_calibration(path: Path) -> Lens | Camera:
    """The lens in the file, or the whole camera if `rvec` and `tvec` (room to camera, in metres) place it."""
    text = read_text(path, MOST_BYTES).replace("\N{NO-BREAK SPACE}", " ").strip()
    try:
        fields = _parse(text)
        lens = _lens(fields)
        return _placed(lens, fields) if fields.keys() & {"rvec", "tvec"} else lens
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_calibration(path: Path, calibration: Lens | Camera) -> None:
    """Save in OpenCV's format: XML or JSON if the name ends so, else YAML."""
    lens = calibration.lens if isinstance(calibration, Camera) else calibration
    suffix = path.suffix.lower() if path.suffix.lower() in (".xml", ".json") else ".yml"
    storage = cv2.FileStorage(suffix, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    storage.write("image_width", int(lens.width_px))
    storage.write("image_height", int(lens.height_px))
    storage.write("camera_matrix", lens.matrix)
    storage.write("distortion_coefficients", np.array([lens.distortion + (0.0,) * (5 - len(lens.distortion))]))
    if isinstance(calibration, Camera):
        storage.write("rvec", cv2.Rodrigues(calibration.camera_from_room)[0])
        storage.write("tvec", -calibration.camera_from_room @ calibration.position_m.reshape(3, 1))
    with replacing(path) as file:
        file.write(storage.releaseAndGetString().encode())


def _parse(text: str) -> Fields:
    try:
        return _known(_xml_entries(text) if text.startswith("<") else _yaml_entries(text))
    except (yaml.YAMLError, ElementTree.ParseError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"line {mark.line + 1}: {vars(error)['problem']}" if mark else str(error).splitlines()[0]
        remedy = "Indent it with spaces alone" if mark and "\n\t" in text else "Mend it or save it again"
        raise InputError(f"it is not valid YAML, XML or JSON ({problem}). {remedy}.") from None


def _known(entries: Iterable[tuple[str, list[str]]]) -> Fields:
    fields: Fields = {}
    for spelling, words in entries:
        key = KEY_BY_SPELLING.get(spelling.lower().replace("_", ""))
        if key and fields.setdefault(key, words) != words:
            raise InputError(f"it has two different values for {key}. Keep one.")
    return fields


def _xml_entries(text: str) -> Iterator[tuple[str, list[str]]]:
    for element in ElementTree.fromstring(text):
        yield element.tag, (element.findtext("data") or element.text or "").split()


def _yaml_entries(text: str) -> Iterator[tuple[str, list[str]]]:
    text = re.sub(r"(?m)^%YAML.*$", "", text).expandtabs(4)  # neither OpenCV 4's "%YAML:1.0" nor tabs are YAML
    for document in yaml.compose_all(text, yaml.BaseLoader):
        if isinstance(document, yaml.MappingNode):
            yield from ((key.value, _words(value)) for key, value in document.value if isinstance(key.value, str))


def _words(node: yaml.Node, depth: int = 3) -> list[str]:
    """The words of a value, a list, a list of rows, or a matrix's `data`. No more is taken than a matrix can use."""
    if isinstance(node, yaml.ScalarNode):
        return [node.value]
    if isinstance(node, yaml.MappingNode):
        children = [value for key, value in node.value if key.value == "data"]
    else:
        children = node.value
    return [word for child in children[:16] for word in _words(child, depth - 1)] if depth else []


def _numbers(fields: Fields, key: str, counts: tuple[int, ...]) -> list[float]:
    if key not in fields:
        raise InputError(f"it has no {key}. Give a calibration saved by OpenCV, ROS or `eigenroom calibrate`.")
    if len(fields[key]) not in counts:
        wanted = " or ".join(map(str, counts))
        raise InputError(f"{key} must hold {wanted} number(s), not {len(fields[key])}. Write decimals with a point.")
    return [_number(key, word) for word in fields[key]]


def _number(key: str, word: str) -> float:
    try:
        if isfinite(number := float(word)):
            return number
    except ValueError:
        pass
    raise InputError(f"{key} holds {word[:30]!r}, which is not a number. Mend it or calibrate again.")


def _lens(fields: Fields) -> Lens:
    fx, _, cx, below_fx, fy, cy, *last_row = _numbers(fields, "camera_matrix", (9,))
    if fx < 1 or fy < 1:
        raise InputError("camera_matrix has no focal length, so the camera was never calibrated. Calibrate it.")
    if below_fx or last_row != [0, 0, 1]:
        raise InputError("camera_matrix must read fx 0 cx, 0 fy cy, 0 0 1, row by row. Transpose it if it is MATLAB's.")
    return Lens(*_size_px(fields), (fx, fy), (cx, cy), _distortion(fields))


def _size_px(fields: Fields) -> tuple[int, int]:
    if "image_size" in fields:
        width, height = _numbers(fields, "image_size", (2,))
    elif {"image_width", "image_height"} <= fields.keys():
        [width], [height] = _numbers(fields, "image_width", (1,)), _numbers(fields, "image_height", (1,))
    else:
        raise InputError("it does not say what size of picture it is for. Add image_width and image_height.")
    if not all(side.is_integer() and 0 < side <= MAX_SIDE_PX for side in (width, height)):
        raise InputError(f"{width:g}x{height:g} is no picture size. Mend image_width and image_height.")
    return int(width), int(height)


def _distortion(fields: Fields) -> tuple[float, ...]:
    model = "".join(fields.get("distortion_model", ())) or LENS_MODELS[0]
    if fields.get("fisheye_model", ["0"]) not in (["0"], ["false"]):
        model = "fisheye"
    if model.lower() not in LENS_MODELS:
        raise InputError(f"the lens model {model[:30]!r} is not supported. Calibrate with {' or '.join(LENS_MODELS)}.")
    coefficients = _numbers(fields, "distortion_coefficients", (0, 4, 5, 8, 12, 14))
    if any(coefficients[8:]):
        raise InputError("thin-prism and tilted-sensor distortion are not supported. Calibrate without them.")
    return tuple(coefficients[:8])


def _placed(lens: Lens, fields: Fields) -> Camera:
    rvec, tvec = (np.array(_numbers(fields, key, (3,))) for key in ("rvec", "tvec"))
    if np.abs(rvec).max() > 2 * np.pi:
        raise InputError("rvec is more than a full turn. Give it in radians.")
    if np.abs(tvec).max() > MAX_DISTANCE_M:
        raise InputError(f"tvec puts the camera over {MAX_DISTANCE_M} m away. Give it in metres.")
    camera_from_room = np.asarray(cv2.Rodrigues(rvec)[0], float)
    position_m = -camera_from_room.T @ tvec
    if position_m[2] <= 0:
        raise InputError(
            "rvec and tvec put the camera under the floor. Give them for room axes with z up, or remove them."
        )
    return Camera(lens, position_m, camera_from_room)
