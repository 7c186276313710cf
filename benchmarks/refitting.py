"""What the `sklearn` learner adds to a bare loop over the same fits."""

from functools import partial

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

import simlib
from benchmarks.timing import best_times, heading, row

SHAPES = [(30, 4), (300, 15), (1000, 40)]
ESTIMATORS = [Ridge(), DecisionTreeRegressor(max_depth=4), LogisticRegression(), SVC()]


def _bare(make, X, y):
    losses = []
    for train, test in KFold(10, shuffle=True, random_state=0).split(X):
        losses.append((make().fit(X[train], y[train]).predict(X[test]) - y[test]) ** 2)
    return np.concatenate(losses).mean()


def main():
    heading(
        "The `sklearn` learner's time over a loop's that clones / that reuses one object",
        ["estimator"],
        [f"{n:,} × {p}" for n, p in SHAPES],
    )
    rng = np.random.default_rng(0)
    for estimator in ESTIMATORS:
        cells = []
        for n, p in SHAPES:
            X = rng.normal(size=(n, p))
            y = X[:, 0] + rng.normal(size=n)
            y = (y > 0).astype(int) if isinstance(estimator, SVC | LogisticRegression) else y
            ours = partial(simlib.estimate, X, y, estimator, "kfold")
            makers = partial(clone, estimator), partial(lambda same: same, clone(estimator))
            *bare, wrapped = best_times(
                *(partial(_bare, each, X, y) for each in makers), ours, budget=2
            )
            cells.append(" / ".join(f"{wrapped / each:.2f}" for each in bare))
        row(type(estimator).__name__, *cells)
