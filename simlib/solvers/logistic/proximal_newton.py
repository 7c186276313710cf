"""Logistic regression with a penalty on absolute values, by proximal Newton steps.

Each step is the exact minimum of the penalties plus a quadratic model of the loss (Lee, Sun and
Saunders 2014), over a working set of unknowns. As in scikit-learn, two classes have one vector of
coefficients and more have one each. The vectors lie end to end, each with its intercept first.
"""

import numpy as np

from simlib.compiling.decorators import helper, kernel, leaf, routine
from simlib.core.arrays import Floats, Ints
from simlib.core.splits import Splits
from simlib.solvers.linalg import add_scaled, copy, dot, least_share, long_dot, set_scaled
from simlib.solvers.linear.active_set import (
    AMBIGUOUS,
    FAILED,
    LEAST_SHARE,
    UNIQUE,
    Penalty,
    Search,
    factor_active,
    minimise,
)
from simlib.solvers.logistic.loading import load_dataset, set_split
from simlib.solvers.logistic.objective import (
    Problem,
    advance,
    allocate,
    evaluate,
    find_gradient,
    find_move,
    largest_move,
)
from simlib.solvers.logistic.working_set import (
    WorkingSet,
    choose,
    fill_hessian,
    lacks_any,
    mark_at_bound,
    new_working_set,
)

_TOLERANCE = 1e-10  # on the error left in a logit, relative to 1 + its size
_STALE = 0.005  # logits may move this far for each member before their Hessian is made afresh
_STALEST = 0.5
_NOISE = 1e-8  # the tolerance after many steps, as nearly collinear columns magnify rounding
_MOST_EXCESS = 1e-6  # of a zero slope's gradient over the penalty, per root of its curvature
_MANY_STEPS, _MOST_STEPS = 50, 300


@kernel
def fit(
    design: Floats, y: Ints, classes: int, penalty: Penalty, start: Floats, splits: Splits
) -> tuple[Floats, Ints, Floats]:
    """Fit every split from its dataset's `start`: datasets x vectors x columns.

    Returns the test rows' logits, each split's status, and each dataset's last coefficients.
    A split that lacks a class is FAILED.
    """
    _, vectors, size = start.shape
    out, status = np.zeros((len(splits.test_rows), classes)), np.full(len(splits.repeat), FAILED)
    last, counts = np.zeros((len(start), vectors * size)), np.empty(classes)
    problem = allocate(classes - 1, size, design.shape[2], 0.0, 0)
    own = new_working_set(vectors, size, design.shape[2])
    for b in range(len(design)):
        load_dataset(problem, design[b], y[b])
        for s in range(splits.first[b], splits.first[b + 1]):
            if not set_split(problem, counts, y[b], splits, s):
                continue
            copy(own.beta, start[b].ravel())
            status[s] = _fit_split(problem, own, penalty)
            copy(last[b], own.beta)
            for t in range(splits.test_start[s], splits.test_start[s + 1]):
                for a in range(classes - 1):
                    out[t, a + 1] = problem.eta[a, splits.test_rows[t]]
    return out, status, last.reshape(start.shape)


@helper
def _fit_split(problem: Problem, own: WorkingSet, penalty: Penalty) -> int:
    _find_move(problem, own.beta)
    for a in range(problem.logits):
        copy(problem.eta[a], problem.move[a])
    evaluate(problem, 0.0)
    members, factored, moved, error = own.members[:0], 0, np.inf, np.inf
    search = fill_hessian(problem, own, members, penalty)
    for steps in range(_MOST_STEPS):
        _find_gradient(own.gradient, problem)
        lacking = lacks_any(own, penalty)
        if error < (_TOLERANCE if steps < _MANY_STEPS else _NOISE) and not lacking:
            return _status(search, own, members, penalty)
        if moved > min(_STALE * len(members), _STALEST) or lacking:
            members, factored, moved = own.members[: choose(own, penalty)], 0, 0.0
            search = fill_hessian(problem, own, members, penalty)
        factored = _find_step(search, own, members, factored, penalty)
        if not factored:
            return FAILED
        _find_move(problem, own.step)
        largest = largest_move(problem, 0.0, False)
        if not np.isfinite(largest):
            return FAILED
        length = _search_line(problem, own, members, penalty, largest)
        moved = moved + largest if length == 1 else np.inf
        # The step is as wrong as the Hessian, whose curvatures change with the logits.
        error = largest_move(problem, 1.0, True) * min(max(moved, 1e-2), 1.0)
    return FAILED


@routine
def _find_move(problem: Problem, step: Floats) -> None:
    """Find how a step changes the logits, which are relative to the first class's."""
    first = len(step) - len(problem.step)
    copy(problem.step, step[first:])
    for a in range(problem.logits):
        add_scaled(problem.step[a * first :], -1.0, step[:first])
    find_move(problem)


@routine
def _find_gradient(out: Floats, problem: Problem) -> None:
    """Find the gradient of the loss without its penalties. Over the classes it sums to zero."""
    first = len(out) - len(problem.step)
    find_gradient(out[first:], problem)
    set_scaled(out, -1.0, out[first : 2 * first])
    for a in range(2, problem.logits + 1):
        add_scaled(out, -1.0, out[a * first : (a + 1) * first])


@routine
def _find_step(
    search: Search, own: WorkingSet, members: Ints, factored: int, penalty: Penalty
) -> int:
    """Find the proximal Newton step. Return the number of factored unknowns, or 0 on failure."""
    size, count, listed = len(members), factored, 0
    target, linear = own.target[:size], search.gram[size]
    for u, j in enumerate(members):
        target[u] = own.beta[j]
    for u, j in enumerate(members):
        ridge = 0.0 if own.free[j] else penalty.squared
        linear[u] = dot(target, search.gram[u]) - own.gradient[j] - ridge * target[u]
        if not factored and (own.free[j] or target[u] != 0):
            search.active[count], search.sign[count] = u, 0.0 if own.free[j] else np.sign(target[u])
            count += 1
        if not own.free[j]:
            own.listed[listed] = u
            listed += 1
    on_model = Penalty(penalty.absolute, 0.0)  # the Hessian has the penalty on squares
    if not (factored or factor_active(search, count, on_model)):
        return 0
    count, end = minimise(search, target, own.listed[:listed], count, on_model)
    set_scaled(own.step, 0.0, own.beta)
    for u, j in enumerate(members):
        own.step[j] = target[u] - own.beta[j]
    return 0 if end == FAILED else count


@routine
def _search_line(
    problem: Problem, own: WorkingSet, members: Ints, penalty: Penalty, largest: float
) -> float:
    """Advance by the step. One that moves a logit by more than 1 is halved until the objective is
    still falling at its end. Returns how far, in steps."""
    length, taken = 1.0, 0.0
    while True:
        advance(problem, length - taken)
        evaluate(problem, 0.0)
        if length * largest <= 1 or _slope_at(problem, own, members, penalty, length) <= 0:
            add_scaled(own.beta, length, own.step)
            return length
        length, taken = length / 2, length


@leaf
def _slope_at(
    problem: Problem, own: WorkingSet, members: Ints, penalty: Penalty, length: float
) -> float:
    slope = 0.0
    for a in range(problem.logits):
        slope += long_dot(problem.move[a], problem.residual[a])
    for j in members:
        if not own.free[j]:
            end = own.beta[j] + length * own.step[j]
            sign = np.sign(end if end else own.beta[j])
            slope += own.step[j] * (penalty.absolute * sign + penalty.squared * end)
    return slope


@routine
def _status(search: Search, own: WorkingSet, members: Ints, penalty: Penalty) -> int:
    """Judge the point at which the steps have become short.

    It is FAILED if a gradient exceeds the penalty, as after a search that ran out of steps. It is
    UNIQUE if the unknowns at their bound are independent (Tibshirani 2013).
    """
    at_bound, count = mark_at_bound(own, penalty), 0
    for u, j in enumerate(members):
        excess = abs(own.gradient[j]) - penalty.absolute
        if own.beta[j] == 0 and excess > _MOST_EXCESS * np.sqrt(search.gram[u, u]):
            return FAILED
        search.active[count] = u
        count += own.inside[j]
    if count < at_bound or not factor_active(search, count, Penalty(0.0, 0.0)):
        return AMBIGUOUS
    return UNIQUE if least_share(search.factor, count) > LEAST_SHARE else AMBIGUOUS
