"""A forest's trees have the law of scikit-learn's where features are constant, rare or tied."""

import numpy as np
import pytest
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from tests.support import assert_equals_refits, batch, kind, numbers, slow

THEIR_TREES, OUR_TREES = 400, 8000


def table(design, rng, n):
    """Features, in which single precision loses nothing, and a signal."""
    X = rng.normal(size=(n, 2)).astype(np.float32)
    match design:
        case "one-hot":  # what is tried is often constant, or has too few rows for a leaf
            rest = np.eye(40)[rng.integers(40, size=n)]
        case "constant":
            rest = np.c_[rng.normal(size=(n, 3)).astype(np.float32), np.zeros((n, 25))]
        case "copies":
            rest = X
    return np.c_[X, rest], 3 * X[:, 0]


@pytest.mark.parametrize("classes", [0, slow(2), 3])  # two classes are cut as numbers are
@pytest.mark.parametrize(
    ("design", "min_leaf", "tried"),
    [("one-hot", 5, 6), slow("constant", 3, 2), slow("copies", 5, 4)],
)
def test_the_mean_tree_is_scikit_learns(design, min_leaf, tried, classes, rng):
    X, signal = table(design, rng, 120)
    y = signal + rng.normal(size=120)
    y = np.digitize(y, [-1, 1][: classes - 1]) if classes else y
    fresh = table(design, rng, 15)[0]
    fresh[:, 2] = rng.normal(size=15) if design == "copies" else fresh[:, 2]
    maker = RandomForestClassifier if classes else RandomForestRegressor
    theirs = maker(THEIR_TREES, min_samples_leaf=min_leaf, max_features=tried, random_state=0)
    with config_context(skip_parameter_validation=True):  # of every tree, which takes the longest
        each = np.squeeze([t.tree_.predict(fresh.astype(np.float32)) for t in theirs.fit(X, y)])
    written = {"kind": "forest", "trees": OUR_TREES, "min_leaf": min_leaf, "max_features": tried}
    fits = kind("learners", written).share(batch(X, y, classes))
    found = numbers(fits.predict(slice(None), fresh[None]))
    error = each.std(axis=0) * np.sqrt(1 / THEIR_TREES + 1 / OUR_TREES)
    unseen = 3 / THEIR_TREES  # the chance of a leaf that none of their trees has
    assert (np.abs(found - each.mean(axis=0)) < 4 * error + unseen).all()


@pytest.mark.parametrize("design", ["one-hot", "constant", "copies"])
def test_the_shortcut_grows_the_refits_trees(design, rng):
    X, signal = table(design, rng, 40)
    forest = kind("learners", {"kind": "forest", "trees": 5, "min_leaf": 1})
    assert_equals_refits(forest, batch(X, signal + rng.normal(size=40) > 0, 2), rng, 1e-12)
