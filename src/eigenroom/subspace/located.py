"""Location-dependent eigenspaces: one classifier for each trained place (Darrell, Moghaddam and Pentland, 1996)."""

from dataclasses import dataclass, replace
from typing import Generic, Self

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.errors import InputError
from eigenroom.subspace.classifier import Fit, Model, Rule, calibrated
from eigenroom.subspace.folds import Indices
from eigenroom.subspace.posterior import fit_temperature, log_sum_exp, softmax


def nearest_weights(places: Floats, place: Floats, count: int) -> tuple[Indices, Floats]:
    """The `count` nearest of the (P, D) places, and their weights: inverse squares of distance, which sum to 1.

    The paper prints weights that grow with distance, which is backwards. An exact hit takes all the weight.
    """
    squares = _squared_distances(places, place)
    nearest = np.argpartition(squares, min(count, len(places)) - 1)[:count]
    closest = squares[nearest].min()
    if closest == 0:
        return np.array([squares.argmin()]), np.ones(1)
    weights = closest / squares[nearest]
    return nearest, weights / weights.sum()


def rows_by_place(places: Floats) -> tuple[Floats, list[Indices]]:
    """The distinct rows of (n, D) places, and the samples at each."""
    distinct, place_of, counts = np.unique(places, axis=0, return_inverse=True, return_counts=True)
    return distinct, np.split(np.argsort(place_of.ravel(), kind="stable"), np.cumsum(counts)[:-1])


@dataclass(frozen=True, slots=True, eq=False)
class Located(Generic[Model]):
    """The likelihood anywhere is a weighted sum over the K nearest places, so only K classifiers are ever asked."""

    places: Floats  # (P, D)
    models: tuple[Model, ...]  # one a place, with the same classes, priors and temperature
    neighbours: int = 3
    warming: float = 0.0  # how much the temperature rises with each unit of distance from a trained place

    @classmethod
    def fit(
        cls,
        fit: Fit[Model],
        samples: Floats,
        labels: Indices,
        places: Floats,
        neighbours: int = 3,
        groups: Indices | None = None,
    ) -> Self:
        """Fit (n, N) samples taken at (n, D) places. Every place needs every class."""
        if neighbours < 1:
            raise InputError(f"The number of neighbours is {neighbours}; it must be 1 or more.")
        check_every_class(labels, places)
        trained, members = rows_by_place(places)
        models = [
            calibrated(fit, samples[rows], labels[rows], None if groups is None else groups[rows]) for rows in members
        ]
        # With a ρ of its own, the place with the smallest would outvote the others whatever its weight.
        rho, priors = float(np.mean([model.rho for model in models])), np.bincount(labels) / len(labels)
        temperature = float(np.median([model.temperature * model.rho / rho for model in models]))
        alike = tuple(replace(model, rho=rho, priors=priors, temperature=temperature) for model in models)
        located = cls(trained, alike, neighbours)
        return replace(located, warming=located._fit_warming(samples, labels, members))

    def near(self, place: Floats | None) -> tuple[Indices, Floats]:
        """The trained places that count at a (D,) place, and their weights. Where it is unknown, all count alike."""
        if place is None or len(self.models) == 1:
            return np.arange(len(self.models)), np.full(len(self.models), 1 / len(self.models))
        return nearest_weights(self.places, place, self.neighbours)

    def evidence(self, samples: Floats, place: Floats | None, rule: Rule = "ml") -> Floats:
        """The (n, C) log of the weighted sum of likelihoods, for (n, N) samples taken at one place."""
        nearest, weights = self.near(place)
        evidence = np.stack([self.models[index].evidence(samples, rule) for index in nearest])
        return log_sum_exp(evidence + np.log(weights)[:, None, None], axis=0)

    def posteriors(self, samples: Floats, place: Floats | None, rule: Rule = "map") -> Floats:
        """The (n, C) probability of each class."""
        first = self.models[0]
        temperature = first.temperature + self.warming * _gap(self.places, place)
        return softmax((self.evidence(samples, place, rule) + first.log_priors(rule)) / temperature)

    def _fit_warming(self, samples: Floats, labels: Indices, members: list[Indices]) -> float:
        """Answers are less sure between the trained places. Judge each place by its neighbours to see how much."""
        if len(self.models) == 1:
            return 0.0
        evidence, gaps = [], []
        for index, rows in enumerate(members):
            others = self.models[:index] + self.models[index + 1 :]
            rest = replace(self, places=np.delete(self.places, index, axis=0), models=others)
            evidence.append(rest.evidence(samples[rows], self.places[index]))
            gaps.append(_gap(rest.places, self.places[index]))
        temperature = fit_temperature(np.concatenate(evidence), labels[np.concatenate(members)])
        return max(temperature - self.models[0].temperature, 0) / float(np.mean(gaps))


def _squared_distances(places: Floats, place: Floats) -> Floats:
    offsets = places - place
    squares: Floats = np.einsum("pd,pd->p", offsets, offsets)
    return squares


def _gap(places: Floats, place: Floats | None) -> float:
    return 0.0 if place is None else float(np.sqrt(_squared_distances(places, place).min()))


def check_every_class(labels: np.ndarray, places: Floats) -> None:
    """Refuse a place that lacks a class. The (n,) labels may be numbers or names."""
    for place, rows in zip(*rows_by_place(places), strict=True):
        if lacking := set(labels.tolist()) - set(labels[rows].tolist()):
            raise InputError(f"Place {place.tolist()} has no sample of class {min(lacking)}; it needs every class.")
