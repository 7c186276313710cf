"""`simlib.estimate` takes what `cross_val_score` and `cross_validate` take, to their numbers."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import config_context, metrics
from sklearn import model_selection as ms
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import simlib

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 3))
Y = X[:, 0] + RNG.normal(size=90)
ILL, WEIGHTS = Y > 0.5, RNG.exponential(size=90)
FOLDS = ms.KFold(3, shuffle=True, random_state=0)
MSE = "neg_mean_squared_error"


def ours(model, y=Y, cv=FOLDS, metric=MSE, X=X, **options):
    return simlib.estimate(X, y, model, cv, metric, **options).estimate.item()


def theirs(model, y=Y, cv=FOLDS, metric=MSE, X=X, **options):
    scores = ms.cross_val_score(model, X, y, cv=cv, scoring=metric, error_score="raise", **options)
    return pytest.approx(scores.mean(), rel=1e-9)


class Undeclared(BaseEstimator):
    """scikit-learn cannot tell that it classifies, and so does not stratify."""

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, 0] > 0


@pytest.mark.parametrize(
    "call",
    [
        (Ridge(), Y, 4, MSE),
        (Ridge(), ILL * 1, np.int64(4), MSE),
        (LogisticRegression(), ILL, 4, "roc_auc"),
        (Undeclared(), ILL, 4, "f1_macro"),
    ],
)
def test_a_number_of_folds_gives_scikit_learns_folds(call):
    assert ours(*call) == theirs(*call)


def as_lists(folds):
    return [[train.tolist(), test.tolist()] for train, test in folds]


@pytest.mark.parametrize(  # two folds could be mistaken for the two sides of one
    ("held", "count"), [(list, 1), (iter, 3), (tuple, 2), (as_lists, 2), (np.array, 2)]
)
def test_the_folds_themselves(held, count):
    folds = list(ms.ShuffleSplit(count, test_size=0.5, random_state=0).split(X))
    assert ours(Ridge(), cv=held(folds)) == theirs(Ridge(), cv=folds)


def test_folds_and_numbers_among_other_schemes_serve_every_learner():
    models = [Ridge(), Ridge(50)]
    found = simlib.estimate(X, Y, models, [FOLDS.split(X), 4], MSE)
    assert found.estimate.tolist() == [theirs(each, cv=cv) for each in models for cv in (FOLDS, 4)]
    assert found.scheme[0] == "3 given folds"


def test_a_dict_of_scorers():
    scorers = {"a": MSE, "fit": "r2", "own": metrics.make_scorer(metrics.max_error)}
    found = simlib.estimate(X, Y, Ridge(), FOLDS, scorers).set_index("metric").estimate
    assert found.to_dict() == {name: theirs(Ridge(), metric=s) for name, s in scorers.items()}


@pytest.mark.parametrize("held", [np.array, list, lambda w: pd.Series(w, range(90, 0, -1))])
def test_weights_reach_the_fits(held):
    params = {"sample_weight": held(WEIGHTS)}
    assert ours(Ridge(), **params) == theirs(Ridge(), params=params) != ours(Ridge())
    steps, params = make_pipeline(StandardScaler(), Ridge()), {"ridge__sample_weight": WEIGHTS}
    expected = theirs(steps, params=params)
    assert ours(steps, sample_weight=held(WEIGHTS)) == expected == ours(steps, params=params)


def test_weights_reach_a_scorer_that_requests_them():
    with config_context(enable_metadata_routing=True):
        scorer = metrics.get_scorer(MSE).set_score_request(sample_weight=True)
        for in_fit in (True, False):
            model = Ridge().set_fit_request(sample_weight=in_fit)
            expected = theirs(model, metric=scorer, params={"sample_weight": WEIGHTS})
            assert ours(model, metric=scorer, sample_weight=WEIGHTS) == expected


def test_a_scorer_gets_the_index_of_y():
    y, weights = pd.Series(Y, range(90, 0, -1)), pd.Series(WEIGHTS, range(1, 91))
    scorer = metrics.make_scorer(lambda t, p: np.average((t - p) ** 2, weights=weights[t.index]))
    assert ours(Ridge(), y, metric=scorer) == theirs(Ridge(), y, metric=scorer)


@pytest.mark.parametrize("name", ["y_score", "y_scores", "probs", "y_pred_proba", "Probabilities"])
def test_a_function_gets_the_scores_that_its_argument_names(name):
    function = eval(f"lambda y, {name}: metrics.roc_auc_score(y, {name})")
    model = LogisticRegression()
    assert ours(model, ILL, metric=function) == theirs(model, ILL, metric="roc_auc")


def test_a_regressors_scores_are_its_predictions():
    assert ours(Ridge(), metric=lambda y, scores: -np.mean((y - scores) ** 2)) == theirs(Ridge())


def test_a_function_that_could_take_either_is_not_guessed_at():
    model = LogisticRegression()
    for function in (lambda y, p: metrics.roc_auc_score(y, p), lambda a, b: np.mean((a - b) ** 2)):
        with pytest.raises(simlib.InputError, match="make_scorer"):
            ours(model, ILL, metric=function)
    told = {"kind": "sklearn", "function": function, "response": "predict_proba"}
    assert -ours(model, ILL, metric=told) == theirs(model, ILL, metric="neg_brier_score")
    found = simlib.estimate(X, ILL, model, 3, lambda y, y_pred: metrics.roc_auc_score(y, y_pred))
    assert "got predicted classes" in found.warning[0]
    assert ours(model, ILL, metric=lambda a, b: np.mean(a == b)) == theirs(model, ILL, FOLDS, None)
    assert ours(Ridge(), metric=lambda a, b: -np.mean((a - b) ** 2)) == theirs(Ridge())


@pytest.mark.parametrize(
    ("metric", "scorer"),
    [
        (partial(metrics.roc_auc_score, multi_class="ovr"), "roc_auc_ovr"),
        (lambda y, y_score: metrics.roc_auc_score(y, y_score, multi_class="ovo"), "roc_auc_ovo"),
        ("auc", "roc_auc_ovr"),
        ("average_precision", "average_precision"),
    ],
)
def test_scores_of_many_classes(metric, scorer):
    X, y = make_classification(150, 6, n_informative=4, n_classes=4, random_state=0)
    model = LogisticRegression()
    assert ours(model, y, FOLDS, metric, X) == theirs(model, y, FOLDS, scorer, X)


@pytest.mark.parametrize(
    ("metric", "calls"), [("auc", 0), ("neg_log_loss", 0), ("f1", 3), (["auc", "f1_macro"], 3)]
)
def test_classes_are_predicted_only_for_a_metric_that_reads_them(metric, calls):
    made = []

    class Counting(LogisticRegression):
        def predict(self, X):
            made.append(1)
            return super().predict(X)

    simlib.estimate(X, ILL, Counting(), FOLDS, metric)
    assert len(made) == calls


class SeedsNumpy(RegressorMixin, BaseEstimator):
    def __init__(self, when):
        self.when = when
        if when == "made":
            np.random.seed(3)

    def fit(self, X, y):
        if self.when == "fitted":
            np.random.seed(3)
        self.slopes_ = np.random.randn(X.shape[1])
        return self

    def predict(self, X):
        return X @ self.slopes_ + np.random.randn(len(X))


@pytest.mark.parametrize("when", ["made", "fitted"])
def test_a_model_that_seeds_numpy_draws_as_it_does_elsewhere(when):
    assert ours(SeedsNumpy(when)) == theirs(SeedsNumpy(when))


def test_the_users_global_generator_is_left_as_it_was():
    model = SeedsNumpy("fitted")
    expected = np.random.RandomState(8).randn(2)
    np.random.seed(8)
    first = np.random.randn()
    ours(model)
    assert [first, np.random.randn()] == expected.tolist()


def test_polars_frames():
    columns = {"x": X[:, 0], "shop": np.array(list("pqr"))[np.arange(90) % 3]}
    frame, polar, y = pd.DataFrame(columns), pl.DataFrame(columns), pl.Series(Y)
    picker = make_column_transformer((OneHotEncoder(), ["shop"]), remainder="passthrough")
    model = make_pipeline(picker, Ridge())
    assert ours(model, y, X=polar) == theirs(model, y, X=polar)
    expected = theirs(Ridge(), X=pd.get_dummies(frame))
    assert ours(Ridge(), y, X=polar) == expected == ours("ridge", y.to_frame(), X=polar)
    by_shop = {
        "cv": "leave_group_out",
        "groups": polar["shop"],
        "sample_weight": pl.Series(WEIGHTS),
    }
    assert ours(Ridge(), y, X=polar["x"], **by_shop) == theirs(
        Ridge(),
        cv=ms.LeaveOneGroupOut(),
        X=X[:, :1],
        groups=frame.shop,
        params={"sample_weight": WEIGHTS},
    )


class CopiesItsList(RegressorMixin, BaseEstimator):
    """As CatBoost does."""

    def __init__(self, cat_features):
        self.cat_features = list(cat_features)

    def fit(self, X, y):
        return self


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"y": np.c_[Y, Y]}, "2 outcomes"),
        ({"y": pl.DataFrame({"a": Y, "b": Y, "c": Y})}, "3 outcomes"),
        ({"y": [[1], [1, 2]] * 45}, "several outcomes"),
        ({"model": CopiesItsList(["c"])}, "cannot clone this CopiesItsList, so cross_val_score"),
        ({"cv": 1}, "too few folds"),
        ({"cv": iter([])}, "used only once"),
        ({"cv": [([0, 1], [90])]}, "from 0 to 89"),
        ({"sample_weight": WEIGHTS[1:]}, "one for each of the 90 rows"),
        ({"sample_weight": WEIGHTS, "model": "ridge"}, "only a scikit-learn model takes"),
        ({"sample_weight": WEIGHTS, "cv": "calibrated"}, "simulates rows"),
        ({"positive": 1}, "no positive class"),
        ({"cores": 0}, "cores: 0"),
        ({"metric": "sensitivity"}, "called 'recall'"),
        ({"metric": "c_statistic"}, "called 'auc'"),
        ({"metric": "npv"}, "Choose from: accuracy"),
        ({"metric": "f1_macr"}, "Did you mean 'f1_macro'"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(simlib.InputError, match=message):
        ours(**{"model": Ridge()} | call)
