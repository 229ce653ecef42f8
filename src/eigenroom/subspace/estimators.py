"""The eigenspace models as scikit-learn estimators. Samples are rows: flatten pictures first."""

from dataclasses import replace
from functools import partial
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from eigenroom.arrays import Floats
from eigenroom.errors import InputError
from eigenroom.subspace.classifier import Classifier, Rule, calibrated
from eigenroom.subspace.density import Density
from eigenroom.subspace.folds import Indices
from eigenroom.subspace.located import Located, check_every_class, rows_by_place
from eigenroom.subspace.parametric import Parametric
from eigenroom.subspace.view_based import ViewBased

__all__ = ["EigenspaceDensity", "LocationDependentClassifier", "ParametricClassifier", "ViewBasedClassifier"]

FLOAT_TYPES = [np.float64, np.float32]


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def _check_components(self) -> None:
        count = self.n_components
        if count is not None and not (isinstance(count, int | np.integer) and count >= 0):
            raise InputError(f"n_components is {count!r}; give a whole number of eigenvectors.")

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        samples: Floats = validate_data(self, X, dtype=FLOAT_TYPES, reset=False)
        return samples


class EigenspaceDensity(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _Estimator):  # type: ignore[misc]
    """Principal components, with the two-part density of Darrell, Moghaddam and Pentland (1996).

    Args:
        n_components: M, the most eigenvectors to keep. None keeps every direction in which the samples vary.

    Attributes:
        mean_: (N,).
        components_: (M, N) eigenvectors.
        explained_variance_: (M,) eigenvalues.
        noise_variance_: ρ, estimated from the residuals of left-out samples.
    """

    def __init__(self, n_components: int | None = 10) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: object = None, groups: ArrayLike | None = None) -> Self:
        """Learn from (n, N) samples. Those that share one of the (n,) `groups` are left out together."""
        self._check_components()
        samples = validate_data(self, X, dtype=FLOAT_TYPES)
        self.model_ = Density.fit(samples, self.n_components, _numbered(groups, samples))
        space = self.model_.space
        self.mean_, self.components_, self.explained_variance_ = space.mean, space.basis, space.variances
        self.noise_variance_ = self.model_.rho
        self.n_components_ = self._n_features_out = len(space.basis)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The (n, M) coefficients."""
        samples = self._checked(X)
        return self.model_.space.project(samples)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The (n, N) samples that (n, M) coefficients stand for."""
        check_is_fitted(self)
        return self.model_.space.reconstruct(check_array(X, dtype=FLOAT_TYPES, ensure_min_features=0))

    def difs(self, X: ArrayLike) -> Floats:
        """The (n,) squared Mahalanobis distance in feature space."""
        samples = self._checked(X)
        return self.model_.difs(samples)

    def dffs(self, X: ArrayLike) -> Floats:
        """The (n,) squared distance from feature space."""
        samples = self._checked(X)
        return self.model_.space.dffs(samples)

    def score_samples(self, X: ArrayLike) -> Floats:
        """The (n,) log density."""
        samples = self._checked(X)
        return self.model_.log_density(samples)

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean log density."""
        return float(self.score_samples(X).mean())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class _Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """The (n, classes) probabilities, softened by the temperature that suited left-out samples."""
        return self._posteriors(self._checked(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The (n,) likeliest classes."""
        best = self.predict_proba(X).argmax(axis=1)
        chosen: NDArray[Any] = self.classes_[best]
        return chosen

    def _posteriors(self, samples: Floats) -> Floats:
        raise NotImplementedError

    def _learn_classes(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Indices]:
        self._check_components()
        samples, names = validate_data(self, X, y, dtype=FLOAT_TYPES)
        check_classification_targets(names)
        self.classes_, labels = np.unique(names, return_inverse=True)
        return samples, labels


class ViewBasedClassifier(_Classifier):
    """One eigenspace a class.

    Args:
        n_components: the most eigenvectors a class.
        rule: "dffs" (least residual), "ml" (greatest likelihood) or "map" (greatest posterior).
        priors: for "map", one a class in sorted order. None takes their shares of the samples.
    """

    def __init__(self, n_components: int | None = 8, rule: Rule = "map", priors: ArrayLike | None = None) -> None:
        self.n_components = n_components
        self.rule = rule
        self.priors = priors

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn from (n, N) samples. Those that share one of the (n,) `groups` are left out together."""
        samples, labels = self._learn_classes(X, y)
        if self.rule not in get_args(Rule):
            raise InputError(f"rule is {self.rule!r}; choose from {get_args(Rule)}.")
        self.model_ = calibrated(self._fit_spaces, samples, labels, _numbered(groups, samples), self.rule)
        return self

    def log_likelihoods(self, X: ArrayLike) -> Floats:
        """The (n, classes) log p(x | class), with no temperature."""
        samples = self._checked(X)
        return self.model_.log_likelihoods(samples)

    def _fit_spaces(self, samples: Floats, labels: Indices) -> Classifier:
        model = ViewBased.fit_spaces(samples, labels, self.n_components)
        if self.priors is None:
            return model
        priors = np.asarray(self.priors, float)
        if priors.shape != model.priors.shape or not (priors >= 0).all() or not np.isclose(priors.sum(), 1):
            raise InputError(f"priors is {self.priors}; give {len(model.priors)} probabilities that sum to 1.")
        return replace(model, priors=priors)

    def _posteriors(self, samples: Floats) -> Floats:
        return self.model_.posteriors(samples, self.rule)


class ParametricClassifier(_Classifier):
    """One eigenspace for all classes, with a manifold through them.

    Args:
        n_components: the most eigenvectors.
        poses: (classes, D) parameters of the classes in sorted order, such as yaw and pitch. None takes classes that
            are numbers as their own parameter, and leaves other classes unjoined.
    """

    def __init__(self, n_components: int = 20, poses: ArrayLike | None = None) -> None:
        self.n_components = n_components
        self.poses = poses

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn from (n, N) samples. Those that share one of the (n,) `groups` are left out together."""
        samples, labels = self._learn_classes(X, y)
        self.model_ = Parametric.fit(samples, labels, self._poses(), self.n_components, _numbered(groups, samples))
        return self

    def locate(self, X: ArrayLike) -> Floats:
        """The (n, D) parameters of the nearest point of the manifold, which may lie between the classes."""
        samples = self._checked(X)
        return self.model_.locate(samples)

    def _poses(self) -> Floats:
        if self.poses is None and self.classes_.dtype.kind not in "iuf":
            return np.zeros((len(self.classes_), 0))
        poses = np.asarray(self.classes_ if self.poses is None else self.poses, float)
        if len(poses) != len(self.classes_):
            raise InputError(f"poses has {len(poses)} rows; give one for each of the {len(self.classes_)} classes.")
        return poses.reshape(len(poses), -1)

    def _posteriors(self, samples: Floats) -> Floats:
        return self.model_.posteriors(samples)


class LocationDependentClassifier(_Classifier):
    """View-based eigenspaces for each trained place, mixed over the nearest places.

    Args:
        n_components: the most eigenvectors for one class at one place.
        n_neighbors: K, how many trained places are asked.
        n_place_columns: how many of the last columns of X say where the sample was taken: 2 for a floor. They travel
            in X so that cross-validation splits them with their samples. With 0 there is one place.
    """

    def __init__(self, n_components: int | None = 8, n_neighbors: int = 3, n_place_columns: int = 2) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.n_place_columns = n_place_columns

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn from (n, N + place columns) rows. Every place needs every class."""
        rows, labels = self._learn_classes(X, y)
        if not 0 <= self.n_place_columns < rows.shape[1]:
            raise InputError(f"n_place_columns is {self.n_place_columns}, but X has {rows.shape[1]} feature(s).")
        samples, places = self._split(rows)
        check_every_class(self.classes_[labels], places)  # by the user's labels, which the model does not know
        fit = partial(ViewBased.fit_spaces, n_components=self.n_components)
        self.model_ = Located.fit(fit, samples, labels, places, self.n_neighbors, _numbered(groups, rows))
        self.places_ = self.model_.places
        return self

    def _split(self, rows: Floats) -> tuple[Floats, Floats]:
        size = rows.shape[1] - self.n_place_columns
        return rows[:, :size], rows[:, size:]

    def _posteriors(self, samples: Floats) -> Floats:
        samples, places = self._split(samples)
        posteriors = np.empty((len(samples), len(self.classes_)))
        for place, rows in zip(*rows_by_place(places), strict=True):
            posteriors[rows] = self.model_.posteriors(samples[rows], place)
        return posteriors


def _numbered(groups: ArrayLike | None, samples: Floats) -> Indices | None:
    if groups is None:
        return None
    check_consistent_length(groups, samples)
    return np.unique(np.asarray(groups), return_inverse=True)[1]
