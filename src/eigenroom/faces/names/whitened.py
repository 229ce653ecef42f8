"""The default method: light-proof features, whitened by within-person eigenspaces, compared by cosine."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.faces.names import gabor
from eigenroom.faces.names.generic import STRANGERS_NAMED, Generic, gumbel_scale, shipped
from eigenroom.faces.names.whitening import Whitening, class_means
from eigenroom.subspace import Eigenspace
from eigenroom.subspace.folds import Indices

MIRROR_WEIGHT = 0.5  # faces are nearly symmetric, so a mirror image is worth part of another photo
MOST_OWN_DIRECTIONS = 96
MOST_SAMPLES = 600  # for the gallery's own statistics; more would hardly change them
PRIOR_PEOPLE = 20  # a gallery's own statistics count as much as the generic ones at this size
PRIOR_PHOTOS = 0.5
SAME_PERSON = 0.5  # a cosine between two templates, about twice what the likest real strangers reach


@dataclass(frozen=True, slots=True, eq=False)
class Whitened:
    """What a gallery adds to the generic basis. A distance is one minus the cosine: 0 is equal, 1 unrelated."""

    centre: Floats  # (N,) what all of the gallery's photos share, such as the marks of one camera
    whitening: Whitening  # how the photos of each of its people differ
    templates: Floats  # (people, N), of unit length
    aligned: bool = True  # which shipped basis it builds on

    @classmethod
    def fit(cls, features: Floats, labels: Indices, generic: Generic, aligned: bool = True) -> Self:
        """From the (n, N) Gabor features of people numbered from 0."""
        means = class_means(features, labels)
        whitening = _own_whitening(features, means, labels, generic)
        people = generic.whiten((means + MIRROR_WEIGHT * gabor.mirrored(means)) / (1 + MIRROR_WEIGHT))
        centre = people.mean(axis=0) * ((len(people) - 1) / (len(people) + PRIOR_PEOPLE))
        return cls(centre, whitening, gabor.unit(whitening(people - centre)), aligned)

    def cosines(self, described: Floats) -> Floats:
        """(n, people), from (n, N) features that the generic basis has whitened."""
        return gabor.unit(self.whitening(described - self.centre)) @ self.templates.T

    def measure(self, views: Pixels) -> tuple[Floats, Floats]:
        """The (n, people) distances. These features have no telling distance from face space, so that is 0."""
        return np.maximum(1 - self.cosines(shipped(self.aligned).describe(views)), 0), np.zeros(len(views))

    def doubles(self) -> list[tuple[int, int]]:
        """Pairs of people so alike that they are probably one."""
        ones, others = np.nonzero(np.triu(self.templates @ self.templates.T > SAME_PERSON, 1))
        return list(zip(ones.tolist(), others.tolist(), strict=True))

    def threshold(self, features: Floats, labels: Indices, generic: Generic) -> float:
        """The distance within which about one stranger in a hundred would come of anyone.

        The shipped impostor distribution gives it, unless the enrolled are more alike than that: to the rest of the
        gallery, each of them is a stranger seen by the same camera.
        """
        people = len(self.templates)
        median, high = generic.best_of_stranger(people, len(labels) / people)
        if people == 1:
            return 1 - high
        chosen = _spread(np.arange(len(labels)))
        cosines = self.cosines(generic.whiten(features[chosen]))
        cosines[np.arange(len(chosen)), labels[chosen]] = -1
        # Read well short of the tail, where someone enrolled under two names would sit.
        own_median, own_upper = np.quantile(cosines.max(axis=1), (0.5, 0.85))
        own_scale = gumbel_scale(own_median, own_upper, 0.85)
        own_tail = own_scale / gumbel_scale(0, 1, 1 - STRANGERS_NAMED)
        trust = people / (people + PRIOR_PEOPLE)
        own_high = own_median + trust * own_tail + (1 - trust) * (high - median)
        return max(1 - max(high, float(own_high)), 0.01)


def _own_whitening(features: Floats, means: Floats, labels: Indices, generic: Generic) -> Whitening:
    chosen = _spread(np.flatnonzero(np.bincount(labels)[labels] > 1))
    if not len(chosen):
        return Whitening.none(gabor.SIZE)
    differences = generic.whitening(features[chosen] - means[labels[chosen]])
    space = Eigenspace.fit(differences, MOST_OWN_DIRECTIONS)
    # A direction's variance in photos' worth: about 1 if only one photo differs that way, more if many do.
    photos = space.variances * len(chosen) / max(float(np.vecdot(differences, differences).mean()), 1e-12)
    chance = PRIOR_PHOTOS * (1 + len(chosen) / 100)
    return Whitening(space.basis, photos / (photos + chance))


def _spread(indices: Indices) -> Indices:
    return indices.take(np.linspace(0, len(indices), min(len(indices), MOST_SAMPLES), endpoint=False).astype(np.intp))
