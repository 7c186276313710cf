"""The seam between schemes and learners: which rows train, with what weight, and which test."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simlib.core.arrays import Ints, owners, starts_of
from simlib.errors import FitError


class Splits(NamedTuple):
    """Every split of a batch of datasets, end to end.

    A training set is stored as its difference from "every row once". That makes leave-one-out
    O(n), and is the form that learners need in order to downdate the full fit.
    """

    first: Ints  # dataset b has splits first[b] .. first[b + 1]
    repeat: Ints  # for each split; equal values are adjacent
    test_start: Ints  # split s tests test_rows[test_start[s] : test_start[s + 1]]
    test_rows: Ints
    change_start: Ints  # and likewise trains on change_rows with change_weights, not 1
    change_rows: Ints
    change_weights: Ints

    @property
    def total(self) -> int:
        return len(self.repeat)

    def test(self, split: int) -> Ints:
        return self.test_rows[self.test_start[split] : self.test_start[split + 1]]

    def train(self, split: int, n: int) -> Ints:
        """The training rows in order, each repeated as often as its weight."""
        changes = slice(self.change_start[split], self.change_start[split + 1])
        weights = np.ones(n, np.int64)
        weights[self.change_rows[changes]] = self.change_weights[changes]
        return np.repeat(np.arange(n), weights)

    def train_sizes(self, n: int) -> Ints:
        return n + np.diff(starts_of(self.change_weights - 1)[self.change_start])

    def tested(self, n: int) -> Ints:
        """Each test row's position among all the rows of the batch."""
        return self.test_rows + n * owners(self.test_start[self.first])

    def repeat_start(self) -> Ints:
        """The split at which each repeat of each dataset starts, and then the total."""
        opens = np.zeros(self.total + 1, bool)
        opens[1:-1] = self.repeat[1:] != self.repeat[:-1]
        opens[self.first] = True
        return np.flatnonzero(opens)


def leave_out(rows: Ints, sizes: Ints) -> Splits:
    """Splits that train on every row they do not test.

    `rows` is datasets x repeats x tested rows, and is cut into consecutive folds of `sizes`.
    """
    datasets, repeats, _ = rows.shape
    start = starts_of(np.tile(sizes, datasets * repeats))
    tested = rows.flatten()
    return Splits(
        first=np.arange(datasets + 1) * repeats * len(sizes),
        repeat=np.tile(np.repeat(np.arange(repeats), len(sizes)), datasets),
        test_start=start,
        test_rows=tested,
        change_start=start,
        change_rows=tested,
        change_weights=np.zeros(len(tested), np.int64),
    )


def train_on_all(datasets: int, tested: int) -> Splits:
    """One split for each dataset, which trains on every row and tests the first `tested`."""
    each, nothing = np.arange(datasets + 1), np.zeros(0, np.int64)
    return Splits(
        first=each,
        repeat=np.zeros(datasets, np.int64),
        test_start=each * tested,
        test_rows=np.tile(np.arange(tested), datasets),
        change_start=each * 0,
        change_rows=nothing,
        change_weights=nothing,
    )


def pack(batch: Iterable[Iterable[Sequence[ArrayLike]]], n: int) -> Splits:
    """Splits from (train, test) or (train, test, repeat) tuples, listed for each dataset."""
    counts, repeats, tests, changed, weights = [], [], [], [], []
    for listed in batch:
        counts.append(0)
        for train, test, *repeat in listed:
            weight = np.bincount(_row_numbers(train, n, "training"), minlength=n)
            tests.append(_row_numbers(test, n, "test"))
            changed.append(np.flatnonzero(weight != 1))
            weights.append(weight[changed[-1]])
            repeats.append(repeat[0] if repeat else 0)
            counts[-1] += 1
        if not counts[-1]:
            raise FitError("the scheme made no split")
    return Splits(
        first=starts_of(np.array(counts)),
        repeat=np.array(repeats, np.int64),
        test_start=starts_of(np.array([len(rows) for rows in tests])),
        test_rows=np.concatenate(tests),
        change_start=starts_of(np.array([len(rows) for rows in changed])),
        change_rows=np.concatenate(changed),
        change_weights=np.concatenate(weights),
    )


def _row_numbers(given: ArrayLike, n: int, side: str) -> Ints:
    """Compiled code does not check bounds, so rows from outside are checked here."""
    rows = np.asarray(given)
    if rows.dtype == bool and rows.shape == (n,):
        rows = np.flatnonzero(rows)
    if not rows.size:
        raise FitError(f"a split has no {side} rows")
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n:
        raise FitError(f"{side} rows must be whole numbers from 0 to {n - 1}")
    return rows.astype(np.int64)
