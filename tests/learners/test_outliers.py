"""Cells and columns that dwarf the others, as a mistyped number or a code for a gap does."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from simlib.core.learner import Fits
from tests.learners.precise_logistic import precise_probabilities
from tests.support import (
    STREAMS,
    a_few,
    assert_close,
    batch,
    dealt,
    kind,
    numbers,
    random_data,
    slow,
)

SIZES = [1e6, 99999999, 1e15]
MOSTLY_SLOW = [slow(1e6), 99999999, slow(1e15)]


def data_with_outliers(flaw, size, classes, rng, n=40, p=3):
    data = random_data(rng, n, p, classes)
    X, y = data.X[0], data.y[0]
    match flaw:
        case "one":
            X[0, 1] = size
        case "several":
            X[[0, 9, 11, 14], [1, 1, 0, 2]] = size * np.array([1, -0.5, 0.3, 1])
        case "code":  # in rows of two classes, whose slopes must then all but agree
            X[:3, 1], y[:3] = size, np.array([1, 1, 2]) % (classes or 3)
        case "row":
            X[0, :2] = size
        case "scales":
            X[:, :3] *= [size, 1, 1 / size]
        case "lone":
            X[:, 2] = size * (np.arange(n) == 0)
    return batch(X, y, classes)


def assert_shortcut_equals_refit(learner, data, tolerance):
    """On five folds, and on leaving out a few rows: among them the first, where most flaws lie."""
    fast, plain = learner.share(data), Fits(learner, data)
    folds = kind("schemes", {"kind": "kfold", "folds": 5}).splits(data, STREAMS)
    assert_close(numbers(fast.held_out(folds)), numbers(plain.held_out(folds)), tolerance)
    each_row = kind("schemes", "loo").splits(data, STREAMS)
    few, slots = a_few(each_row, data.n)
    assert_close(numbers(fast.held_out(each_row))[slots], numbers(plain.held_out(few)), tolerance)
    assert fast.warnings == plain.warnings


@pytest.mark.parametrize("size", MOSTLY_SLOW)
@pytest.mark.parametrize("penalised", [False, True])
@pytest.mark.parametrize(
    ("flaw", "problems"),
    dealt(["one", "several", "code", "row", "scales"], [[(3, 0), (4, 0.1)], [(2, 0), (2, 1)]]),
    ids=str,
)
def test_logistic_regression_finds_the_optimum(flaw, problems, penalised, size, rng):
    classes, alpha = problems[penalised]
    data = data_with_outliers(flaw, size, classes, rng)
    fits = kind("learners", {"kind": "logistic", "alpha": alpha}).share(data)
    expected = precise_probabilities(data.X[0], data.y[0], data.X[0], classes, alpha)
    assert_close(fits.predict(slice(None), data.X).probability, expected, 1e-6)
    assert not fits.warnings


@pytest.mark.parametrize(("classes", "alpha"), [(2, 1), (2, 0), (3, 1)])
@pytest.mark.parametrize("size", [1e6, slow(1e15)])
@pytest.mark.parametrize(("flaw", "n", "p"), [("code", 30, 3), ("lone", 30, 3), ("one", 12, 20)])
def test_its_shortcut_equals_the_refit(flaw, n, p, size, classes, alpha, rng):
    learner = kind("learners", {"kind": "logistic", "alpha": alpha})
    assert_shortcut_equals_refit(learner, data_with_outliers(flaw, size, classes, rng, n, p), 1e-6)


@pytest.mark.parametrize("size", [3e3, 6e3, 1e4, slow(1e11), slow(1e15)])
def test_so_it_does_where_wide_rows_are_separated(size, rng):
    learner = kind("learners", {"kind": "logistic", "alpha": 0})
    assert_shortcut_equals_refit(learner, data_with_outliers("several", size, 2, rng, 15, 25), 1e-6)


@pytest.mark.parametrize("size", MOSTLY_SLOW)
def test_the_optimum_with_more_features_than_rows(size, rng):
    data, fresh = data_with_outliers("several", size, 2, rng, 16, 20), rng.normal(size=(9, 20))
    found = kind("learners", "logistic").share(data).predict(slice(None), fresh[None])
    assert_close(found.probability, precise_probabilities(data.X[0], data.y[0], fresh, 2, 1), 1e-6)


@pytest.mark.parametrize("size", [1e9, 1e15])
@pytest.mark.parametrize("classes", [2, slow(4)])
def test_a_separated_class_under_a_penalty_that_the_units_make_tiny(classes, size, rng):
    data, learner = random_data(rng, 30, 3, classes - 1), kind("learners", "logistic")
    X = size * data.X[0]
    y = np.where(X[:, 0] > size / 2, 0, 1 + data.y[0])
    fits = learner.share(batch(X, y, classes))
    expected = precise_probabilities(X, y, X / 2, classes, 1)
    assert_close(fits.predict(slice(None), X[None] / 2).probability, expected, 1e-6)
    assert_shortcut_equals_refit(learner, fits.data, 1e-6)


@pytest.mark.parametrize("size", SIZES)
def test_real_separation_is_still_reported(size, rng):
    X = data_with_outliers("one", size, 2, rng).X
    y = X[0, :, 1] > 0
    fits = kind("learners", {"kind": "logistic", "alpha": 0}).share(batch(X[0], y, 2))
    np.testing.assert_array_equal(fits.predict(slice(None), X).value, y)
    assert "separated" in fits.warnings[0]


@pytest.mark.parametrize(
    ("written", "classes"),
    [("ols", 0), ("ridge", 0), ({"kind": "lasso", "alpha": 0.03}, 0), ("tree", 0), ("lda", 3)],
    ids=str,
)
@pytest.mark.parametrize("flaw", ["one", "several", "scales", "lone"])
def test_other_learners_shortcuts_survive(written, classes, flaw, rng):
    for size in SIZES:
        data = data_with_outliers(flaw, size, classes, rng)
        assert_shortcut_equals_refit(kind("learners", written), data, 1e-8)


@pytest.mark.parametrize("size", SIZES)
def test_an_outlying_row_does_not_blur_the_others_distances(size, rng):
    data, fresh = data_with_outliers("several", size, 0, rng, 300), rng.normal(size=(200, 3))
    nearest = np.argsort(cdist(fresh, data.X[0]))[:, :5]
    found = kind("learners", "knn").share(data).predict(slice(None), fresh[None])
    assert_close(found.value, data.y[0, nearest].mean(axis=1), 1e-12)
