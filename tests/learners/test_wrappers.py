import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simlib
from tests.support import assert_equals_refits, kind, random_data

INNER = {"kind": "kfold", "folds": 3}
NEAR = {"kind": "knn", "neighbors": [1, 2]}
WRAPPERS = [
    {"kind": "tuned", "candidates": [NEAR, "tree", "baseline"], "inner": INNER},
    {"kind": "screened", "learner": "knn", "keep": 3},
    {"kind": "standardised", "learner": {"kind": "tuned", "candidates": NEAR, "inner": "loo"}},
    {"kind": "stacked", "learners": [NEAR], "final": "tree", "inner": INNER | {"repeats": 2}},
]


@pytest.mark.parametrize("written", WRAPPERS, ids=lambda each: each["kind"])
@settings(max_examples=8)
@given(
    n=st.integers(14, 30),
    p=st.sampled_from([1, 4, 40]),
    classes=st.sampled_from([0, 2, 4]),
    seed=st.integers(0, 2**32),
)
def test_batched_fits_equal_refits(written, n, p, classes, seed):
    rng = np.random.default_rng(seed)
    data = random_data(rng, n, p, classes)
    assert_equals_refits(kind("learners", written), data, rng, 1e-8, all_splits=False)


def test_the_inner_score_is_the_best_candidates(rng):
    data, candidates = random_data(rng, 40, 8), {"kind": "ridge", "alpha": [0.1, 10, 1000]}
    each = simlib.estimate(data.X[0], data.y[0], candidates, "loo").estimate
    tuned = {"kind": "tuned", "candidates": candidates, "inner": "loo", "tried": [1, 3]}
    assert simlib.estimate(data.X[0], data.y[0], tuned, "inner_score").estimate.tolist() == [
        each[0],
        each.min(),
    ]


def test_tuning_by_a_score_picks_the_highest(rng):
    data = random_data(rng, 80, 2)
    tuned = {"kind": "tuned", "candidates": ["baseline", "ols"], "metric": "r2"}
    found = simlib.estimate(data.X[0], data.y[0], [tuned, "ols"], "resubstitution").estimate
    assert found[0] == pytest.approx(found[1])


def test_an_error_inside_a_wrapper_says_where():
    with pytest.raises(simlib.InputError, match=r"learners: candidates, entry 2: .*'ridge'"):
        kind("learners", {"kind": "tuned", "candidates": ["ols", "rigde"]})


def test_a_scheme_as_a_chooser():
    scenario = {"n": 30, "replicates": 200, "data": "linear", "learners": ["ols", "ridge", "knn"]}
    result = simlib.run(scenario | {"schemes": "holdout", "metrics": ["mse", "r2"]})
    for choice, sign in zip(result.choices.itertuples(), (1, -1), strict=True):
        rows = result.replicates_of(metric=choice.metric)
        estimate, truth = (
            sign * rows[name].to_numpy().reshape(3, -1) for name in ("estimate", "truth")
        )
        regret = truth[estimate.argmin(axis=0), np.arange(200)] - truth.min(axis=0)
        assert (choice.hit_rate, choice.regret) == pytest.approx(
            (np.mean(regret == 0), regret.mean())
        )
