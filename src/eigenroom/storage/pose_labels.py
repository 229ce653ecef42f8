"""The ways in which users label poses: a folder for each, or a table."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from eigenroom.errors import InputError
from eigenroom.storage.photos import files_in, read_grey
from eigenroom.storage.pose_table import NUMBER, Labelled, checked_angles, read_pose_table
from eigenroom.storage.tables import TABLE_IN_FOLDER
from eigenroom.teaching.lessons import Lesson

PLACE_FOLDER = re.compile(rf"x?({NUMBER})[,_ ]+y?({NUMBER})")
ANGLES_FOLDER = re.compile(rf"(?i)yaw[=_ ]?({NUMBER})[,_ ]*pitch[=_ ]?({NUMBER})")


def labelled_poses(inputs: Iterable[Path]) -> list[Labelled]:
    """Each photo with its lesson, whose picture is not read yet. A photo that is listed twice counts once."""
    found: dict[Path, Labelled] = {}
    for path in inputs:
        table = path / TABLE_IN_FOLDER if path.is_dir() else path
        for photo, lesson in _by_folder(path) if path.is_dir() and not table.is_file() else read_pose_table(table):
            _, earlier = found.setdefault(photo.resolve(), (photo, lesson))
            if (earlier.name, earlier.angles_deg) != (lesson.name, lesson.angles_deg):
                raise InputError(f"{photo} is listed with two different poses. Keep one.")
    return list(found.values())


def with_pictures(labelled: Iterable[Labelled]) -> Iterator[Lesson]:
    """Read the photos one at a time."""
    for photo, lesson in labelled:
        try:
            yield replace(lesson, grey=read_grey(photo))
        except InputError as error:
            yield replace(lesson, problem=str(error))


def _by_folder(folder: Path) -> Iterator[Labelled]:
    """POSE/photo, or PLACE/POSE/photo. A pose's folder is its name, or reads like `yaw-15_pitch0`."""
    inside = [path for path in sorted(folder.iterdir()) if path.is_dir() and not path.name.startswith((".", "__"))]
    if not inside:
        raise InputError(f"{folder} has no {TABLE_IN_FOLDER} and no folder for each pose, such as left/ and right/.")
    for photo in files_in(folder):
        if photo.parent == folder:
            logging.getLogger(__name__).warning("%s is in no pose's folder, so it was skipped.", photo)
    for path in inside:
        place = PLACE_FOLDER.fullmatch(path.name)
        poses = [pose for pose in sorted(path.iterdir()) if pose.is_dir() and not pose.name.startswith(".")]
        if place and poses:
            for pose in poses:
                yield from _of_one_pose(pose, (float(place[1]), float(place[2])))
        else:
            yield from _of_one_pose(path, None)


def _of_one_pose(folder: Path, floor_m: tuple[float, float] | None) -> Iterator[Labelled]:
    photos = list(files_in(folder))
    if not photos:
        raise InputError(f'The pose "{folder.name}" has no pictures in {folder}. Add some, or remove the folder.')
    if any(photo.parent != folder for photo in photos):
        raise InputError(
            f"{folder} holds further folders. Name a place's folder by its x and y in metres, such as 2.0,-0.5; "
            "give each person's folder of poses as an input of its own."
        )
    angles = ANGLES_FOLDER.fullmatch(folder.name)
    angles_deg = checked_angles(float(angles[1]), float(angles[2])) if angles else None
    name = None if angles else unicodedata.normalize("NFC", folder.name)  # macOS spells accents otherwise than a zone
    for photo in photos:
        yield photo, Lesson(None, name, angles_deg, floor_m, source=str(photo))
