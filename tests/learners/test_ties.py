"""The documented tie rules, against slow implementations in exact arithmetic."""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from simlib.solvers.neighbours.nearest import nearest
from tests.support import (
    a_few,
    batch,
    every_kind_of_split,
    kind,
    numbers,
    random_data,
    reference_predictions,
)


def targets(y, classes):
    return np.eye(classes, dtype=int)[y] if classes else y.astype(int)[:, None]


def slow_neighbours(X, y, X_test, k, classes):
    distances = ((X_test[:, None] - X) ** 2).sum(axis=2)
    return targets(y, classes)[np.argsort(distances, kind="stable")[:, :k]].mean(axis=1)


def slow_tree(X, y, X_test, k, classes, hide_ties=False):
    T, best, gains = targets(y, classes), None, []
    for j in range(X.shape[1] if len(set(y)) > 1 else 0):
        values = np.unique(X[:, j])
        for threshold in (values[1:] + values[:-1]) / 2:
            sides = [T[X[:, j] <= threshold], T[X[:, j] > threshold]]
            gain = sum(Fraction(int((side.sum(axis=0) ** 2).sum()), len(side)) for side in sides)
            if min(map(len, sides)) >= k:
                gains.append(gain)
                best = best if best and gain <= best[0] else (gain, j, threshold)
    out = np.tile(T.mean(axis=0), (len(X_test), 1))
    if best and hide_ties and gains.count(best[0]) > 1:
        return out * np.nan
    if best:
        left, goes_left = X[:, best[1]] <= best[2], X_test[:, best[1]] <= best[2]
        for rows, tested in [(left, goes_left), (~left, ~goes_left)]:
            if tested.any():
                out[tested] = slow_tree(X[rows], y[rows], X_test[tested], k, classes, hide_ties)
    return out


@pytest.mark.parametrize(
    ("name", "setting", "slow"),
    [("knn", "neighbors", slow_neighbours), ("tree", "min_leaf", slow_tree)],
)
@given(
    n=st.integers(8, 70),
    k=st.integers(1, 4),
    classes=st.sampled_from([0, 2, 3]),
    seed=st.integers(0, 2**32),
)
def test_tied_data(name, setting, slow, n, k, classes, seed):
    rng = np.random.default_rng(seed)
    data = batch(rng.integers(3, size=(n, 2)), rng.integers(classes or 4, size=n), classes)
    fits = kind("learners", {"kind": name, setting: k}).share(data)
    for splits in every_kind_of_split(data, rng):
        expected = reference_predictions(partial(slow, k=k, classes=classes), data, splits)
        found = fits.held_out(splits)
        np.testing.assert_allclose(numbers(found).reshape(expected.shape), expected, atol=1e-12)
        if classes:
            np.testing.assert_array_equal(found.value, expected.argmax(axis=1))


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("min_leaf", [1, 3])
def test_discrete_and_continuous_features_compete_by_one_rule(classes, min_leaf, rng):
    """Features with few values are cut in vector lanes, and the others in sorted order."""
    X = rng.integers([40, 2, 3, 2, 1, 2, 12, 2, 1000, 2, 3, 2, 2], size=(45, 13))
    X[:, 0], X[:, 8] = X[:, 0] + 40 * X[:, 1], X[:, 8] + 1000 * X[:, 7]  # cuts that tie
    y = (X[:, 1] + X[:, 7] + (rng.random(45) < 0.3)) % (classes or 4)
    data, new = batch(X, y, classes), rng.permuted(np.tile(X, (4, 1)), axis=0) * 1.0
    fits = kind("learners", {"kind": "tree", "min_leaf": min_leaf}).share(data)
    expected = slow_tree(X, y, new, min_leaf, classes)
    found = numbers(fits.predict(slice(None), new[None]))
    np.testing.assert_allclose(found.reshape(expected.shape), expected, atol=1e-12)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_trees_equal_scikit_learns_where_no_split_is_tied(classes, rng):
    """It breaks ties by rounding and at random."""

    def theirs(X, y, X_test):
        if classes:
            return DecisionTreeClassifier(min_samples_leaf=5).fit(X, y).predict_proba(X_test)
        return DecisionTreeRegressor(min_samples_leaf=5).fit(X, y).predict(X_test)

    data = random_data(rng, 70, 3, classes)
    X, y = data.X[0].astype(np.float32), data.y[0] if classes else (1000 * data.y[0]).round()
    data, compared = batch(X, y, classes), 0
    fits = kind("learners", "tree").share(data)
    untied = partial(slow_tree, k=5, classes=classes, hide_ties=True)
    for splits in every_kind_of_split(data, rng):
        few, slots = a_few(splits, data.n)
        clear = ~np.isnan(reference_predictions(untied, data, few)[:, 0])
        found, expected = (
            fits.held_out(splits).take(slots),
            reference_predictions(theirs, data, few),
        )
        np.testing.assert_allclose(numbers(found)[clear], expected[clear], 1e-8)
        compared += clear.sum()
    assert compared > 200


def test_many_rows_at_one_distance():
    data = batch(np.zeros(600), np.arange(600))
    found = kind("learners", "knn").share(data).held_out(kind("schemes", "loo").splits(data, None))
    assert found.value[[0, 4, 599]].tolist() == [3, 2.2, 2]


@pytest.mark.parametrize("gap", [0, 1e-9, 1e-6, 1e-3, 1])
@pytest.mark.parametrize(("n", "p"), [(60, 100), (6, 3), (70, 20), (2000, 2)])
def test_rows_are_ranked_in_order_however_close_their_distances(gap, n, p, rng):
    X = np.tile(rng.normal(size=(n // 2, p)), (2, 1)) + gap * rng.normal(size=(n, p))
    queries = rng.normal(size=(300, p)) * rng.choice([0.1, 1, 1000], size=(300, 1))
    distances = ((queries[:, None] - X) ** 2).sum(axis=2)
    expected = np.argsort(distances, kind="stable")[:, :5]
    np.testing.assert_array_equal(nearest(X[None], queries[None], 5)[0], expected)
