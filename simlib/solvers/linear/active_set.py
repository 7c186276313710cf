"""The exact minimum of a quadratic with penalties on its unknowns' absolute values and squares.

It is feature-sign search (Lee, Battle, Raina and Ng 2006). The caller provides the quadratic's
rows, and lists the unknowns that may join.
"""

from typing import NamedTuple

import numpy as np

from simlib.compiling.decorators import helper, leaf, routine
from simlib.compiling.simd.tiles import add_rows, aligned_empty, square
from simlib.core.arrays import Floats, Ints
from simlib.solvers.linalg import cholesky, copy, extend_factor, shrink_factor, solve

UNIQUE, AMBIGUOUS, FAILED, CROWDED = 0, 1, 2, 3  # how a fit ends; if crowded, it needs more room
SPENT, UNFINISHED = 4, 5  # how a descent can end besides
SLACK = 1e-9  # on the optimality conditions, relative to the penalty
TIED = 1 - 100 * SLACK  # an unknown that is out ties if its gradient is this share of the penalty
LEAST_SPREAD = 1e-7  # of a column's sum of squares, that a downdate must leave
LEAST_SHARE = 1e-6  # of a diagonal entry, that its pivot keeps where the minimum is clearly unique
_MOST_STEPS = 64  # before the gradient is recomputed


class Penalty(NamedTuple):
    absolute: float
    squared: float  # on half the squares


class Search(NamedTuple):
    gram: Floats  # rows of the quadratic; the unknown after the last has the linear term
    place: Ints  # of each unknown's row
    neg_gradient: Floats  # of the smooth part
    active: Ints
    sign: Floats  # 0 for an unknown whose absolute value is not penalised
    step: Floats
    scratch: Floats
    picked: Ints  # scratch for a list of unknowns, or of their places
    factor: Floats


@helper
def new_search(rows: int, size: int, most_active: int) -> Search:
    return Search(
        aligned_empty(rows, size),
        np.arange(size),
        np.empty(size),
        np.empty(size, np.int64),
        np.empty(size),
        np.empty(size),
        np.empty((2, size)),
        np.empty(size, np.int64),
        square(most_active),
    )


@routine
def factor_active(search: Search, count: int, penalty: Penalty) -> bool:
    for a in range(count):
        _fill_row(search, a, penalty)
    return cholesky(search.factor, count) > 0


@routine
def find_gradient(search: Search, beta: Floats, count: int, penalty: Penalty) -> None:
    copy(search.neg_gradient, search.gram[search.place[len(beta)]])
    for a in range(count):
        j = search.active[a]
        search.picked[a], search.scratch[0, a] = search.place[j], -beta[j]
        search.neg_gradient[j] -= penalty.squared * beta[j]
    add_rows(search.neg_gradient, search.gram, search.picked[:count], search.scratch[0])


@routine
def minimise(
    search: Search, beta: Floats, listed: Ints, count: int, penalty: Penalty
) -> tuple[int, int]:
    """Run the search to its end, given every Gram row and a factor of the active unknowns.

    Returns the number of active unknowns, and the status.
    """
    settled, end = count == 0, UNFINISHED
    for _ in range(20 + 10 * len(beta)):
        find_gradient(search, beta, count, penalty)
        count, settled, end = descend(search, beta, listed, count, settled, penalty)
        if end != UNFINISHED:
            break
    return count, end


@routine
def descend(
    search: Search, beta: Floats, listed: Ints, count: int, settled: bool, penalty: Penalty
) -> tuple[int, bool, int]:
    """Take steps until no listed unknown can join, or the gradient must be recomputed.

    Only the active unknowns' gradients are kept up to date.

    Returns the active count, whether that set is at its optimum, and how the descent ended.
    """
    for _ in range(_MOST_STEPS):
        if settled:
            joining = _next_to_join(search, listed, beta, count, penalty.absolute)
            if joining < 0:
                return count, settled, SPENT
            if count == len(search.factor):
                return count, settled, CROWDED
            search.active[count], search.sign[count] = (
                joining,
                np.sign(search.neg_gradient[joining]),
            )
            _fill_row(search, count, penalty)
            if not extend_factor(search.factor, count):
                return count, settled, FAILED
            count += 1
        count, settled, steady = _step(search, beta, count, penalty)
        if not steady:
            break
    return count, settled, UNFINISHED


@leaf
def _next_to_join(search: Search, listed: Ints, beta: Floats, count: int, bar: float) -> int:
    """Return the listed unknown with the largest gradient above the penalty, or -1 if none.

    The first wins a tie.
    """
    gram, neg_gradient, found, to_beat = search.gram, search.neg_gradient, -1, bar * (1 + SLACK / 2)
    of_listed = search.scratch[0]
    for k in range(len(listed)):
        of_listed[k] = gram[search.place[len(beta)], listed[k]]
    for a in range(count if len(listed) else 0):
        column, slope = gram[search.place[search.active[a]]], beta[search.active[a]]
        for k in range(len(listed)):
            of_listed[k] -= slope * column[np.uint64(listed[k])]
    for k, j in enumerate(listed):
        if beta[j] == 0 and abs(of_listed[k]) > to_beat:
            found, to_beat, neg_gradient[j] = j, abs(of_listed[k]) * (1 + SLACK), of_listed[k]
    return found


@leaf
def _fill_row(search: Search, a: int, penalty: Penalty) -> None:
    """Copy row `a` of the active unknowns' matrix into the factor's storage."""
    column = search.gram[search.place[search.active[a]]]
    for c in range(a + 1):
        search.factor[a, c] = column[np.uint64(search.active[c])]
    diagonal = search.factor[a, a]
    # With collinear columns and no other penalty, the step then runs until one leaves.
    search.factor[a, a] = max(diagonal * (1 + 1e-12), diagonal + penalty.squared)


@leaf
def _step(search: Search, beta: Floats, count: int, penalty: Penalty) -> tuple[int, bool, bool]:
    """Newton's step for the present signs, cut short where a slope reaches zero and leaves.

    Returns the active count, whether that is its optimum, and whether the gradient can be trusted.
    """
    active, sign, step, L = search.active, search.sign, search.step, search.factor
    share, neg_gradient, unmet = 1.0, search.neg_gradient, False
    for a in range(count):
        step[a] = neg_gradient[active[a]] - penalty.absolute * sign[a]
        unmet |= abs(step[a]) > SLACK * penalty.absolute
        diagonal = search.gram[search.place[active[a]], active[a]] + penalty.squared
        share = min(share, 1 / (L[a, a] ** 2 * diagonal))
    solve(L, step, count)
    length, leaving = 1.0, -1
    for a in range(count):
        if sign[a] != 0 and sign[a] * (beta[active[a]] + length * step[a]) <= 0:
            length, leaving = -beta[active[a]] / step[a] if step[a] else 0.0, a
    large = False
    for a in range(count):
        beta[active[a]] += length * step[a]
        neg_gradient[active[a]] += length * (penalty.absolute * sign[a] - neg_gradient[active[a]])
        large |= abs(step[a]) > 1e-4 * abs(beta[active[a]])
    if leaving < 0:
        # An ill-conditioned step is refined, unless the optimality conditions held before it.
        # Along a flat direction, rounding alone would keep the steps large for ever.
        return count, share > 1e-4 or not (large and unmet), share > 1e-4
    beta[active[leaving]] = 0.0
    shrink_factor(L, count, leaving, search.scratch[0], search.scratch[1])
    for a in range(leaving, count - 1):
        active[a], sign[a] = active[a + 1], sign[a + 1]
    return count - 1, count == 1, share > 1e-4
