"""Growing trees (CART) and forests of them, from rows sorted once for each dataset."""

import numpy as np
from numpy.typing import NDArray

from simlib.compiling.decorators import kernel, leaf, routine
from simlib.core.arrays import Floats, Ints
from simlib.core.splits import Splits
from simlib.solvers.split_access import reset_weights, set_weights
from simlib.solvers.trees.feature_lanes import MASS_UNIT, lay_out
from simlib.solvers.trees.nodes import Nodes
from simlib.solvers.trees.partition import partition
from simlib.solvers.trees.split import best_split
from simlib.solvers.trees.tree_data import Layout, Marks, Node, Rows, Sorted, Work, allocate, put

_Asked = tuple[Floats, NDArray[np.uint64], Ints, Floats]  # sums, slots in them, their rows, X
_Tree = tuple[int, np.uint64, int, int, int]  # place, seed, rows, and the two answers of `lay_out`
_IF_LEFT = np.array([0.0, np.inf])  # a look-up, since a branch here cannot be predicted


@kernel
def predict(
    batch: Sorted, which: Ints, draws: Floats, splits: Splits, most: int, X: Floats, kept: Nodes
) -> Floats:
    """Sum the trees' predictions of each split's test rows, for `which` datasets of the batch.

    Test rows index `X`, which has only those datasets. No split trains on more than `most` rows.
    For a forest, `draws` is datasets x trees x (1 + rows) of uniforms: the first picks a tree's
    features, and the others its bootstrap sample, and no split may repeat a row. Else it is empty.
    Unless `kept` is empty, each split's trees are grown whole into it.
    """
    out = np.zeros((len(splits.test_rows), max(batch.classes, 1)))
    weights, slots = np.ones(batch.y.shape[1], np.int64), np.arange(len(out)).view(np.uint64)
    work, layout = allocate(batch, most)
    trees, root = max(1, draws.shape[1]), len(work.rows) // 3
    for k, b in enumerate(which):
        arrays = batch.columns[b], batch.order[b], batch.rank[b], batch.y[b]
        data = Sorted(*(arrays + batch[4:]))
        discrete, small = lay_out(layout, data)
        listed = _list_rows(work, data, layout.feature[discrete:])
        for s in range(splits.first[k], splits.first[k + 1]):
            set_weights(weights, splits, s)
            distinct, repeats = 0, False
            for row in range(len(weights)):
                work.training[np.uint64(distinct)] = row
                distinct, repeats = distinct + (weights[row] > 0), repeats | (weights[row] > 1)
            wanted = slots[splits.test_start[s] : splits.test_start[s + 1]]
            asked = out, wanted, splits.test_rows, X[k]
            for tree in range(trees):
                size = _weigh(work, weights, work.training[:distinct], draws[b], tree)
                if repeats:
                    _list_copies(work.rows, listed, root, weights)
                else:
                    partition(work.rows, 0, listed, work.goes_left, root, -1)
                key = np.uint64(draws[b, tree, 0] * 2.0**53 if draws.size else 0)
                place = s * trees + tree if len(kept.link) else -1
                _grow(asked, kept, (place, key, size, discrete, small), data, work, layout)
            reset_weights(weights, splits, s)
    return out


@leaf
def _list_rows(work: Work, data: Sorted, scanned: Ints) -> int:
    """Write the whole dataset's lists at the start of `work.rows`, and return where they end."""
    filled = 0
    for label in range(data.classes if data.classes > 2 else 1):
        for row, y in enumerate(data.y):
            if data.classes <= 2 or y == label:
                work.rows[filled], work.label[row] = row, y if data.classes else 0
                filled += 1
    for k in range(0 if data.rank.size else len(scanned)):
        for row in data.order[scanned[k]]:
            work.rows[np.uint64(filled)] = row
            filled += 1
    return filled


@leaf
def _weigh(work: Work, weights: Ints, training: Rows, draws: Floats, tree: int) -> int:
    """Set each row's mass, which a forest draws. Mark the tree's rows, and count their copies."""
    size = 0
    for row in range(len(weights)):
        work.mass[row] = weights[row] > 0 and not draws.size
    for k in range(len(training) if draws.size else 0):
        work.mass[training[np.uint64(draws[tree, 1 + k] * len(training))]] += 1
    for row in range(len(weights)):
        work.goes_left[row] = work.mass[row] > 0
        work.counted[row] = 1 + work.mass[row] * MASS_UNIT
        size += weights[row] * work.goes_left[row]
    return size


@leaf
def _list_copies(rows: Rows, listed: int, start: int, weights: Ints) -> None:
    """List each of the first `listed` rows as often as its weight, from `start` on."""
    filled = np.uint64(start)
    for row in rows[:listed]:
        for copy in range(4):  # which spares most rows a branch
            rows[filled + np.uint64(copy)] = row
        for copy in range(4, weights[row]):
            rows[filled + np.uint64(copy)] = row
        filled += np.uint64(weights[row])


@routine
def _grow(asked: _Asked, kept: Nodes, own: _Tree, data: Sorted, work: Work, layout: Layout) -> None:
    """Grow the branches that a query reaches, or the whole tree if it has a `place` in `kept`."""
    (out, slots, query_rows, queries), (place, key, size, discrete, small) = asked, own
    p, stack, room, nodes, leaves = len(data.columns), work.stack, len(work.rows) // 3, 1, 0
    lists, waiting = 1 + (data.tried if data.rank.size else p - discrete), 1
    put(stack, 0, (0, size, 0, len(slots), 0, 0, 1))
    while waiting:
        waiting -= 1
        low, high, first, last, depth, node, part = stack[waiting]
        start, rows, feature, below, count = part * room + low * lists, high - low, -1, 0.0, 0
        listed, members = work.rows[start:], work.rows[start : start + rows]
        if rows >= 2 * data.min_leaf and depth < data.max_depth:
            own_key = key + (np.uint64(low) << np.uint64(32)) + np.uint64(high)
            lanes, tried = p if rows <= small else discrete, work.tried[: data.tried]
            current = Node(listed, members, tried, lanes, own_key)
            feature, below, count = best_split(current, data, work, layout)
        if feature < 0:
            _find_mean(work.value, members, data.y, work)
            for slot in slots[first:last]:
                for c, value in enumerate(work.value):
                    out[slot, c] += value
            if place >= 0:
                for c, value in enumerate(work.value):
                    kept.values[place, leaves, c] = value
                kept.feature[place, node], kept.link[place, node] = 0, node
                kept.threshold[place, node], kept.leaf[place, node] = np.inf, leaves
                leaves += 1
            continue
        ordered = listed[work.starts[layout.lane[feature]] if count else np.uint64(0) :][:rows]
        count, threshold = _mark_sides(work.goes_left, ordered, count, data.columns[feature], below)
        middle, cut = low + count, first
        for k in range(first, last):
            slot = slots[np.uint64(k)]
            slots[np.uint64(k)] = slots[np.uint64(cut)]
            slots[np.uint64(cut)] = slot
            cut += queries[np.uint64(query_rows[slot]), np.uint64(feature)] <= threshold
        grows_left, grows_right = cut > first or place >= 0, cut < last or place >= 0
        # Only a child that will scan them needs its rows in sorted order.
        fewest = max(small + 1, 2 * data.min_leaf)
        left, right = grows_left and count >= fewest, grows_right and rows - count >= fewest
        scans = (left or right) and depth + 1 < data.max_depth and not data.rank.size
        # The places after the node's are free, since the nodes to the right are done.
        stop, other = start + rows * (lists if scans else 1), (3 - part) * room + middle * lists
        partition(work.rows, start, stop, work.goes_left, start, other if grows_right else -1)
        if place >= 0:
            kept.feature[place, node], kept.link[place, node] = feature, nodes
            kept.threshold[place, node] = threshold
        put(stack, waiting, (low, middle, first, cut, depth + 1, nodes, part))
        waiting += grows_left
        put(stack, waiting, (middle, high, cut, last, depth + 1, nodes + 1, 3 - part))
        waiting, nodes = waiting + grows_right, nodes + 2


@leaf
def _mark_sides(marks: Marks, rows: Rows, count: int, x: Floats, below: float) -> tuple[int, float]:
    """Mark the rows that go left. Return their number, and the threshold between the sides.

    If `count` is not 0, the rows are in the order of `x` and so many go left.
    """
    if count:
        for k, row in enumerate(rows):
            marks[row] = k < count
        above = x[rows[count]]
    else:
        above = np.inf
        for row in rows:
            marks[row] = side = x[row] <= below
            count, above = count + side, min(above, x[row] + _IF_LEFT[np.uint8(side)])
    threshold = below / 2 + above / 2
    return count, threshold if threshold < above else below


@leaf
def _find_mean(value: Floats, rows: Rows, y: Floats, work: Work) -> None:
    """A leaf's mean outcome, or its class probabilities."""
    total = 0.0
    for c in range(len(value)):
        value[c] = 0.0
    for row in rows:
        total += work.mass[row]
        value[work.label[row]] += work.mass[row] * (y[row] if len(value) == 1 else 1)
    for c in range(len(value)):
        value[c] /= total
