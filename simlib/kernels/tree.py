"""Trees (CART) and forests of them, from rows sorted once for each dataset.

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
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Sorted(NamedTuple):
    """A batch of datasets, ready to grow trees on."""

    columns: Floats  # datasets x features x rows
    order: Rows  # the same shape: each feature's rows from low to high
    y: Floats
    classes: int
    min_leaf: int
    max_depth: int
    tried: int  # features at each node


class _Work(NamedTuple):
    rows: Rows  # 2 x features x rows; a node is a range of one half, its children of the other
    stack: Ints  # waiting nodes: row range, query range, depth
    mass: NDArray[np.int32]
    copies: NDArray[np.int32]
    centred: Floats
    scale: Floats
    goes_left: NDArray[np.uint8]
    counts: Floats  # 2 x classes


@kernel
def predict(data: Sorted, draws: Floats, splits: Splits, queries: Floats) -> Floats:
    """Predict each split's test rows, which index `queries` (datasets x rows x features).

    For a forest, `draws` is datasets x (1 + most training rows) x trees of uniforms: the first
    picks a tree's features, and the others its bootstrap sample. For one tree it is empty.
    """
    _, p, n = data.columns.shape
    out = np.zeros((len(splits.test_rows), max(data.classes, 1)))
    weights, bagged = np.ones(n, np.int64), np.zeros(n, np.int64)
    work, slots = _allocate(p, n, n, data.classes), np.arange(len(splits.test_rows))
    trees = max(1, draws.shape[2])
    for b in range(len(data.y)):
        for s in range(splits.first[b], splits.first[b + 1]):
            size = set_weights(weights, splits, s)
            if size >= work.rows.shape[2]:
                work = _allocate(p, n, size, data.classes)
            wanted = slots[splits.test_start[s] : splits.test_start[s + 1]]
            for tree in range(trees):
                if draws.size:
                    _bag(bagged, work.rows[1, 0], weights, draws[b], tree)
                key = np.uint64(draws[b, 0, tree] * 2.0**53 if draws.size else 0)
                listed = _list_training_rows(
                    work, data.order[b], bagged if draws.size else weights, draws.size > 0
                )
                _grow(out, wanted, splits.test_rows, queries[b], data, b, listed, key, work)
            reset_weights(weights, splits, s)
    return out / trees


@routine
def _bag(bagged: Ints, listed: Rows, weights: Ints, draws: Floats, tree: int) -> None:
    size = 0
    for row in range(len(weights)):
        bagged[row] = 0
        for _ in range(weights[row]):
            listed[size] = row
            size += 1
    for k in range(size):
        bagged[listed[np.uint64(draws[1 + k, tree] * size)]] += 1


@helper
def _allocate(p: int, n: int, size: int, classes: int) -> _Work:
    return _Work(
        np.empty((2, p, size + 1), np.uint32),
        np.empty((size + 1, 5), np.int64),
        np.empty(n, np.int32),
        np.empty(n, np.int32),
        np.empty(n),
        np.empty(size + 1),
        np.empty(n, np.uint8),
        np.empty((2, max(classes, 1))),
    )


@routine
def _list_training_rows(work: _Work, order: Rows, weights: Ints, as_mass: bool) -> int:
    """A bagged row is listed once, with its count as its mass; any other as often as it counts."""
    filled = np.uint64(0)
    for row in range(len(weights)):
        work.mass[row] = weights[row] if as_mass else 1
        work.copies[row] = min(weights[row], 1) if as_mass else weights[row]
    for j in range(len(order)):
        target, filled = work.rows[0, j], np.uint64(0)
        for row in order[j]:
            target[filled] = row
            if work.copies[row] > 1:
                for extra in range(1, work.copies[row]):
                    target[filled + np.uint64(extra)] = row
            filled += np.uint64(work.copies[row])
    return int(filled)


@routine
def _grow(
    out: Floats,
    slots: Ints,
    query_rows: Ints,
    queries: Floats,
    data: Sorted,
    b: int,
    size: int,
    key: np.uint64,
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
            node = key + (np.uint64(low) << np.uint64(32)) + np.uint64(high)
            feature, count = _best_split(rows, low, high, data, b, node, work)
        if feature < 0:
            _predict_leaf(out, slots[first:last], rows[0, low:high], y, work)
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
def _predict_leaf(out: Floats, slots: Ints, rows: Rows, y: Floats, work: _Work) -> None:
    value, total = work.counts[0], 0.0
    for c in range(len(value)):
        value[c] = 0.0
    for row in rows:
        total += work.mass[row]
        if len(value) == 1:
            value[0] += work.mass[row] * y[row]
        else:
            value[int(y[row])] += work.mass[row]
    for c in range(len(value)):
        for slot in slots:
            out[slot, c] += value[c] / total


@routine
def _best_split(
    rows: Rows, low: int, high: int, data: Sorted, b: int, key: np.uint64, work: _Work
) -> tuple[int, int]:
    """The feature and the number of rows on the left, or -1 where no split is possible."""
    members, y, p = rows[0, low:high], data.y[b], len(rows)
    origin, mean, impurity, size = y[members[0]], 0.0, 0.0, 0
    for row in members:
        mean += work.mass[row] * (y[row] - origin)
        size += work.mass[row]
    mean /= size
    for row in members:
        gap = (y[row] - origin) - mean
        work.centred[row] = work.mass[row] * gap
        impurity += work.centred[row] * gap
    if impurity == 0:
        return -1, 0
    # With two classes Gini impurity is proportional to the squared error of the 0/1 labels.
    many_classes = data.classes > 2
    for k in range(1, size):
        work.scale[k] = 1 / k if many_classes else size / (k * float(size - k))
    tie = _TIE * (size if many_classes else impurity)
    feature, count, to_beat = -1, 0, -1.0
    for wanted in (data.tried, p):  # all features, if those first tried offer no split
        for j in range(p):
            if wanted < p - j:  # selection sampling (Knuth's algorithm S)
                key += _GOLDEN
                if _mixed(key) * (p - j) >= wanted:
                    continue
            wanted -= 1
            ordered, x = rows[j, low:high], data.columns[b, j]
            if many_classes:
                found, to_beat = _scan_gini(ordered, x, y, size, data.min_leaf, to_beat, tie, work)
            elif size == high - low:
                found, to_beat = _scan_squares(ordered, x, False, data.min_leaf, to_beat, tie, work)
            else:
                found, to_beat = _scan_squares(ordered, x, True, data.min_leaf, to_beat, tie, work)
            if found:
                feature, count = j, found
        if feature >= 0 or data.tried == p:
            break
    return feature, count


@leaf
def _mixed(key: np.uint64) -> float:
    """A uniform that depends on the key alone (SplitMix64), so that no node waits for another."""
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((key ^ (key >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@leaf
def _scan_squares(
    rows: Rows, x: Floats, weighted: bool, min_leaf: int, to_beat: float, tie: float, work: _Work
) -> tuple[int, float]:
    centred, total, mass, found = work.centred, 0.0, np.uint64(0), 0
    for row in rows[: min_leaf - 1]:
        total += centred[row]
        mass += np.uint64(work.mass[row] if weighted else 1)
    candidates = rows[min_leaf - 1 :]
    for k in range(len(rows) - 2 * min_leaf + 1):
        total += centred[candidates[k]]
        mass += np.uint64(work.mass[candidates[k]] if weighted else 1)
        gain = total * total * work.scale[mass]
        if gain > to_beat and x[candidates[k]] < x[candidates[k + 1]]:
            found, to_beat = min_leaf + k, gain + tie
    return found, to_beat


@leaf
def _scan_gini(
    rows: Rows,
    x: Floats,
    y: Floats,
    size: int,
    min_leaf: int,
    to_beat: float,
    tie: float,
    work: _Work,
) -> tuple[int, float]:
    left, right = work.counts[0], work.counts[1]
    for c in range(len(left)):
        left[c] = right[c] = 0.0
    left_squares, right_squares, mass, found = 0.0, 0.0, 0, 0
    for row in rows:
        right[np.uint32(y[row])] += work.mass[row]
    for count in right:
        right_squares += count * count
    for k in range(1, len(rows) - min_leaf + 1):
        label, moved = np.uint32(y[rows[k - 1]]), work.mass[rows[k - 1]]
        left_squares += moved * (2 * left[label] + moved)
        right_squares -= moved * (2 * right[label] - moved)
        left[label] += moved
        right[label] -= moved
        mass += moved
        gain = left_squares * work.scale[mass] + right_squares * work.scale[size - mass]
        if gain > to_beat and k >= min_leaf and x[rows[k - 1]] < x[rows[k]]:
            found, to_beat = k, gain + tie
    return found, to_beat
