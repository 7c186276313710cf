"""No number depends on a label, a position, a batch, or on what else the scenario holds."""

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib.engine.outcomes import Outcomes
from simlib.engine.simulate import Simulation
from simlib.sampling.normals import normals
from simlib.sampling.streams import plain_normals
from simlib.scenario.model import load_scenario

KEYS = ["data", "n", "learner", "scheme", "metric", "replicate"]
BASE = {
    "seed": 3,
    "replicates": 23,
    "n": 30,
    "data": "linear",
    "learners": "knn",
    "schemes": "kfold",
}


def test_adding_things_changes_no_existing_number():
    more = {
        "replicates": 60,
        "n": [20, 30],
        "data": ["friedman1", "linear"],
        "learners": ["ols", "knn"],
        "schemes": ["holdout", "loo", "kfold"],
        "metrics": ["mae", "mse"],
    }
    before, after = simlib.run(BASE).replicates, simlib.run(BASE | more).replicates
    pd.testing.assert_frame_equal(before, before[KEYS].merge(after), check_exact=True)


def test_schemes_with_the_same_splits_give_what_each_gives_alone():
    """They share their fits, and so must share the warnings too."""
    five = {"kind": "kfold", "folds": 5}
    schemes = [{"kind": "burman", "folds": 5}, five, {"kind": "shrunk_kfold"}]
    base = BASE | {"n": 16, "data": "logistic", "learners": {"kind": "logistic", "alpha": 0}}
    together = simlib.run(base | {"schemes": schemes}).replicates
    alone = pd.concat(simlib.run(base | {"schemes": each}).replicates for each in schemes)
    assert together.warning.notna().any()
    pd.testing.assert_frame_equal(together, alone.reset_index(drop=True), check_exact=True)


def test_labels_and_spelt_out_defaults_change_nothing_but_the_seed_does():
    spelt = {
        "data": {"kind": "linear", "noise_sd": 1, "label": "a"},
        "schemes": {"kind": "kfold", "folds": 10},
    }
    plain, same, other = (
        simlib.run(BASE | each).replicates.estimate for each in ({}, spelt, {"seed": 4})
    )
    assert plain.equals(same)
    assert not (plain == other).any()


def test_learners_share_datasets_and_folds():
    rows = simlib.run(BASE | {"learners": ["ols", {"kind": "polynomial", "degree": 1}]}).replicates
    np.testing.assert_allclose(*rows.estimate.to_numpy().reshape(2, -1), rtol=1e-9)


@pytest.mark.parametrize(
    ("data", "learners", "metrics"),
    [
        (
            [{"kind": "linear", "noise_df": 5, "correlation": 0.2}, "sine", "friedman1"],
            ["baseline", "ridge", "polynomial", "knn", "tree", {"kind": "lasso", "alpha": 0.1}],
            ["mse", "mae"],
        ),
        (
            ["logistic", {"kind": "gaussian_classes", "classes": [2, 3]}],
            ["baseline", "lda", "logistic", "knn", "tree"],
            ["error_rate", "log_loss", "auc"],
        ),
        (
            [
                {"kind": "grouped", "judged_on": "known_groups"},
                {"kind": "time_series", "drift": 0.2},
            ],
            [
                {
                    "kind": "tuned",
                    "candidates": ["ridge", {"kind": "knn", "neighbors": 2}],
                    "inner": {"kind": "kfold", "folds": 3},
                },
                {"kind": "screened", "learner": "ols", "keep": 2},
                {
                    "kind": "stacked",
                    "learners": {"kind": "forest", "trees": 2},
                    "final": "ols",
                    "inner": {"kind": "kfold", "folds": 2},
                },
            ],
            ["mse", "r2"],
        ),
    ],
)
def test_blocks_of_any_size_give_the_same_digits(data, learners, metrics):
    schemes = [
        "holdout",
        {"kind": "kfold", "folds": 3},
        "loo",
        {"kind": "bootstrap", "resamples": 3},
    ]
    written = BASE | {
        "data": data,
        "learners": learners,
        "metrics": metrics,
        "schemes": schemes,
        "resplit_every": 3,
    }
    for unit in load_scenario(written).units:
        whole = Simulation(unit).run(range(7))
        parts = Outcomes.join([Simulation(unit).run(span) for span in (range(1), range(1, 7))])
        for name, array in whole.arrays().items():
            np.testing.assert_array_equal(
                array, parts.arrays()[name], f"{name} {unit.data} {unit.learner}"
            )


def test_splitting_again_measures_the_partitions_share():
    scenario = BASE | {"replicates": 2000, "learners": "ols", "resplit_every": 1}
    schemes = [{"kind": "kfold", "folds": 3, "repeats": [1, 8]}, "loo"]
    once, often, loo = simlib.run(scenario | {"schemes": schemes}).summary.itertuples()
    margin = 4 * np.hypot(once.variance_partition_mcse, 8 * often.variance_partition_mcse)
    assert once.variance_partition == pytest.approx(8 * often.variance_partition, abs=margin)
    assert once.variance_partition > margin
    assert loo.variance_partition == 0


def test_normals_are_numpys_to_the_last_bit():
    states = np.random.default_rng(0).bit_generator.random_raw((3, 4))
    normals(found := np.empty((3, 300_000)), states)
    assert (np.abs(found) > 3.7).sum() > 100  # the tail has its own method
    plain_normals(expected := np.empty_like(found), states)
    np.testing.assert_array_equal(found, expected)


# The sum of three schemes' estimates on replicate 0, as release 0.2.0 gives it.
RELEASED = {
    "linear": 3.37927839,
    "logistic": 1.49166667,
    "gaussian_classes": 0.489189189,
    "sine": 0.426520082,
    "friedman1": 69.9749392,
    "grouped": 2.97378621,
    "time_series": 2.72866014,
}


@pytest.mark.parametrize("data", RELEASED)
def test_a_seed_gives_the_datasets_and_splits_that_it_always_gave(data):
    schemes = ["holdout", "kfold", {"kind": "bootstrap", "resamples": 5}]
    summary = simlib.run({"n": 40, "data": data, "learners": "knn", "schemes": schemes}, 1).summary
    assert summary.estimate.sum() == pytest.approx(RELEASED[data])
