"""Properties of every scheme's splits."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.model_selection import (
    KFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)

import simlib
from simlib.core.splits import pack
from simlib.errors import FitError
from simlib.sampling.streams import Streams
from tests.support import STREAMS, batch, kind, random_data

labels = st.lists(st.integers(0, 3), min_size=4, max_size=60)


def split(y, **written):
    data = batch(np.zeros(len(y)), y, 4)
    splits = kind("schemes", written).splits(data, STREAMS)
    return [(splits.train(s, data.n), splits.test(s)) for s in range(splits.total)]


@given(y=labels, folds=st.integers(2, 12), repeats=st.integers(1, 3), stratified=st.booleans())
def test_folds_partition_the_rows_evenly(y, folds, repeats, stratified):
    y, folds = np.array(y), min(folds, len(y) - 1)
    splits = split(y, kind="kfold", folds=folds, repeats=repeats, stratified=stratified)
    assert len(splits) == folds * repeats
    for train, test in splits:
        assert sorted([*train, *test]) == list(range(len(y)))
    for start in range(0, len(splits), folds):
        tests = [test for _, test in splits[start : start + folds]]
        assert sorted(np.concatenate(tests)) == list(range(len(y)))
        assert np.ptp([len(test) for test in tests]) <= 1
        if stratified:
            assert np.ptp([np.bincount(y[test], minlength=4) for test in tests], axis=0).max() <= 1


@given(y=labels, fraction=st.floats(0.01, 0.7))
def test_a_stratified_holdout_keeps_each_class_to_within_a_row(y, fraction):
    y = np.array(y)
    for train, test in split(y, kind="holdout", test_fraction=fraction, stratified=True, repeats=3):
        assert sorted([*train, *test]) == list(range(len(y)))
        due = np.bincount(y, minlength=4) * len(test) / len(y)
        assert np.abs(np.bincount(y[test], minlength=4) - due).max() < 1


@pytest.mark.parametrize("stratified", [False, True])
@pytest.mark.parametrize(
    "written", [{"kind": "holdout", "test_fraction": 0.3}, {"kind": "kfold", "folds": 4}], ids=str
)
def test_every_row_is_as_likely_to_be_tested_first_even_if_sorted_by_class(written, stratified):
    copies = 20_000
    data = batch(np.zeros(12), [0] * 9 + [1] * 3, 2).subset(np.zeros(copies, int))
    splits = kind("schemes", written | {"stratified": stratified}).splits(
        data, Streams("1", range(copies))
    )
    tested = np.concatenate([splits.test(s) for s in splits.first[:-1]])
    share = np.bincount(tested) / copies
    if stratified and written["kind"] == "kfold":  # folds take turns, so only within a class
        share = np.r_[share[:9] - share[:9].mean(), share[9:] - share[9:].mean()]
    assert np.abs(share - share.mean()).max() < 4 * 0.5 / np.sqrt(copies)


def test_a_fraction_is_not_rounded_up_by_floating_point():
    [(_, test)] = split(np.zeros(100), kind="holdout", test_fraction=0.07)
    assert len(test) == 7


@pytest.mark.parametrize("learner", ["ols", "knn", "tree", "logistic", "lda"])
def test_n_folds_are_leave_one_out_to_the_last_digit(learner, rng):
    classes = 2 if learner in ("logistic", "lda") else 0
    data, schemes = random_data(rng, 31, 3, classes), [{"kind": "kfold", "folds": 31}, "loo"]
    found = simlib.estimate(data.X[0], data.y[0], learner, schemes, "brier" if classes else "mse")
    assert found.estimate[0] == found.estimate[1]


def test_scikit_learn_splitters_and_estimators(rng):
    data = random_data(rng, 50, 3)
    X, y, folds = data.X[0], data.y[0], KFold(4, shuffle=True, random_state=1)
    others = [ShuffleSplit(3, random_state=0), TimeSeriesSplit(3, gap=2)]
    expected = [np.mean((y - cross_val_predict(Ridge(), X, y, cv=folds)) ** 2)]
    expected += [
        -cross_val_score(Ridge(), X, y, cv=cv, scoring="neg_mean_squared_error").mean()
        for cv in others
    ]
    for learner in [
        "ridge",
        Ridge(),
        {"kind": "sklearn", "estimator": "sklearn.linear_model.Ridge"},
    ]:
        assert simlib.estimate(X, y, learner, [folds, *others]).estimate.tolist() == pytest.approx(
            expected
        )


def test_an_unseeded_splitter_takes_our_seed(rng):
    X, y = rng.normal(size=(2, 30))
    found = [
        simlib.estimate(X, y, "ols", KFold(shuffle=True), seed=s).estimate[0] for s in (1, 1, 2)
    ]
    assert found[0] == found[1] != found[2]


@pytest.mark.parametrize(
    "listed", [[([0], [5])], [([-1], [1])], [([], [1])], [([0], [])], [([0.5], [1])], []]
)
def test_bad_rows_never_reach_compiled_code(listed):
    with pytest.raises(FitError):
        pack([listed], 5)
