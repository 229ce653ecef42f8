"""What a feature extractor offers to reading and to teaching."""

from __future__ import annotations  # or `np.random` in a signature is imported at every start

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.faces.pose.examples import CROP_PER_FACE, CROP_PX, IN_CROP, Examples
from eigenroom.faces.pose.model import PoseModel
from eigenroom.faces.pose.patches import Window
from eigenroom.faces.pose.taught_reader import TaughtReader, with_angles
from eigenroom.faces.reader import FaceReader
from eigenroom.records import FaceHint
from eigenroom.subspace.folds import Indices, Mask

COPIES = 5  # of each example, slightly moved, so that the eigenspaces know what imperfect alignment looks like


@dataclass(frozen=True, slots=True, eq=False)
class Described:
    """The features of every copy of the examples."""

    examples: Indices  # (m,), which example each row is a copy of
    features: Floats  # (m, N)
    untaught_deg: Floats  # (m, 2), yaw and pitch as the untaught reader sees them

    def only(self, chosen: Mask) -> Self:
        """The rows of the chosen examples, which are numbered anew."""
        rows = chosen[self.examples]
        return type(self)(np.cumsum(chosen)[self.examples[rows]] - 1, self.features[rows], self.untaught_deg[rows])


class Method(ABC):
    """A subclass needs only `version` and `new_reader`."""

    version: str  # change it whenever the features change: stored models are then refitted from their crops
    components = 4  # eigenvectors in each view-based eigenspace
    parametric_components = 16
    refines_angles = True  # teaching corrects the untaught angles; otherwise it starts from nothing

    @abstractmethod
    def new_reader(self) -> FaceReader:
        """A reader for strangers, whose faces carry `features`."""

    @cached_property
    def untaught(self) -> FaceReader:
        return self.new_reader()

    def taught(self, model: PoseModel) -> FaceReader:
        return TaughtReader(self.untaught, model)

    def describe(self, examples: Examples) -> Described:
        """Read each crop and its copies. Those in which the reader sees no face get no row."""
        random, rows = np.random.default_rng(0), []
        for index, crop in enumerate(examples.crops):
            hints = [FaceHint(copy, IN_CROP.box()) for copy in _copies(crop, random)]
            faces = [face for face in self.untaught.read(hints) if face]
            rows += [(index, with_angles(face), (face.yaw_deg, face.pitch_deg)) for face in faces]
        return Described(*(np.array([row[column] for row in rows]) for column in range(3)))


def jittered(window: Window, random: np.random.Generator, amount: float) -> list[Window]:
    """The window, and copies that are off by about `amount` of a face."""
    moves = random.normal(0, amount, (COPIES - 1, 4)).tolist()
    return [window, *(window.moved(right, down, 1 + growth, 60 * turn) for right, down, growth, turn in moves)]


def _copies(crop: Pixels, random: np.random.Generator) -> list[Pixels]:
    return [window.cut(crop, CROP_PX, CROP_PER_FACE) for window in jittered(IN_CROP, random, 0.03)]
