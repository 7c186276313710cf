import numpy as np
import pytest
from sklearn import metrics

import simlib
from simlib.core.predictions import Predictions
from tests.support import kind


def test_roots_are_taken_after_pooling():
    schemes = ["loo", {"kind": "loo", "average": "folds"}]
    found = simlib.estimate(np.zeros(4), [1, 2, 3, 4], "baseline", schemes, ["mse", "rmse", "mae"])
    pooled, averaged = [20 / 9, np.sqrt(20 / 9), 4 / 3], [20 / 9, 4 / 3, 4 / 3]
    assert found.estimate.tolist() == pytest.approx(pooled + averaged)


@pytest.mark.parametrize("classes", [2, 3])
def test_class_metrics_equal_scikit_learns(classes, rng):
    y, chance = rng.integers(classes, size=50), rng.dirichlet(np.ones(classes), size=50)
    expected = {
        "error_rate": metrics.zero_one_loss(y, chance.argmax(axis=1)),
        "brier": metrics.brier_score_loss(y, chance),
        "log_loss": metrics.log_loss(y, chance),
    }
    for name, value in expected.items():
        losses = kind("metrics", name).losses(y, Predictions.of_probabilities(chance))
        assert losses.mean() == pytest.approx(value)


def test_log_loss_has_one_clip_in_estimate_and_truth():
    learner, clip = {"kind": "knn", "neighbors": 1}, -np.log(1e-15)
    scenario = {
        "n": 20,
        "replicates": 5,
        "data": {"kind": "logistic", "features": 1},
        "learners": learner,
    }
    rows = simlib.run(
        scenario | {"schemes": "loo", "metrics": ["error_rate", "log_loss"]}
    ).replicates
    errors, logs = (
        rows[rows.metric == name][["estimate", "truth"]] for name in ("error_rate", "log_loss")
    )
    np.testing.assert_allclose(logs, clip * errors)
