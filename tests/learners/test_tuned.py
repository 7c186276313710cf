"""The rules of `tuned`, its shared paths, and what it records."""

from itertools import cycle, permutations

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib.core.predictions import Outputs
from simlib.engine.simulate import Simulation
from simlib.learners.wrappers.one_se import simplest_first
from simlib.learners.wrappers.wrapper import inner_splits
from simlib.pipeline.overview import scenario_as_text
from simlib.scenario.model import load_scenario
from tests.learners.test_equal_refits import FLAWS, spoil
from tests.support import (
    assert_close,
    batch,
    every_kind_of_split,
    kind,
    numbers,
    random_data,
    raw_store,
    store,
)

THREE_FOLDS = {"kind": "kfold", "folds": 3}
RIDGES = {"kind": "ridge", "alpha": [0.1, 10, 100]}
TUNED = {"kind": "tuned", "candidates": RIDGES, "inner": THREE_FOLDS}


def candidates(written):
    return kind("learners", {"kind": "tuned", "candidates": written}).wrapped()


@pytest.mark.parametrize("metric", ["mse", "rmse", "r2"])
def test_one_se_takes_the_strongest_penalty_within_an_error_of_the_best(metric, rng):
    penalties, differed = [3.0, 300.0, 0.1, 30.0, 10.0, 100.0], 0
    inner = {"kind": "kfold", "folds": 5, "average": "folds" if metric == "r2" else "pooled"}
    written = TUNED | {
        "candidates": RIDGES | {"alpha": penalties},
        "inner": inner,
        "metric": metric,
    }
    learner = kind("learners", written | {"rule": "one_se"})
    for _ in range(20):
        data = random_data(rng, 50, 3)
        splits = inner_splits(learner.inner, data)
        y = data.y[0, splits.test_rows].reshape(5, 10)
        found = [each.share(data).held_out(splits).value for each in learner.wrapped()]
        losses = ((np.reshape(found, (-1, 5, 10)) - y) ** 2).mean(axis=2)
        losses /= y.var(axis=1) if metric == "r2" else 1
        means = losses.mean(axis=1)
        bar = means.min() + losses[means.argmin()].std(ddof=1) / np.sqrt(5)
        expected = penalties.index(np.array(penalties)[means <= bar].max())
        assert learner.share(data).choices() == [expected]
        assert kind("learners", written).share(data).choices() == [means.argmin()]
        differed += expected != means.argmin()
    assert differed


@pytest.mark.parametrize(
    ("name", "setting", "rising"),
    [
        *[(name, "alpha", [9, 1, 0.1]) for name in ("ridge", "lasso", "elastic_net", "logistic")],
        ("knn", "neighbors", [9, 3, 1]),
        ("tree", "max_depth", [1, 4, None]),
        ("forest", "min_leaf", [9, 3, 1]),
        ("polynomial", "degree", [1, 2, 5]),
    ],
)
def test_the_simplest_is_found_in_any_order(name, setting, rising):
    for listed in permutations(rising):
        plain = [{"kind": name, setting: value} for value in listed]
        for written in plain, [{"kind": "standardised", "learner": each} for each in plain]:
            assert [listed[at] for at in simplest_first(candidates(written))] == rising


def test_kinds_keep_their_listed_order():
    written = [
        "baseline",
        {"kind": "knn", "neighbors": 1},
        "ridge",
        {"kind": "knn", "neighbors": 7},
    ]
    assert simplest_first(candidates(written)) == [0, 3, 1, 2]


@pytest.mark.parametrize("inner", ["holdout", {"kind": "bootstrap", "variant": "632"}])
def test_one_se_needs_splits_to_compare(inner, rng):
    data = random_data(rng, 30, 2)
    with pytest.raises(simlib.InputError, match="one_se needs"):
        simlib.estimate(data.X[0], data.y[0], TUNED | {"inner": inner, "rule": "one_se"})


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        ({"kind": "ridge", "alpha": [1, 0, 1e-3, 1e4, 30], "intercept": [True, False]}, 0),
        ({"kind": "lasso", "alpha": [0.02, 3, 0.2], "intercept": [True, False]}, 0),
        ({"kind": "elastic_net", "alpha": [0.03, 0.3], "l1_ratio": [0.5, 0, 1]}, 0),
        *[({"kind": "logistic", "alpha": [1, 0.1, 8], "l1_ratio": [0, 0.5, 1]}, c) for c in (2, 4)],
    ],
    ids=str,
)
def test_a_path_equals_its_learners_alone(written, classes, rng):
    learners, tolerance = candidates(written), 1e-6 if classes else 1e-8
    widths = [50, 6] if classes > 2 else [6, 50]
    for flaw, p in zip(FLAWS, cycle(widths)):
        data = random_data(rng, 20, p, classes)
        data = batch(spoil(data.X[0], flaw, rng), data.y[0], classes)
        shared = type(learners[0]).share_path(learners, data, Outputs.ALL)
        pairs = [(fits, each.share(data)) for fits, each in zip(shared, learners, strict=True)]
        for splits in every_kind_of_split(data, rng):
            for pair in pairs:
                assert_close(*(numbers(each.held_out(splits)) for each in pair), tolerance)
        fresh = data.X + data.X.std(axis=1, keepdims=True) * rng.normal(size=data.X.shape)
        for pair in pairs:
            assert_close(*(numbers(each.predict(slice(None), fresh)) for each in pair), tolerance)


def test_each_class_of_candidates_shares_one_path(monkeypatch, rng):
    learner = kind(
        "learners", TUNED | {"candidates": ["knn", "ols", {"kind": "knn", "neighbors": 2}]}
    )
    groups = []

    def share_path(cls, learners, data, wanted):
        groups.append([each.neighbors for each in learners])
        return [each.share(data, wanted) for each in learners]

    monkeypatch.setattr(type(learner.wrapped()[0]), "share_path", classmethod(share_path))
    assert learner.share(random_data(rng, 60, 8)).choices() == [1]
    assert groups == [[5, 2]]


def test_an_estimate_names_the_choice(rng):
    data, tuned = random_data(rng, 40, 8), TUNED | {"inner": "loo"}
    X, y = data.X[0], data.y[0]
    each = simlib.estimate(X, y, RIDGES, "loo")
    found = simlib.estimate(
        X,
        y,
        [tuned, "ols", {"kind": "restricted", "learner": tuned, "columns": list(range(1, 9))}],
        "kfold",
    )
    assert found.chosen[0] == found.chosen[2] == each.learner[each.estimate.argmin()]
    assert pd.isna(found.chosen[1])
    assert "chosen" not in each


def test_choices_are_stored_and_summarised(tmp_path):
    written = {"n": 30, "replicates": 40, "data": "linear", "schemes": ["kfold", "holdout"]}
    scenario = load_scenario(written | {"learners": ["ols", TUNED]})
    store(scenario, tmp_path / "results")
    result, unit = simlib.load(tmp_path / "results"), scenario.units[1]
    rows = result.replicates_of(learner=unit.learner.label, scheme="kfold")
    shares = rows.chosen.value_counts(normalize=True)
    assert len(shares) > 1
    assert result.summary.chosen[2:].tolist() == [shares.index[0]] * 2
    assert result.summary.chosen_share[2:].tolist() == pytest.approx([shares.iloc[0]] * 2)
    assert result.summary.chosen[:2].isna().all()
    assert "chosen" not in simlib.run(written | {"learners": "ols"}).summary

    simulation = Simulation(unit)
    for replicate in range(5):
        [place] = simulation.share(simulation.draw(range(replicate, replicate + 1))).choices()
        assert rows.chosen[replicate] == f"ridge(alpha={RIDGES['alpha'][place]})"
    raw_store(tmp_path / "raw", unit).fill(unit, range(40))
    read = raw_store(tmp_path / "raw", unit).outcomes(unit, range(40))
    assert read.chosen[0, 0].tolist() == rows.chosen.tolist()


STACKED = {"kind": "stacked", "learners": ["ridge", "knn"], "final": "ols"}


@pytest.mark.parametrize(
    ("learner", "fits"),
    [
        ("ridge", 5),
        (TUNED, 5 * (3 * 3 + 1)),
        ({"kind": "standardised", "learner": TUNED}, 50),
        (TUNED | {"inner": "loo"}, 3 * 4 * 32 + 5),  # each row trains in four outer folds
        (STACKED | {"inner": THREE_FOLDS}, 5 * (2 * 3 + 2 + 1)),
        (STACKED | {"trained_on": "in_sample"}, 5 * (2 + 1)),
    ],
)
def test_fits_counts_inner_models(learner, fits, rng):
    data, scheme = random_data(rng, 32, 3), {"kind": "kfold", "folds": 5}
    written = {"n": 32, "replicates": 2, "data": "linear", "learners": learner, "schemes": scheme}
    assert simlib.estimate(data.X[0], data.y[0], learner, scheme).fits[0] == fits
    assert simlib.run(written).summary.fits[0] == pytest.approx(fits)
    assert f" {2 * fits} fits" in scenario_as_text(load_scenario(written))
