"""One dataset through `simlib.estimate`, beside scikit-learn on the same splits.

python benchmarks/same_splits.py [NAME ...]
"""

import sys
from itertools import combinations_with_replacement

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    cross_val_predict,
    cross_val_score,
)
from timing import heading, race

import simlib

SHAPES = [(40, 5), (200, 10), (1000, 20)]
PENALTIES = np.geomspace(1e-2, 1e3, 20).tolist()


def draw(n, p, classes=False):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    y = X.sum(axis=1) / np.sqrt(p) + rng.normal(size=n)
    return X, y > 0 if classes else y


def repeated(job):
    return lambda count: [job() for _ in range(count)]


def in_order(folds):
    return {"kind": "kfold", "folds": folds, "shuffle": False}


def tuning():
    X, y = draw(100, 20)
    search = GridSearchCV(Ridge(), {"alpha": PENALTIES}, scoring="neg_mean_squared_error", cv=10)
    tuned = {
        "kind": "tuned",
        "candidates": {"kind": "ridge", "alpha": PENALTIES},
        "inner": in_order(10),
    }
    scenario = {
        "n": 100,
        "data": {"kind": "linear", "features": 20},
        "learners": tuned,
        "schemes": in_order(10),
    }
    theirs = repeated(lambda: cross_val_score(search, X, y, cv=10))
    name = "ridge, 20 penalties, 10 x 10 folds"
    race([name, "100, 20"], theirs, repeated(lambda: simlib.estimate(X, y, tuned, in_order(10))))
    race(
        [f"{name}; a replicate of `simlib.run`", "100, 20"],
        theirs,
        lambda count: simlib.run(scenario, count),
        20,
    )


def learner(name, ours, theirs, folds, classes=False):
    for n, p in SHAPES:
        X, y = draw(n, p, classes)
        splitters = [KFold(k) if k else LeaveOneOut() for k in folds]
        schemes = [in_order(k) if k else "loo" for k in folds]

        def loop(X=X, y=y, splitters=splitters):
            return [cross_val_predict(theirs, X, y, cv=each) for each in splitters]

        def estimate(X=X, y=y, schemes=schemes):
            return simlib.estimate(X, y, ours, schemes)

        race([name, f"{n}, {p}"], repeated(loop), repeated(estimate))


def lasso():
    learner(
        "lasso, K = 2, 5, 10, 20 and n",
        {"kind": "lasso", "alpha": 0.05},
        Lasso(0.05),
        [2, 5, 10, 20, 0],
    )


def nested_cv():
    X, y = draw(500, 20)

    def loop():
        rng, losses = np.random.default_rng(0), []
        for _ in range(200):
            fold = rng.permutation(500) % 5
            for left_out in combinations_with_replacement(range(5), 2):
                test = np.isin(fold, left_out)
                losses.append(
                    (y[test] - LinearRegression().fit(X[~test], y[~test]).predict(X[test])) ** 2
                )

    scheme = {"kind": "nested_cv", "folds": 5, "repeats": 200}
    ours = repeated(lambda: simlib.estimate(X, y, "ols", scheme))
    race(["least squares, nested CV, K = 5, 200 repeats", "500, 20"], repeated(loop), ours)


def forest():
    learner("regression forest, K = 10", "forest", RandomForestRegressor(min_samples_leaf=5), [10])
    learner(
        "classification forest, K = 10",
        "forest",
        RandomForestClassifier(min_samples_leaf=5),
        [10],
        True,
    )


if __name__ == "__main__":
    heading("job", "n, p")
    for job in [tuning, lasso, forest, nested_cv]:
        if job.__name__ in sys.argv[1:] or not sys.argv[1:]:
            job()
