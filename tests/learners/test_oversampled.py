import numpy as np
import pytest
from scipy.spatial.distance import cdist

import simlib
from tests.support import assert_equals_refits, batch, kind, random_data, slow


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("method", ["copies", "smote"])
@pytest.mark.parametrize("inner", ["logistic", "tree", {"kind": "knn", "neighbors": 2}], ids=str)
def test_it_equals_its_refit(inner, method, classes, rng):
    learner = kind("learners", {"kind": "oversampled", "learner": inner, "method": method})
    assert_equals_refits(learner, random_data(rng, 24, 3, classes), rng, 1e-6)


def test_new_rows_lie_between_a_row_and_one_of_its_nearest(rng):
    X, y = rng.normal(size=(60, 3)), np.arange(60) < 10
    written = {"kind": "oversampled", "learner": "lda", "method": "smote", "when": "before"}
    learner = kind("learners", written | {"neighbors": 2, "ratio": 0.8})
    rows = learner.share(batch(X, y, 2)).alone(0).data[0]
    assert np.bincount(rows.y).tolist() == [50, 40]
    apart, away = cdist(X[:10], X[:10]), cdist(rows.X[60:], X[:10])
    near = apart.argsort().argsort() <= 2
    between = np.isclose(away[:, :, None] + away[:, None], apart) & near
    assert between.any(axis=(1, 2)).all()
    assert away.min() > 0


@pytest.mark.parametrize(
    ("method", "step", "when"),
    [
        ("copies", "RandomOverSampler", "before"),
        ("smote", "SMOTE", "inside"),
        slow("copies", "RandomOverSampler", "inside"),
        slow("smote", "SMOTE", "before"),
    ],
)
def test_on_average_it_is_imbalanced_learns(method, step, when):
    shared = {"learner": "knn", "when": when}
    ours = {"kind": "oversampled", "method": method, **shared}
    theirs = {"kind": "transformed", "step": f"imblearn.over_sampling.{step}", **shared}
    data = {"kind": "gaussian_classes", "prevalence": 0.2, "fixed_counts": True}
    scheme = {"kind": "kfold", "folds": 3, "stratified": True}
    scenario = {"n": 60, "data": data, "learners": [ours, theirs], "schemes": scheme}
    rows = simlib.run(scenario | {"metrics": "brier"}, 100).replicates
    for name in ("estimate", "truth"):
        gaps = np.subtract(*rows[name].to_numpy().reshape(2, -1))
        assert abs(gaps.mean()) < 4 * gaps.std() / 10
