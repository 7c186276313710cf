"""The elastic net, and logistic regression with a penalty on absolute values."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet, LogisticRegression

from simlib.engine.outcomes import Outcomes
from simlib.engine.simulate import Simulation
from simlib.scenario.model import load_scenario
from tests.learners.test_equal_refits import (
    CLASS_COUNTS,
    assert_takes_the_shortcut,
    check,
    check_each_flaw,
    shapes,
)
from tests.support import (
    STREAMS,
    assert_close,
    assert_equals_refits,
    batch,
    dealt,
    kind,
    random_data,
    reference_predictions,
    slow,
)


def net(alpha, l1_ratio, **more):
    return {"kind": "elastic_net", "alpha": alpha, "l1_ratio": l1_ratio, **more}


def logistic(alpha, l1_ratio):
    return {"kind": "logistic", "alpha": alpha, "l1_ratio": l1_ratio}


def table(features, rng, classes=0):
    data = random_data(rng, 48, 90 if features == "wide" else 4, classes)
    X = data.X[0]
    if features == "one-hot":
        X = np.column_stack(
            [X, *(np.eye(levels)[rng.integers(levels, size=48)] for levels in (2, 5))]
        )
    if features == "rare":
        X = np.column_stack([X, 3 * np.eye(48)[:, :4], 2.0 * (rng.random((48, 6)) < 0.06)])
    return batch(X, data.y[0], classes)


TABLES = ["plain", "wide", "one-hot", "rare"]
NETS = [net(0.1, 0.5), net(0.01, 0.05, intercept=False), net(0.1, 0), net(0.05, 1)]
LOGISTICS = [logistic(1, 1), logistic(0.05, 1), logistic(0.5, 0.5), logistic(3, 0.02)]


@pytest.mark.parametrize("written", NETS, ids=str)
def test_the_net_equals_refits(written):
    check_each_flaw(written, [0])


@pytest.mark.parametrize(
    ("n", "p", "flaw", "seed"), [(9, 5, "twins", 130307593), (22, 30, "none", 258044430)]
)
def test_a_weak_net_keeps_its_digits_with_too_few_rows(n, p, flaw, seed):
    check(net(1e-4, 0.5), n, p, 0, flaw, seed)


def test_a_weak_logistic_fit_ends_on_nearly_collinear_columns():
    check(logistic(1e-4, 1), 21, 9, 2, "near", 415904642)


@pytest.mark.parametrize("written", LOGISTICS, ids=str)
def test_logistic_equals_refits(written):
    check_each_flaw(written, CLASS_COUNTS)


@pytest.mark.slow
@pytest.mark.parametrize("written", [*NETS, *LOGISTICS], ids=str)
@given(classes=st.sampled_from(CLASS_COUNTS), **shapes)
def test_both_on_more_shapes(written, classes, n, p, flaw, seed):
    check(written, n, p, classes if written in LOGISTICS else 0, flaw, seed)


@pytest.mark.filterwarnings("ignore:Objective did not converge")
@pytest.mark.parametrize("features", TABLES)
@pytest.mark.parametrize("written", NETS, ids=str)
def test_the_net_is_scikit_learns(written, features, rng):
    data, learner = table(features, rng), kind("learners", written)
    assert_equals_refits(learner, data, rng, 1e-8, all_splits=False)

    def predict(X, y, tested):
        twin = ElasticNet(learner.alpha, l1_ratio=learner.l1_ratio, tol=1e-14, max_iter=10**6)
        if not learner.l1_ratio:  # where its coordinate descent cannot tell that it has converged
            twin.set_params(tol=0, max_iter=20_000)
        return twin.set_params(fit_intercept=learner.intercept).fit(X, y).predict(tested)

    splits = kind("schemes", {"kind": "kfold", "folds": 5}).splits(data, STREAMS)
    found = learner.share(data).held_out(splits).value
    assert_close(found, reference_predictions(predict, data, splits), 1e-7)


@pytest.mark.parametrize("classes", [2, 3, slow(4)])
@pytest.mark.parametrize(
    ("features", "written"), dealt(TABLES, [logistic(0.5, 0.5), logistic(1, 1)]), ids=str
)
def test_logistic_is_scikit_learns(written, features, classes, rng):
    data, learner = table(features, rng, classes), kind("learners", written)
    assert_equals_refits(learner, data, rng, 1e-6, all_splits=False)
    twin = LogisticRegression(
        C=1 / learner.alpha,
        l1_ratio=learner.l1_ratio,
        solver="saga",
        tol=1e-11,
        max_iter=10**5,
        random_state=0,
    )
    splits = kind("schemes", {"kind": "kfold", "folds": 3, "stratified": True}).splits(
        data, STREAMS
    )
    expected = reference_predictions(
        lambda X, y, new: twin.fit(X, y).predict_proba(new), data, splits
    )
    assert_close(learner.share(data).held_out(splits).probability, expected, 1e-6)


@pytest.mark.parametrize("p", [4, 150])
@pytest.mark.parametrize(
    ("written", "classes"),
    [(net(0.1, 0.5), 0), (net(0.1, 0.01), 0), (net(0.1, 0), 0)]
    + [(logistic(1, share), classes) for share in (0.5, 1) for classes in (2, 3, 4)],
    ids=str,
)
def test_ordinary_data_takes_the_shortcut(written, classes, p, rng):
    assert_takes_the_shortcut(written, random_data(rng, 60, p, classes), rng)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("outlier", [1e5, 1e9])
def test_logistic_with_an_outlier(outlier, classes, rng):
    data = random_data(rng, 40, 3, classes)
    data.X[0, 7, 1] = outlier
    assert_equals_refits(kind("learners", logistic(0.5, 1)), data, rng, 1e-6)


@pytest.mark.parametrize(
    ("data", "learners"),
    [
        ({"kind": "linear", "features": [5, 70]}, net(0.1, [0, 0.03, 0.5])),
        ({"kind": "linear", "features": [5, 70]}, {"kind": "ridge", "alpha": [1e-7, 1, 100]}),
        ({"kind": "gaussian_classes", "classes": [2, 4]}, logistic(0.5, [0.5, 1])),
    ],
)
def test_no_digit_depends_on_the_batch(data, learners):
    tuned = {"kind": "tuned", "candidates": learners, "rule": "one_se"}
    schemes = ["holdout", {"kind": "kfold", "folds": 4}, {"kind": "bootstrap", "resamples": 3}]
    written = {"n": 30, "data": data, "learners": [learners, tuned], "schemes": schemes}
    for unit in load_scenario(written).units:
        whole = Simulation(unit).run(range(7))
        parts = Outcomes.join([Simulation(unit).run(span) for span in (range(1), range(1, 7))])
        assert np.isfinite(whole.estimate).all()
        for name, array in whole.arrays().items():
            np.testing.assert_array_equal(array, parts.arrays()[name], name)
