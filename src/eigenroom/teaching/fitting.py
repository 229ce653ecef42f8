"""From described examples to a pose model."""

from dataclasses import replace
from functools import partial

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.faces.pose.examples import Examples, Recipe
from eigenroom.faces.pose.methods import method_named
from eigenroom.faces.pose.methods.method import Described
from eigenroom.faces.pose.model import Place, PoseModel
from eigenroom.subspace import Classifier, Eigenspace, Located, Parametric, ViewBased
from eigenroom.subspace.classifier import Fit
from eigenroom.subspace.folds import FOLDS, Indices

LEAST_SPAN_DEG = 8.0  # poses that differ by less in yaw, or in pitch, do not differ in it
LEAST_REGRESSED_DEG = 25.0  # the span of each angle
SPREAD_SHARE = 0.8  # of the examples, so that a few stray ones do not widen what counts as taught
CORRECTION_COMPONENTS = 48
RIDGES = np.logspace(-4, 1, 11)  # in units of the greatest variance


def fit_model(examples: Examples, described: Described, recipe: Recipe) -> PoseModel:
    method, rows = method_named(recipe.method), described.examples
    untaught_deg = _per_example(described.untaught_deg, rows)
    groups = runs(examples)[rows]
    fit = _classifier(examples, recipe, untaught_deg)
    places_m = examples.places_m[examples.places[rows]]
    spaces = Located.fit(fit, described.features, examples.poses[rows], places_m, recipe.neighbours, groups)
    poses_deg = examples.cell_means(untaught_deg)
    strays_deg = np.abs(untaught_deg - poses_deg[examples.places, examples.poses])
    model = PoseModel(
        recipe,
        method.version,
        spaces,
        examples.names,
        untaught_deg=poses_deg,
        spread_deg=np.quantile(strays_deg, SPREAD_SHARE, axis=0),
        examples=examples,
    )
    if examples.angles_deg is None:
        return model
    features = _per_example(described.features, rows)
    if method.refines_angles:
        model = replace(model, correction=_correction(features, examples.angles_deg, untaught_deg))
    first_deg = [
        model.first_estimate_deg(features[index], place_of(examples, index), untaught_deg[index])
        for index in range(len(features))
    ]
    return replace(model, offsets_deg=examples.cell_means(examples.angles_deg - np.array(first_deg)))


def runs(examples: Examples) -> Indices:
    """Cut each pose and place's pictures, in their given order, into a few runs that are left out together.

    Neighbouring pictures are often one person's, or frames of one moment. Judging one by the next would flatter.
    """
    cells = examples.cells()
    order, counts = np.argsort(cells, kind="stable"), np.bincount(cells)
    ranks = np.empty(len(cells), int)
    ranks[order] = np.arange(len(cells)) - (np.cumsum(counts) - counts)[cells[order]]
    groups: Indices = cells * FOLDS + ranks * np.minimum(counts[cells], FOLDS) // counts[cells]
    return groups


def place_of(examples: Examples, index: int) -> Place:
    place_m = examples.places_m[examples.places[index]].tolist()
    return (place_m[0], place_m[1]) if place_m else None


def _classifier(examples: Examples, recipe: Recipe, untaught_deg: Floats) -> Fit[Classifier]:
    method = method_named(recipe.method)
    if recipe.kind == "view-based":
        return partial(ViewBased.fit_spaces, n_components=recipe.components or method.components)
    poses_deg = examples.cell_means(untaught_deg if examples.angles_deg is None else examples.angles_deg).mean(axis=0)
    spans_deg = np.ptp(poses_deg, axis=0)
    poses_deg = np.where(spans_deg < min(LEAST_SPAN_DEG, spans_deg.max()), poses_deg.mean(axis=0), poses_deg)
    return partial(
        Parametric.fit_spaces, poses=poses_deg, n_components=recipe.components or method.parametric_components
    )


def _per_example(values: Floats, examples: Indices) -> Floats:
    """The mean over each example's copies, which lie in neighbouring rows."""
    _, starts, counts = np.unique(examples, return_index=True, return_counts=True)
    means: Floats = np.add.reduceat(values, starts) / counts[:, None].astype(values.dtype)
    return means


def _correction(features: Floats, angles_deg: Floats, untaught_deg: Floats) -> Floats:
    """Only a constant, unless the examples vary in both angles: one row of targets says nothing of other heights."""
    errors_deg = angles_deg - untaught_deg
    if np.ptp(angles_deg, axis=0).min() < LEAST_REGRESSED_DEG:
        return np.vstack([np.zeros((features.shape[1], 2)), errors_deg.mean(axis=0)])
    return _ridge_regression(features, errors_deg)


def _ridge_regression(features: Floats, targets: Floats) -> Floats:
    """(N + 1, D) weights, the last row a constant. Each target gets the ridge with the least leave-one-out error."""
    space = Eigenspace.fit(features.astype(np.float64), CORRECTION_COMPONENTS)
    coefficients, centred = space.project(features), targets - targets.mean(axis=0)
    scatters = space.variances * (len(features) - 1)
    gains = 1 / (scatters + RIDGES[:, None] * scatters.max(initial=0))  # (ridges, M)
    weights = gains[:, :, None] * (coefficients.T @ centred)
    leverages = gains @ np.square(coefficients).T + 1 / len(features)
    errors = np.square((coefficients @ weights - centred) / (1 - leverages[:, :, None])).mean(axis=1)
    slopes = space.basis.T @ weights[errors.argmin(axis=0), :, np.arange(targets.shape[1])].T
    return np.vstack([slopes, targets.mean(axis=0) - space.mean @ slopes])
