"""The Gaussian density of an eigenspace (Darrell, Moghaddam and Pentland, 1996).

log p(x) = -½ [ DIFS + DFFS/ρ + Σ log λᵢ + (N - M) log ρ + N log 2π ]
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.subspace.eigenspace import Eigenspace, as_samples
from eigenroom.subspace.folds import Indices, enough_left_out_masks

PLENTY, PLENTY_PER_COMPONENT = 500, 20  # samples


@dataclass(frozen=True, slots=True, eq=False)
class Density:
    """A Gaussian with the eigenspace's variances inside it, and ρ in every other direction."""

    space: Eigenspace
    rho: float

    @classmethod
    def fit(cls, samples: Floats, n_components: int | None = None, groups: Indices | None = None) -> Self:
        """Fit (n, N) samples, taking ρ from the residuals of samples that a fit left out.

        The published ρ, the mean of the other eigenvalues, is far too small when samples are few: they lie in their
        own span, and new ones do not. Samples that share one of the (n,) `groups` are left out together.
        """
        samples = as_samples(samples)
        space = Eigenspace.fit(samples, n_components)
        (count, size), kept = samples.shape, len(space.basis)
        if groups is None and count >= max(PLENTY, PLENTY_PER_COMPONENT * kept):
            # One sample then hardly moves the fit, so its left-out residual follows from its own, as in regression.
            rho = space.leftover_variance / max(size - kept, 1) * ((count - 1) / (count - kept - 1)) ** 2
            return cls(space, max(rho, least_rho(samples)))
        squares, directions = 0.0, 0
        for left_out in enough_left_out_masks(np.zeros(count, int), groups):
            rest = Eigenspace.fit(samples[~left_out], kept)
            squares += float(rest.dffs(samples[left_out]).sum())
            directions += int(left_out.sum()) * (size - len(rest.basis))
        # With one group nothing can be left out, and the published ρ is all there is, as in the classifiers.
        rho = squares / directions if directions else space.leftover_variance / max(size - kept, 1)
        return cls(space, max(rho, least_rho(samples)))

    @property
    def variances(self) -> Floats:
        """The λ of the density: a leading direction is never taken to vary less than the discarded ones."""
        return np.maximum(self.space.variances, self.rho)

    def difs(self, samples: Floats) -> Floats:
        """The distance in feature space, Σ yᵢ²/λᵢ."""
        return np.square(self.space.project(samples)) @ (1 / self.variances)

    def log_density(self, samples: Floats) -> Floats:
        """log p(x) of one (N,) sample or an (n, N) stack."""
        distance = self.difs(samples).astype(np.float64) + self.space.dffs(samples) / self.rho
        return -0.5 * (distance + log_normaliser(self.variances, self.rho, len(self.space.mean)))


def log_normaliser(variances: Floats, rho: float, size: int) -> Floats:
    """Σ log λᵢ + (N - M) log ρ + N log 2π, for (..., M) variances."""
    inside: Floats = np.log(variances, dtype=np.float64).sum(axis=-1)
    return inside + float((size - variances.shape[-1]) * np.log(rho) + size * np.log(2 * np.pi))


def least_rho(samples: Floats) -> float:
    """A floor that keeps the density proper when nothing lies outside the eigenspace."""
    spread = float(np.var(samples[:: len(samples) // 256 + 1], axis=0).mean())
    return (1e-6 if samples.dtype == np.float32 else 1e-10) * spread or 1e-10
