"""Every population x learner x scheme x metric works, or is refused up front with the reason.

The quick tests take the families two at a time, and the slow ones three at a time.
"""

from functools import cache
from itertools import product
from pathlib import Path

import pytest

import simlib
from simlib.scenario.catalog import Catalog
from simlib.scenario.entries import expand
from simlib.scenario.model import load_scenario
from tests.support import slow

PLUGIN = Path(__file__).parents[1] / "docs/examples/my_kinds.py"
CATALOG = Catalog([PLUGIN])
BASE = {"n": 48, "replicates": 2, "resplit_every": 0, "plugins": PLUGIN}
NEAR = {"kind": "knn", "neighbors": 2}
TWO_FOLDS = {"kind": "kfold", "folds": 2}
# What a kind needs, or what keeps it quick. A new kind with neither joins by itself.
SETTINGS = {
    "random_table": [{"outcome": each} for each in ("regression", "classification")],
    "sklearn": [
        {"estimator": f"sklearn.dummy.Dummy{name}"} for name in ("Regressor", "Classifier")
    ],
    "pipeline": [{"steps": ["sklearn.impute.SimpleImputer", "sklearn.dummy.DummyRegressor"]}],
    "transformed": [{"learner": NEAR, "step": "sklearn.preprocessing.Binarizer", "when": "before"}],
    "oversampled": [{"learner": NEAR, "method": "smote"}],
    "shifted": [{"data": "logistic", "feature_shift": 1}],
    "forest": [{"trees": 2}],
    "boosting": [{"rounds": 2, "early_stopping": each} for each in ("off", "inner", "test_fold")],
    "tuned": [{"candidates": [NEAR, "baseline"], "inner": TWO_FOLDS}],
    "screened": [{"learner": NEAR, "keep": 2}],
    "table": [{"name": "diabetes"}, {"name": "breast_cancer"}],
    "calibrated": [{"folds": 2, "repeats": 1, "draws": 10}],
    "restricted": [{"learner": NEAR, "columns": [1]}],
    "difference": [{"first": NEAR, "second": "baseline"}],
    "holdout": [{}, {"repeats": 3, "interval": "corrected_t"}, {"refit": False}],
    "recommended": [{"fits": 3}],
    "loo": [{"interval": "wald"}],
    "nested_cv": [{"folds": 3, "repeats": 1}],
    "conservative_z": [{"repeats": 1, "halvings": 1, "test_fraction": 0.2}],
    "five_by_two": [{"test": "t"}, {"test": "f"}],
    "standardised": [{"learner": NEAR}],
    "stacked": [{"learners": [NEAR], "final": NEAR, "inner": TWO_FOLDS}],
    "grouped": [
        {"outcome": outcome, "group_size": 3} for outcome in ("regression", "classification")
    ],
    "gaussian_classes": [{"classes": 2}, {"classes": 3}],
    "bootstrap": [
        {"resamples": 3, "variant": each} for each in ("oob", "632", "632plus", "optimism")
    ],
    **{
        name: [{"folds": 3}]
        for name in (
            "kfold",
            "group_kfold",
            "blocked_kfold",
            "burman",
            "corrected_kfold",
            "shrunk_kfold",
            "forward_chain",
        )
    },
}


SCORERS = {"sklearn": [{"scorer": "neg_max_error"}]}

# A scheme tells populations apart only by their classes, groups and times.
INDEPENDENT = [
    {"kind": "linear"},
    {"kind": "gaussian_classes", "classes": 2},
    {"kind": "gaussian_classes", "classes": 3},
]
DEPENDENT = [
    *({"kind": "grouped", **each} for each in SETTINGS["grouped"]),
    {"kind": "time_series"},
]
DIFFERENCE = {"kind": "difference", **SETTINGS["difference"][0]}
ONE_METRIC = {"metrics": None, "n": 24}  # unlike some others, the default needs no mix of classes
BY_GROUP = ["group_kfold", "group_holdout", "leave_group_out", "recommended"]
BY_TIME = ["last_block", "blocked_kfold", "forward_chain", "recommended"]
pytestmark = pytest.mark.filterwarnings("ignore:scenario")


def entries(family):
    settings = SCORERS if family == "metrics" else SETTINGS
    return [
        {"kind": name, **each}
        for name in CATALOG.kinds[family]
        for each in settings.get(name, [{}])
    ]


@pytest.fixture(autouse=True)
def _one_pilot(monkeypatch):
    """More pilot datasets would only choose a sampled truth's size better."""
    monkeypatch.setattr("simlib.engine.truth.oracle._PILOTS", 1)


@cache
def suitable(classes):
    """Return the learners and metrics for regression, two classes or more. Others are refused."""
    data = {"kind": "gaussian_classes", "classes": classes} if classes else "linear"
    found = {"learners": [], "metrics": []}
    for family, other in [("learners", {"metrics": None}), ("metrics", {"learners": "baseline"})]:
        for entry in entries(family):
            plugins = PLUGIN if CATALOG.find(family, entry["kind"]).is_plug_in() else None
            keys = {"data": data, "schemes": "holdout", "plugins": plugins, family: entry}
            try:
                load_scenario(BASE | other | keys)
                found[family].append(entry)
            except simlib.InputError as error:
                assert "is for" in str(error) or "two classes" in str(error)  # noqa: PT017
    return found


def everything_for(data):
    """Return a scenario with every learner, scheme and metric that the population takes."""
    classes = expand("data", data, CATALOG)[0].kind.class_count()
    return BASE | suitable(min(classes, 3)) | {"data": data, "schemes": entries("schemes")}


@pytest.mark.parametrize("data", entries("data"), ids=str)
def test_every_population_has_a_truth_for_every_learner_and_every_metric(data):
    scenario = everything_for(data)
    holdout = {"kind": "holdout", "refit": data in DEPENDENT}  # a kept model has a truth too
    check(scenario | ONE_METRIC | {"schemes": holdout})
    linear = "lda" if {"kind": "lda"} in scenario["learners"] else "ridge"
    check(scenario | {"schemes": TWO_FOLDS, "learners": ["baseline", linear, NEAR]})


@pytest.mark.parametrize(
    "data", [each if each in INDEPENDENT[:2] else slow(each) for each in entries("data")], ids=str
)
def test_every_learner_has_a_truth_for_every_metric(data):
    check(everything_for(data) | {"schemes": {"kind": "recommended", "fits": 2}})


@pytest.mark.parametrize("data", INDEPENDENT[:2], ids=str)
def test_every_scheme_takes_every_learner(data):
    check(everything_for(data) | ONE_METRIC)


@pytest.mark.parametrize("data", INDEPENDENT, ids=str)
def test_every_scheme_takes_every_metric(data):
    check(everything_for(data) | {"learners": ["baseline", DIFFERENCE]})


@pytest.mark.parametrize("data", DEPENDENT, ids=str)
def test_dependent_rows_meet_every_scheme_and_their_own_meet_every_learner_and_metric(data):
    scenario = everything_for(data)
    check(scenario | ONE_METRIC | {"learners": ["baseline", DIFFERENCE]})
    names = BY_GROUP if data["kind"] == "grouped" else BY_TIME
    scenario["schemes"] = [each for each in entries("schemes") if each["kind"] in names]
    check(scenario | ONE_METRIC)
    check(scenario | {"learners": ["baseline", DIFFERENCE]})


@pytest.mark.slow
@pytest.mark.parametrize("data", INDEPENDENT[:2], ids=str)
def test_every_combination(data):
    check(everything_for(data))


def check(scenario):
    result = simlib.run(scenario)
    keys, listed = ["learner", "scheme", "metric"], result.record["entries"]
    accounted = [
        tuple(row)
        for table in (result.summary, result.not_applicable)
        for row in table[keys].to_numpy()
    ]
    assert sorted(accounted) == sorted(
        product(*([entry["label"] for entry in listed[key]] for key in keys))
    )
    assert result.not_applicable.reason.str.len().gt(10).all()
    # These two have no value for some fits, such as one that calls no row positive.
    failed = result.summary.query("failed > 0")
    excused = failed.metric.isin(["precision", "calibration_slope"])
    excused &= failed.failure.str.contains("undefined|is NaN")
    assert failed[~excused][[*keys, "failure"]].to_numpy().tolist() == []
    assert len(result.summary) > len(result.not_applicable)
