"""Held-out predictions equal scikit-learn's and statsmodels', on the same splits."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor, StackingRegressor
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from vega_datasets import local_data

import simlib
from tests.support import (
    a_few,
    assert_close,
    batch,
    every_kind_of_split,
    kind,
    numbers,
    random_data,
    reference_predictions,
    slow,
)


def newton(C):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)


IN_ORDER = {"kind": "kfold", "folds": 3, "shuffle": False}
PAIRS = [
    ("baseline", DummyRegressor(), 3, 0),
    ("baseline", DummyClassifier(), 3, 3),
    ("ols", LinearRegression(), 4, 0),
    ("ols", LinearRegression(), 90, 0),
    ({"kind": "ols", "intercept": False}, LinearRegression(fit_intercept=False), 4, 0),
    ({"kind": "ridge", "alpha": 3}, Ridge(3), 4, 0),
    ({"kind": "ridge", "alpha": 3}, Ridge(3), 90, 0),
    ({"kind": "ridge", "intercept": False}, Ridge(fit_intercept=False), 90, 0),
    (
        {"kind": "polynomial", "degree": 3},
        make_pipeline(PolynomialFeatures(3), Ridge(0, solver="svd")),
        2,
        0,
    ),
    (
        {"kind": "polynomial", "degree": 3, "intercept": False},
        make_pipeline(
            PolynomialFeatures(3, include_bias=False), LinearRegression(fit_intercept=False)
        ),
        2,
        0,
    ),
    ({"kind": "lasso", "alpha": 0.08}, Lasso(0.08, tol=1e-14, max_iter=10**6), 10, 0),
    ({"kind": "lasso", "alpha": 0.08}, Lasso(0.08, tol=1e-14, max_iter=10**6), 90, 0),
    ({"kind": "standardised", "learner": "ridge"}, make_pipeline(StandardScaler(), Ridge()), 4, 0),
    (
        {"kind": "screened", "learner": "ridge", "keep": 3},
        make_pipeline(SelectKBest(f_regression, k=3), Ridge()),
        90,
        0,
    ),
    (
        {"kind": "screened", "learner": "knn", "keep": 3},
        make_pipeline(SelectKBest(k=3), KNeighborsClassifier()),
        20,
        3,
    ),
    (
        {
            "kind": "tuned",
            "candidates": {"kind": "ridge", "alpha": [1, 10, 100]},
            "inner": IN_ORDER | {"average": "folds"},
        },
        GridSearchCV(Ridge(), {"alpha": [1, 10, 100]}, scoring="neg_mean_squared_error", cv=3),
        10,
        0,
    ),
    (
        {
            "kind": "stacked",
            "learners": ["ridge", "baseline", {"kind": "lasso", "alpha": 0.2}],
            "final": "ridge",
            "inner": IN_ORDER,
        },
        StackingRegressor(
            [("a", Ridge()), ("b", DummyRegressor()), ("c", Lasso(0.2, tol=1e-14))], Ridge(), cv=3
        ),
        4,
        0,
    ),
    ("lda", LinearDiscriminantAnalysis(), 4, 2),
    ("lda", LinearDiscriminantAnalysis(), 4, 3),
    ("logistic", newton(1), 4, 2),
    ({"kind": "logistic", "alpha": 4}, newton(0.25), 4, 3),
    ("logistic", newton(1), 90, 2),
    ("knn", KNeighborsRegressor(), 4, 0),
    ("knn", KNeighborsClassifier(), 7, 3),
]


@pytest.mark.parametrize(("written", "estimator", "p", "classes"), PAIRS)
def test_scikit_learn(written, estimator, p, classes, rng):
    def predict(X, y, X_test):
        model = clone(estimator).fit(X, y)
        return model.predict_proba(X_test) if classes else model.predict(X_test)

    data, learner = random_data(rng, 60, p, classes), kind("learners", written)
    for splits in every_kind_of_split(data, rng):
        few, slots = a_few(splits, data.n)
        found = numbers(learner.share(data).held_out(splits))[slots]
        tolerance = 1e-6 if learner.kind == "logistic" else 1e-8
        assert_close(found, reference_predictions(predict, data, few), tolerance)


def test_unpenalised_logistic_equals_statsmodels(rng):
    def predict(X, y, X_test):
        fit = sm.Logit(y, sm.add_constant(X)).fit(disp=0, tol=1e-12)
        return fit.predict(sm.add_constant(X_test, has_constant="add"))

    data = random_data(rng, 120, 3, 2)
    fits = kind("learners", {"kind": "logistic", "alpha": 0}).share(data)
    for splits in every_kind_of_split(data, rng):
        found = fits.held_out(splits).probability[:, 1]
        assert_close(found, reference_predictions(predict, data, splits), 1e-6)


@pytest.mark.parametrize("flaw", ["near copy", "far row"])
def test_unpenalised_logistic_stays_exact_on_awkward_data(flaw, rng):
    data = random_data(rng, 120, 2, 2)
    X, y = data.X[0].copy(), data.y[0].copy()
    if flaw == "far row":
        X[0] = 3000 * (X[y == y[0]].mean(axis=0) - X[y != y[0]].mean(axis=0))
    expected = sm.Logit(y, sm.add_constant(X)).fit(disp=0, tol=1e-12).predict()
    if flaw == "near copy":
        X[:, 1] = X[:, 0] + 1e-5 * X[:, 1]
    fits = kind("learners", {"kind": "logistic", "alpha": 0}).share(batch(X, y, 2))
    assert_close(fits.predict(slice(None), X[None]).probability[:, 1], expected, 1e-6)
    assert not fits.warnings


def test_a_forests_trees_are_scikit_learns_on_the_same_bootstrap_counts(rng):
    data, fresh = random_data(rng, 80, 3), rng.normal(size=(200, 3))
    X, forest = data.X[0].astype(np.float32), kind("learners", {"kind": "forest", "trees": 5})
    picks = (forest.draws(data.seeds, 80)[0, 1:].T * 80).astype(int)
    counts = [np.bincount(each, minlength=80) for each in picks]
    trees = [DecisionTreeRegressor(min_samples_leaf=5).fit(X, data.y[0], each) for each in counts]
    found = forest.share(batch(X, data.y[0])).predict(slice(None), fresh[None]).value
    assert_close(found, np.mean([each.predict(fresh) for each in trees], axis=0), 1e-8)


@pytest.mark.parametrize("classes", [0, slow(2), 3])
def test_random_features_give_the_same_forest_on_average(classes, rng):
    data, fresh, trees = random_data(rng, 80, 9, classes), rng.normal(size=(20, 9)), 300
    maker = RandomForestClassifier if classes else RandomForestRegressor
    theirs = maker(trees, min_samples_leaf=5, max_features=2, random_state=0).fit(
        data.X[0], data.y[0]
    )
    each = np.array([t.predict_proba(fresh) if classes else t.predict(fresh) for t in theirs])
    forest = kind("learners", {"kind": "forest", "trees": 20_000, "max_features": 2})
    found = numbers(forest.share(data).predict(slice(None), fresh[None]))
    assert (np.abs(found - each.mean(axis=0)) < 4 * each.std(axis=0) / np.sqrt(trees)).all()


def test_auto_data():
    """James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, chapter 5."""
    cars = local_data.cars().dropna(subset=["Miles_per_Gallon", "Horsepower"])
    learner = {"kind": "polynomial", "degree": range(1, 11)}
    found = simlib.estimate(cars[["Horsepower"]], cars["Miles_per_Gallon"], learner, "loo")
    published = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321]
    published += [18.97864, 18.83305, 18.96115, 19.06863, 19.49093]
    assert found.estimate.round(5).tolist() == published
