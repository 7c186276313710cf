"""Each study in docs/examples, against an answer that is known another way."""

import ast
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression

import simlib
from simlib.scenario.catalog import Catalog

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"


def near(row, measure, expected, other_error=0):
    error = np.hypot(getattr(row, f"{measure}_mcse"), other_error)
    return abs(getattr(row, measure) - expected) < 4 * error


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_they_are_short_and_use_only_public_names(path):
    assert len(path.read_text().splitlines()) < 60
    for node in ast.walk(ast.parse(path.read_text())):
        match node:
            case ast.Attribute(ast.Name("simlib"), name):
                assert name in simlib.__all__
            case ast.Attribute(_, name):
                assert not name.startswith("_")
            case ast.ImportFrom(module):
                assert not module.startswith("simlib")


def test_cp_has_the_mean_that_theory_gives_and_so_has_leave_one_out():
    def expected_error(rows, p=8):
        return (1 + 1 / rows) * (rows - 2) / (rows - p - 2)

    for row in simlib.run(EXAMPLES / "mallows-cp.yaml", 1000).summary.itertuples():
        cp = row.scheme == "mallows_cp"
        assert near(row, "estimate", 1 + 9 / row.n if cp else expected_error(row.n - 1))
        assert near(row, "truth", expected_error(row.n))
        assert row.fits == (1 if cp else row.n)


def test_leave_pair_out_equals_a_loop_and_is_unbiased_on_noise(rng):
    X, y = rng.normal(size=(12, 2)), np.arange(12) % 2
    ranked = []
    for pair in [[a, b] for a in range(0, 12, 2) for b in range(1, 12, 2)]:
        model = LogisticRegression(tol=1e-10).fit(np.delete(X, pair, 0), np.delete(y, pair))
        ranked.append(np.diff(model.decision_function(X[pair]))[0] > 0)
    scheme = Catalog([EXAMPLES / "leave_pair_out.py"]).find("schemes", "leave_pair_out")()
    [row] = simlib.estimate(X, y, "logistic", scheme, "auc").itertuples()
    assert (row.estimate, row.fits) == (pytest.approx(np.mean(ranked)), 36)
    summary = simlib.run(EXAMPLES / "leave-pair-out.yaml", 400).summary
    pairs, pooled = summary[summary.signal == 0].itertuples()
    assert near(pairs, "estimate", 0.5)
    assert pooled.estimate < 0.5 - 4 * pooled.estimate_mcse


def test_the_fields_errors_follow_from_its_covariance(rng):
    """The nearest neighbour's expected squared error depends only on how far away it is."""

    def error(tested, trained):
        distance = cdist(tested, trained).min(axis=1)
        return np.mean(2 * (1 - np.exp(-(distance**2) / (2 * 0.1**2))) + 2 * 0.3**2)

    known = []
    for _ in range(400):
        places = rng.random((10, 2)).repeat(10, axis=0) + rng.normal(0, 0.01, (100, 2))
        places = rng.permutation(places)
        middle = (places[0].clip(0, 0.99) * 4 // 1 + 0.5) / 4
        far = places[np.abs(places.clip(0, 1) - middle).max(axis=1) > 1 / 8 + 0.04]
        sides = [(rng.random((100, 2)), places), (places[:10], places[10:]), (places[:1], far)]
        known.append([error(*each) for each in sides])
    (truth, shuffled, blocked), errors = np.mean(known, axis=0), np.std(known, axis=0) / 20
    folds, blocks = simlib.run(EXAMPLES / "random-field.yaml", 100).summary.itertuples()
    assert near(folds, "truth", truth, errors[0])
    assert near(folds, "estimate", shuffled, errors[1])
    assert near(blocks, "estimate", blocked, errors[2])


def test_on_noise_only_imputing_from_the_labels_before_splitting_beats_chance():
    summary = simlib.run(EXAMPLES / "imputing.yaml", 30).summary
    assert len(summary) == 4
    for row in summary.itertuples():
        assert near(row, "truth", 0.5)
        if row.when == "before" and "ClassMeans" in row.step:
            assert row.estimate < 0.35
        else:
            assert near(row, "estimate", 0.5)
