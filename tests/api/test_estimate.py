import numpy as np
import pandas as pd
import pytest

import simlib

X = np.arange(12.0)


def test_labels_that_look_missing_are_classes():
    y = pd.Series(["None", "NA", "mild"]).repeat(4)
    found = simlib.estimate(pd.DataFrame({"x": X}), y, "baseline", "resubstitution")
    assert (found.metric[0], found.estimate[0]) == ("error_rate", pytest.approx(2 / 3))


def test_read_only_and_fortran_arrays_are_left_as_they_were(rng):
    features = np.asfortranarray(rng.normal(size=(12, 3)))
    expected = simlib.estimate(features.tolist(), X.tolist())
    features.flags.writeable = False
    assert simlib.estimate(features, X).equals(expected)


def test_changing_a_result_changes_no_later_one():
    first = simlib.estimate(X, X**2)
    expected = first.copy()
    first.loc[0, ["scheme", "fits", "warning"]] = "mine", 0, "mine"
    first.columns.name, first.index.name, first["more"] = "mine", "mine", 1
    pd.testing.assert_frame_equal(simlib.estimate(X, X**2), expected)
    assert simlib.estimate(X, 2 * X**2).estimate[0] == pytest.approx(4 * expected.estimate[0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.r_[X[1:], np.nan], X), "X is missing or infinite in row 11"),
        ((X, X[1:]), "a y for each row"),
        ((["a"] * 12, X), "X must hold numbers"),
        ((X, ["a", None] * 6, "lda"), "missing in row 1"),
        ((X, np.ones(12), "lda"), "single class"),
        ((X, X / 7, "lda"), "fractions"),
        ((X, X, "ols", {"kind": "kfold", "folds": 13}), "13 folds"),
        ((X, X, "ols", "loo", "brier"), "not for classification"),
        ((X, X, "olss"), "'ols'"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(simlib.InputError, match=message):
        simlib.estimate(*arguments)
