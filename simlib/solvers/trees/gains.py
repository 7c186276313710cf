"""The gains of cutting a node's rows after each one, in the order of a feature.

A first pass finds each list's largest gain without a branch. That is only a bound, since the cut
may part equal values. A second pass finds the cut, in the few lists that can win.
"""

import numpy as np
from numpy.typing import NDArray

from simlib.compiling.decorators import leaf, routine
from simlib.compiling.inlining import never_inline
from simlib.compiling.simd.gathers import add_elements
from simlib.compiling.simd.lanes import Lanes, spread, where_less
from simlib.core.arrays import Floats, Ints
from simlib.solvers.trees.tree_data import Rows

_Terms = tuple[Floats, NDArray[np.uint8], Floats, int]  # `centred`, `mass`, `inverse`, total mass


@routine
def largest_of_four(
    rows: Rows, starts: tuple[np.uint64, ...], count: int, terms: _Terms, min_leaf: int
) -> Lanes:
    """The largest gains by squared error in the lower and upper half of each of four lists.

    Either side's sum gives a cut's gain, so an upper half is read from its end.
    """
    never_inline()
    (a, b, c, d), (centred, mass, inverse, size) = starts, terms
    total = side = largest = spread(0.0)
    for k in range(count >> 1):
        low, high = np.uint64(k), np.uint64(count - 1 - k)
        two = rows[a + low], rows[a + high], rows[b + low], rows[b + high]
        ends = two + (rows[c + low], rows[c + high], rows[d + low], rows[d + high])  # noqa: RUF005
        total = add_elements(total, centred, ends)
        if size == count:  # every mass is 1
            scale = spread(inverse[np.uint64(k + 1)] + inverse[high])
        else:
            side = add_elements(side, mass, ends)
            scale = spread(size) / (side * (spread(size) - side))
        if k + 1 >= min_leaf:
            gain = total * total * scale
            largest = where_less(largest, gain, gain, largest)
    return largest


@leaf
def squares_gains(gains: Floats, rows: Rows, terms: _Terms) -> None:
    """Fill `gains` by squared error."""
    (centred, mass, inverse, size), total, left = terms, 0.0, 0
    for k in range(len(rows) - 1):
        total, left = total + centred[rows[k]], left + mass[rows[k]]
        gains[k] = total * total * (inverse[np.uint64(left)] + inverse[np.uint64(size - left)])


@routine
def gini_gains(
    gains: Floats, rows: Rows, label: Rows, counts: Ints, terms: _Terms, min_leaf: int
) -> float:
    """Fill `gains` by Gini impurity. Return the largest that leaves enough rows on each side."""
    never_inline()
    (_, mass, inverse, size), left, whole = terms, counts[0], counts[1]
    moved = left_squares = right_squares = 0
    for c in range(len(left)):
        left[c], right_squares = 0, right_squares + whole[c] * whole[c]
    for start, stop in (0, min_leaf - 1), (min_leaf - 1, len(rows) - min_leaf):
        largest = 0.0
        for k in range(start, stop):
            row = rows[np.uint64(k)]
            c, step = label[row], mass[row]
            left_squares += step * (2 * left[c] + step)
            right_squares += step * (2 * (left[c] - whole[c]) + step)
            left[c], moved = left[c] + step, moved + step
            gain = left_squares * inverse[np.uint64(moved)]
            gains[np.uint64(k)] = gain = gain + right_squares * inverse[np.uint64(size - moved)]
            largest = gain if gain > largest else largest
    return largest


@leaf
def best_cut(
    gains: Floats, rows: Rows, x: Floats, min_leaf: int, to_beat: float, tie: float
) -> tuple[int, float]:
    """The number of rows left of the best cut (0 if none wins), and the new gain to beat."""
    found = 0
    for k in range(min_leaf - 1, len(rows) - min_leaf):
        if gains[np.uint64(k)] > to_beat and x[rows[k]] < x[rows[k + 1]]:
            found, to_beat = k + 1, gains[k] + tie
    return found, to_beat
