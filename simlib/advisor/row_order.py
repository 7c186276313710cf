"""Detecting groups of adjacent rows, a time series or a sorting from the order of the rows."""

from dataclasses import replace

import numpy as np

from simlib.advisor.similarity import FEWEST_GROUPS, MOST_COLUMNS, outcomes_and_residuals, ranked
from simlib.core.arrays import Flags, Floats, Ints
from simlib.ingest.prepare import Table

_PERSISTS = 0.15  # the least correlation with the next row
_SHARP = 7  # the squared step at a break over that within a run; a series seldom reaches 6
_LONGEST_RUN, _MOST_ROWS = 500, 5000  # rows from which the runs' length is estimated


def runs(table: Table) -> tuple[Ints, bool] | None:
    """Number each row's run, and say whether the breaks are too sharp for a time series.

    Returns None unless adjacent rows are similar up to a break, and independent across it.
    """
    if _has_lagged_target(table):
        return None
    breaks, is_sharp = _restarts(table.data.X[:, :MOST_COLUMNS]), True
    # Ranking is slow, so a large table is ranked only if its first rows show some similarity.
    first = replace(table, rows=table.rows[:_MOST_ROWS]) if len(breaks) > 4 * _MOST_ROWS else None
    if first and not (breaks.any() or is_sorted(table) or _persistent(first).size):
        return None
    if not breaks.any() and (values := _persistent(table)).size:
        breaks, steps = _jumps(values), (np.diff(values, axis=0) ** 2).sum(axis=1)
        similarity = (values[:-1] * values[1:]).sum(axis=1)
        is_sharp = steps[breaks].mean() > _SHARP * steps[~breaks].mean()
        # A series goes on across its largest steps.
        breaks &= is_sharp or similarity[breaks].mean() < 0.5 * similarity[~breaks].mean()
    if breaks.sum() + 1 < max(FEWEST_GROUPS, 1.5 * _cells_of_a_design(table)):
        return None
    return np.append(0, breaks.cumsum()) + 1, bool(is_sharp)


def _restarts(X: Floats) -> Flags:
    """Flag the places where a column that counts each group's visits falls back to its start."""
    for column in X.T:
        steps = np.diff(column)
        falls = steps < 0
        if FEWEST_GROUPS - 1 <= falls.sum() < 0.35 * len(column):
            counts = (steps == 0).mean() < 0.05
            if counts and np.mean(column[1:][falls] == np.nanmin(column)) > 0.8:
                return falls
    return np.zeros(len(X) - 1, bool)


def _jumps(values: Floats) -> Flags:
    """Flag the largest steps between adjacent rows, at least half a run apart.

    A missed break only joins two groups, but a false one splits a group between folds.
    """
    n, half = len(values), _half_a_run(values[:_MOST_ROWS])
    # Among noisy columns, a break shows better between the means of the rows on either side.
    sums, at = np.vstack([0 * values[0], values.cumsum(axis=0)]), np.arange(1, n)
    reach = np.minimum(max(1, half), np.minimum(at, n - at))
    shifts = ((sums[at + reach] + sums[at - reach] - 2 * sums[at]) ** 2).sum(axis=1) / reach
    size = ((np.diff(values, axis=0) ** 2).sum(axis=1) * shifts) ** 0.25
    is_free, breaks = size > _between_clusters(size), np.zeros(n - 1, bool)
    for place in np.argsort(-size, kind="stable"):
        if is_free[place]:
            breaks[place] = True
            is_free[max(0, place - half) : place + half + 1] = False
    return breaks


def _cells_of_a_design(table: Table) -> int:
    """The number of cells, if the rows list a factorial design cell by cell, and otherwise 0."""
    X = np.nan_to_num(table.data.X[:, :MOST_COLUMNS])
    X = X[:, (X[1:] != X[:-1]).mean(axis=0) < 0.4]
    cells, blocks = len(np.unique(X, axis=0)), 1 + (X[1:] != X[:-1]).any(axis=1).sum()
    levels = [len(np.unique(each)) for each in X.T]
    is_crossed = max(levels, default=1) < cells and np.prod(levels, dtype=float) <= 2 * cells
    return cells if blocks < 1.2 * cells and is_crossed else 0


def _persistent(table: Table) -> Floats:
    """The autocorrelated columns as ranks, each weighted by its autocorrelation."""
    data = table.data
    values = ranked(data.X[:, :MOST_COLUMNS])
    if not is_sorted(table):
        values = np.column_stack([values, ranked(outcomes_and_residuals(table)[1])])
    elif data.classes:  # what a class has in common does not count
        values -= np.array([values[data.y == c].mean(axis=0) for c in range(data.classes)])[data.y]
    else:
        return values[:, :0]
    similarity = (values[1:] * values[:-1]).sum(axis=0) / ((values**2).sum(axis=0) + 1e-9)
    kept = similarity > max(_PERSISTS, 3.5 / np.sqrt(len(values)))
    return values[:, kept] * np.sqrt(similarity[kept] / (1.05 - similarity[kept]))


def _half_a_run(values: Floats) -> int:
    """Estimate half the runs' length, as the lag at which the rows' similarity has halved."""
    lags = range(1, min(_LONGEST_RUN, len(values) // FEWEST_GROUPS) + 1)
    unlike = np.array([((values[lag:] - values[:-lag]) ** 2).mean() for lag in lags])
    return int(np.argmax(unlike >= (unlike[0] + np.median(unlike[len(lags) // 2 :])) / 2))


def _between_clusters(values: Floats) -> float:
    """The value that best parts the small from the large (Otsu's threshold)."""
    ordered, below = np.sort(values), np.arange(1, len(values))
    gaps = (ordered - ordered.mean()).cumsum()[:-1] ** 2 / (below * (len(values) - below))
    return float(ordered[gaps.argmax()])


def is_sorted(table: Table) -> bool:
    """Whether the rows are sorted by the target."""
    y, classes = table.data.y, table.data.classes
    return bool(np.count_nonzero(np.diff(y)) < 3 * classes if classes else _one_way(y) > 0.97)


def _is_sorted_by_a_measurement(table: Table) -> bool:
    """Whether some column with ties is sorted, perhaps within blocks. A trend has no ties."""
    return any(
        len(np.unique(each)) >= 8 and (np.diff(each) == 0).mean() > 0.05 and _one_way(each) > 0.9
        for each in [table.data.y, *table.data.X.T[:MOST_COLUMNS]]
    )


def is_a_series(table: Table, is_autocorrelated: bool) -> bool:
    """Whether the rows are in time order, as shown by their residuals or by a lagged target."""
    is_explained = _is_sorted_by_a_measurement(table) or _cells_of_a_design(table)
    return (is_autocorrelated and not is_explained) or _has_lagged_target(table)


def _has_lagged_target(table: Table) -> bool:
    """Whether a feature is the target of the row before, or of the row after."""
    X, y = table.data.X, table.data.y[:, None]
    return bool(((X[1:] == y[:-1]).all(axis=0) | (X[:-1] == y[1:]).all(axis=0)).any())


def _one_way(values: Floats) -> float:
    """The share of the changes that go in the commoner direction."""
    rises, falls = (np.diff(values) > 0).sum(), (np.diff(values) < 0).sum()
    return float(max(rises, falls) / max(rises + falls, 1))
