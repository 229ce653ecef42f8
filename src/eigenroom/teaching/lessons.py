"""Labelled pictures, and cutting the face out of each."""

from dataclasses import dataclass

from eigenroom.arrays import Pixels
from eigenroom.faces.pose.examples import CROP_PER_FACE, CROP_PX
from eigenroom.faces.pose.patches import Window
from eigenroom.faces.reader import FaceReader
from eigenroom.records import Box, FaceHint
from eigenroom.records.pictures import grey_of

CLEARLY_LARGER = 1.5  # than every other face, for it to be the one meant
LEAST_FACE_PX = 16


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    """One picture of a head in a known pose. Give the pose a name, angles, or both."""

    grey: Pixels | None  # None stands for a picture that could not be read; `problem` says why
    name: str | None = None  # such as a zone's
    angles_deg: tuple[float, float] | None = None  # yaw and pitch, relative to the ray from the lens
    floor_m: tuple[float, float] | None = None  # where the person stood
    box: Box | None = None  # roughly where the face is; None searches the picture
    source: str = "a picture"  # what messages call it
    problem: str | None = None

    def __post_init__(self) -> None:
        for field in ("angles_deg", "floor_m"):  # often rows of an array
            if (values := getattr(self, field)) is not None:
                object.__setattr__(self, field, tuple(values))


def face_crop(lesson: Lesson, finder: FaceReader) -> Pixels | str:
    """The crop around the face, or why there is none."""
    if lesson.grey is None:
        return lesson.problem or f"{lesson.source} could not be read."
    grey = grey_of(lesson.grey)
    if lesson.box is None:
        faces = sorted(finder.find(grey), key=lambda face: -face.box[3])
    else:
        faces = [face for face in finder.read([FaceHint(grey, lesson.box)]) if face]
    if not faces:
        return f"{lesson.source} shows no face."
    window = Window.on(faces[0].box)
    if len(faces) > 1 and window.face_px < CLEARLY_LARGER * faces[1].box[3]:
        return f"{lesson.source} shows {len(faces)} faces. Crop it to one, or give the face's box."
    if window.face_px < LEAST_FACE_PX:
        return f"{lesson.source} has a face under {LEAST_FACE_PX} pixels high."
    return window.cut(grey, CROP_PX, CROP_PER_FACE)
