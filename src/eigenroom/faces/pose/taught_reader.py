"""Joining a taught model to the reader for strangers, which knows the poses that were not taught."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.faces.pose.model import Place, PoseModel
from eigenroom.faces.reader import FaceReader
from eigenroom.records import Box, Face, FaceHint

# How far outside the taught poses, in yaw and pitch, the model still has the whole say, and where its say ends.
FAMILIAR_DEG = np.array([20.0, 25.0])
FADED_AT = 2.5  # times that
GOOD_MATCH = 0.97  # a face's score
DEGREES_PER_UNIT = 10.0


def with_angles(face: Face) -> Floats:
    """What is taught of a face: its features, scaled to length 1, and the angles that the reader saw in them."""
    assert face.features is not None
    features = face.features / max(float(np.linalg.norm(face.features)), 1e-9)
    return np.append(features, (face.yaw_deg / DEGREES_PER_UNIT, face.pitch_deg / DEGREES_PER_UNIT)).astype(np.float32)


class TaughtReader:
    """A head turned far from every taught pose keeps the untaught reading, so looking away is still seen."""

    def __init__(self, untaught: FaceReader, model: PoseModel) -> None:
        self._untaught, self._model = untaught, model

    def find(self, grey: Pixels, least_face_px: float | None = None, known: Sequence[Box] = ()) -> list[Face]:
        return [self._judged(face, None) for face in self._untaught.find(grey, least_face_px, known)]

    def read(self, hints: Sequence[FaceHint]) -> list[Face | None]:
        faces = self._untaught.read(hints)
        return [face and self._judged(face, hint.floor_m) for face, hint in zip(faces, hints, strict=True)]

    def _judged(self, face: Face, floor_m: Place) -> Face:
        model, untaught_deg = self._model, np.array([face.yaw_deg, face.pitch_deg])
        strangeness = _strangeness(face, model, floor_m)
        if strangeness >= FADED_AT:
            return face
        verdict = model.judge(with_angles(face), floor_m, untaught_deg)
        label = model.names[verdict.pose] if model.names and strangeness <= 1 else None
        if verdict.angles_deg is None:
            return replace(face, label=label)
        say = min((FADED_AT - strangeness) / (FADED_AT - 1), 1)
        yaw_deg, pitch_deg = (untaught_deg + say * (verdict.angles_deg - untaught_deg)).tolist()
        return replace(face, yaw_deg=yaw_deg, pitch_deg=min(max(pitch_deg, -90), 90), label=label)


class SecondOpinion:
    """A reader that knows only the taught poses would take a head turned right away for the nearest of them.

    So where its match is poor, the untaught reader is asked too, and has the say if it sees a pose far from those.
    """

    def __init__(self, taught: FaceReader, untaught: FaceReader, model: PoseModel) -> None:
        self._taught, self._untaught, self._model = taught, untaught, model

    def find(self, grey: Pixels, least_face_px: float | None = None, known: Sequence[Box] = ()) -> list[Face]:
        found = self._taught.find(grey, least_face_px)
        checked = [self._checked(face, FaceHint(grey, face.box)) or face for face in found]
        return checked or self._untaught.find(grey, least_face_px, known)

    def read(self, hints: Sequence[FaceHint]) -> list[Face | None]:
        return [self._checked(face, hint) for face, hint in zip(self._taught.read(hints), hints, strict=True)]

    def _checked(self, face: Face | None, hint: FaceHint) -> Face | None:
        if face and face.score > GOOD_MATCH:
            return face
        [other] = self._untaught.read([hint])
        return other if face is None or (other and _strangeness(other, self._model, hint.floor_m) > 1) else face


def _strangeness(untaught: Face, model: PoseModel, floor_m: Place) -> float:
    """How far a face's untaught angles lie outside the span of the taught poses; 1 is the edge of the familiar."""
    taught_deg, face_deg = model.untaught_deg, np.array([untaught.yaw_deg, untaught.pitch_deg])
    assert taught_deg is not None
    there_deg = taught_deg.reshape(-1, 2) if floor_m is None else model.near(floor_m, taught_deg)
    outside_deg = np.maximum(there_deg.min(axis=0) - face_deg, face_deg - there_deg.max(axis=0))
    outside_deg -= 0 if model.spread_deg is None else model.spread_deg  # "left" may be taught at every pitch
    return max(float((outside_deg / FAMILIAR_DEG).max()), 0.0)
