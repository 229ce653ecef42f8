"""Teaching a model, and fitting an old one again."""

import logging
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.errors import InputError
from eigenroom.faces.pose.examples import Examples, Recipe
from eigenroom.faces.pose.methods import DEFAULT, method_named
from eigenroom.faces.pose.methods.method import Described
from eigenroom.faces.pose.model import Layout, PoseModel
from eigenroom.teaching.fitting import LEAST_SPAN_DEG, fit_model
from eigenroom.teaching.layout import warn_of_idle_names
from eigenroom.teaching.lessons import Lesson, face_crop
from eigenroom.teaching.report import Report
from eigenroom.teaching.sorting import check_counts, pose_titles, sort_lessons
from eigenroom.teaching.validation import cross_validate

MOST_PICTURES = 30_000
SENSES = ("yaw + is the person's own right, with the nose towards the picture's left", "pitch + is up")
OPPOSED = -0.7  # a correlation


def teach(
    lessons: Iterable[Lesson], recipe: Recipe | None = None, layout: Layout | None = None
) -> tuple[PoseModel, Report]:
    """Learn pose eigenspaces, and measure them by cross-validation. Nothing is written.

    Args:
        lessons: close-ups or photos, each with its pose's name, its angles or both, and optionally the floor place.
            They are taken one at a time and only a small crop is kept, so a generator holds memory flat. Give them
            in the order they were taken. Each pose needs 3 usable pictures at each place; measured places within
            0.3 m of each other count as one. A name that is a zone's decides the zone when the model is used;
            with angles alone, the room's geometry does.
        recipe: the method and the kind of eigenspace. The default is the network's features, view-based.
        layout: `layout_of(room)`. It is needed where there are several places.

    Returns:
        The model, for `storage.pose_model.write_pose_model`, and the report.

    Raises:
        InputError: naming each pose and place that lacks usable pictures.
    """
    recipe = recipe or Recipe()
    method_named(recipe.method)  # refuse a wrong name before the long work
    examples, skipped = gather_examples(lessons)
    if len(examples.places_m) > 1 and not layout:
        raise InputError(
            "Places on the floor belong to one room. Name it with --room, or ignore them with --no-places."
        )
    warn_of_idle_names(examples.names, layout or {})
    tied = examples.places_m.size > 0 or bool(examples.names)
    model, report = _validated(examples, recipe, layout if layout and tied else {})
    return model, replace(report, skipped=skipped)


def teach_again(model: PoseModel, recipe: Recipe) -> tuple[PoseModel, Report]:
    """As `teach`, from a model's own crops."""
    assert model.examples is not None
    return _validated(model.examples, recipe, model.layout)


def refit(model: PoseModel, method: str) -> PoseModel:
    """Fit a model's own crops with today's features of a method, without measuring the result."""
    assert model.examples is not None
    recipe = model.recipe.changed(method=method)
    return replace(fit_model(*describe(model.examples, recipe), recipe), layout=model.layout)


def check_picture_count(count: int) -> None:
    if count > MOST_PICTURES:
        raise InputError(f"Teaching takes at most {MOST_PICTURES:,} pictures. Leave some out.")


def gather_examples(lessons: Iterable[Lesson]) -> tuple[Examples, tuple[str, ...]]:
    """Cut out the faces and sort them. Also returns why each unusable picture was left out."""
    finder = method_named(DEFAULT).untaught
    labels: list[Lesson] = []
    crops: list[Pixels | None] = []
    skipped: list[str] = []
    for lesson in lessons:
        check_picture_count(len(labels) + 1)
        crop = face_crop(lesson, finder)
        if isinstance(crop, str):
            logging.getLogger(__name__).warning("Skipped: %s", crop)
            skipped.append(crop)
        labels.append(replace(lesson, grey=None))
        crops.append(None if isinstance(crop, str) else crop)
    return sort_lessons(labels, crops), tuple(skipped)


def describe(examples: Examples, recipe: Recipe) -> tuple[Examples, Described]:
    """The examples that the method can read, and their features."""
    described = method_named(recipe.method).describe(examples)
    seen = np.isin(np.arange(len(examples.crops)), described.examples)
    check_counts(examples.poses, examples.places, seen, pose_titles(examples), examples.places_m)
    return examples.only(seen), described.only(seen)


def _validated(examples: Examples, recipe: Recipe, layout: Layout) -> tuple[PoseModel, Report]:
    examples, described = describe(examples, recipe)
    _warn_of_opposite_signs(examples, described)
    return replace(fit_model(examples, described, recipe), layout=layout), cross_validate(examples, described, recipe)


def _warn_of_opposite_signs(examples: Examples, described: Described) -> None:
    """Data sets differ in their signs. Mirrored labels are learnt as well as true ones, so no accuracy shows them."""
    if examples.angles_deg is None:
        return
    for sense, given, seen in zip(
        SENSES, examples.angles_deg[described.examples].T, described.untaught_deg.T, strict=True
    ):
        if min(np.ptp(given), np.ptp(seen)) >= LEAST_SPAN_DEG and np.corrcoef(given, seen)[0, 1] < OPPOSED:
            logging.getLogger(__name__).warning(
                "The heads turn against their labels. Here %s. Change that angle's sign, and teach again.", sense
            )
