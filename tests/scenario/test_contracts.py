"""The contracts of plug-ins: what each hook is given, and what a breach leads to."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, t
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

import simlib
from simlib.scenario.model import load_scenario

BASE = {"n": 30, "replicates": 20, "data": "linear", "learners": "knn", "schemes": "kfold"}
CLASSES = {"data": {"kind": "logistic", "features": 1, "signal": 2}, "learners": "logistic"}


def run(**changes):
    return simlib.run(BASE | changes)


def same(first, second, columns=("estimate", "truth")):
    for name in columns:
        np.testing.assert_allclose(first[name], second[name], rtol=1e-9)


class F1(simlib.Metric):
    kind = "f1"
    tasks = ("classification",)
    higher_is_better = True

    def score(self, y, predictions):
        return 2 * (y * predictions.value).sum() / (y.sum() + predictions.value.sum())


class TenFold(simlib.Scheme):
    kind = "ten_fold"
    how: str = "leave_out"

    def assess(self, trial):
        folds, y = trial.folds(10), trial.data.y
        pairs = [(np.setdiff1d(np.arange(len(y)), fold), fold) for fold in folds]
        if self.how == "score":
            return np.mean([trial.score(*pair) for pair in pairs])
        said = trial.predict(pairs) if self.how == "predict" else trial.leave_out(folds)
        return trial.metric.score(y[np.concatenate(folds)], said)


def test_a_score_has_the_truth_of_the_whole_population():
    """With half positives, always saying 1 gives F1 = 2/3."""

    class Yes(simlib.Learner):
        kind = "yes"

        def fit(self, train):
            return None

        def predict(self, model, X):
            return np.ones(len(X))

    rows = run(data={"kind": "logistic", "signal": 1}, learners=Yes(), metrics=F1()).replicates
    assert rows.truth.mean() == pytest.approx(2 / 3, abs=4 * rows.truth_se.mean() / 20**0.5)
    assert 0.4 < rows.truth.std() / rows.truth_se.mean() < 2


@pytest.mark.parametrize("data", [CLASSES["data"], {"kind": "table", "name": "anes96"}], ids=str)
def test_scorers_functions_and_plug_ins_agree_with_each_other_and_with_our_own(data):
    listed = [
        "error_rate",
        "auc",
        {"kind": "sklearn", "scorer": "accuracy"},
        "roc_auc",
        metrics.f1_score,
        F1(),
    ]
    scheme = {"kind": "kfold", "folds": 2, "average": "folds"}
    rows = run(**CLASSES | {"data": data}, schemes=scheme, metrics=listed, replicates=4).replicates
    error, auc, accuracy, roc_auc, function, own = (
        each for _, each in rows.groupby("metric", sort=False)
    )
    same(function, own)
    for ours, theirs in [(1 - error[["estimate", "truth"]], accuracy), (auc, roc_auc)]:
        same(ours, theirs, ["estimate"])
        assert (abs(ours.truth.to_numpy() - theirs.truth) <= 5 * theirs.truth_se + 1e-9).all()


@pytest.mark.parametrize(
    "scoring",
    [
        metrics.make_scorer(metrics.f1_score, pos_label="no"),
        metrics.make_scorer(
            metrics.average_precision_score, response_method="predict_proba", pos_label="no"
        ),
        "neg_brier_score",
        "roc_auc",
    ],
    ids=str,
)
def test_a_scorer_sees_the_users_labels(scoring, rng):
    X = rng.normal(size=(80, 2))
    y = np.where(X[:, 0] + rng.normal(size=80) > 0.5, "no", "yes")
    y = (y == "no") * 1 if scoring == "neg_brier_score" else y
    expected = cross_val_score(LogisticRegression(tol=1e-10), X, y, cv=KFold(4), scoring=scoring)
    found = simlib.estimate(X, y, "logistic", KFold(4), scoring)
    assert found.estimate[0] == pytest.approx(expected.mean())


def test_a_metric_function_knows_its_direction_its_task_and_what_it_reads():
    written = [metrics.log_loss, metrics.matthews_corrcoef, metrics.median_absolute_error]
    loss, mcc, median = (
        e.kind for e in load_scenario(BASE | CLASSES | {"metrics": written}).entries["metric"]
    )
    assert [each.higher_is_better for each in (loss, mcc, median)] == [False, True, False]
    assert (loss.needs_probabilities, mcc.tasks, len(median.tasks)) == (
        True,
        ("classification",),
        2,
    )


def test_only_an_interval_that_needs_rows_is_refused_for_a_score():
    schemes = {"kind": "kfold", "folds": 3, "interval": ["wald", "corrected_t"]}
    result = run(**CLASSES, schemes=schemes, metrics=F1())
    assert result.not_applicable.reason.tolist() == [
        "wald needs each row's influence, and f1 has none"
    ]
    assert result.summary.width[0] > 0


@pytest.mark.parametrize("how", ["leave_out", "predict", "score"])
@pytest.mark.parametrize("learner", ["ols", "tree"])
def test_ten_fold_through_assess_equals_the_built_in(how, learner):
    result = run(learners=learner, schemes=[TenFold(how=how), "kfold"], resplit_every=0)
    own, built_in = (each for _, each in result.replicates.groupby("scheme", sort=False))
    same(own, built_in)
    facts = result.summary[["fits", "train_rows", "smallest_fold", "largest_fold"]]
    assert facts.to_numpy().tolist() == [[10, 27, 3, 3]] * 2


def test_assess_may_give_an_interval_and_refit_other_outcomes():
    class Permuted(simlib.Scheme):
        kind = "permuted"

        def assess(self, trial):
            rows = np.arange(len(trial.data.y))
            doubled = trial.with_outcomes(2 * trial.data.y).score(rows, rows)
            return trial.score(rows, rows), trial.level, doubled

    result = run(learners="ols", schemes=[Permuted()], level=0.5)
    rows = result.replicates
    np.testing.assert_allclose(rows.upper, 4 * rows.estimate)
    assert (rows.lower == 0.5).all()
    assert result.summary.fits[0] == 2


def test_a_plug_ins_fits_are_counted_before_the_run():
    class Many(simlib.Scheme):
        kind = "many"

        def split(self, data, rng):
            return [([0, 1, 2, 3, 4], [5])] * 123

    assert load_scenario(BASE | {"schemes": [Many(), TenFold()]}).units[0].fits == 133


def test_an_interval_of_ones_own():
    class Student(simlib.Interval):
        kind = "student"
        needs_folds = True

        def ends(self, folds, level):
            error = folds.scores.std(ddof=1) / len(folds.scores) ** 0.5
            return t.interval(level, len(folds.scores) - 1, folds.estimate, error)

    class Normal(simlib.Interval):
        kind = "normal"
        needs_rows = True

        def ends(self, folds, level):
            return norm.interval(level, folds.estimate, folds.losses.std(ddof=1) / 30**0.5)

    intervals = [Student(), "fold_t", Normal(), "wald"]
    rows = run(schemes={"kind": "kfold", "interval": intervals}, metrics="rmse").replicates
    student, fold_t, normal, wald = (each for _, each in rows.groupby("scheme", sort=False))
    same(student, fold_t, ["lower", "upper"])
    same(normal, wald, ["lower", "upper"])


class Slopes(simlib.Population):
    kind = "slopes"

    def world(self, rng):
        return rng.normal(size=3)

    def draw(self, n, rng, slopes):
        X = rng.normal(size=(n, 3))
        rows = np.arange(n)
        columns = {"groups": np.array(list("abcde"))[rows % 5], "time": rows / 2, "site": -rows}
        return {"X": X, "y": X @ slopes + rng.normal(size=n), **columns}


def test_a_world_is_shared_with_the_truth_and_columns_reach_schemes():
    class BySite(simlib.Scheme):
        kind = "by_site"

        def split(self, data, rng):
            yield data.columns["site"] > -24, data.columns["site"] <= -24

    schemes = [BySite(), "leave_group_out", "last_block"]
    summary = run(data=Slopes(), learners="ols", schemes=schemes, replicates=100).summary
    assert summary.train_rows.tolist() == [24] * 3
    assert summary.estimate[0] == summary.estimate[2]
    assert summary.truth[0] == pytest.approx((1 + 1 / 30) * 28 / 25, abs=4 * summary.truth_mcse[0])


@pytest.mark.filterwarnings("ignore:scenario")
def test_gaps_reach_only_learners_that_take_them():
    class Gaps(simlib.Population):
        kind = "gaps"
        in_training: bool

        def draw(self, n, rng):
            return (
                self.draw_test(n, rng) if self.in_training else (rng.random((n, 2)), rng.random(n))
            )

        def draw_test(self, n, rng):
            return np.where(rng.random((n, 2)) < 0.2, np.nan, 1.0), rng.random(n)

    learners = ["tree", {"kind": "standardised", "learner": "tree"}]
    result = run(data=[Gaps(in_training=True), Gaps(in_training=False)], learners=learners)
    assert result.summary.failed.tolist() == [0, 20, 0]
    assert "gaps" in result.summary.failure[1]
    assert "gaps" in result.not_applicable.reason.item()


def test_no_plug_in_changes_what_another_cell_sees():
    def spoil(*arrays):
        for each in arrays:
            each[:] = 0

    class Metric(simlib.Metric):
        kind = "spoiling"

        def loss(self, y, predictions):
            spoil(y, predictions.value)
            return y

    class Score(simlib.Metric):
        kind = "spoiling_score"

        def score(self, y, predictions):
            return spoil(y, predictions.value) or 0

    class Learner(simlib.Learner):
        kind = "spoiling"

        def fit(self, train):
            spoil(train.X, train.y, train.groups)

        def predict(self, model, X):
            return spoil(X) or X[:, 0]

    class Scheme(simlib.Scheme):
        kind = "spoiling"

        def assess(self, trial):
            return spoil(trial.data.X, trial.data.y, trial.data.groups, *trial.folds(10)) or 0

    def scenario(first):
        learner = {"kind": "stacked", "learners": [first, "knn"], "final": "ols", "label": "s"}
        return {"data": "grouped", "n": 60, "learners": learner, "replicates": 3}

    class Harmless(Learner):
        def fit(self, train):
            return None

        def predict(self, model, X):
            return 0 * X[:, 0]

    alone = run(**scenario(Harmless())).replicates
    rows = run(
        **scenario(Learner()), schemes=[Scheme(), "kfold"], metrics=[Metric(), Score(), "mse"]
    ).replicates
    pd.testing.assert_frame_equal(
        rows.query("scheme == 'kfold' and metric == 'mse'").reset_index(drop=True), alone
    )


class WholeSet(F1):
    def loss(self, y, predictions):
        return np.full(len(y), self.score(y, predictions))


class Redrawn(simlib.Population):
    kind = "redrawn"
    features: int = 3

    def draw(self, n, rng):
        X = rng.normal(size=(n, self.features))
        return X, X @ rng.normal(size=self.features) / self.features**0.5 + rng.normal(size=n)


class Unseeded(simlib.Population):
    kind = "unseeded"

    def draw(self, n, rng):
        return np.random.default_rng().normal(size=(n, 2)), rng.normal(size=n)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (CLASSES | {"metrics": WholeSet()}, "may not depend on other rows"),
        ({"data": Redrawn()}, "new coefficients"),
        ({"data": Redrawn(features=40)}, "new coefficients"),
        ({"data": Unseeded()}, "only from `rng`"),
    ],
)
def test_a_breach_is_refused_with_its_cause(changes, cause):
    with pytest.raises(simlib.InputError, match=cause):
        run(**changes)


def test_no_finding_rests_on_a_truth_that_is_noisier_than_the_estimate():
    class Hidden(Redrawn):
        def draw_test(self, n, rng):
            X, y = self.draw(n, rng)
            return X, 10 * rng.lognormal() * y

    page = run(data=Hidden(), learners="ols")._repr_html_()
    assert "too uncertain for any finding" in page
    assert "understates" not in page
    assert "`world`" in page
