from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import model_selection as ms

import simlib
from tests.support import STREAMS, batch, kind

FIXED = {"folds": 4, "shuffle": False}


def splits_of(written, y, **structure):
    data = replace(
        batch(np.zeros(len(y)), y, 3), columns={k: np.array([v]) for k, v in structure.items()}
    )
    splits = kind("schemes", written).splits(data, STREAMS)
    return [(splits.train(s, data.n).tolist(), sorted(splits.test(s))) for s in range(splits.total)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("written", "theirs"),
    [
        ({"kind": "kfold", **FIXED}, ms.KFold(4)),
        ({"kind": "kfold", "stratified": True, **FIXED}, ms.StratifiedKFold(4)),
        ("loo", ms.LeaveOneOut()),
        ({"kind": "group_kfold", **FIXED}, ms.GroupKFold(4)),
        ("leave_group_out", ms.LeaveOneGroupOut()),
        ({"kind": "blocked_kfold", "folds": 4}, ms.KFold(4)),
        ({"kind": "forward_chain", "folds": 4}, ms.TimeSeriesSplit(4)),
        (
            {"kind": "forward_chain", "folds": 3, "gap": 2, "window": 9},
            ms.TimeSeriesSplit(3, gap=2, max_train_size=9),
        ),
    ],
    ids=str,
)
@given(n=st.integers(30, 70), seed=st.integers(0, 2**32))
def test_splits_equal_scikit_learns(written, theirs, n, seed):
    rng = np.random.default_rng(seed)
    y, groups = rng.integers(3, size=n), rng.integers(14, size=n)
    expected = [(train.tolist(), test.tolist()) for train, test in theirs.split(y, y, groups)]
    assert splits_of(written, y, groups=groups) == expected


@pytest.mark.parametrize(
    "written",
    [
        {"kind": "group_kfold", "folds": 3, "repeats": 2, "stratified": [False, True]},
        "group_holdout",
    ],
    ids=str,
)
@given(
    groups=st.lists(st.integers(0, 6), min_size=5, max_size=40).filter(lambda g: len(set(g)) > 2)
)
def test_no_group_is_on_both_sides(written, groups):
    groups = np.array(groups)
    for train, test in splits_of(written, groups % 3, groups=groups):
        assert train and test  # noqa: PT018
        assert sorted(train + test) == list(range(len(groups)))
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize("seed", range(5))
def test_stratified_group_folds_equal_scikit_learns_without_ties(seed):
    """It breaks ties by rounding, so the groups are large and the folds' order is ignored."""
    rng = np.random.default_rng(seed)
    y, groups = rng.integers(3, size=5000), rng.choice(14, 5000, p=rng.dirichlet(np.full(14, 5)))
    expected = [(a.tolist(), b.tolist()) for a, b in ms.StratifiedGroupKFold(4).split(y, y, groups)]
    assert sorted(
        splits_of({"kind": "group_kfold", "stratified": True, **FIXED}, y, groups=groups)
    ) == sorted(expected)


def test_uneven_groups_show_their_fold_sizes_and_too_few_are_an_error():
    X, groups = np.arange(10), ["a"] * 8 + ["b", "c"]
    found = simlib.estimate(X, X, "baseline", {"kind": "group_kfold", "folds": 3}, groups=groups)
    assert (found.smallest_fold[0], found.largest_fold[0]) == (1, 8)
    with pytest.raises(simlib.InputError, match="at least 5 groups, and the rows have 3"):
        simlib.estimate(X, X, "baseline", {"kind": "group_kfold", "folds": 5}, groups=groups)


def test_one_date_never_falls_on_both_sides():
    assert splits_of({"kind": "forward_chain", "folds": 1}, [0] * 6, time=[1, 1, 1, 2, 2, 2]) == [
        ([0, 1, 2], [3, 4, 5])
    ]
    assert splits_of("last_block", [0] * 5, time=[2, 1, 2, 1, 2]) == [([1, 3], [0, 2, 4])]


def test_a_gap_lies_on_both_sides_of_a_block():
    assert splits_of({"kind": "blocked_kfold", "folds": 3, "gap": 1}, [0] * 9)[1] == (
        [0, 1, 7, 8],
        [3, 4, 5],
    )


def test_dates_are_ordered_as_dates_or_refused():
    y, dates = [5.0, 1.0, 1.0], ["2024-10-01", "2024-02-01", "2023-12-01"]
    assert simlib.estimate(y, y, "baseline", "last_block", time=dates).estimate[0] == 16
    with pytest.raises(simlib.InputError, match="2024-12-31"):
        simlib.estimate(y, y, "baseline", "last_block", time=["1/2/2024", "1/10/2024", "1/3/2024"])
