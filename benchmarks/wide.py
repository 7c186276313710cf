"""10-fold on one large, wide dataset, beside scikit-learn's default solvers in a plain loop."""

import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression

import simlib
from benchmarks.loop import ten_fold
from benchmarks.timing import best_times, heading, ratio, row

SHAPES = [(800, 1500), (500, 2000), (1200, 1400), (1000, 700)]
_USEFUL_FEATURES = 20
CASES = [  # the learner, its penalty, its classes, and its twin
    *[("logistic", alpha, 2, LogisticRegression(C=1 / alpha)) for alpha in (0.01, 1, 100)],
    ("logistic", 1, 4, LogisticRegression()),
    *[("lasso", alpha, 0, Lasso(alpha)) for alpha in (0.01, 0.03, 0.1, 0.3)],
    ("elastic_net", 0.1, 0, ElasticNet(0.1)),
]


def dataset(n, p, classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    slopes = rng.normal(size=(_USEFUL_FEATURES, max(classes, 1))) * 2 / np.sqrt(_USEFUL_FEATURES)
    signal = X[:, :_USEFUL_FEATURES] @ slopes
    if classes:
        return X, (signal + rng.gumbel(size=signal.shape)).argmax(axis=1)
    return X, signal[:, 0] + rng.normal(size=n)


def plain_loop(twin, X, y):
    with warnings.catch_warnings(action="ignore"):
        ten_fold(twin, X, y)


def main():
    heading(
        "How many times faster `simlib.estimate` is, for 10-fold on one dataset",
        ["learner", "alpha"],
        [f"{n:,} × {p:,}" for n, p in SHAPES],
    )
    for kind, alpha, classes, twin in CASES:
        cells = []
        for n, p in SHAPES:
            X, y = dataset(n, p, classes)
            ours = partial(simlib.estimate, X, y, {"kind": kind, "alpha": alpha}, "kfold")
            ours()  # loads the kernels
            own, theirs = best_times(ours, partial(plain_loop, twin, X, y), budget=2)
            cells.append(ratio(theirs / own))
        row(f"{kind}, {classes} classes" if classes > 2 else kind, alpha, *cells)
