"""A pose model: eigenspaces over some method's features, and the way from them to a name and angles."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.faces.pose.examples import Examples, Recipe
from eigenroom.subspace import Classifier, Located, Parametric

LEAST_POSTERIOR = 0.01  # a few pictures of one day make the eigenspaces too sure
READING_ERROR_DEG = 2.0
Place = tuple[float, float] | None
Layout = Mapping[str, tuple[float, ...]]
"""Measurements of a room in metres, by their names in room.toml."""


@dataclass(frozen=True, slots=True, eq=False)
class Verdict:
    pose: int  # the likeliest
    angles_deg: Floats | None  # (2,) yaw and pitch; None from a model that knows only names


@dataclass(frozen=True, slots=True, eq=False)
class PoseModel:
    """N features, C poses and P places. Angles are a first estimate plus the offsets of the likely poses."""

    recipe: Recipe
    features_version: str
    spaces: Located[Classifier]
    names: tuple[str, ...] = ()
    offsets_deg: Floats | None = None  # (P, C, 2)
    correction: Floats | None = None  # (N + 1, 2): from the features and a 1 to the error of the untaught angles
    untaught_deg: Floats | None = None  # (P, C, 2): where the untaught reader puts each pose
    spread_deg: Floats | None = None  # (2,): how far from those the examples lie
    examples: Examples | None = None  # the shipped model keeps none
    layout: Layout = field(default_factory=dict)  # of the room that it is tied to

    def near(self, floor_m: Place, values: Floats) -> Floats:
        """Blend (P, ...) values over the trained places nearest to a point of the floor."""
        nearest, weights = self.spaces.near(self._place(floor_m))
        blend: Floats = np.tensordot(weights, values[nearest], 1)
        return blend

    def pose_means(self, floor_m: Place) -> Floats:
        """The (C, N) mean features of each pose there."""
        nearest, weights = self.spaces.near(self._place(floor_m))
        blend: Floats = np.tensordot(weights, [self.spaces.models[index].class_means() for index in nearest], 1)
        return blend

    def dffs(self, features: Floats, floor_m: Place) -> Floats:
        """The (n,) least squared distance of (n, N) features from any eigenspace that counts there."""
        nearest, _ = self.spaces.near(self._place(floor_m))
        least: Floats = np.min([self.spaces.models[index].dffs(features) for index in nearest], axis=(0, 2))
        return least

    def judge(self, features: Floats, floor_m: Place, untaught_deg: Floats | None = None) -> Verdict:
        """Read one face's (N,) features. A model with a `correction` also needs the untaught reader's angles."""
        [posterior] = self.spaces.posteriors(features[None], self._place(floor_m), self.recipe.rule)
        pose = int(((posterior + LEAST_POSTERIOR) * self._nearness(untaught_deg, floor_m)).argmax())
        if self.offsets_deg is None:
            return Verdict(pose, None)
        first_deg = self.first_estimate_deg(features, floor_m, untaught_deg)
        return Verdict(pose, first_deg + posterior @ self.near(floor_m, self.offsets_deg))

    def first_estimate_deg(self, features: Floats, floor_m: Place, untaught_deg: Floats | None) -> Floats:
        """The corrected untaught angles; else the place on the manifold; else nothing, and the views say it all."""
        if self.correction is not None and untaught_deg is not None:
            corrected: Floats = untaught_deg + features @ self.correction[:-1] + self.correction[-1]
            return corrected
        total_deg = np.zeros(2)
        for index, weight in zip(*self.spaces.near(self._place(floor_m)), strict=True):
            if isinstance(space := self.spaces.models[index], Parametric):
                total_deg += weight * space.locate(features[None])[0]
        return total_deg

    def _nearness(self, face_deg: Floats | None, floor_m: Place) -> Floats | float:
        """How well the untaught angles suit each pose. They change less with light and glasses than features do.

        The tails are heavy, so that far from every pose's mean, as for an "away" on both sides, the features decide.
        """
        if face_deg is None or self.untaught_deg is None or self.spread_deg is None:
            return 1.0
        offsets = (self.near(floor_m, self.untaught_deg) - face_deg) / np.hypot(self.spread_deg, READING_ERROR_DEG)
        nearness: Floats = (1 + np.square(offsets).sum(axis=1) / 2) ** -4
        return nearness

    def _place(self, floor_m: Place) -> Floats | None:
        return None if floor_m is None or self.spaces.places.size == 0 else np.array(floor_m)
