"""A node's best cut in every lane at once, by the fall in the residuals' squared error.

A row that is not in a lane's node has no weight there, so that all lanes read one sorted list and
none affects another. Ties are settled as in a single tree.
"""

import numpy as np

from simlib.compiling.decorators import leaf
from simlib.compiling.simd.lanes import WIDTH, Lanes, less_bits, load, spread, store, where_less
from simlib.core.arrays import Floats
from simlib.solvers.trees.boosting.state import Rules, Work
from simlib.solvers.trees.tree_data import TIE, Rows

_RUN = 8  # rows that are passed over together if no cut among them can win
_PURE = float(np.finfo(float).eps)  # scikit-learn cuts no node whose variance is this small


@leaf
def find_cuts(
    columns: Floats, lists: Rows, size: int, count: Lanes, squares: Lanes, rules: Rules, work: Work
) -> int:
    """Put each lane's best cut in `work`, and return how many distinct features are cut."""
    # Numbers have units, so no variance of theirs is small in itself.
    pure = spread(_PURE if rules.classes else 0.0) * count
    # Both sides are large enough if the product of their weights is above this.
    smallest = spread(float(rules.min_leaf))
    least = smallest * (count - smallest) - spread(0.5)
    least = where_less(count, smallest + smallest, spread(np.inf), least)
    least = where_less(pure, squares, least, spread(np.inf))
    if not less_bits(least, spread(np.inf)):
        return 0
    _scan(columns, lists, size, count, least, spread(TIE) * squares / count, work)
    return _place_thresholds(columns, lists, size, work)


@leaf
def _scan(
    columns: Floats, lists: Rows, size: int, count: Lanes, least: Lanes, tie: Lanes, work: Work
) -> None:
    terms, zero = work.terms, spread(0.0)
    feature, position, on_left = spread(-1.0), zero, zero
    to_beat = where_less(least, spread(np.inf), spread(-1.0), spread(np.inf))
    for j in range(len(columns)):
        rows, x = lists[j * size : (j + 1) * size], columns[j]
        weight = total = zero
        k, highest = 0, x[rows[size - 1]]
        if x[rows[0]] == x[rows[size - size // 3 - 1]]:
            k, weight, above = _past_lowest(x, rows, terms)
            weight, total = count - weight, zero - above  # the node's terms are centred
        while x[rows[k]] < highest:
            if k + _RUN < size:
                ahead, total_ahead, square = _sum_run(weight, total, terms, rows[k:])
                # The product is concave, and so is least at one end of the run.
                product, last_product = weight * (count - weight), ahead * (count - ahead)
                product = where_less(product, last_product, product, last_product)
                bar = to_beat * where_less(least, product, product, least)
                if not less_bits(bar, square) or x[rows[k]] == x[rows[k + _RUN]]:
                    k, weight, total = k + _RUN, ahead, total_ahead
                    continue
            for last in range(k, min(k + _RUN, size - 1)):
                row = rows[np.uint64(last)]
                weight, total = _with_row(weight, total, terms, row)
                if x[row] == x[rows[np.uint64(last + 1)]]:
                    continue
                # The gain is square / product. Most cuts lose, and are spared the division.
                square, product = total * total, weight * (count - weight)
                bar = where_less(least, product, to_beat * product, spread(np.inf))
                if less_bits(bar, square):
                    to_beat = where_less(bar, square, square / product + tie, to_beat)
                    feature = where_less(bar, square, spread(float(j)), feature)
                    position = where_less(bar, square, spread(float(last)), position)
                    on_left = where_less(bar, square, weight, on_left)
            k = min(k + _RUN, size - 1)
    store(work.best, 0, feature)
    store(work.best, WIDTH, position)
    store(work.best, 2 * WIDTH, on_left)


@leaf
def _sum_run(weight: Lanes, total: Lanes, terms: Floats, rows: Rows) -> tuple[Lanes, Lanes, Lanes]:
    """Add the first run of rows to the sums. Also return the total's largest square on the way."""
    low = high = spread(0.0)
    for k in range(_RUN):
        weight, total = _with_row(weight, total, terms, rows[k])
        low, high = where_less(total, low, total, low), where_less(high, total, total, high)
    return weight, total, where_less(low * low, high * high, high * high, low * low)


@leaf
def _past_lowest(x: Floats, rows: Rows, terms: Floats) -> tuple[int, Lanes, Lanes]:
    """Find the last row with the lowest value, and sum from it on. A sparse column has few such."""
    k, lowest = len(rows) - 1, x[rows[0]]
    weight, total = _with_row(spread(0.0), spread(0.0), terms, rows[k])
    while x[rows[np.uint64(k)]] > lowest:
        k -= 1
        weight, total = _with_row(weight, total, terms, rows[np.uint64(k)])
    return k, weight, total


@leaf
def _with_row(weight: Lanes, total: Lanes, terms: Floats, row: int) -> tuple[Lanes, Lanes]:
    at = 2 * WIDTH * np.int64(row)
    return weight + load(terms, at), total + load(terms, at + WIDTH)


@leaf
def _place_thresholds(columns: Floats, lists: Rows, size: int, work: Work) -> int:
    """Set each lane's threshold half way to its next training row. Count the distinct features."""
    distinct = 0
    for lane in range(WIDTH):
        feature = int(work.best[0, lane])
        if feature < 0:
            continue
        last = feature * size + int(work.best[1, lane])
        following = last + 1
        while work.terms[2 * lists[following], lane] == 0:
            following += 1
        slot = 0
        while slot < distinct and work.features[slot] != feature:
            slot += 1
        if slot == distinct:
            work.features[slot] = feature
            store(work.thresholds, slot * WIDTH, spread(np.inf))
            distinct += 1
        below, above = columns[feature, lists[last]], columns[feature, lists[following]]
        work.thresholds[slot, lane] = below / 2 + above / 2
    return distinct
