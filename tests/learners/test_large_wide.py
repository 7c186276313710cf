"""Large, wide datasets iterate their splits side by side. That equals the usual methods."""

from itertools import product

import numpy as np
import pytest

from simlib.engine.outcomes import Outcomes
from simlib.engine.simulate import Simulation
from simlib.learners import lasso, logistic
from simlib.scenario.model import load_scenario
from simlib.solvers import row_products
from simlib.solvers.logistic.dual import fit_dual
from simlib.solvers.logistic.primal import fit_primal
from simlib.solvers.logistic.side_by_side import Outcome
from tests.learners.test_equal_refits import FLAWS, spoil
from tests.support import STREAMS, assert_close, batch, dealt, kind, numbers, random_data, slow

SCHEMES = [{"kind": "kfold", "folds": 3}, {"kind": "bootstrap", "resamples": 2}, "holdout"]
SPARSE = [
    {"kind": "lasso", "alpha": 0.05},
    {"kind": "lasso", "alpha": 0.003, "intercept": False},
    {"kind": "elastic_net", "alpha": 0.05, "l1_ratio": 0.1},
]
# The penalty, the number of classes and the shape.
TWO_CLASSES = [(1, 2, (253, 301)), (5, 2, (450, 401))]
THREE_CLASSES = [(0.01, 3, (253, 500)), (1, 3, (410, 401))]


def spoilt(flaw, shape, classes, rng):
    data = random_data(rng, *shape, classes)
    X = data.X[0]
    if flaw == "correlated":
        X = X + 3 * rng.normal(size=(len(X), 2)) @ rng.normal(size=(2, X.shape[1]))
    if flaw == "rare":
        X = 4.0 * (X > 2.3)
    if flaw == "outlier":
        X[3, 1] = 1e7
    return batch(spoil(X, flaw, rng), data.y[0], classes)


def assert_equals_usual(learner, data, tolerance, monkeypatch):
    def answers():
        fits = learner.share(data)
        for scheme in SCHEMES:
            yield numbers(fits.held_out(kind("schemes", scheme).splits(data, STREAMS)))
        yield numbers(fits.predict(slice(None), data.X[:, ::-1] * 0.9))

    found = list(answers())
    for module in lasso, logistic:
        monkeypatch.setattr(module, "suits_iterating", lambda data, splits: False)
    for own, expected in zip(found, answers(), strict=True):
        assert_close(own, expected, tolerance)


@pytest.mark.parametrize(
    ("flaw", "written"), dealt([*FLAWS, "correlated", "rare", "outlier"], SPARSE), ids=str
)
def test_the_lasso(written, flaw, rng, monkeypatch):
    data = spoilt(flaw, (253, 301), 0, rng)
    assert_equals_usual(kind("learners", written), data, 1e-8, monkeypatch)


@pytest.mark.parametrize(
    ("flaw", "problem"),
    [
        *dealt([*(each for each in FLAWS if each != "scales"), "correlated", "rare"], TWO_CLASSES),
        *(slow("scales", each) for each in TWO_CLASSES),
        *(slow(*each) for each in product([*FLAWS, "correlated", "rare"], THREE_CLASSES)),
    ],
    ids=str,
)
def test_logistic(flaw, problem, rng, monkeypatch):
    alpha, classes, shape = problem
    learner = kind("learners", {"kind": "logistic", "alpha": alpha})
    assert_equals_usual(learner, spoilt(flaw, shape, classes, rng), 1e-6, monkeypatch)


@pytest.mark.parametrize("method", [fit_dual, fit_primal])
def test_an_outlier_is_left_to_other_methods(method, rng):
    data = spoilt("outlier", (253, 301), 2, rng)
    assert not method(data.X[0], Outcome.of(data.y[0], 2, np.ones((1, data.n), int), 1.0))[1].any()


@pytest.mark.parametrize("flaw", ["none", "offset", "correlated"])
def test_ordinary_data_needs_no_other_method(flaw, rng):
    """Otherwise the tests above would compare the usual methods with themselves."""
    data = spoilt(flaw, (253, 301), 3, rng)
    splits = kind("schemes", "kfold").splits(data, STREAMS)
    outcome = Outcome.of(data.y[0], 3, splits.weights(np.arange(10), data.n), 1.0)
    assert fit_dual(data.X[0], outcome)[1].all()
    assert fit_primal(data.X[0], outcome)[1].all()
    data = spoilt(flaw, (253, 301), 0, rng)
    assert not kind("learners", SPARSE[0]).share(data).shortcut(splits)[1].any()


@pytest.mark.parametrize(("n", "p", "count"), [(1, 1, 1), (16, 256, 8), (37, 300, 11)])
def test_products_equal_numpys(n, p, count, rng):
    """On small whole numbers, which single precision adds exactly."""
    X, origin, vectors = (rng.integers(-3, 4, shape) * 1.0 for shape in [(n, p), p, (count, n)])
    products = (X - origin) @ (X - origin).T
    K, diagonal = row_products.inner_products(X, origin)
    padded = np.pad(vectors, [(0, 0), (0, len(diagonal) - n)])
    plain, transposed = row_products.as_panels(X)
    for found, expected in [
        (diagonal[:n], products.diagonal()),
        (row_products.product(padded, K, n), vectors @ products),
        (row_products.exactly_times(vectors, X, origin), vectors @ products),
        (row_products.product(vectors, plain, p), vectors @ X),
        (row_products.product(origin[None], transposed, n), origin[None] @ X.T),
    ]:
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize(("data", "learner"), [("linear", SPARSE[0]), ("logistic", "logistic")])
def test_no_digit_depends_on_the_batch(data, learner):
    written = {"n": 250, "data": {"kind": data, "features": 300}, "learners": learner}
    [unit] = load_scenario(written | {"schemes": [*SCHEMES, {"kind": "kfold", "folds": 60}]}).units
    parts = Outcomes.join([Simulation(unit).run(span) for span in (range(1), range(1, 3))])
    whole = Simulation(unit).run(range(3))
    assert np.isfinite(whole.estimate).all()
    for name, array in whole.arrays().items():
        np.testing.assert_array_equal(array, parts.arrays()[name], name)
