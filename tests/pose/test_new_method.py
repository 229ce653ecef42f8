"""A feature extractor is one module and one name. The manual's example is such a module."""

import sys
from pathlib import Path
from types import ModuleType

from eigenroom.faces.following import FaceFollower
from eigenroom.faces.pose import methods
from eigenroom.teaching import Lesson, Recipe, teach

MANUAL = Path(__file__).parents[2] / "docs/pose.md"


def test_the_manuals_extractor_is_taught_and_follows_a_video(monkeypatch, shots, shoot):
    module = ModuleType(f"{methods.__name__}.points")
    section = MANUAL.read_text("utf-8").split("## Adding a feature extractor")[1]
    exec(section.split("```")[1].removeprefix("python"), vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setattr(methods, "METHODS", (*methods.METHODS, "points"))

    model, _ = teach([Lesson(shot.grey, name) for name in shots for shot in shots[name]], Recipe("points"))
    follower = FaceFollower(methods.method_named("points").taught(model))
    faces = [face for frame, yaw_deg in enumerate((-20, 20)) for face in follower.step(shoot(yaw_deg).grey, frame)]
    assert [(face.label, face.features.shape) for face in faces] == [("left", (10,)), ("right", (10,))]
