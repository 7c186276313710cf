"""With far more features than rows, memory grows with rows x features, and is soon freed."""

import tracemalloc
import weakref

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from tests.support import STREAMS, assert_equals_refits, batch, kind, random_data

REGRESSORS = ["baseline", "ols", "ridge", "knn", "tree", {"kind": "polynomial", "degree": 1}]
REGRESSORS += [{"kind": "lasso", "alpha": 0.01}, {"kind": "forest", "trees": 3}]
CLASSIFIERS = ["lda", "logistic", {"kind": "logistic", "alpha": 0}]


def use(learner, data):
    fits = learner.share(data)
    fits.held_out(kind("schemes", "kfold").splits(data, STREAMS))
    fits.predict(slice(None), data.X)
    learner.predict(learner.fit(data[0]), data.X[0])


def copies_of_the_data(learner, data):
    use(learner, data)  # compiling takes memory of its own
    tracemalloc.start()
    try:
        use(learner, data)
        return tracemalloc.get_traced_memory()[1] / data.X.nbytes
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("written", "classes"),
    [*[(each, 0) for each in REGRESSORS], *[(each, 2) for each in CLASSIFIERS]],
    ids=str,
)
def test_twenty_rows_of_twenty_thousand_features(written, classes, rng):
    data = random_data(rng, 20, 20_000, classes)
    assert 0 < copies_of_the_data(kind("learners", written), data) < 16


def test_a_lasso_that_forgets_columns_is_still_exact(rng):
    data, learner = random_data(rng, 20, 20_000), kind("learners", {"kind": "lasso", "alpha": 0.02})
    X, y, form = data.X[0], data.y[0], learner.share(data).linear()
    pull = X.T @ (y - form.intercept - X @ form.slopes[0]) / 20 / 0.02
    active = form.slopes[0] != 0
    np.testing.assert_allclose(pull[active], np.sign(form.slopes[0, active]), rtol=1e-8)
    assert np.abs(pull[~active]).max() < 1
    assert_equals_refits(learner, data, rng, 1e-8, all_splits=False)


def test_of_thousands_of_tied_features_the_first_enters(rng):
    data = random_data(rng, 20, 4)
    wide = batch(np.tile(data.X[0], 5000), data.y[0])
    found = kind("learners", {"kind": "lasso", "alpha": 0.02}).share(wide).linear().slopes[0]
    theirs = Lasso(0.02, tol=1e-14).fit(data.X[0], data.y[0]).coef_
    np.testing.assert_allclose(found, np.pad(theirs, (0, 19_996)), atol=1e-9)


@pytest.mark.parametrize("p", [4, 60])
@pytest.mark.parametrize(
    ("written", "classes"),
    [
        *[(name, 0) for name in ("ols", "ridge", "lasso", "knn", "tree", "boosting")],
        *[(name, 3) for name in ("lda", "logistic", {"kind": "logistic", "l1_ratio": 1})],
    ],
    ids=str,
)
def test_fits_are_freed_without_a_garbage_collection(written, classes, p, rng):
    """Jobs collect seldom, so a cycle of references would keep many batches' arrays."""
    data, learner = random_data(rng, 30, p, classes), kind("learners", written)
    splits = kind("schemes", "kfold").splits(data, STREAMS)
    learner.share(data).held_out(splits)  # compiling makes cycles of its own
    fits = learner.share(data)
    fits.held_out(splits)
    alive = weakref.ref(fits)
    del fits
    assert alive() is None
