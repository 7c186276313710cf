"""The recommended intervals against plain twins in scikit-learn and SciPy, and their coverage."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import ndtr
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import get_scorer, make_scorer
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from statsmodels.stats.proportion import proportion_confint

import simlib
from tests.support import dealt, slow

N = 100


@pytest.fixture
def rows(rng):
    X = rng.normal(size=(N, 3))
    return X, X[:, 0] + rng.exponential(size=N)


def fold_scores(model, X, y, scoring, groups=None):
    return cross_val_score(model, X, y, cv=simlib.splitter(), scoring=scoring, groups=groups)


def row_losses(model, X, y, loss, groups=None):
    folds = simlib.splitter().split(X, y, groups)
    return np.concatenate([loss(y[b], model.fit(X[a], y[a]).predict(X[b])) for a, b in folds])


def corrected_error(scores, folds):
    return np.sqrt(scores.var(ddof=1) * (1 / 20 + 1 / (folds - 1)))


def wilson(share, trials, t):
    return proportion_confint(share * trials, trials, 2 * ndtr(-t), "wilson")


def ends(*arguments, **options):
    return tuple(simlib.estimate(*arguments, **options).loc[0, ["lower", "upper"]])


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize("groups", [None, np.arange(N) // 10], ids=["rows", "groups"])
@pytest.mark.parametrize(
    ("metric", "power", "widening", "room", "for_skew"),
    [("mse", 2, 20, 1, 6), ("mae", 1, 6, 0.25, 0.25)],
)
def test_an_unbounded_loss(metric, power, widening, room, for_skew, groups, level, rows):
    X, y = rows
    units, folds = (N, 10) if groups is None else (10, 5)
    losses = row_losses(Ridge(), X, y, lambda a, b: abs(a - b) ** power, groups)
    error = corrected_error(losses.reshape(20, -1).mean(axis=1), folds) * (0.9 + widening / units)
    reach = stats.t.ppf((1 + level) / 2, min(20, units) - 1) * max(error, losses.std() / N**0.5)
    above = stats.norm.ppf((1 + level) / 2) ** 2 * (room + for_skew * stats.skew(y) ** 2) / units
    mean = losses.mean()
    expected = mean * np.exp(-reach / mean), mean * (1 + above) + reach
    assert ends(X, y, Ridge(), metric=metric, groups=groups, level=level) == pytest.approx(expected)


@pytest.mark.parametrize("cut", [1, 2.8])
@pytest.mark.parametrize(
    ("scoring", "model"),
    dealt(["accuracy", "roc_auc", "f1_macro"], [KNeighborsClassifier(1), LogisticRegression()]),
    ids=str,
)
def test_a_bounded_score(scoring, cut, model, rows):
    X, y = rows[0], rows[1] > cut
    scores = fold_scores(model, X, y, scoring)
    mean, most = scores.mean(), N if scoring == "accuracy" else 4 * y.sum() * (~y).sum() / N
    trials = min(mean * (1 - mean) / corrected_error(scores, 5) ** 2, most)
    expected = wilson(mean, trials, stats.t.ppf(0.975, 19))
    assert ends(X, y, model, metric=scoring) == pytest.approx(expected)


def test_a_difference_of_error_rates(rows):
    X, y = rows[0], rows[1] > 1
    first, second = KNeighborsClassifier(1), LogisticRegression()
    gaps = row_losses(first, X, y, np.not_equal) * 1.0 - row_losses(second, X, y, np.not_equal)
    error = np.hypot(0.9 * corrected_error(gaps.reshape(20, -1).mean(axis=1), 5), 0.5 / N)
    error = max(error, gaps.std() / N**0.5)
    row = simlib.estimate(X, y, {"kind": "difference", "first": first, "second": second}).iloc[0]
    assert (row.lower, row.upper) == pytest.approx(stats.t.interval(0.95, 19, gaps.mean(), error))
    assert row.p_value == pytest.approx(2 * stats.t.sf(abs(gaps.mean()) / error, 19))


def test_a_scorer_of_unknown_range_gets_a_symmetric_interval(rows):
    scorer = make_scorer(lambda y, predicted: np.corrcoef(y, predicted)[0, 1])
    scores = fold_scores(Ridge(), *rows, scorer)
    error = corrected_error(scores, 10) * (0.9 + 20 / N)
    expected = stats.t.interval(0.95, 19, scores.mean(), error)
    assert ends(*rows, Ridge(), metric=scorer) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ours", "scorer", "sign"),
    [
        ("mse", "neg_mean_squared_error", -1),
        ("rmse", "neg_root_mean_squared_error", -1),
        ("mae", "neg_mean_absolute_error", -1),
        ("r2", "r2", 1),
        ("log_loss", "neg_log_loss", -1),
        ("brier", "neg_brier_score", -1),
        ("auc", "roc_auc", 1),
    ],
)
def test_a_scorer_gets_the_interval_of_the_metric_that_it_equals(ours, scorer, sign, rows):
    X, y = rows
    y, model = (
        (y, Ridge()) if "r2" in scorer or "error" in scorer else (y > 1, LogisticRegression())
    )
    expected = sorted(sign * each for each in ends(X, y, model, metric=ours))
    assert ends(X, y, model, metric=get_scorer(scorer)) == pytest.approx(expected)


def test_a_perfect_score_is_not_certain(rows):
    X = rows[0] + 50 * (np.arange(N) < 8)[:, None]
    found = simlib.estimate(X, X[:, 0] > 25, "lda", metric=["accuracy", "auc", "recall"])
    assert found.estimate.tolist() == found.upper.tolist() == [1, 1, 1]
    assert (found.lower < [0.97, 0.9, 0.9]).all()


def test_procedures_that_differ_by_rounding_do_not_differ(rows):
    pair = {"kind": "difference", "first": "ols", "second": Ridge(alpha=0)}
    assert simlib.estimate(*rows, pair).loc[0, ["estimate", "p_value"]].tolist() == [0, 1]


def test_the_next_window_of_a_series(rows):
    X, y = rows
    model = KNeighborsRegressor()
    windows = [
        (y[at : at + 20] - model.fit(X[:at], y[:at]).predict(X[at : at + 20])) ** 2
        for at in (40, 60, 80)
    ]
    logs = np.log([each.mean() for each in windows])
    noise = np.mean([each.var() / 20 / each.mean() ** 2 for each in windows])
    variance = (logs.var() + (0.4**2 + 2 * noise) / 3) * (1 + 1 / 3)
    expected = np.exp(stats.t.interval(0.9, 3, logs.mean(), variance**0.5))
    backwards = slice(None, None, -1)
    found = ends(X[backwards], y[backwards], model, time=np.arange(N)[backwards], level=0.9)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("data", "learner", "metrics"),
    [
        ({"kind": "linear", "features": 10}, "ridge", ["mse", "mae", "r2"]),
        slow({"kind": "logistic", "prevalence": 0.15}, "lda", ["error_rate", "auc", "brier", "f1"]),
        slow("grouped", "ridge", "mse"),
    ],
    ids=["numbers", "a rare class", "groups"],
)
def test_a_scenario_gets_it_unasked_and_it_covers(data, learner, metrics):
    pair = {"kind": "difference", "first": learner, "second": "knn"}
    scenario = {"n": 100, "data": data, "learners": [learner, pair], "metrics": metrics}
    summary = simlib.run(scenario | {"schemes": "recommended", "resplit_every": 0}, 400).summary
    assert (summary.coverage + 3 * summary.coverage_mcse >= 0.95).all()
    assert (summary.width_median < 2 * summary.width_ideal).all()


@pytest.mark.parametrize(
    ("ours", "scorer"), [("log_loss", "neg_log_loss"), ("brier", "neg_brier_score")]
)
@pytest.mark.parametrize("classes", [["a", "b"], ["c", "a", "b"]], ids=str)
def test_a_scorer_of_probabilities_takes_a_fold_that_lacks_a_class(classes, ours, scorer, rows):
    y = np.array([classes[0]] * 3 + classes[1:] * N)[:N]
    found = simlib.estimate(rows[0], y, LogisticRegression(), metric=[ours, scorer]).estimate
    assert found[1] == pytest.approx(-found[0])
