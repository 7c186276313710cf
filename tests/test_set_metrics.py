"""Metrics of a whole set: against other libraries, their own derivatives, and brute force."""

from functools import partial
from itertools import pairwise

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import simlib
from simlib.core.predictions import Predictions
from simlib.engine.truth.oracle import Oracle
from simlib.sampling.streams import Streams
from tests.support import kind


def by_class(function):
    def score(y, said):
        average = "binary" if said.probability.shape[1] == 2 else "macro"
        return function(y, said.value, average=average, zero_division=np.nan)

    return score


def average_precision(y, said):
    chances = said.probability
    return metrics.average_precision_score(y, chances[:, 1] if chances.shape[1] == 2 else chances)


def specificity(y, said):
    tables = metrics.multilabel_confusion_matrix(y, said.value)
    rates = tables[:, 0, 0] / tables[:, 0].sum(axis=1)
    return rates[1] if len(rates) == 2 else rates.mean()


def slope(y, said):
    if said.probability is None:
        return sm.OLS(y, sm.add_constant(said.value)).fit().params[1]
    x = sm.add_constant(logit(said.probability[:, 1].clip(1e-15, 1 - 1e-15)))
    return sm.GLM(y, x, sm.families.Binomial()).fit(tol=1e-13).params[1]


THEIRS = {
    "accuracy": lambda y, said: metrics.accuracy_score(y, said.value),
    "balanced_accuracy": lambda y, said: metrics.balanced_accuracy_score(y, said.value),
    "mcc": lambda y, said: metrics.matthews_corrcoef(y, said.value),
    "f1": by_class(metrics.f1_score),
    "precision": by_class(metrics.precision_score),
    "recall": by_class(metrics.recall_score),
    "specificity": specificity,
    "average_precision": average_precision,
    "calibration_slope": slope,
}
CASES = [
    (name, classes)
    for name in THEIRS
    for classes in (2, 4)
    if (name, classes) != ("calibration_slope", 4)
]


def sample(rng, n, classes):
    """With tied probabilities."""
    if not classes:
        said = rng.normal(size=n)
        return 0.7 * said + rng.normal(size=n), Predictions(said)
    chances = rng.dirichlet(np.ones(classes), 25)[rng.integers(25, size=n)]
    return (np.log(chances) + 2 * rng.gumbel(size=chances.shape)).argmax(
        axis=1
    ), Predictions.of_probabilities(chances)


@pytest.mark.parametrize(("name", "classes"), [*CASES, ("calibration_slope", 0)])
def test_each_set_scores_as_in_other_libraries(name, classes, rng):
    (y, said), starts = sample(rng, 300, classes), np.array([0, 60, 170, 300])
    runs = [slice(*ends) for ends in pairwise(starts)]
    expected = [THEIRS[name](y[run], said.take(run)) for run in runs]
    metric = kind("metrics", name)
    np.testing.assert_allclose(metric.scores(y, said, starts), expected, rtol=1e-9)
    values = metric.row_values(y, said, starts)
    np.testing.assert_allclose([values[run].mean() for run in runs], expected, rtol=1e-9)


@pytest.mark.parametrize(("name", "classes"), [*CASES, ("calibration_slope", 0)])
def test_a_rows_influence_is_what_adding_it_does(name, classes, rng):
    (y, said), metric, copies = sample(rng, 80, classes), kind("metrics", name), 400
    influence = metric.row_values(y, said, np.array([0, 80])) - metric.score(y, said)
    for row in range(8):
        more = np.append(np.tile(np.arange(80), copies), row)
        change = (metric.score(y[more], said.take(more)) - metric.score(y, said)) * len(more)
        assert change == pytest.approx(influence[row], abs=2e-3 * np.abs(influence).max())


def test_the_positive_class_is_named_by_the_users_label(rng):
    X = rng.normal(size=(90, 2))
    y = np.array(["ill", "well", "unsure"])[(X[:, 0] + rng.normal(size=90) > 0) + (X[:, 1] > 1) * 1]
    said = cross_val_predict(KNeighborsClassifier(), X, y, cv=KFold(3))
    listed = [{"kind": name, "positive": "ill"} for name in ("f1", "recall")]
    found = simlib.estimate(X, y, KNeighborsClassifier(), KFold(3), listed).estimate
    expected = [
        each(y == "ill", said == "ill") for each in (metrics.f1_score, metrics.recall_score)
    ]
    assert found.tolist() == pytest.approx(expected)
    with pytest.raises(simlib.InputError, match="'sick' is not among the classes"):
        simlib.estimate(X, y, "knn", "kfold", {"kind": "f1", "positive": "sick"})


def test_undefined_folds_are_counted():
    y = np.array([0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0])  # the first of three folds has no positive
    X, scheme = y + np.arange(12) / 100, {"kind": "kfold", "folds": 3, "shuffle": False}
    names = ["recall", "precision", "f1", "mcc", "balanced_accuracy", "average_precision"]
    nearest = {"kind": "knn", "neighbors": 1}
    found = simlib.estimate(X, y, nearest, scheme | {"average": "folds"}, names)
    assert (found.undefined_folds.tolist(), found.estimate.tolist()) == ([1] * 6, [1] * 6)
    for learner, name in [("baseline", "precision"), (nearest, "calibration_slope")]:
        assert "undefined" in simlib.estimate(X, y == 1, learner, scheme, name).failure[0]


@pytest.mark.parametrize(
    "learner", ["logistic", "tree", {"kind": "oversampled", "learner": "lda"}], ids=str
)
@pytest.mark.parametrize(
    "data",
    [
        {"kind": "logistic", "features": 3, "prevalence": 0.3, "auc": 0.8},
        {"kind": "gaussian_classes", "features": 3, "prevalence": 0.3},
    ],
    ids=str,
)
def test_truths_agree_with_brute_force(data, learner):
    population, learner, streams = (
        kind("data", data),
        kind("learners", learner),
        Streams("1", range(1)),
    )
    fits = learner.share(population.datasets(80, streams))
    listed = [kind("metrics", name) for name in THEIRS]
    truth, error = Oracle(population, 80, learner, "2").truths(fits, listed, streams.child("truth"))
    test = population.datasets(20_000, Streams("3", range(12)))
    said = [fits.predict(slice(None), X[None]) for X in test.X]
    for index, metric in enumerate(listed):
        scores = list(map(metric.score, test.y, said))
        reach = 4 * np.hypot(np.std(scores, ddof=1) / 12**0.5, error[index, 0])
        assert truth[index, 0] == pytest.approx(np.mean(scores), abs=reach), metric


@pytest.mark.parametrize(
    ("data", "learner"),
    [
        ({"kind": "linear", "features": 30, "correlation": 0.3}, "ols"),
        ({"kind": "linear", "feature_law": "uniform"}, {"kind": "ridge", "alpha": 1e6}),
        ("friedman1", "ols"),
    ],
    ids=str,
)
def test_a_linear_fits_true_calibration_slope_is_exact(data, learner):
    population, learner = kind("data", data), kind("learners", learner)
    metric, streams = kind("metrics", "calibration_slope"), Streams("1", range(1))
    fits = learner.share(population.datasets(40, streams))
    truth, error = Oracle(population, 40, learner, "2").truths(fits, [metric], streams)
    test = population.datasets(20_000, Streams("3", range(12)))
    scores = list(map(slope, test.y, (fits.predict(slice(None), X[None]) for X in test.X)))
    assert truth[0, 0] == pytest.approx(np.mean(scores), abs=4 * np.std(scores, ddof=1) / 12**0.5)
    assert error[0, 0] == 0


def test_a_constant_has_no_true_calibration_slope():
    population, learner = kind("data", "linear"), kind("learners", "baseline")
    metric, streams = kind("metrics", "calibration_slope"), Streams("1", range(20))
    fits = learner.share(population.datasets(30, streams))
    assert np.isnan(Oracle(population, 30, learner, "2").truths(fits, [metric], streams)[0]).all()


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        # The largest class has the share 0.7, and all rows are given it.
        ({"kind": "logistic", "prevalence": 0.7}, [0.7, 1.4 / 1.7, 0.7, 1 / 2, 0]),
        (
            {"kind": "gaussian_classes", "classes": 4, "prevalence": 0.7},
            [0.7, 1.4 / 1.7 / 4, 1 / 4, 1 / 4, 0],
        ),
    ],
    ids=str,
)
def test_the_baselines_truths_follow_from_the_class_shares(data, expected):
    population, learner = kind("data", data), kind("learners", "baseline")
    names = ["precision", "f1", "average_precision", "balanced_accuracy", "mcc"]
    streams, listed = Streams("1", range(3)), [kind("metrics", name) for name in names]
    fits = learner.share(population.datasets(200, streams))
    truth, error = Oracle(population, 200, learner, "2").truths(fits, listed, streams)
    np.testing.assert_allclose(truth.T, [expected] * 3, atol=1e-9)
    assert not error.any()


def test_632_plus_for_auc_follows_its_formula(rng):
    X = rng.normal(size=(60, 2))
    y = rng.random(60) < expit(X[:, 0])
    run = partial(simlib.estimate, X, y, {"kind": "tree", "min_leaf": 2}, metric="auc")
    apparent, out_of_bag, plus = run(
        ["resubstitution", {"kind": "bootstrap", "variant": ["oob", "632plus"], "resamples": 20}]
    ).estimate
    assert 0.5 < out_of_bag < apparent
    weight = 0.632 / (1 - 0.368 * (apparent - out_of_bag) / (apparent - 0.5))
    assert plus == pytest.approx((1 - weight) * apparent + weight * out_of_bag)


def test_a_wide_tables_truth_is_not_the_mean_over_small_test_sets():
    """Guessing has the prevalence as its average precision. On 256 rows it seems 0.02 higher."""

    class Wide(simlib.Population):
        kind = "wide"
        task = "classification"

        def draw(self, n, rng):
            return rng.random((n, 300)), np.arange(n) % 16 == 0

    scenario = {"n": 64, "data": Wide(), "learners": "logistic", "schemes": "resubstitution"}
    truth = simlib.run(scenario | {"metrics": "average_precision"}, 10).replicates.truth
    assert truth.mean() == pytest.approx(1 / 16, abs=0.005)
