"""Nearest neighbours. At equal distances the earlier row is nearer."""

import numpy as np

from simlib.core.arrays import Flags, Floats, Ints
from simlib.core.splits import Splits
from simlib.kernels.compile import helper, kernel, leaf, ordered_leaf
from simlib.kernels.splits import reset_weights, set_weights

_AT_ONCE = 4  # queries that share a pass over the rows, and features that share a store
_MOST_LANES = 128


@kernel
def nearest(X: Floats, queries: Floats, count: int) -> Ints:
    """Datasets x queries x count: the rows nearest to each query, in order."""
    datasets, n, p = X.shape
    lanes = 32
    while lanes < min(2 * count, _MOST_LANES):
        lanes *= 2
    # Padding rows lie at infinity, and padding features are zero.
    columns = np.zeros((-(-p // _AT_ONCE) * _AT_ONCE, -(-n // lanes) * lanes))
    columns[0, n:] = np.inf
    block, distance = np.zeros((_AT_ONCE, len(columns))), np.empty((_AT_ONCE, columns.shape[1]))
    out = np.empty((datasets, queries.shape[1], count), np.int64)
    lowest, kept, rows = np.empty(lanes), np.empty(n + 1), np.empty(n + 1, np.int64)
    for b in range(datasets):
        for i in range(n):
            for j in range(p):
                columns[j, i] = X[b, i, j]
        for start in range(0, queries.shape[1], _AT_ONCE):
            size = min(_AT_ONCE, queries.shape[1] - start)
            for q in range(size):
                for j in range(p):
                    block[q, j] = queries[b, start + q, j]
            _distances(distance[0], distance[1], distance[2], distance[3], block, columns)
            for q in range(size):
                if count > lanes or not _select(out[b, start + q], distance[q], lowest, kept, rows):
                    _select_by_sorting(out[b, start + q], distance[q, :n])
    return out


@ordered_leaf
def _distances(
    first: Floats, second: Floats, third: Floats, fourth: Floats, block: Floats, columns: Floats
) -> None:
    for i in range(len(first)):
        first[i] = second[i] = third[i] = fourth[i] = 0.0
    for j in range(0, len(columns), _AT_ONCE):
        a, b, c, d = _four(block[0], j), _four(block[1], j), _four(block[2], j), _four(block[3], j)
        x0, x1, x2, x3 = columns[j], columns[j + 1], columns[j + 2], columns[j + 3]
        for i in range(len(first)):
            x = (x0[i], x1[i], x2[i], x3[i])
            first[i] = _add_squares(first[i], x, a)
            second[i] = _add_squares(second[i], x, b)
            third[i] = _add_squares(third[i], x, c)
            fourth[i] = _add_squares(fourth[i], x, d)


@ordered_leaf
def _four(values: Floats, j: int) -> tuple[float, ...]:
    return values[j], values[j + 1], values[j + 2], values[j + 3]


@ordered_leaf
def _add_squares(total: float, x: tuple[float, ...], q: tuple[float, ...]) -> float:
    d0, d1, d2, d3 = x[0] - q[0], x[1] - q[1], x[2] - q[2], x[3] - q[3]
    return total + d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3


@leaf
def _select(out: Ints, distance: Floats, lowest: Floats, kept: Floats, rows: Ints) -> bool:
    """Select without unpredictable branches. Gives up where ties leave many candidates.

    Rows are dealt into lanes. The k-th smallest lane minimum bounds the k-th distance, and only
    a few more than k rows lie within that bound.
    """
    lanes, count = len(lowest), len(out)
    for lane in range(lanes):
        lowest[lane] = distance[lane]
    for start in range(lanes, len(distance), lanes):
        part = distance[start:]
        for lane in range(lanes):
            lowest[lane] = part[lane] if part[lane] < lowest[lane] else lowest[lane]
    bound = 0.0
    for lane in range(lanes):
        value, below = lowest[lane], 0
        for other in range(lanes):
            below += lowest[other] < value
        bound = max(bound, value if below < count else 0.0)
    if not bound < np.inf:
        return False
    found = 0
    for lane in range(lanes):
        if lowest[lane] <= bound:
            for i in range(lane, len(distance), lanes):
                kept[found], rows[found] = distance[i], i
                found += distance[i] <= bound
    if found < count or found > 4 * lanes:
        return False
    for a in range(found):
        value, row, rank = kept[a], rows[a], 0
        for other in range(found):
            rank += (kept[other] < value) | ((kept[other] == value) & (rows[other] < row))
        if rank < count:
            out[rank] = row
    return True


@helper
def _select_by_sorting(out: Ints, distance: Floats) -> None:
    order = np.argsort(distance, kind="mergesort")
    for k in range(len(out)):
        out[k] = order[k]


@kernel
def average(targets: Floats, neighbours: Ints) -> Floats:
    """The mean target of each query's neighbours, for all datasets end to end."""
    datasets, queries, count = neighbours.shape
    out = np.zeros((datasets * queries, targets.shape[2]))
    weights = np.ones(targets.shape[1], np.int64)
    for b in range(datasets):
        for q in range(queries):
            _scan(out[b * queries + q], targets[b], neighbours[b, q], weights, count)
    return out


@kernel
def held_out(targets: Floats, ranked: Ints, count: int, splits: Splits) -> tuple[Floats, Flags]:
    """Scan each test row's ranked neighbours for training rows. Flags splits that run out."""
    out = np.zeros((len(splits.test_rows), targets.shape[2]))
    exhausted = np.zeros(len(splits.repeat), np.bool_)
    weights = np.ones(targets.shape[1], np.int64)
    for b in range(len(targets)):
        for s in range(splits.first[b], splits.first[b + 1]):
            set_weights(weights, splits, s)
            for t in range(splits.test_start[s], splits.test_start[s + 1]):
                if not _scan(out[t], targets[b], ranked[b, splits.test_rows[t]], weights, count):
                    exhausted[s] = True
                    break
            reset_weights(weights, splits, s)
    return out, exhausted


@ordered_leaf
def _scan(out: Floats, targets: Floats, ranked: Ints, weights: Ints, count: int) -> bool:
    """Sums in the order of distance, so that every route gives the same last digit."""
    wanted = count
    for row in ranked:
        for _ in range(min(weights[row], wanted)):
            wanted -= 1
            for c in range(len(out)):
                out[c] += targets[row, c]
        if wanted == 0:
            for c in range(len(out)):
                out[c] /= count
            return True
    return False
