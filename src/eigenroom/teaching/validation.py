"""Cross-validation through the same reader that a room will use."""

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.faces.pose.examples import IN_CROP, Examples, Recipe
from eigenroom.faces.pose.methods import method_named
from eigenroom.faces.pose.methods.method import Described
from eigenroom.records import Face, FaceHint
from eigenroom.subspace.folds import FOLDS
from eigenroom.teaching.fitting import fit_model, place_of, runs
from eigenroom.teaching.report import Report, count_answers
from eigenroom.teaching.sorting import pose_titles


def cross_validate(examples: Examples, described: Described, recipe: Recipe) -> Report:
    """Teach all but a fifth of each pose and place, read that fifth, and so on round."""
    method, count = method_named(recipe.method), len(examples.crops)
    hints = [FaceHint(examples.crops[index], IN_CROP.box(), place_of(examples, index)) for index in range(count)]
    faces: list[Face | None] = [None] * count
    # Every pose loses the same run at once, or a person left out of one pose would still be known by the others.
    folds = runs(examples) % FOLDS
    for left_out in (folds == fold for fold in np.unique(folds)):
        reader = method.taught(fit_model(examples.only(~left_out), described.only(~left_out), recipe))
        for index in np.flatnonzero(left_out):
            [faces[index]] = reader.read([hints[index]])
    confusion = count_answers(_answers(faces, examples), examples.poses, examples.pose_count)
    error_deg = untaught_error_deg = None
    if examples.angles_deg is not None:
        error_deg = _mean_error_deg(faces, examples.angles_deg)
        untaught_error_deg = _mean_error_deg([method.untaught.read([hint])[0] for hint in hints], examples.angles_deg)
    return Report(pose_titles(examples), len(examples.places_m), confusion, error_deg, untaught_error_deg)


def _answers(faces: list[Face | None], examples: Examples) -> list[int | None]:
    """The pose that each reading names or, where poses have no names, lies nearest to."""
    if examples.names:
        return [examples.names.index(face.label) if face and face.label else None for face in faces]
    assert examples.angles_deg is not None
    views_deg = examples.cell_means(examples.angles_deg)[examples.places]
    return [
        int(np.linalg.norm(views - (face.yaw_deg, face.pitch_deg), axis=1).argmin()) if face else None
        for face, views in zip(faces, views_deg, strict=True)
    ]


def _mean_error_deg(faces: list[Face | None], angles_deg: Floats) -> tuple[float, float] | None:
    pairs = zip(faces, angles_deg, strict=True)
    errors_deg = [np.abs(truth_deg - (face.yaw_deg, face.pitch_deg)) for face, truth_deg in pairs if face]
    if not errors_deg:
        return None
    yaw_deg, pitch_deg = np.mean(errors_deg, axis=0).tolist()
    return yaw_deg, pitch_deg
