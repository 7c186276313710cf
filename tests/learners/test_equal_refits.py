"""Every shortcut equals refitting, on odd shapes and ill-conditioned data."""

from itertools import cycle

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support import STREAMS, assert_equals_refits, batch, kind, random_data

DIRECT, ITERATIVE = 1e-8, 1e-6
REGRESSORS = [
    "baseline",
    "ols",
    {"kind": "ols", "intercept": False},
    "ridge",
    {"kind": "ridge", "alpha": 1e-3, "intercept": False},
    {"kind": "knn", "neighbors": 1},
    {"kind": "knn", "neighbors": 3},
    {"kind": "tree", "min_leaf": 1},
    {"kind": "forest", "trees": 3, "min_leaf": 2, "max_features": 2},
    {"kind": "lasso", "alpha": 0.1},
    {"kind": "lasso", "alpha": 0.003, "intercept": False},
    {"kind": "tree", "min_leaf": 3, "max_depth": 2},
]
CLASSIFIERS = [
    "baseline",
    "lda",
    "logistic",
    {"kind": "logistic", "alpha": 0.01},
    {"kind": "logistic", "alpha": 0},
    {"kind": "knn", "neighbors": 2},
    {"kind": "tree", "min_leaf": 2},
    {"kind": "forest", "trees": 3, "min_leaf": 1},
]
FLAWS = ["none", "constant", "copy", "sum", "scales", "offset", "whole", "lone", "twins", "near"]
WIDTHS, CLASS_COUNTS = [30, 9, 5, 3, 2, 1], [2, 3, 2, 4]


def spoil(X, flaw, rng):
    X = X.copy()
    match flaw:
        case "constant":
            X[:, -1] = 0.1
        case "copy":
            X[:, -1] = 3 * X[:, 0]
        case "sum":
            X = np.column_stack([X, X.sum(axis=1)])
        case "scales":
            X *= 10.0 ** rng.integers(-3, 4, X.shape[1])
        case "offset":
            X[:, 0] += 1e5
        case "whole":
            X = X.round()
        case "lone":  # a row with leverage 1
            X[:, -1] = np.arange(len(X)) == 1
        case "twins":
            X[1::2] = X[:-1:2]
        case "near":
            X[:, -1] = X[:, 0] + 1e-4 * rng.normal(size=len(X))
    return X


shapes = {
    "n": st.integers(6, 45),
    "p": st.sampled_from(sorted(WIDTHS)),
    "flaw": st.sampled_from(FLAWS),
    "seed": st.integers(0, 2**32),
}


def check(written, n, p, classes, flaw, seed, **options):
    rng, learner = np.random.default_rng(seed), kind("learners", written)
    data = random_data(rng, n, p, classes)
    data = batch(spoil(data.X[0], flaw, rng), data.y[0], classes)
    tolerance = ITERATIVE if learner.kind == "logistic" else DIRECT
    assert_equals_refits(learner, data, rng, tolerance, **options)


def check_each_flaw(written, class_counts):
    """Check each flaw once and each width at least once, paired differently for each learner."""
    rng = np.random.default_rng(list(str(written).encode()))
    for flaw, p, classes in zip(rng.permutation(FLAWS), cycle(WIDTHS), cycle(class_counts)):
        n, seed = int(rng.integers(6, 46)), rng.integers(2**32)
        # A classifier's warnings may come from any split.
        check(written, n, p, classes, flaw, seed, all_splits=classes > 0)


@pytest.mark.parametrize("written", REGRESSORS, ids=str)
def test_regression(written):
    check_each_flaw(written, [0])
    check(written, 10, 70, 0, "twins", 0)
    check(written, 43, 70, 0, "scales", 0, all_splits=False)


@pytest.mark.parametrize("written", CLASSIFIERS, ids=str)
def test_classification(written):
    check_each_flaw(written, CLASS_COUNTS)


@pytest.mark.slow
@pytest.mark.parametrize("written", REGRESSORS, ids=str)
@given(**shapes)
def test_regression_on_more_shapes(written, n, p, flaw, seed):
    check(written, n, p, 0, flaw, seed)


@pytest.mark.slow
@pytest.mark.parametrize("written", CLASSIFIERS, ids=str)
@given(classes=st.sampled_from(CLASS_COUNTS), **shapes)
def test_classification_on_more_shapes(written, classes, n, p, flaw, seed):
    check(written, n, p, classes, flaw, seed)


@given(
    n=st.integers(6, 45),
    p=st.integers(1, 2),
    degree=st.integers(1, 5),
    intercept=st.booleans(),
    flaw=st.sampled_from(["none", "constant", "scales", "whole", "twins"]),
    seed=st.integers(0, 2**32),
)
@example(n=36, p=3, degree=2, intercept=True, flaw="near", seed=2040101202)
def test_polynomial(n, p, degree, intercept, flaw, seed):
    check({"kind": "polynomial", "degree": degree, "intercept": intercept}, n, p, 0, flaw, seed)


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        *[(name, 0) for name in ("ols", "ridge", "knn", "tree")],
        *[(name, 2) for name in ("lda", "logistic", {"kind": "logistic", "alpha": 0})],
        ("logistic", 4),
        ({"kind": "knn", "neighbors": 60}, 3),
    ],
    ids=str,
)
def test_at_a_size_where_blocked_paths_start(written, classes):
    check(written, 700, 12, classes, "none", 1, all_splits=False)


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        *[(name, 0) for name in ("ols", "ridge", "knn", "tree", {"kind": "lasso", "alpha": 0.05})],
        *[
            (name, c)
            for name in ("lda", "logistic", {"kind": "logistic", "alpha": 0})
            for c in (2, 5)
        ],
    ],
    ids=str,
)
@pytest.mark.parametrize("p", [4, 150])
def test_ordinary_data_takes_the_shortcut(written, classes, p, rng):
    """Otherwise the tests above would compare the refit with itself."""
    assert_takes_the_shortcut(written, random_data(rng, 60, p, classes), rng)


def test_so_do_a_wide_polynomial_and_lda_on_dependent_columns(rng):
    assert_takes_the_shortcut("polynomial", random_data(rng, 30, 12), rng)
    data = random_data(rng, 60, 5, 3)
    X = spoil(spoil(data.X[0], "constant", rng), "sum", rng)
    assert_takes_the_shortcut("lda", batch(X, data.y[0], 3), rng)


def test_lda_on_columns_that_are_dependent_only_within_the_classes(rng):
    data = random_data(rng, 30, 3, 3)
    X = np.column_stack([data.X[0], data.X[0].sum(axis=1) + data.y[0]])
    assert_equals_refits(kind("learners", "lda"), batch(X, data.y[0], 3), rng, DIRECT)


@pytest.mark.parametrize(
    "written", ["lda", "logistic", {"kind": "logistic", "l1_ratio": 1}], ids=str
)
def test_rare_categories_and_a_rare_class_need_no_refit(written, rng):
    """Leaving out row 1 empties a column and a class. Leaving out row 3 makes two columns equal."""
    data, row = random_data(rng, 40, 3, 3), np.arange(40)
    rare = [row == 1, np.isin(row, [2, 5]), np.isin(row, [2, 3, 5])]
    y = np.where(row == 1, 3, data.y[0])
    assert_takes_the_shortcut(written, batch(np.column_stack([data.X[0], *rare]), y, 4), rng)


def assert_takes_the_shortcut(written, data, rng):
    learner = kind("learners", written)
    for scheme in ["loo", "kfold", {"kind": "bootstrap", "resamples": 3}]:
        _, refit = learner.share(data).shortcut(kind("schemes", scheme).splits(data, STREAMS))
        assert not refit.any()
    tolerance = ITERATIVE if learner.kind == "logistic" else DIRECT
    assert_equals_refits(learner, data, rng, tolerance, all_splits=False)
