"""What theory and the literature say about pure noise."""

import numpy as np

import simlib

NEAREST = {"kind": "knn", "neighbors": 1}
NOISE = {"kind": "gaussian_classes", "shift": 0}


def test_honest_schemes_are_unbiased_on_noise():
    schemes = [
        "holdout",
        "kfold",
        "loo",
        "last_block",
        "forward_chain",
        {"kind": "bootstrap", "resamples": 20},
    ]
    learners = [NEAREST, "logistic", {"kind": "screened", "learner": "lda", "keep": 1}]
    summary = simlib.run(
        {"n": 40, "replicates": 500, "data": NOISE, "learners": learners, "schemes": schemes}
    ).summary
    assert (summary.truth == 0.5).all()
    assert (summary.bias.abs() < 4 * summary.bias_mcse).all()


def test_the_bootstrap_of_a_memoriser():
    """Elements of Statistical Learning 7.11. .632+ reaches 0.5 only as n grows: it is capped."""
    schemes, n = {"kind": "bootstrap", "variant": ["oob", "632", "632plus"], "resamples": 30}, 2000
    summary = simlib.run(
        {"n": n, "replicates": 20, "data": NOISE, "learners": NEAREST, "schemes": schemes}
    ).summary
    cap = np.array([0, 0, 0.5 / np.sqrt(n)])
    assert (np.abs(summary.estimate - [0.5, 0.316, 0.5]) < 4 * summary.estimate_mcse + cap).all()


def test_screening_before_splitting():
    """Elements of Statistical Learning 7.10.2: about 3% against a true 50%."""
    learner = {
        "kind": "screened",
        "learner": NEAREST,
        "keep": 100,
        "by": "signed",
        "when": ["before", "inside"],
    }
    scenario = {
        "n": 50,
        "replicates": 100,
        "data": NOISE | {"features": 5000, "fixed_counts": True},
    }
    schemes = {"kind": "kfold", "folds": 5, "stratified": True}
    before, inside = simlib.run(
        scenario | {"learners": learner, "schemes": schemes}
    ).summary.itertuples()
    published_error = before.sd / np.sqrt(50)  # the book averages 50 datasets
    assert abs(before.estimate - 0.03) < 3 * np.hypot(before.estimate_mcse, published_error)
    assert abs(inside.estimate - 0.5) < 4 * inside.estimate_mcse
