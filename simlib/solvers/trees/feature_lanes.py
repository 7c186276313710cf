"""The best cuts of eight features at once, without sorting.

Each possible cut takes a pass over the node's rows. That beats a scan in sorted order where there
are few cuts: for discrete features, which have few values, and in small nodes.
"""

import numpy as np

from simlib.compiling.decorators import leaf, routine
from simlib.compiling.simd.lanes import WIDTH, Lanes, load, load_one, spread, store, where_less
from simlib.solvers.trees.tree_data import MOST_LEVELS, Layout, Node, Rows, Sorted, Work

MASS_UNIT = 2.0**-27  # a sum of 1 + mass * MASS_UNIT holds both a count and a total mass, exactly
_MOST_ROWS = 2**24  # for which that is so, with room to spare
_ROUNDER = 2.0**52  # adding it rounds to a whole number
_SMALL = 6  # the most rows of a node that is cut in lanes, if it sums squares of every feature
# Rough processor cycles for each row. They only choose between two ways to the same cut.
_PASS, _SCAN, _GINI_SCAN, _PARTITION, _SORT = 5.0, 3.0, 10.0, 2.0, 10.0


@routine
def lay_out(layout: Layout, data: Sorted) -> tuple[int, int]:
    """Fill `layout`. Return how many features count as discrete, and a small node's most rows."""
    columns, (p, n), lane = data.columns, data.columns.shape, 0
    for j in range(p):
        levels, last = 0, -np.inf
        for row in data.order[j]:
            levels += columns[j, row] > last
            last = columns[j, row]
            if levels == MOST_LEVELS:
                break
        layout.levels[j] = max(levels, 1)
    for levels in range(1, MOST_LEVELS + 1):
        layout.level_rows[levels - 1] = n + levels - 1
        for j in range(p):
            if layout.levels[j] == levels:
                layout.feature[lane], layout.lane[j] = j, lane
                lane += 1
    share = data.tried / p
    scan = _GINI_SCAN if data.classes > 2 else _SCAN
    in_order = share * (scan + _SORT) if data.rank.size else share * scan + _PARTITION
    discrete, least, full_groups = 0, 0.0, 0.0
    for lane in range(p):
        j, level = layout.feature[lane], 0
        for row in range(n):
            layout.table[row, lane] = columns[j, row]
        if layout.levels[j] == MOST_LEVELS:
            continue
        for row in data.order[j]:
            level += level == 0 or columns[j, row] > layout.table[n + level - 1, lane]
            layout.table[n + level - 1, lane] = columns[j, row]
        for unused in range(level, MOST_LEVELS):
            layout.table[n + unused, lane] = np.inf
        passes = (level - 1) * _PASS * min(1.0, WIDTH * share)
        if full_groups + passes - (lane + 1) * in_order < least:
            discrete, least = lane + 1, full_groups + passes - (lane + 1) * in_order
        if lane % WIDTH == WIDTH - 1:
            full_groups += passes
    small = _SMALL if data.tried == p and data.classes <= 2 else 0
    return (discrete, small) if n < _MOST_ROWS else (0, 0)


@leaf
def cut_in_lanes(
    node: Node, size: int, tie: float, data: Sorted, work: Work, layout: Layout
) -> None:
    """Fill `layout.best` for each group of the node's lanes that has a tried feature."""
    members, tried, lanes, p = node.members, node.tried, node.lanes, len(layout.lane)
    for group in range(len(layout.wanted)):
        layout.wanted[group] = len(tried) == p
    for j in tried[: 0 if len(tried) == p else p]:
        layout.wanted[layout.lane[j] // WIDTH] |= layout.lane[j] < lanes
    width, whole, never = layout.table.shape[1], spread(float(size)), spread(-np.inf)
    fewest, most = spread(data.min_leaf - 0.5), spread(len(members) - data.min_leaf + 0.5)
    for first in range(0, lanes, WIDTH):
        if not layout.wanted[first // WIDTH]:
            continue
        levels = layout.levels[layout.feature[min(first + WIDTH, lanes) - 1]]
        by_row = levels == MOST_LEVELS or len(members) < levels
        best = best_cut = never
        for source in members if by_row else layout.level_rows[: levels - 1]:
            cut = load(layout.table, source * width + first)
            if data.classes > 2:
                counted, left, right = _class_squares(members, cut, first, work, layout)
                count, mass = _unpacked(counted)
                gain = (left * (whole - mass) + right * mass) / (mass * (whole - mass))
            else:
                counted, total = _sums(members, cut, first, work, layout)
                count, mass = _unpacked(counted)
                gain = total * total * whole / (mass * (whole - mass))
            gain = where_less(fewest, count, where_less(count, most, gain, never), never)
            bar = where_less(cut, best_cut, best - spread(tie), best + spread(tie))
            best, best_cut = where_less(bar, gain, gain, best), where_less(bar, gain, cut, best_cut)
        store(layout.best, first, best)
        store(layout.best, width + first, best_cut)


@leaf
def _unpacked(counted: Lanes) -> tuple[Lanes, Lanes]:
    count = (counted + spread(_ROUNDER)) - spread(_ROUNDER)
    return count, (counted - count) * spread(1 / MASS_UNIT)


@leaf
def _sums(members: Rows, cut: Lanes, first: int, work: Work, layout: Layout) -> tuple[Lanes, Lanes]:
    """The sums of `work.counted` and of `work.centred` over the rows left of the cut."""
    counted = total = zero = spread(0.0)
    for row in members:
        x = load(layout.table, row * layout.table.shape[1] + first)
        counted = counted + where_less(cut, x, zero, load_one(work.counted, row))
        total = total + where_less(cut, x, zero, load_one(work.centred, row))
    return counted, total


@leaf
def _class_squares(
    members: Rows, cut: Lanes, first: int, work: Work, layout: Layout
) -> tuple[Lanes, Lanes, Lanes]:
    """The sum of `work.counted` left of the cut, and each side's sum of squared class masses."""
    counted = left = right = zero = spread(0.0)
    start = 0
    while start < len(members):
        own, label = zero, work.label[members[start]]
        stop = work.counts[2, label]
        for row in members[start:stop]:
            x = load(layout.table, row * layout.table.shape[1] + first)
            own = own + where_less(cut, x, zero, load_one(work.counted, row))
        mass = _unpacked(own)[1]
        rest = spread(work.counts[1, label]) - mass
        counted, left, right, start = counted + own, left + mass * mass, right + rest * rest, stop
    return counted, left, right
