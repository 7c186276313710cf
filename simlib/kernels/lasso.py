"""The lasso by an active-set method, which ends at the exact solution.

It is feature-sign search (Lee, Battle, Raina and Ng 2006) on the Gram matrix. A column of that is
made only when its feature becomes active, and is downdated for each split. There is room for about
twice as many as can be active; when it runs out, those not in use are forgotten.
"""

from typing import NamedTuple

import numpy as np

from simlib.core.arrays import Flags, Floats, Ints
from simlib.core.splits import Splits
from simlib.kernels.compile import kernel, leaf, routine
from simlib.kernels.linalg import (
    add_scaled,
    cholesky,
    copy,
    dot,
    extend_factor,
    least_share,
    set_scaled,
    shrink_factor,
    solve,
    subtract,
)
from simlib.kernels.simd.lanes import WIDTH
from simlib.kernels.simd.tiles import (
    STREAMS,
    add_gram_rows,
    add_rows,
    aligned_empty,
    aligned_zeros,
    clear,
    padded,
    square,
)
from simlib.kernels.splits import changes

UNIQUE, AMBIGUOUS, FAILED = 0, 1, 2
_LISTED = 16
_SPARE_VALUES = 2**20  # so few that keeping them is better than making them again
_SLACK = 1e-9  # on the optimality conditions, relative to the penalty


class _Work(NamedTuple):
    gram: Floats  # a row for each column of the data that has been needed,
    made: Flags  # whether it has,
    place: Ints  # and which row that is
    used: Ints  # one number: how many rows are taken
    split_gram: Floats
    split_made: Flags
    total: Floats  # of the data's columns
    mean: Floats
    pull: Floats  # minus the gradient of the squared error
    active: Ints
    shortlist: Ints
    sign: Floats
    step: Floats
    scratch: Floats  # 2 x features
    every: Ints  # row
    ones: Floats
    changes: Floats  # in the weights of a split's rows
    picked: Ints  # scratch for a list of columns, or of their places
    panel: Floats
    factor: Floats


@kernel
def centred(X: Floats, y: Floats, intercept: bool) -> tuple[Floats, Floats]:
    """What `fit` takes, and each dataset's centre. A constant column becomes exactly zero."""
    datasets, n, p = X.shape
    data = aligned_zeros(datasets * n, padded(p + 1)).reshape(datasets, n, -1)
    centres, gaps = np.zeros((datasets, p + 1)), np.empty(p + 1)
    for b in range(datasets):
        for i in range(n):
            copy(data[b, i], X[b, i])
            data[b, i, p] = y[b, i]
            subtract(gaps, data[b, i, : p + 1], data[b, 0])
            add_scaled(centres[b], intercept / n, gaps)
        add_scaled(centres[b], 1.0 * intercept, data[b, 0, : p + 1])
        for i in range(n):
            subtract(data[b, i], data[b, i, : p + 1], centres[b])
    return data, centres


@kernel
def fit(
    data: Floats, intercept: bool, alpha: float, start: Floats, splits: Splits
) -> tuple[Floats, Ints, Floats]:
    """`data` is datasets x rows x (features, y, padding), centred if there is an intercept.

    Returns the test rows' predictions, each split's status, and each dataset's last slopes.
    """
    _, n, size = data.shape
    out, status = np.zeros(len(splits.test_rows)), np.zeros(len(splits.repeat), np.int64)
    last, most = start.copy(), min(size, n + 2)
    room = min(size, max(2 * (most + _LISTED), _SPARE_VALUES // size))
    work = _Work(
        aligned_empty(room, size),
        np.zeros(size, np.bool_),
        np.zeros(size, np.int64),
        np.zeros(1, np.int64),
        aligned_empty(room, size),
        np.zeros(size, np.bool_),
        np.zeros(size),
        np.zeros(size),
        np.empty(size),
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.empty(size),
        np.empty(size),
        np.empty((2, size)),
        np.arange(n),
        np.ones(n),
        np.empty(n),
        np.empty(size, np.int64),
        aligned_zeros(STREAMS, WIDTH),
        square(most),
    )
    for b in range(len(data)):
        _one_dataset(out, status, last[b], start[b], data[b], intercept, alpha, splits, b, work)
    return out, status, last


@routine
def _one_dataset(
    out: Floats,
    status: Ints,
    beta: Floats,
    start: Floats,
    data: Floats,
    intercept: bool,
    alpha: float,
    splits: Splits,
    b: int,
    work: _Work,
) -> None:
    p = len(beta)
    clear(work.total)
    _forget_columns(work)
    add_rows(work.total, data, work.every, work.ones)
    for s in range(splits.first[b], splits.first[b + 1]):
        rows, weights = changes(splits, s)
        size = float(len(data))
        copy(work.mean, work.total)
        for k in range(len(rows)):
            work.changes[k] = weights[k] - 1
            size += work.changes[k]
        add_rows(work.mean, data, rows, work.changes)
        set_scaled(work.mean, intercept / size, work.mean)
        for j in range(p + 1):
            work.split_made[j] = False
        copy(beta, start)
        status[s] = _solve(beta, data, rows, size, alpha * size, work)
        level = work.mean[p] - dot(beta, work.mean)
        for t in range(splits.test_start[s], splits.test_start[s + 1]):
            out[t] = level + dot(beta, data[splits.test_rows[t]])


@leaf
def _forget_columns(work: _Work) -> None:
    work.used[0] = 0
    for j in range(len(work.made)):
        work.made[j] = work.split_made[j] = False


@leaf
def _has_room(wanted: Ints, work: _Work) -> bool:
    needed = work.used[0]
    for j in wanted:
        needed += not work.made[j]
    return needed <= len(work.gram)


@routine
def _make_columns(wanted: Ints, data: Floats, rows: Ints, size: float, work: _Work) -> None:
    """Those of the split's Gram matrix that it lacks. Several share one pass over the rows."""
    place, some = work.place, work.picked[: _lacking(work.picked, wanted, work.made)]
    for j in some:
        place[j] = work.used[0]
        work.used[0] += 1
        clear(work.gram[place[j]])
    if len(some):
        add_gram_rows(work.gram, place, some, data, work.every, work.ones, work.panel)
    some = work.picked[: _lacking(work.picked, wanted, work.split_made)]
    for j in some:
        copy(work.split_gram[place[j]], work.gram[place[j]])
        add_scaled(work.split_gram[place[j]], -size * work.mean[j], work.mean)
    add_gram_rows(work.split_gram, place, some, data, rows, work.changes, work.panel)


@leaf
def _lacking(out: Ints, wanted: Ints, made: Flags) -> int:
    count = 0
    for j in wanted:
        out[count] = j
        count += not made[j]
        made[j] = True
    return count


@routine
def _solve(beta: Floats, data: Floats, rows: Ints, size: float, penalty: float, work: _Work) -> int:
    p, count, status = len(beta), 0, UNIQUE
    active, sign, pull, gram = work.active, work.sign, work.pull, work.split_gram
    place, wanted = work.place, _list_in_use(work.shortlist, beta)
    if not _has_room(work.shortlist[:wanted], work):
        _forget_columns(work)
    _make_columns(work.shortlist[:wanted], data, rows, size, work)
    for j in work.shortlist[: wanted - 1]:
        if gram[place[j], j] > 1e-7 * work.gram[place[j], j]:
            active[count], sign[count] = j, np.sign(beta[j])
            count += 1
        else:  # constant here, or else downdating has lost its digits
            beta[j], status = 0.0, AMBIGUOUS
    for a in range(count):
        _fill_row(a, work)
    if cholesky(work.factor, count) == 0:
        return FAILED
    settled = count == 0
    for _ in range(100 + 50 * len(work.factor)):
        copy(pull, gram[place[p]])
        for a in range(count):
            work.picked[a], work.scratch[0, a] = place[active[a]], -beta[active[a]]
        add_rows(pull, gram, work.picked[:count], work.scratch[0])
        listed, steady = 0, True
        if settled:
            strongest = _strongest(pull, beta)
            if strongest <= penalty * (1 + _SLACK):
                tied = strongest > penalty * (1 - 100 * _SLACK)
                return AMBIGUOUS if tied or least_share(work.factor, count) < 1e-6 else status
            listed = _shortlist(work.shortlist, pull, beta, penalty, strongest)
            if not _has_room(work.shortlist[:listed], work):
                _forget_columns(work)
                active[count] = p
                _make_columns(active[: count + 1], data, rows, size, work)
            _make_columns(work.shortlist[:listed], data, rows, size, work)
        # Until the list is spent, only its features' pulls are kept up to date.
        for _ in range(4 * _LISTED):
            if settled:
                joining = _next_to_join(work.shortlist[:listed], beta, count, penalty, work)
                if joining < 0:
                    break
                if count == len(work.factor):
                    return FAILED
                active[count], sign[count] = joining, np.sign(pull[joining])
                _fill_row(count, work)
                if not extend_factor(work.factor, count):
                    return FAILED
                count += 1
            count, settled, steady = _step(beta, count, penalty, work)
            if not steady:
                break
    return FAILED


@leaf
def _list_in_use(out: Ints, beta: Floats) -> int:
    """The features that have a slope, and then y."""
    count = 0
    for j in range(len(beta) + 1):
        out[count] = j
        count += j == len(beta) or beta[j] != 0
    return count


@leaf
def _strongest(pull: Floats, beta: Floats) -> float:
    """Among the features that are out."""
    strongest = 0.0
    for j in range(len(beta)):
        strongest = max(strongest, abs(pull[j]) * (beta[j] == 0))
    return strongest


@leaf
def _shortlist(out: Ints, pull: Floats, beta: Floats, penalty: float, strongest: float) -> int:
    """The features that are out and pull hardest, in their order."""
    bar = penalty * (1 + 0.75 * _SLACK)  # whichever are listed can join
    while True:
        listed = 0
        for j in range(len(beta)):
            out[listed] = j
            listed += (abs(pull[j]) > bar) & (beta[j] == 0)
        if listed <= _LISTED or strongest - bar < 1e-6 * strongest:
            return min(listed, _LISTED)
        bar += (strongest - bar) / 3


@leaf
def _next_to_join(listed: Ints, beta: Floats, count: int, penalty: float, work: _Work) -> int:
    """Of tied features, the first. -1 if none should."""
    gram, pull, found, to_beat = work.split_gram, work.pull, -1, penalty * (1 + _SLACK / 2)
    pulls = work.scratch[0]
    for k in range(len(listed)):
        pulls[k] = gram[work.place[len(beta)], listed[k]]
    for a in range(count):
        column, slope = gram[work.place[work.active[a]]], beta[work.active[a]]
        for k in range(len(listed)):
            pulls[k] -= slope * column[np.uint64(listed[k])]
    for k, j in enumerate(listed):
        if beta[j] == 0 and abs(pulls[k]) > to_beat:
            found, to_beat, pull[j] = j, abs(pulls[k]) * (1 + _SLACK), pulls[k]
    return found


@leaf
def _fill_row(a: int, work: _Work) -> None:
    """Of the active features' Gram matrix, ready to be factored."""
    column = work.split_gram[work.place[work.active[a]]]
    for c in range(a + 1):
        work.factor[a, c] = column[np.uint64(work.active[c])]
    work.factor[a, a] *= 1 + 1e-12  # with collinear columns, the step then runs until one leaves


@routine
def _step(beta: Floats, count: int, penalty: float, work: _Work) -> tuple[int, bool, bool]:
    """Newton's step for the present signs, cut short where a slope reaches zero and leaves.

    Returns the active count, whether that is its optimum, and whether the pulls can be trusted.
    """
    active, sign, step, L = work.active, work.sign, work.step, work.factor
    share = 1.0
    for a in range(count):
        step[a] = work.pull[active[a]] - penalty * sign[a]
        square_sum = work.split_gram[work.place[active[a]], active[a]]
        share = min(share, 1 / (L[a, a] ** 2 * square_sum))
    solve(L, step, count)
    length, leaving = 1.0, -1
    for a in range(count):
        if sign[a] * (beta[active[a]] + length * step[a]) <= 0:
            length, leaving = -beta[active[a]] / step[a] if step[a] else 0.0, a
    large = False
    for a in range(count):
        beta[active[a]] += length * step[a]
        work.pull[active[a]] += length * (penalty * sign[a] - work.pull[active[a]])
        large |= abs(step[a]) > 1e-4 * abs(beta[active[a]])
    if leaving < 0:
        return count, share > 1e-4 or not large, share > 1e-4  # an ill-conditioned step is refined
    beta[active[leaving]] = 0.0
    shrink_factor(L, count, leaving, work.scratch[0], work.scratch[1])
    for a in range(leaving, count - 1):
        active[a], sign[a] = active[a + 1], sign[a + 1]
    return count - 1, count == 1, share > 1e-4
