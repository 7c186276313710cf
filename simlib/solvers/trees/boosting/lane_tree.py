"""One tree in every lane, fitted to residuals and added to the scores of all rows.

The lanes' trees differ, and a node lists the rows that any lane has in it. Pairing the lanes'
smaller children with each other, and not their left ones, keeps those lists short.
"""

import numpy as np

from simlib.compiling.decorators import leaf, routine
from simlib.compiling.simd.lanes import (
    WIDTH,
    Lanes,
    less_bits,
    load,
    load_one,
    multiply_add,
    spread,
    store,
    where_less,
)
from simlib.core.arrays import Floats
from simlib.solvers.trees.boosting.cuts import find_cuts
from simlib.solvers.trees.boosting.state import WORTH_NARROWING, Rules, Trees, Work
from simlib.solvers.trees.partition import partition
from simlib.solvers.trees.tree_data import BLOCK, Rows, put

_ALIKE = 1e-4  # a variance, over the squared mean
_FLAT = 1e-150  # a mean curvature under which scikit-learn takes no Newton step


@routine
def add_tree(
    score: Floats,
    residual: Floats,
    columns: Floats,
    running: Lanes,
    rules: Rules,
    work: Work,
    kept: Trees,
    at: tuple[int, int],
) -> None:
    """Fit a tree to `residual` in each lane where `running` is 1, and add it to `score`.

    Unless `kept` is empty, only the first lane may run, and its tree is stored in `kept` at `at`.
    """
    p, n = columns.shape
    for row in range(n):
        store(work.place, row * WIDTH, running - spread(1.0))
    stack, top, nodes, keeps = work.stack, 0, 1, len(kept.nodes) > 0
    put(stack, 0, (0, n, 0, 0))
    while top >= 0:
        start, size, depth, node = stack[top]
        # The node is the last to wait, so its rows are those whose place is above this.
        edge, rows = spread(top - 0.5), work.lists[start : start + size]
        count, total, curvature, own = _sums(rows, edge, residual, work)
        features = 0
        if depth < rules.max_depth and less_bits(spread(2 * rules.min_leaf - 0.5), count):
            if own < WORTH_NARROWING * size:
                stop = start + p * size
                partition(work.lists, start, stop, work.in_node, stop + BLOCK, -1)
                start, size = stop + BLOCK, own
                rows = work.lists[start : start + size]
            squares = _centre(rows, edge, residual, total / count, count, work)
            features = find_cuts(columns, work.lists[start:], size, count, squares, rules, work)
        if not features:
            value = total / count
            if rules.classes:
                value = where_less(curvature, spread(_FLAT) * count, spread(0.0), total / curvature)
            value = value * load(work.step, 0)
            _finish(score, rows, edge, value, work)
            if keeps:
                store(work.best, 0, value)
                kept.feature[at][node], kept.number[at][node] = -1, work.best[0, 0]
            top -= 1
            continue
        left_is_smaller = _send_on(rows, edge, columns, features, count, work) & 1
        if keeps:
            kept.feature[at][node], kept.number[at][node] = work.features[0], work.thresholds[0, 0]
            kept.left[at][node] = nodes
        put(stack, top, (start, size, depth + 1, nodes + left_is_smaller))
        put(stack, top + 1, (start, size, depth + 1, nodes + 1 - left_is_smaller))
        top, nodes = top + 1, nodes + 2
    if keeps:
        kept.nodes[at] = nodes


@leaf
def _sums(rows: Rows, edge: Lanes, residual: Floats, work: Work) -> tuple[Lanes, Lanes, Lanes, int]:
    """A node's sums of weights, residuals and p (1 - p), and how many rows any lane has in it."""
    zero, one, own = spread(0.0), spread(1.0), 0
    count = total = curvature = zero
    for row in rows:
        at = WIDTH * np.int64(row)
        place, gap = load(work.place, at), load(residual, at)
        weight = where_less(edge, place, load(work.weight, at), zero)
        miss = where_less(zero - gap, gap, gap, zero - gap)  # p or 1 - p
        count, total = count + weight, total + weight * gap
        curvature = curvature + weight * miss * (one - miss)
        work.in_node[row] = here = less_bits(edge, place) != 0
        own += here
    return count, total, curvature, own


@leaf
def _centre(
    rows: Rows, edge: Lanes, residual: Floats, mean: Lanes, count: Lanes, work: Work
) -> Lanes:
    """Put a node's weights and centred residuals in `work.terms`. Return their sum of squares."""
    squares = total = zero = spread(0.0)
    for row in rows:
        at = WIDTH * np.int64(row)
        weight = where_less(edge, load(work.place, at), load(work.weight, at), zero)
        gap = load(residual, at) - mean
        store(work.terms, 2 * at, weight)
        store(work.terms, 2 * at + WIDTH, weight * gap)
        squares, total = multiply_add(weight * gap, gap, squares), total + weight * gap
    # Where the residuals are nearly alike, the mean's rounding would settle ties.
    alike = spread(_ALIKE) * count * mean * mean
    if less_bits(squares, alike):
        excess = where_less(squares, alike, total / count, zero)
        for row in rows:
            at = 2 * WIDTH * np.int64(row)
            centred = load(work.terms, at + WIDTH) - excess * load(work.terms, at)
            store(work.terms, at + WIDTH, centred)
    return squares


@leaf
def _send_on(
    rows: Rows, edge: Lanes, columns: Floats, features: int, count: Lanes, work: Work
) -> int:
    """Move the rows of each lane's smaller side one place up. A lane with no cut moves none.

    Returns a bit for each lane in which that side is the left.
    """
    n, zero, one = columns.shape[1], spread(0.0), spread(1.0)
    on_left = where_less(load(work.best, 0), zero, count, load(work.best, 2 * WIDTH))
    if_left = where_less(on_left + on_left, count, one, zero)
    for row in rows:
        at, move = WIDTH * np.int64(row), if_left
        for slot in range(features):
            x = load_one(columns, work.features[slot] * n + row)
            move = where_less(load(work.thresholds, slot * WIDTH), x, one - if_left, move)
        place = load(work.place, at)
        store(work.place, at, place + where_less(edge, place, move, zero))
    return less_bits(zero, if_left)


@leaf
def _finish(score: Floats, rows: Rows, edge: Lanes, value: Lanes, work: Work) -> None:
    """Add a leaf's value to the scores of its rows, and bring their place down to -1."""
    zero, drop = spread(0.0), edge + spread(1.5)
    for row in rows:  # adding zeros is quicker than a masked store
        at = WIDTH * np.int64(row)
        place = load(work.place, at)
        store(score, at, load(score, at) + where_less(edge, place, value, zero))
        store(work.place, at, place - where_less(edge, place, drop, zero))
