"""Whole replicates through `simlib.run`, beside the scikit-learn loop that a user would write.

A replicate draws a dataset, runs K = 2, 5, 10, 20 and n, scores each, and finds the truth.
"""

from functools import partial

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import simlib
from benchmarks.timing import best_times, heading, ratio, row

SHAPES = [(40, 5), (200, 10), (1000, 20)]
FOLDS = [2, 5, 10, 20]
TEST_ROWS = 10_000
CASES = [
    ("ols", "linear", LinearRegression()),
    ("ridge", "linear", Ridge()),
    ({"kind": "lasso", "alpha": 0.05}, "linear", Lasso(0.05)),
    ("lda", "logistic", LinearDiscriminantAnalysis()),
    ("logistic", "logistic", LogisticRegression()),
    ("knn", "linear", KNeighborsRegressor()),
    ("knn", "logistic", KNeighborsClassifier()),
    ("tree", "linear", DecisionTreeRegressor(min_samples_leaf=5)),
    ("tree", "logistic", DecisionTreeClassifier(min_samples_leaf=5)),
]


def their_replicate(estimator, data, n, p):
    rng = np.random.default_rng(0)

    def draw(rows):
        X = rng.normal(size=(rows, p))
        signal = X.sum(axis=1) / np.sqrt(p)
        if data == "linear":
            return X, signal + rng.normal(size=rows)
        return X, (rng.random(rows) < expit(signal)).astype(int)

    X, y = draw(n)
    for splitter in [*(KFold(k, shuffle=True) for k in FOLDS), LeaveOneOut()]:
        np.mean((y - cross_val_predict(estimator, X, y, cv=splitter)) ** 2)
    X_test, y_test = draw(TEST_ROWS)
    np.mean((y_test - clone(estimator).fit(X, y).predict(X_test)) ** 2)


def our_replicates(count, learner, data, n, p):
    scenario = {"n": n, "data": {"kind": data, "features": p}, "learners": learner}
    result = simlib.run(scenario | {"schemes": [{"kind": "kfold", "folds": FOLDS}, "loo"]}, count)
    return result.summary, result.replicates


def _gain(learner, data, estimator, n, p):
    ours = partial(our_replicates, learner=learner, data=data, n=n, p=p)
    ours(20)  # compiles the kernels
    [trial] = best_times(partial(ours, 20), budget=0)
    count = max(20, min(5000, int(20 / trial)))
    slow, fast = best_times(partial(their_replicate, estimator, data, n, p), partial(ours, count))
    return slow / fast * count


def main(wanted):
    heading("K = 2, 5, 10, 20 and n", ["learner", "data"], [f"{n:,} × {p}" for n, p in SHAPES])
    for learner, data, estimator in CASES:
        name = learner if isinstance(learner, str) else learner["kind"]
        if not wanted or name in wanted:
            row(name, data, *(ratio(_gain(learner, data, estimator, *each)) for each in SHAPES))
