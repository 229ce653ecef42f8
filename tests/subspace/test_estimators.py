import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from eigenroom.subspace.estimators import (
    EigenspaceDensity,
    LocationDependentClassifier,
    ParametricClassifier,
    ViewBasedClassifier,
)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    # The checks' random rows are at no repeated place, so the place columns have a test of their own.
    [
        EigenspaceDensity(),
        ViewBasedClassifier(),
        ParametricClassifier(),
        LocationDependentClassifier(n_place_columns=0),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_keeps_the_scikit_learn_contract(estimator):
    check_estimator(estimator)


def test_components_are_those_of_pca():
    digits = load_digits().data
    ours, theirs = EigenspaceDensity(12).fit(digits), PCA(12, svd_solver="full").fit(digits)

    np.testing.assert_allclose(ours.transform(digits), theirs.transform(digits), atol=1e-8)
    np.testing.assert_allclose(ours.explained_variance_, theirs.explained_variance_)
    assert ours.noise_variance_ == pytest.approx(theirs.noise_variance_, rel=0.05)  # samples are plentiful here


@pytest.mark.parametrize("rule", ["dffs", "ml", "map"])
def test_reads_handwritten_digits(rule):
    assert cross_val_score(ViewBasedClassifier(rule=rule), *load_digits(return_X_y=True), cv=3).mean() > 0.94


def test_place_columns_settle_what_the_features_cannot():
    random = np.random.default_rng(0)
    labels, sides = random.integers(2, size=(2, 200))
    features = random.normal(size=(200, 6)) + 5 * (labels ^ sides)[:, None]  # the meaning flips across the room
    rows = np.column_stack([features, 3.0 * sides, np.ones(200)])

    assert cross_val_score(LocationDependentClassifier(2), rows, labels).mean() == 1
    assert cross_val_score(ViewBasedClassifier(2), features, labels).mean() < 0.7


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (ViewBasedClassifier(rule="best"), "rule is 'best'"),
        (ViewBasedClassifier(priors=[0.5, 0.6]), "2 probabilities that sum to 1"),
        (ViewBasedClassifier(-1), "n_components is -1"),
        (ParametricClassifier(poses=[1, 2, 3]), "poses has 3 rows"),
        (LocationDependentClassifier(), "has no sample of class"),
    ],
)
def test_bad_settings_are_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(np.arange(24.0).reshape(6, 4), [0, 1] * 3)


def test_the_plain_models_load_neither_scikit_learn_nor_scipy():
    code = "import sys, eigenroom.subspace; sys.exit(bool({'sklearn', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_class_that_a_place_lacks_is_called_by_its_own_name():
    rows = np.column_stack([np.arange(3.0), [0, 0, 1]])
    with pytest.raises(ValueError, match="no sample of class 15;"):
        LocationDependentClassifier(n_place_columns=1).fit(rows, [0, 15, 0])


def test_one_group_gives_the_published_rho():
    digits = load_digits().data[:200]
    ours = EigenspaceDensity(12).fit(digits, groups=np.zeros(200))
    assert ours.noise_variance_ == pytest.approx(PCA(12, svd_solver="full").fit(digits).noise_variance_)
