"""Regression and classification trees (CART), from rows sorted once for each dataset.

A split maximises the fall in squared error, or in Gini impurity. Among gains equal to within
1e-10 of the node's impurity, the first feature and then the lowest threshold wins.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints
from simlib.core.splits import Splits
from simlib.kernels.compile import helper, kernel, leaf, routine
from simlib.kernels.splits import reset_weights, set_weights

Rows = NDArray[np.uint32]  # unsigned, which spares every look-up a test for a negative index
_TIE = 1e-10


class Sorted(NamedTuple):
    """A batch of datasets, ready to grow trees on."""

    columns: Floats  # datasets x features x rows
    order: Rows  # the same shape: each feature's rows from low to high
    y: Floats
    classes: int
    min_leaf: int
    max_depth: int


class _Work(NamedTuple):
    rows: Rows  # 2 x features x rows; a node is a range of one half, its children of the other
    stack: Ints  # waiting nodes: row range, query range, depth
    centred: Floats
    scale: Floats
    goes_left: NDArray[np.uint8]
    counts: Floats  # 2 x classes


@kernel
def predict(data: Sorted, splits: Splits, queries: Floats) -> Floats:
    """Predict each split's test rows, which index `queries` (datasets x rows x features)."""
    _, p, n = data.columns.shape
    out = np.zeros((len(splits.test_rows), max(data.classes, 1)))
    weights, work = np.ones(n, np.int64), _allocate(p, n, n, data.classes)
    slots = np.arange(len(splits.test_rows))
    for b in range(len(data.y)):
        for s in range(splits.first[b], splits.first[b + 1]):
            size = set_weights(weights, splits, s)
            if size >= work.rows.shape[2]:
                work = _allocate(p, n, size, data.classes)
            _list_training_rows(work.rows[0], data.order[b], weights)
            wanted = slots[splits.test_start[s] : splits.test_start[s + 1]]
            _grow(out, wanted, splits.test_rows, queries[b], data, b, size, work)
            reset_weights(weights, splits, s)
    return out


@helper
def _allocate(p: int, n: int, size: int, classes: int) -> _Work:
    return _Work(
        np.empty((2, p, size + 1), np.uint32),
        np.empty((size + 1, 5), np.int64),
        np.empty(n),
        np.empty(size + 1),
        np.empty(n, np.uint8),
        np.empty((2, classes)),
    )


@routine
def _list_training_rows(rows: Rows, order: Rows, weights: Ints) -> None:
    for j in range(len(order)):
        target, filled = rows[j], np.uint64(0)
        for row in order[j]:
            target[filled] = row
            if weights[row] > 1:
                for extra in range(1, weights[row]):
                    target[filled + np.uint64(extra)] = row
            filled += np.uint64(weights[row])


@routine
def _grow(
    out: Floats,
    slots: Ints,
    query_rows: Ints,
    queries: Floats,
    data: Sorted,
    b: int,
    size: int,
    work: _Work,
) -> None:
    """Grow only the branches in which a query lands."""
    columns, y, stack = data.columns[b], data.y[b], work.stack
    waiting = _push(stack, 0, 0, size, 0, len(slots), 0)
    while waiting:
        waiting -= 1
        low, high, first, last, depth = _entry(stack, waiting)
        rows = work.rows[depth % 2]
        feature, count = -1, 0
        if high - low >= 2 * data.min_leaf and depth < data.max_depth:
            feature, count = _best_split(rows, low, high, columns, y, data.min_leaf, work)
        if feature < 0:
            _predict_leaf(out, slots[first:last], rows[0, low:high], y)
            continue
        middle = low + count
        below = columns[feature, rows[feature, middle - 1]]
        above = columns[feature, rows[feature, middle]]
        threshold = below / 2 + above / 2
        if threshold >= above:
            threshold = below
        cut = first
        for k in range(first, last):
            slot = slots[k]
            slots[k] = slots[cut]
            slots[cut] = slot
            cut += queries[query_rows[slot], feature] <= threshold
        # A leaf needs its rows listed only once.
        final = max(count, high - middle) < 2 * data.min_leaf or depth + 1 == data.max_depth
        for k in range(low, high):
            work.goes_left[rows[feature, k]] = k < middle
        for j in range(1 if final else len(rows)):
            _partition(work.rows[1 - depth % 2, j, low:], rows[j, low:high], count, work.goes_left)
        if cut > first:
            waiting = _push(stack, waiting, low, middle, first, cut, depth + 1)
        if cut < last:
            waiting = _push(stack, waiting, middle, high, cut, last, depth + 1)


@leaf
def _push(stack: Ints, at: int, low: int, high: int, first: int, last: int, depth: int) -> int:
    stack[at, 0], stack[at, 1], stack[at, 2], stack[at, 3] = low, high, first, last
    stack[at, 4] = depth
    return at + 1


@leaf
def _entry(stack: Ints, at: int) -> tuple[int, int, int, int, int]:
    return stack[at, 0], stack[at, 1], stack[at, 2], stack[at, 3], stack[at, 4]


@leaf
def _partition(target: Rows, rows: Rows, count: int, goes_left: NDArray[np.uint8]) -> None:
    left, right = np.uint64(0), np.uint64(count)
    for row in rows:
        side = np.uint64(goes_left[row])
        target[right ^ ((left ^ right) * side)] = row
        left += side
        right += np.uint64(1) - side


@leaf
def _predict_leaf(out: Floats, slots: Ints, rows: Rows, y: Floats) -> None:
    value = out[slots[0]]
    for row in rows:
        if len(value) == 1:
            value[0] += y[row]
        else:
            value[int(y[row])] += 1
    for c in range(len(value)):
        share = value[c] / len(rows)
        for slot in slots:
            out[slot, c] = share


@routine
def _best_split(
    rows: Rows, low: int, high: int, columns: Floats, y: Floats, min_leaf: int, work: _Work
) -> tuple[int, int]:
    """The feature and the number of rows on the left, or -1 where no split is possible."""
    members, size = rows[0, low:high], high - low
    origin, mean, impurity = y[members[0]], 0.0, 0.0
    for row in members:
        mean += y[row] - origin
    mean /= size
    for row in members:
        work.centred[row] = (y[row] - origin) - mean
        impurity += work.centred[row] ** 2
    if impurity == 0:
        return -1, 0
    # With two classes Gini impurity is proportional to the squared error of the 0/1 labels.
    many_classes = work.counts.shape[1] > 2
    for k in range(1, size):
        work.scale[k] = 1 / k if many_classes else size / (k * float(size - k))
    tie = _TIE * (size if many_classes else impurity)
    feature, count, to_beat = -1, 0, -1.0
    for j in range(len(rows)):
        ordered = rows[j, low:high]
        if many_classes:
            found, to_beat = _scan_gini(ordered, columns[j], y, min_leaf, to_beat, tie, work)
        else:
            found, to_beat = _scan_squares(ordered, columns[j], min_leaf, to_beat, tie, work)
        if found:
            feature, count = j, found
    return feature, count


@leaf
def _scan_squares(
    rows: Rows, x: Floats, min_leaf: int, to_beat: float, tie: float, work: _Work
) -> tuple[int, float]:
    centred, total, found = work.centred, 0.0, 0
    for row in rows[: min_leaf - 1]:
        total += centred[row]
    candidates, scale = rows[min_leaf - 1 :], work.scale[min_leaf:]
    for k in range(len(rows) - 2 * min_leaf + 1):
        total += centred[candidates[k]]
        gain = total * total * scale[k]
        if gain > to_beat and x[candidates[k]] < x[candidates[k + 1]]:
            found, to_beat = min_leaf + k, gain + tie
    return found, to_beat


@leaf
def _scan_gini(
    rows: Rows, x: Floats, y: Floats, min_leaf: int, to_beat: float, tie: float, work: _Work
) -> tuple[int, float]:
    left, right, size = work.counts[0], work.counts[1], len(rows)
    for c in range(len(left)):
        left[c] = right[c] = 0.0
    left_squares, right_squares, found = 0.0, 0.0, 0
    for row in rows:
        right_squares += 2 * right[np.uint32(y[row])] + 1
        right[np.uint32(y[row])] += 1
    for k in range(1, size - min_leaf + 1):
        label = np.uint32(y[rows[k - 1]])
        left_squares += 2 * left[label] + 1
        right_squares -= 2 * right[label] - 1
        left[label] += 1
        right[label] -= 1
        gain = left_squares * work.scale[k] + right_squares * work.scale[size - k]
        if gain > to_beat and k >= min_leaf and x[rows[k - 1]] < x[rows[k]]:
            found, to_beat = k, gain + tie
    return found, to_beat
