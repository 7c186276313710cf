"""Held-out predictions equal scikit-learn's and statsmodels', on the same splits."""

import pytest
import statsmodels.api as sm
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from vega_datasets import local_data

import simlib
from tests.support import (
    assert_close,
    batch,
    every_kind_of_split,
    kind,
    numbers,
    random_data,
    reference_predictions,
)


def newton(C):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)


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
    ("lda", LinearDiscriminantAnalysis(), 4, 2),
    ("lda", LinearDiscriminantAnalysis(), 4, 3),
    ("logistic", newton(1), 4, 2),
    ({"kind": "logistic", "alpha": 4}, newton(0.25), 4, 3),
    ("logistic", newton(1), 90, 2),
    ("knn", KNeighborsRegressor(), 4, 0),
    ("knn", KNeighborsClassifier(), 7, 3),
]


@pytest.mark.parametrize(("written", "estimator", "p", "classes"), PAIRS, ids=str)
def test_scikit_learn(written, estimator, p, classes, rng):
    def predict(X, y, X_test):
        model = clone(estimator).fit(X, y)
        return model.predict_proba(X_test) if classes else model.predict(X_test)

    data, learner = random_data(rng, 60, p, classes), kind("learners", written)
    for splits in every_kind_of_split(data, rng):
        found = numbers(learner.share(data).held_out(splits))
        tolerance = 1e-6 if learner.kind == "logistic" else 1e-8
        assert_close(found, reference_predictions(predict, data, splits), tolerance)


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


def test_auto_data():
    """James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, chapter 5."""
    cars = local_data.cars().dropna(subset=["Miles_per_Gallon", "Horsepower"])
    learner = {"kind": "polynomial", "degree": range(1, 11)}
    found = simlib.estimate(cars[["Horsepower"]], cars["Miles_per_Gallon"], learner, "loo")
    published = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321]
    published += [18.97864, 18.83305, 18.96115, 19.06863, 19.49093]
    assert found.estimate.round(5).tolist() == published
