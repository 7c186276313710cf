"""The estimate, its interval, and the verdicts."""

import re
from itertools import cycle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import simlib
from benchmarks.advice.reading import contradictions
from simlib.advisor import advise
from tests.advisor.tables import panel, pipeline, plain, series, untidy

RARELY = 0.001  # the chance that a sound method fails a count below
RIDGE = {"kind": "standardised", "learner": "ridge"}
FOR_NUMBERS = ["mse", "rmse", "mae", "r2", "neg_median_absolute_error"]
FOR_CLASSES = ["error_rate", "accuracy", "auc", "brier", "log_loss", "f1", "precision", "recall"]
FOR_CLASSES += ["specificity", "balanced_accuracy", "mcc", "average_precision", "roc_auc"]
NOISE = [(50, None), (10, None), (30, "f1")]  # positives in 100 rows, and the metric
ROLES = [{"independent": True}, {"group": "country", "time": "year"}]


def rare(rng, n=600, positives=18):
    x = rng.normal(size=n)
    return pd.DataFrame({"x": x, "y": pd.Series(x + rng.normal(size=n)).rank() > n - positives})


def test_encoding_and_imputing_happen_inside_each_split(rng):
    frame = untidy(rng)[["x", "site", "y"]]
    X, y, squares = pd.get_dummies(frame[["x", "site"]], dtype=float), frame.y.to_numpy(), []
    for train, test in simlib.splitter().split(X, y):
        seen = X.iloc[train]
        scaled = ((X - seen.mean()) / seen.fillna(seen.mean()).std(ddof=0).replace(0, 1)).fillna(0)
        model = Ridge().fit(scaled.to_numpy()[train], y[train])
        squares += list((model.predict(scaled.to_numpy()[test]) - y[test]) ** 2)
    advice = simlib.advise(frame, "y", metric="mse", independent=True)
    assert advice.estimate == pytest.approx(np.mean(squares))


def test_estimate_gives_a_pipeline_the_frames_own_columns(rng):
    frame, model = untidy(rng), pipeline(Ridge())
    expected = np.mean((frame.y - cross_val_predict(model, frame, frame.y, cv=4)) ** 2)
    for learner in (model, RIDGE):
        found = simlib.estimate(frame[["x", "site"]], frame.y, learner, KFold(4))
        assert found.estimate[0] == pytest.approx(expected)


@pytest.mark.parametrize("classes", [False, True])
def test_every_score_is_that_of_the_recommended_scheme(rng, classes):
    frame = plain(rng)
    frame["y"] = frame.y > 0 if classes else frame.y
    own = simlib.advise(frame, "y", "knn", seed=3).evidence.query("learner != 'baseline'")
    learner, numbers = {"kind": "standardised", "learner": "knn"}, ["estimate", "lower", "upper"]
    found = simlib.estimate(frame[["x", "site"]], frame.y, learner, None, own.metric.tolist(), 3)
    assert len(own) == 3
    np.testing.assert_allclose(own[numbers], found[numbers])


@pytest.mark.parametrize(("role", "given"), [("group", "groups"), ("time", "time")])
@pytest.mark.parametrize("level", [None, 0.5])
def test_the_interval_is_that_of_estimate_at_the_stated_level(rng, role, given, level):
    frame = plain(rng).assign(v=np.arange(80) // 4)
    advice = simlib.advise(frame, "y", level=level, **{role: "v"})
    assert advice.level == (level or {"group": 0.95, "time": 0.9}[role])
    options = {"metric": "rmse", "level": advice.level, given: frame.v}
    [row] = simlib.estimate(frame[["x", "site"]], frame.y, RIDGE, **options).itertuples()
    assert (advice.lower, advice.upper) == pytest.approx((row.lower, row.upper))


def new_countries(rng):
    frame = panel(rng, 420, 5).drop(columns="year")
    return frame[:100], frame[100:], {"group": "country"}


def later_months(rng):
    frame = series(rng, 120, drift=0.3)
    return frame[:100], frame[100:], {"time": "month"}


@pytest.mark.slow  # a coverage study
@pytest.mark.parametrize("draw", [new_countries, later_months])
def test_the_interval_holds_as_often_as_it_says(rng, draw):
    """At a level of a half too, which an interval that is merely wide would fail."""
    held, tries = {0.5: 0, None: 0}, 15
    for _ in range(tries):
        seen, unseen, roles = draw(rng)
        misses = unseen.y - np.polyval(np.polyfit(seen.x, seen.y, 1), unseen.x)
        for level in held:
            advice = simlib.advise(seen, "y", level=level, **roles)
            held[level] += advice.lower <= np.sqrt(np.mean(misses**2)) <= advice.upper
    assert held[None] >= binom.ppf(RARELY, tries, advice.level)
    assert binom.ppf(RARELY, tries, 0.5) <= held[0.5] <= binom.isf(RARELY, tries, 0.5)


def on_noise(rng, positives, metric):
    frame = pd.DataFrame(rng.normal(size=(100, 5))).assign(y=rng.permutation(100) < positives)
    return simlib.advise(frame, "y", metric=metric, independent=True)


@pytest.mark.parametrize(("positives", "metric"), NOISE)
def test_the_baseline_is_the_best_constant_on_all_the_rows(rng, positives, metric):
    expected = 2 * 0.3 / 1.3 if metric else 0.5
    assert on_noise(rng, positives, metric).baseline == pytest.approx(expected, abs=0.001)


@pytest.mark.slow  # a study of false claims
@pytest.mark.parametrize(("positives", "metric"), NOISE)
def test_noise_is_not_taken_for_skill(rng, positives, metric):
    claims = [on_noise(rng, positives, metric).verdict == "better" for _ in range(15)]
    assert sum(claims) <= binom.isf(RARELY, len(claims), 0.025)


@pytest.mark.parametrize(("metric", "roles"), list(zip(FOR_NUMBERS + FOR_CLASSES, cycle(ROLES))))
def test_no_verdict_contradicts_its_numbers(rng, metric, roles):
    frame = panel(rng, 12, 10)
    frame["y"] = frame.y > frame.y.quantile(0.7) if metric in FOR_CLASSES else frame.y
    assert contradictions(simlib.advise(frame, "y", metric=metric, **roles)) == []


def test_a_contradiction_would_be_noticed(rng, monkeypatch):
    advice = simlib.advise(plain(rng), "y")
    monkeypatch.setattr(advise.Advice, "verdict", "worse")
    assert contradictions(advice) == ["verdict"]


def test_the_verdict_is_in_the_headlines_metric(rng):
    frame = rare(rng)
    by_errors, advice = simlib.advise(frame, "y", metric="error_rate"), simlib.advise(frame, "y")
    assert (by_errors.verdict, by_errors.baseline) == ("unclear", pytest.approx(0.03))
    assert (advice.metric.kind, advice.verdict) == ("auc", "better")
    assert f"AUC is {advice.estimate:.2f}" in advice.headline()
    assert advice.estimate > 0.8
    assert "Class 'True' has only 18 of the 600 rows" in str(advice)


def test_an_interval_that_bounds_nothing_is_said_to(rng):
    frame = panel(rng, 6)
    few = simlib.advise(frame.assign(y=np.exp(frame.y)), "y", group="country")
    assert few.upper > 4 * few.lower
    assert "so wide" in few.headline()
    assert "It beats" not in few.headline()
    assert "so wide" not in simlib.advise(panel(rng, 60), "y", group="country").headline()


def test_a_difference_in_auc_stays_in_its_range(rng):
    y = ~np.isin(np.arange(200), np.r_[10:25, 90:100, 180:190])
    frame = pd.DataFrame({"x": y + rng.normal(size=200), "t": np.arange(200), "y": y})
    advice = simlib.advise(frame, "y", ["logistic", "knn"], time="t")
    ends = re.search(r"interval (\S+) to (\S+)\)", advice.details()[1][1]).groups()
    assert advice.metric.kind == "auc"
    assert all(abs(float(each.replace("−", "-"))) <= 1 for each in ends)


def test_the_answer_is_about_the_best_learner_without_selection_bias(rng):
    frame = plain(rng, 200).eval("y = y + 3 * x**2")
    names = ["ridge", *({"kind": "knn", "neighbors": each} for each in range(2, 9))]
    advice = simlib.advise(frame, "y", names)
    ours = [{"kind": "standardised", "learner": each} for each in names]
    found = simlib.compare(frame[["x", "site"]], frame.y, ours, "rmse")
    assert (advice.estimate, advice.upper) == (found.estimate, found.upper)
    assert advice.estimate > advice.evidence.estimate[0]
    assert "-NN, the best of 8 models," in advice.headline()
    assert f"ridge is worse than {advice.best}" in str(advice)


def test_numbers_have_enough_digits_in_one_format(rng):
    advice = simlib.advise(rare(rng, 2510, 10), "y", metric="brier")
    numbers = re.findall(r"0\.\d+", advice.headline())
    assert len(set(map(len, numbers))) == 1
    assert len({*map(float, numbers), 0}) == 5
    assert "100%" not in str(advice)
    large = simlib.advise(plain(rng).eval("y = y * 5000"), "y", metric="mse")
    assert re.search(r"\d\d,\d{3},\d{3} \(95% interval [\d,]+ to [\d,]+\)", large.headline())


def test_it_says_how_many_rows_would_halve_the_interval(rng):
    small, large = (simlib.advise(rare(rng, n, n // 2), "y") for n in (200, 800))
    assert "about 800 rows" in str(small)
    assert large.upper - large.lower == pytest.approx((small.upper - small.lower) / 2, rel=0.25)


@pytest.mark.parametrize(("is_ordered", "positive"), [(False, None), (True, None), (False, "ill")])
def test_the_positive_class_is_that_of_estimate(rng, is_ordered, positive):
    frame = rare(rng, 100, 30)
    frame["y"] = pd.Categorical(np.where(frame.y, "ill", "well"), ["well", "ill"], is_ordered)
    advice = simlib.advise(frame, "y", "lda", metric="recall", positive=positive)
    found = simlib.estimate(frame[["x"]], frame.y, "lda", metric="recall", positive=positive)
    assert advice.estimate == pytest.approx(found.estimate[0])
    assert found.positive[0] in advice.name


def test_a_pipeline_has_a_short_name(rng):
    models = [make_pipeline(StandardScaler(), Ridge(alpha)) for alpha in (1, 200)]
    advice = simlib.advise(plain(rng), "y", models, drop="site", ordered=True)
    assert advice.best == "the Ridge pipeline (1)"


@pytest.mark.parametrize(
    ("first", "horizon", "period"),
    [(1, 1, "next value of 't' after 8"), (1, 2, "next 2 values"), (2001, 1, "year after 2008")],
)
def test_the_period_ahead_is_named(rng, first, horizon, period):
    frame = plain(rng).assign(t=first + np.arange(80) % 8)
    assert f"for the {period}" in simlib.advise(frame, "y", time="t", horizon=horizon).headline()


@pytest.mark.parametrize(
    ("roles", "words"),
    [
        ({"independent": True}, "The rows were divided at random into 10 folds.* done 2 times"),
        ({"group": "country"}, "The groups were divided at random into 5 folds.* done 4 times"),
        ({"time": "year"}, "Each of the last 3 test windows .* has 20% of the time points.$"),
        ({"group": "country", "time": "year"}, "last 3 test windows .* Each of 5 folds of groups"),
    ],
)
def test_the_folds_are_described_in_words(rng, roles, words):
    assert re.search(words, simlib.advise(panel(rng, 8, 10), "y", **roles).method()[0][1])


def test_drift_widens_the_interval_and_the_horizon_is_named():
    steady, drifting = (
        simlib.advise(series(np.random.default_rng(0), drift=each), "y", time="month")
        for each in (0, 0.5)
    )
    assert drifting.upper / drifting.lower > 1.4 * steady.upper / steady.lower
    assert "for the 30 months after June 2017," in steady.headline()
    assert "better than the baseline in 3 of 3" in str(steady)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"horizon": 3, "drop": "day"}, "needs --time"),
        ({"horizon": 99, "time": "day"}, "the table has only"),
        ({"group": "who", "independent": True}, "independent excludes"),
        ({"group": "x2"}, "has one row"),
        ({"metric": "auc"}, "holds fractions"),
        ({"time": "site"}, "must hold numbers or dates"),
        ({"time": ["who", "x"]}, "give the year"),
        ({"budget": 0}, "above 0"),
        ({"positive": "a"}, "no positive class"),
        ({"learner": make_pipeline(Ridge())}, "could not convert"),
        ({"target": np.arange(80)}, r"simlib.estimate\(X, y, model\)"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_message_names_the_cause(rng, options, message):
    with pytest.raises(simlib.InputError, match=message):
        simlib.advise(untidy(rng).assign(x2=rng.random(80)), **{"target": "y"} | options)


@pytest.mark.parametrize("roles", [{}, {"group": "g"}, {"time": "t"}, {"group": "g", "time": "t"}])
@pytest.mark.parametrize("positives", [0, 2, 6])
def test_the_smallest_tables_get_an_answer(rng, roles, positives):
    y = np.arange(12) < positives if positives else rng.normal(size=12)
    columns = {"x": rng.normal(size=12), "g": np.arange(12) % 3, "t": np.arange(12) // 3, "y": y}
    advice = simlib.advise(pd.DataFrame(columns), "y", **roles)
    assert advice.lower <= advice.estimate <= advice.upper
    assert contradictions(advice) == []
    assert "nan" not in str(advice)
