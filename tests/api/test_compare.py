"""`compare` and `splitter`, against `estimate`, scikit-learn and plain loops."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import BaseEstimator
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor

import simlib

NUMBERS = ["estimate", "lower", "upper"]


@pytest.fixture
def rows(rng):
    X = rng.normal(size=(100, 4))
    return X, X[:, 0] + 2 * rng.normal(size=100)


def structure(name):
    return {"groups": np.arange(100) % 25, "time": np.arange(100) // 2}[name]


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        *product([None, ["no", "yes"]], [[], ["groups"], ["time"], ["groups", "time"]]),
        ([0, 1], []),
        ([1, 2, 3], []),
        ([1, 2, 3], ["groups"]),
    ],
    ids=str,
)
def test_the_splitter_gives_the_folds_of_estimate(labels, names, rows):
    (X, y), given = rows, {name: structure(name) for name in names}
    tested = []

    class Noting(BaseEstimator):
        def fit(self, X, y):
            self.first_ = y[0]
            return self

        def predict(self, X):
            tested.append(X[:, 0].tolist())
            return np.full(len(X), self.first_)

    if labels:
        y = np.array(labels)[np.digitize(y, [2, -2][: len(labels) - 1])]
    simlib.estimate(X, y, Noting(), metric="error_rate" if labels else "mse", seed=3, **given)
    cv, arguments = simlib.splitter(time=given.get("time"), seed=3), (X, y, given.get("groups"))
    assert tested == [X[test, 0].tolist() for _, test in cv.split(*arguments)]
    assert len(tested) == cv.get_n_splits(*arguments)


def test_a_rating_is_split_as_numbers_if_the_task_says_so(rows):
    X, y = rows[0], np.arange(100) % 5 + 1
    folds = simlib.splitter(task="regression")
    found = simlib.estimate(X, y, "ols", ["recommended", folds, simlib.splitter()]).estimate
    assert found[0] == pytest.approx(found[1]) != found[2]


@pytest.mark.parametrize("routing", [False, True])
def test_a_search_gets_repeated_folds_of_whole_groups(routing, rows):
    (X, y), groups = rows, structure("groups")
    cv = pickle.loads(pickle.dumps(simlib.splitter()))
    folds = list(cv.split(X, y, groups))
    assert not any(set(groups[train]) & set(groups[test]) for train, test in folds)
    assert len({tuple(test) for _, test in folds}) == 20
    with sklearn.config_context(enable_metadata_routing=routing):
        search = GridSearchCV(Ridge(), {"alpha": [1]}, cv=cv).fit(X, y, groups=groups)
    train, test = folds[-1]
    last = Ridge().fit(X[train], y[train]).score(X[test], y[test])
    assert search.cv_results_["split19_test_score"] == pytest.approx([last])


def test_a_search_by_auc_has_a_rare_class_in_every_fold(rows):
    X, y = rows[0], np.arange(100) < 6
    assert all(y[test].any() for _, test in simlib.splitter().split(X, y))


def test_time_may_be_a_column_of_some_of_the_rows(rows):
    frame = pd.DataFrame(rows[0]).assign(day=np.arange(100)[::-1])[20:]
    for train, test in simlib.splitter(time="day").split(frame, rows[1][20:]):
        assert frame.day.iloc[train].max() < frame.day.iloc[test].min()


@pytest.mark.parametrize(
    ("metric", "names"),
    [
        *product(["mse", "rmse", "r2", "neg_mean_absolute_error"], [[]]),
        ("rmse", ["groups"]),
        ("rmse", ["time"]),
        ("r2", ["time"]),
    ],
    ids=str,
)
def test_the_table_has_each_models_estimate_best_first(metric, names, rows):
    given = {name: structure(name) for name in names}
    models = {"near": {"kind": "knn", "neighbors": 1}, "line": "ridge", "five": "knn"}
    found = simlib.compare(*rows, models, metric, **given)
    each = simlib.estimate(*rows, models, metric=metric, **given).set_index("learner")
    table = found.table.set_index("learner")
    np.testing.assert_allclose(table[NUMBERS], each.loc[table.index, NUMBERS])
    assert (table.index[0], table.index[-1]) == (found.best, "near")
    np.testing.assert_allclose(table.gap, table.estimate - table.estimate.iloc[0], atol=1e-12)
    assert ((table.gap_lower <= table.gap) & (table.gap <= table.gap_upper)).all()
    assert found.lower < found.estimate < found.upper


def test_a_gaps_interval_is_that_of_the_difference(rows):
    found = simlib.compare(*rows, {"line": "ridge", "near": KNeighborsRegressor(1)}).table
    pair = {"kind": "difference", "first": KNeighborsRegressor(1), "second": "ridge"}
    expected = simlib.estimate(*rows, pair).loc[0, NUMBERS].tolist()
    assert found.loc[1, ["gap", "gap_lower", "gap_upper"]].tolist() == pytest.approx(expected)


def test_the_winner_is_scored_on_folds_that_did_not_pick_it(rows):
    X, y = rows[0], rows[1] > 0
    models = {str(k): {"kind": "knn", "neighbors": k} for k in (9, 11, 13)}
    found = simlib.compare(X, y, models, "auc")
    folds = list(simlib.splitter().split(X, y))
    by_fold = [simlib.estimate(X, y, models, [fold], "auc").estimate for fold in folds]
    scores = np.transpose(by_fold).reshape(3, 4, 5)
    fair = [
        scores[np.delete(scores[:, repeat], fold, 1).mean(axis=1).argmax(), repeat, fold]
        for repeat, fold in np.ndindex(4, 5)
    ]
    best = found.table.iloc[0]
    assert found.estimate == pytest.approx(np.mean(fair))
    assert found.estimate < best.estimate
    assert (found.lower, found.upper) == pytest.approx(
        (best.lower - best.estimate + found.estimate, best.upper)
    )


def test_each_model_is_fitted_once_for_each_fold(rows):
    sizes = []

    class Counting(Ridge):
        def fit(self, X, y):
            sizes.append(len(y))
            return super().fit(X, y)

    simlib.compare(*rows, {"a": Counting(), "b": Counting(alpha=9)})
    assert sizes == [90] * 40


def test_on_noise_the_winner_loses_its_optimism():
    candidates = {"kind": "knn", "neighbors": [1, 3, 5, 9, 15]}
    scenario = {
        "n": 50,
        "data": {"kind": "gaussian_classes", "shift": 0},
        "learners": {"kind": "tuned", "candidates": candidates, "inner": "recommended"},
        "schemes": ["inner_score", {"kind": "inner_score", "corrected": True}],
        "resplit_every": 0,
    }
    naive, fair = (row for _, row in simlib.run(scenario, 600).summary.iterrows())
    assert naive.bias < -0.03
    assert fair.bias > naive.bias / 2
    assert fair.coverage > 0.92


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X, y: simlib.compare(X, y, ["ols", "knn"], ["mse", "mae"]), "one metric"),
        (lambda X, y: simlib.compare(X, y, ["ols", "knn"], "calibration_slope"), "is better"),
        (lambda X, y: simlib.compare(X, y, ["ols", "knn"], scheme="bootstrap"), "held-out rows"),
        (lambda X, y: simlib.compare(X, y, {}), "learners"),
        (lambda X, y: simlib.splitter("nested_cv"), "score on its test rows"),
        (lambda X, y: simlib.splitter(time=y[:9]).split(X, y), "time has shape"),
        (lambda X, y: simlib.splitter("group_kfold").split(X, y), "no groups"),
    ],
)
def test_bad_calls_name_their_cause(call, message, rows):
    with pytest.raises(simlib.InputError, match=message):
        call(*rows)


def test_our_splitter_brings_its_times_and_its_interval(rng):
    X, time = rng.normal(size=(60, 2)), rng.permutation(60)
    y = X[:, 0] + time / 20
    found = simlib.compare(X, y, ["ridge"], scheme=simlib.splitter(time=time))
    expected = simlib.compare(X, y, ["ridge"], time=time)
    assert (found.estimate, found.upper) == (expected.estimate, expected.upper)
