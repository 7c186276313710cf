"""`simlib.estimate` equals scikit-learn's own cross-validation of any model, or refuses by name."""

import re
import warnings
from functools import cache

import numpy as np
import pandas as pd
import pytest
from imblearn import ensemble as imbalanced
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from imblearn.under_sampling import RandomUnderSampler
from lightgbm import LGBMClassifier, LGBMRegressor
from scipy import sparse
from sklearn import (
    calibration,
    compose,
    discriminant_analysis,
    dummy,
    ensemble,
    feature_selection,
    impute,
    kernel_ridge,
    multiclass,
    naive_bayes,
    neighbors,
    svm,
    tree,
)
from sklearn import linear_model as lm
from sklearn import model_selection as ms
from sklearn import preprocessing as pre
from sklearn.base import BaseEstimator
from sklearn.metrics import get_scorer
from sklearn.pipeline import make_pipeline

import simlib

N, SEED = 90, {"random_state": 0}
# Their training rows come in no order, which forests, SGD and inner splitters can tell.
FOLDS = [ms.ShuffleSplit(count, test_size=30, **SEED) for count in (1, 2)]  # by part
LABELS = {
    "-1/1": [-1, 1],
    "1/2": [1, 2],
    "words": ["yes", "no"],
    "booleans": [False, True],
    "categories": pd.Categorical(["low", "high"], ["low", "high"]),
    "three": [3, 1, 2],
}
HOLDINGS = ["array", "frame", "categories", "text", "gaps", "sparse"]
SCORERS = {"error_rate": "accuracy", "auc": "roc_auc", "mse": "neg_mean_squared_error"}
PARTS = [0, pytest.param(1, marks=pytest.mark.slow)]  # one of each model's cases; the other five


class ByName(BaseEstimator):
    """It does not say what it is, and needs the user's own frame and series."""

    def fit(self, X, y):
        self.means_ = y.groupby(X["b"] > 0).mean()
        return self

    def predict(self, X):
        return (X["b"] > 0).map(self.means_).to_numpy()


def picker(words, numbers):
    return compose.make_column_transformer(
        (pre.OneHotEncoder(handle_unknown="ignore"), words), (impute.SimpleImputer(), numbers)
    )


def classifiers(first):
    """`first` is a class's label."""
    weighted = lm.LogisticRegression(class_weight={first: 8})
    stump = tree.DecisionTreeClassifier(max_depth=2, class_weight={first: 3}, **SEED)
    by_type = picker(
        compose.make_column_selector(dtype_exclude="number"),
        compose.make_column_selector(dtype_include="number"),
    )
    light = {"n_estimators": 4, "min_child_samples": 4, "verbose": -1, "n_jobs": 1}
    pair = [("a", weighted), ("b", stump)]
    return [
        weighted,
        stump,
        lm.RidgeClassifier(class_weight="balanced"),
        lm.SGDClassifier(max_iter=5, tol=None, **SEED),
        svm.SVC(class_weight={first: 4}),
        svm.LinearSVC(**SEED),
        naive_bayes.GaussianNB(),
        discriminant_analysis.QuadraticDiscriminantAnalysis(reg_param=0.1),
        neighbors.KNeighborsClassifier(4),
        dummy.DummyClassifier(strategy="constant", constant=first),
        ensemble.RandomForestClassifier(3, class_weight={first: 5}, **SEED),
        ensemble.HistGradientBoostingClassifier(max_iter=3, min_samples_leaf=4),
        ensemble.AdaBoostClassifier(n_estimators=3, **SEED),
        ensemble.BaggingClassifier(lm.LogisticRegression(), 2, **SEED),
        ensemble.VotingClassifier([("a", lm.LogisticRegression()), ("b", svm.SVC())]),
        ensemble.StackingClassifier([("a", lm.LogisticRegression())], cv=2),
        ensemble.VotingClassifier(pair, voting="soft"),
        multiclass.OneVsRestClassifier(svm.LinearSVC(**SEED)),
        calibration.CalibratedClassifierCV(svm.SVC(), cv=2),
        ms.FixedThresholdClassifier(weighted, threshold=0.3, pos_label=first),
        ms.GridSearchCV(weighted, {"C": [0.01, 1]}, cv=2),
        ms.GridSearchCV(make_pipeline(by_type, weighted), {"logisticregression__C": [9]}, cv=2),
        make_pipeline(picker(["c"], ["a", "b"]), stump),
        make_pipeline(picker([2], [0]), weighted),
        make_pipeline(feature_selection.SelectKBest(k=2), svm.SVC()),
        make_sampling_pipeline(SMOTE(k_neighbors=2, **SEED), lm.LogisticRegression()),
        make_sampling_pipeline(
            by_type, RandomUnderSampler(sampling_strategy={first: 6}, **SEED), stump
        ),
        imbalanced.BalancedRandomForestClassifier(3, **SEED),
        LGBMClassifier(**light, colsample_bytree=0.7),
        LGBMClassifier(**light, class_weight={first: 5}),
    ]


REGRESSORS = [
    lm.Ridge(),
    lm.LassoCV(alphas=3, cv=2),
    lm.PoissonRegressor(),
    lm.RANSACRegressor(max_trials=3, **SEED),
    kernel_ridge.KernelRidge(kernel="rbf"),
    svm.SVR(),
    tree.DecisionTreeRegressor(max_features=1, **SEED),
    ensemble.GradientBoostingRegressor(n_estimators=3, subsample=0.5, **SEED),
    ensemble.HistGradientBoostingRegressor(max_iter=3, min_samples_leaf=4),
    ensemble.BaggingRegressor(lm.Ridge(), 2, **SEED),
    ensemble.StackingRegressor([("a", make_pipeline(picker(["c"], ["a"]), lm.Ridge()))], cv=2),
    compose.TransformedTargetRegressor(
        make_pipeline(picker([2], [0, 1]), lm.Ridge()), func=np.log, inverse_func=np.exp
    ),
    ms.RandomizedSearchCV(lm.Ridge(), {"alpha": [0.1, 3, 90]}, n_iter=2, cv=2, **SEED),
    make_pipeline(pre.TargetEncoder(target_type="continuous", cv=ms.KFold(2)), lm.Ridge()),
    LGBMRegressor(n_estimators=4, min_child_samples=4, min_data_per_group=2, verbose=-1, n_jobs=1),
    ByName(),
]


@cache
def table(holding):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"a": rng.normal(size=N), "b": rng.normal(size=N), "c": rng.integers(4, size=N)}
    )
    X.index, signal = rng.permutation(N) + 5, (X.a + X.c % 2 + rng.normal(size=N)).to_numpy()
    held = {
        "array": X.to_numpy(),
        "frame": X,
        "categories": X.astype({"c": "category"}),
        "text": X.assign(c=np.array(list("pqrs"))[X.c]),
        "gaps": X.assign(b=X.b.mask(X.b > 1)),
        "sparse": sparse.coo_matrix(X.to_numpy()),
    }
    return held[holding], pd.Series(signal, X.index)


def cross_validated(model, X, y, scorers, folds):
    """scikit-learn's mean score by each scorer, or the error that it raises, from shared fits."""
    scores = {name: [] for name in scorers}

    def score(fitted, X, y):
        for name in scorers:
            try:
                scores[name].append(get_scorer(name)(fitted, X, y))
            except Exception as error:
                scores[name].append(error)
        return 0

    with warnings.catch_warnings(action="ignore"):
        try:
            ms.cross_val_score(model, X, y, cv=folds, scoring=score, error_score="raise")
        except Exception as error:
            return dict.fromkeys(scorers, error)
    failed = {name: e for name in scorers for e in scores[name] if isinstance(e, Exception)}
    return {name: failed.get(name) or np.mean(scores[name]) for name in scorers}


def compare(model, X, y, metrics, folds):
    """Returns whether scikit-learn could score the model by the first metric."""
    theirs = cross_validated(model, X, y, [SCORERS.get(each, each) for each in metrics], folds)
    theirs = dict(zip(metrics, theirs.values(), strict=True))
    if scored := [each for each in metrics if not isinstance(theirs[each], Exception)]:
        expected = [
            {"error_rate": 1 - theirs[e], "mse": -theirs[e]}.get(e, theirs[e]) for e in scored
        ]
        ours = simlib.estimate(X, y, model, folds, scored).estimate.tolist()
        assert ours == pytest.approx(expected, rel=1e-9, abs=1e-12)
    for metric in (each for each in metrics if each not in scored):
        try:
            assert "encoded as numbers" in simlib.estimate(X, y, model, folds, metric).warning[0]
        except simlib.InputError as error:
            causes = f"{type(theirs[metric]).__name__}|needs class prob|ValueError: .{{9}}"
            assert re.search(causes, str(error))  # noqa: PT017
    return metrics[0] in scored


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("index", range(len(classifiers(1))))
def test_a_classifier(index, part):
    """Each meets every kind of label and of table, and the models between them every pair."""
    scored = 0
    for turn, (name, labels) in enumerate(LABELS.items()):
        if (turn != index // 5) != part:
            continue
        X, signal = table(HOLDINGS[(index + turn) % len(HOLDINGS)])
        codes = pd.qcut(signal, len(labels), labels=False)
        y = pd.Series(labels).take(codes).set_axis(signal.index)
        y = y.to_numpy() if turn % 2 and name != "categories" else y
        metrics = ["error_rate", "neg_log_loss" if turn % 2 else "f1_macro"]
        metrics += ["auc"] * (len(labels) == 2)
        scored += compare(classifiers(labels[0])[index], X, y, metrics, FOLDS[part])
    X, signal = table("frame")
    call = classifiers(0)[index], X, (signal > 0) * 1
    assert scored or compare(*call, ["error_rate"], FOLDS[part])
    if part:  # AUC by itself takes another path, which predicts no classes
        compare(*call, ["auc"], FOLDS[part])


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("index", range(len(REGRESSORS)))
def test_a_regressor(index, part):
    tables = [table(e) for at, e in enumerate(HOLDINGS) if bool((index + at) % 6) == part]
    scored = [compare(REGRESSORS[index], X, np.exp(y / 2), ["mse"], FOLDS[part]) for X, y in tables]
    X, y = table("frame")
    assert any(scored) or compare(REGRESSORS[index], X, np.exp(y / 2), ["mse"], FOLDS[part])
