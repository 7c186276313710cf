"""Detecting columns that leak the target, and outliers."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from simlib.core.arrays import Flags, Floats
from simlib.ingest.prepare import Table

_MOST_LEVELS = 100  # of a column that is read as categories
_SAME, _NEARLY_SAME = 0.99999, 0.998  # correlations
_FAR, _MOST_OUTLIERS = 5, 3  # times the range of all the other cells; cells in a column


def leaks(table: Table) -> tuple[list[Any], list[Any]]:
    """Return the features that recode the target, and others that predict it almost exactly."""
    X, y = table.data.X, table.data.y.astype(float)
    ordered = np.sort(X, axis=0)
    distinct = 1 + (ordered[1:] > ordered[:-1]).sum(axis=0) + np.isnan(ordered[-1])
    numeric = np.array([each is None for each in table.encoding.levels])
    same, near = np.zeros((2, X.shape[1]), bool)
    if table.data.classes:
        if _is_beyond_chance(y, X.shape[1]):
            near = numeric & _separates(X, y[:, None], table.data.classes)
    else:
        similarity = np.abs(_correlations(X, y))
        same, near = numeric & (similarity > _SAME), numeric & (similarity > _NEARLY_SAME)
        if len(y) >= 30 and not (np.diff(y) > 0).all():  # two series that only grow agree in rank
            same |= numeric & _is_monotone(X, y)
    few = (distinct > 1) & (distinct <= min(_MOST_LEVELS, len(y) / 2))
    for j in np.flatnonzero(few | (np.isnan(ordered[-1]) & numeric)):
        column = X[:, j] if few[j] else np.isnan(X[:, j])  # being missing can leak it too
        codes = np.unique(column, return_inverse=True)[1]
        if not _is_beyond_chance(codes, X.shape[1]):
            continue
        outcomes = np.unique(y, return_inverse=True)[1]
        pairs = len(np.unique(codes * len(y) + outcomes))
        same[j] |= few[j] and pairs == codes.max() + 1 == outcomes.max() + 1
        if table.data.classes:  # each category has one class, and is not just a group's rows
            near[j] |= pairs == codes.max() + 1 <= 10 * table.data.classes
        else:  # the target in bands
            near[j] |= _separates(y[:, None], codes[:, None], codes.max() + 1)[0]
    return list(compress(table.features, same)), list(compress(table.features, near & ~same))


def _is_beyond_chance(labels: np.ndarray, tries: int) -> bool:
    """Whether it is unlikely that any of `tries` columns would match these labels by chance."""
    counts = np.unique(labels, return_counts=True)[1]
    orders = gammaln(len(labels) + 1) - gammaln(counts + 1).sum() - gammaln(len(counts) + 1)
    return bool(orders > np.log(1000 * tries))


def _separates(values: Floats, labels: np.ndarray, count: int) -> Flags:
    """For each column of `values`, whether the labels occupy ranges that do not overlap."""
    order = np.argsort(values, axis=0)
    changes = np.diff(np.take_along_axis(labels, order, axis=0), axis=0) != 0
    rises = np.diff(np.take_along_axis(values, order, axis=0), axis=0) > 0
    return (changes.sum(axis=0) == count - 1) & (rises | ~changes).all(axis=0)


def _correlations(X: Floats, y: Floats) -> Floats:
    """Each column's correlation with y over its known rows, or 0 if most are missing."""
    known = ~np.isnan(X)
    count = known.sum(axis=0)
    a, b = (np.where(known, each, 0) for each in (X, y[:, None]))
    a, b = (known * (each - each.sum(axis=0) / count) for each in (a, b))
    found = (a * b).sum(axis=0) / np.sqrt((a * a).sum(axis=0) * (b * b).sum(axis=0))
    return np.where(2 * count > len(y), found, 0)


def _is_monotone(X: Floats, y: Floats) -> Flags:
    order = np.argsort(y)
    steps, wanted = np.sign(np.diff(X[order], axis=0)), np.sign(np.diff(y[order]))[:, None]
    return (steps == wanted).all(axis=0) | (steps == -wanted).all(axis=0)


def outliers(table: Table) -> list[tuple[Any, Any, Any]]:
    """Return the row label, column and value of each cell that is far from its column's others."""
    numeric = [j for j, dtype in enumerate(table.encoding.dtypes) if dtype.kind in "iuf"]
    values, names = table.data.X[:, numeric], [table.features[j] for j in numeric]
    if not table.data.classes:
        values, names = np.column_stack([values, table.data.y]), [*names, table.target]
    found = []
    for signed in (values, -values):
        filled = np.where(np.isnan(signed), np.fmin.reduce(signed, initial=np.inf), signed)
        ordered = np.sort(filled, axis=0)
        varied = (np.diff(ordered[:-_MOST_OUTLIERS], axis=0) > 0).sum(axis=0) >= 4
        for count in range(1, _MOST_OUTLIERS + 1):
            edge = ordered[-count - 1]
            apart = varied & (ordered[-count] - edge > _FAR * (edge - ordered[0]))
            for row, j in np.argwhere(apart & (filled > edge)):
                found.append((table.rows.index[row], names[j], values[row, j]))
    if table.time is not None:
        found += [(at, table.time, e) for at, e in stray_times(table.rows[table.time]).items()]
    return list(dict.fromkeys(found))


def stray_times(times: pd.Series) -> pd.Series:
    """Find the first or last few times, if they lie beyond the rest by more than its span."""
    distinct = np.unique(times.to_numpy())
    for count in range(1, min(_MOST_OUTLIERS, len(distinct) // 5) + 1):
        late, early = (distinct[:-count], distinct[-count]), (distinct[count:], distinct[count - 1])
        for rest, stray in (late, early):
            if min(abs(stray - rest[0]), abs(stray - rest[-1])) > rest[-1] - rest[0]:
                return times[~times.between(rest[0], rest[-1])]
    return times[:0]
