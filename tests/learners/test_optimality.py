"""Sparse logistic fits meet their optimality conditions, where an even class count leaves ties."""

import numpy as np
import pytest

from tests.support import STREAMS, kind, random_data


@pytest.mark.parametrize(
    ("n", "p", "classes", "alpha"), [(30, 10, 4, 1e-4), (60, 4, 6, 1e-7), (120, 12, 6, 0.1)]
)
def test_no_gradient_exceeds_the_penalty(n, p, classes, alpha):
    learner = kind("learners", {"kind": "logistic", "alpha": alpha, "l1_ratio": 1})
    for seed in range(8):
        data = random_data(np.random.default_rng(seed), n, p, classes)
        splits = kind("schemes", {"kind": "kfold", "folds": 5}).splits(data, STREAMS)
        held_out = learner.share(data).held_out(splits).probability
        for s in range(splits.total):
            train = data[0].take(splits.train(s, n))
            if len(set(train.y)) < classes:
                continue
            model = learner.fit(train)
            gradient = (model.probabilities(train.X) - np.eye(classes)[train.y]).T @ train.X
            excess = np.abs(gradient + alpha * np.sign(model.slopes)) - alpha * (model.slopes == 0)
            assert excess.max() < 1e-8
            expected = model.probabilities(data.X[0, splits.test(s)])
            np.testing.assert_allclose(
                held_out[splits.test_slots(np.array([s]))], expected, atol=1e-7
            )
