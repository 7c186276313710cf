"""Populations that are given by what they should come to, and shifted ones."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import simlib
from simlib.sampling.streams import Streams
from tests.support import kind


@pytest.mark.parametrize(("prevalence", "auc"), [(0.5, 0.7), (0.03, 0.9), (0.8, 0.99), (0.2, 0.5)])
@pytest.mark.parametrize("shape", [{"correlation": 0.4}, {"coefficients": [3, -1]}], ids=str)
def test_prevalence_and_the_best_auc(prevalence, auc, shape):
    population = kind("data", {"kind": "logistic", "prevalence": prevalence, "auc": auc, **shape})
    data = population.datasets(20_000, Streams("1", range(10)))
    areas = [
        roc_auc_score(y, X @ population.given_beta) for X, y in zip(data.X, data.y, strict=True)
    ]
    for found, expected in [(data.y.mean(axis=1), prevalence), (areas, auc)]:
        assert np.mean(found) == pytest.approx(expected, abs=4 * np.std(found, ddof=1) / 10**0.5)


def test_a_shift_costs_least_squares_what_theory_says():
    """The slopes' errors have covariance I / (n - p - 2), and are met at squared distance p d²."""
    n, p, linear = 40, 5, {"kind": "linear", "features": 5}
    data = [
        {"kind": "shifted", "data": linear, "feature_shift": 2},
        {"kind": "shifted", "data": linear, "test": linear | {"noise_sd": 2}},
    ]
    moved, noisier = simlib.run(
        {"n": n, "data": data, "learners": "ols", "schemes": "loo"}, 600
    ).summary.itertuples()
    unshifted = (1 + 1 / n) * (n - 2) / (n - p - 2)
    assert moved.truth == pytest.approx(unshifted + p * 4 / (n - p - 2), abs=4 * moved.truth_mcse)
    assert noisier.truth == pytest.approx(unshifted + 3, abs=4 * noisier.truth_mcse)
    assert moved.estimate == pytest.approx(noisier.estimate, abs=6 * moved.estimate_mcse)


def test_correlated_features_move_by_the_shift():
    written = {
        "kind": "shifted",
        "data": {"kind": "logistic", "correlation": 0.5},
        "feature_shift": 1.5,
    }
    population, streams = kind("data", written), Streams("1", range(1))
    rows = population.new_rows(population.datasets(5, streams))
    X = rows.test_sets(slice(None), streams.generators(), 1, 4096).X
    np.testing.assert_allclose(X.mean(axis=1), 1.5, atol=0.01)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"kind": "logistic", "auc": 0.8, "signal": 1}, "auc or signal"),
        ({"kind": "shifted", "data": "sine", "feature_shift": 1}, "only normal features"),
        ({"kind": "shifted", "data": "sine", "test": "linear"}, "same features"),
        ({"kind": "shifted", "data": "grouped"}, "independent rows"),
    ],
)
def test_bad_input(written, message):
    with pytest.raises(simlib.InputError, match=message):
        kind("data", written)
