"""Exact nearest-neighbour search. At equal distances the earlier row is nearer.

Single precision screens the rows, with a margin that covers its rounding. The few rows that pass
are then ranked by their distances in double precision, where single precision leaves a doubt.
"""

from typing import NamedTuple

import numpy as np

from simlib.compiling.decorators import kernel, leaf, routine
from simlib.compiling.simd.lanes import (
    SINGLE_WIDTH,
    WIDTH,
    less_bits,
    load,
    load_one,
    lowest_bit,
    smallest,
    spread,
    store,
    where_less,
)
from simlib.compiling.simd.singles import aligned_singles
from simlib.compiling.simd.tiles import Singles, aligned_zeros, padded, product_tile, store_tile
from simlib.core.arrays import Floats, Ints
from simlib.solvers.linalg import add_scaled, set_scaled, squared_distance
from simlib.solvers.neighbours import kd_tree
from simlib.solvers.neighbours.query_lanes import PANEL, lanes_pay, search_lanes

_QUERIES = WIDTH  # that share a pass over the rows, as the rows of a tile
_WIDE = 64  # features, from which it pays to try ranking by keys before exact distances


class _Work(NamedTuple):
    panels: Singles  # for each panel of rows: half their squared lengths, then minus each feature
    centre: Floats
    block: Singles  # the queries in hand, each after a 1
    keys: Singles  # for each of them and each row: half the squared distance, less a constant
    lowest: Singles
    passed: Ints
    table: Floats  # for the rows that passed: distances, rows, ranks, and the first two in order


@kernel
def nearest(X: Floats, queries: Floats, count: int) -> Ints:
    """Datasets x queries x count: the rows nearest to each query, in order."""
    datasets, n, p = X.shape
    out = np.zeros((datasets, queries.shape[1], count), np.int64)
    if kd_tree.pays(n, p, queries.shape[1]):
        for b in range(datasets):
            kd_tree.search_tree(out[b], X[b], queries[b])
        return out
    panels = -(-n // PANEL)
    piles = min(-(-3 * count // (2 * SINGLE_WIDTH)) * SINGLE_WIDTH, panels * PANEL)
    work = _Work(
        aligned_singles(panels * (p + 1), PANEL),
        np.empty(p),
        np.ones((_QUERIES, p + 1), np.float32),
        aligned_singles(_QUERIES, panels * PANEL),
        aligned_singles(1, piles)[0],
        np.empty(panels * PANEL, np.int64),
        aligned_zeros(5, padded(2 * count + 8)),
    )
    unsure = np.empty(queries.shape[1], np.int64)
    for b in range(datasets):
        scale, left = _fill_panels(work.panels, work.centre, X[b]), len(unsure)
        for q in range(left):
            unsure[q] = q
        if scale and lanes_pay(n, p, left, count):
            left = search_lanes(out[b], unsure, work.panels, work.centre, scale, n, queries[b])
        _search(out[b], X[b], queries[b], unsure[:left], scale, work)
    return out


@routine
def _search(out: Ints, X: Floats, queries: Floats, which: Ints, scale: float, work: _Work) -> None:
    """Fill `out` for the queries in `which`, however close their neighbours' distances are."""
    p = X.shape[1]
    for start in range(0, len(which), _QUERIES):
        size, longest = min(_QUERIES, len(which) - start), 0.0
        for q in range(size):
            query, scaled = queries[which[start + q]], work.block[q, 1:]
            for j in range(p):
                scaled[j] = (query[j] - work.centre[j]) * scale
            longest = max(longest, squared_distance(query, work.centre) * scale * scale)
        # No scaled row is longer than 1, so this is over twice the most that a key can be off.
        margin = (p + 4) * 2.0**-22 * (1 + np.sqrt(longest)) if longest < 1e60 else np.inf
        _fill_keys(work.keys, work.block, work.panels)
        for q in range(size):
            bound = _bound(work.keys[q], work.lowest, out.shape[1]) + margin
            passed = _screen(work.passed, work.keys[q], np.float32(bound))
            rows, best = work.passed[:passed], out[which[start + q]]
            if p < _WIDE or not _rank_by_keys(best, rows, work.keys[q], margin):
                _rank(best, work.table, rows, X, queries[which[start + q]])


@routine
def _fill_panels(panels: Singles, centre: Floats, X: Floats) -> float:
    """Centre the rows, and scale them so that the longest has length 1. Return that scale."""
    n, p = X.shape
    set_scaled(centre, 1 / n, X[0])
    for i in range(1, n):
        add_scaled(centre, 1 / n, X[i])
    longest = 0.0
    for i in range(n):
        longest = max(longest, squared_distance(X[i], centre))
    scale = 1 / np.sqrt(longest) if 0 < longest < np.inf else 0.0
    for i in range(len(panels) // (p + 1) * PANEL):
        first, lane = i // PANEL * (p + 1), i % PANEL
        panels[first, lane] = (
            squared_distance(X[i], centre) * scale * scale / 2 if i < n else np.inf
        )
        for j in range(p if i < n else 0):
            panels[first + 1 + j, lane] = (centre[j] - X[i, j]) * scale
    return scale


@leaf
def _fill_keys(keys: Singles, block: Singles, panels: Singles) -> None:
    terms = block.shape[1]
    for i in range(0, keys.shape[1], SINGLE_WIDTH):
        at = (i & -PANEL) * terms + (i & PANEL - 1)
        store_tile(keys, i, product_tile(block, 0, terms, 1, panels, at, terms))


@leaf
def _bound(keys: Singles, lowest: Singles, count: int) -> float:
    """A tight upper bound on the k-th smallest key: the k-th smallest minimum of piles of keys."""
    piles, one, zero = len(lowest), spread(np.float32(1)), spread(np.float32(0))
    for pile in range(0, piles, SINGLE_WIDTH):
        least, at = load(keys, pile), pile + piles
        while at < len(keys):
            least = where_less(load(keys, at), least, load(keys, at), least)
            at += piles
        store(lowest, pile, least)
    bound = np.inf
    for pile in range(0, piles, SINGLE_WIDTH):
        least, not_above = load(lowest, pile), zero
        for other in range(piles):
            not_above = not_above + where_less(least, load_one(lowest, other), zero, one)
        enough = where_less(not_above, spread(np.float32(count)), spread(np.float32(np.inf)), least)
        bound = min(bound, smallest(enough))
    return bound


@leaf
def _screen(passed: Ints, keys: Singles, bound: np.float32) -> int:
    found, limit = 0, spread(bound)
    for i in range(0, len(keys), PANEL):
        beyond = (
            less_bits(limit, load(keys, i))
            | less_bits(limit, load(keys, i + SINGLE_WIDTH)) << SINGLE_WIDTH
        )
        bits = beyond ^ ((1 << PANEL) - 1)
        passed[found] = i + lowest_bit(bits)  # most panels have at most one, which needs no branch
        found += bits != 0
        bits &= bits - 1
        while bits:
            passed[found] = i + lowest_bit(bits)
            found += 1
            bits &= bits - 1
    return found


@leaf
def _rank_by_keys(out: Ints, passed: Ints, keys: Singles, margin: float) -> bool:
    """Rank rows by their keys alone. Return False if two that matter are within the margin."""
    if len(passed) > 2 * len(out) + WIDTH:
        return False
    for row in passed:
        surely_nearer = maybe_nearer = 0
        for other in passed:
            gap = np.float64(keys[np.uint64(row)]) - keys[np.uint64(other)]
            surely_nearer += gap > margin
            maybe_nearer += gap >= -margin
        if surely_nearer < len(out):
            if maybe_nearer != surely_nearer + 1:  # the one is the row itself
                return False
            out[surely_nearer] = row
    return True


@leaf
def _rank(out: Ints, table: Floats, passed: Ints, X: Floats, query: Floats) -> None:
    """Rank rows by their exact distances. Counting is quicker than a sort, which branches.

    Where ties let many rows pass, they come in batches, each ranked with the best so far.
    """
    distances, rows, ranks, by_rank, rows_by_rank = table[0], table[1], table[2], table[3], table[4]
    size, one, zero = 0, spread(1.0), spread(0.0)
    for at in range(len(passed)):
        if passed[at] < len(X):
            distances[size], rows[size] = squared_distance(query, X[passed[at]]), passed[at]
            size += 1
        if size < len(rows) and at + 1 < len(passed):
            continue
        for i in range(0, size, WIDTH):
            distance, row, rank = load(distances, i), load(rows, i), zero
            for other in range(size):
                theirs = load_one(distances, other)
                earlier = where_less(load_one(rows, other), row, one, zero)
                rank = rank + where_less(
                    theirs, distance, one, where_less(distance, theirs, zero, earlier)
                )
            store(ranks, i, rank)
        for i in range(size):
            place = np.uint64(ranks[i])
            by_rank[place], rows_by_rank[place] = distances[i], rows[i]
        size = len(out)
        for i in range(size):
            distances[i], rows[i], out[i] = by_rank[i], rows_by_rank[i], rows_by_rank[i]
