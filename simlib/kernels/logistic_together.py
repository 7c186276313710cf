"""Two-class logistic fits for many splits, iterated together by matrix products.

The design is whitened to Z by the full fit's Hessian. With full-fit logits eta, probabilities q
and curvatures v, a split's gradient at a move d of the coefficients is exactly

    d + Z'(sigmoid(eta + Z d) - q - v Z d) + sum (w - 1) z (sigmoid(eta + z d) - y).

Each split runs BFGS on it, starting from its own Hessian at the full fit.
"""

import numpy as np

from simlib.core.arrays import Flags, Floats, Ints
from simlib.core.splits import Splits
from simlib.kernels.compile import helper, kernel, leaf
from simlib.kernels.exponential import exp
from simlib.kernels.linalg import (
    add_scaled,
    cholesky,
    copy,
    dot,
    least_share,
    reweighted_gram,
    set_identity,
    solve,
    transpose,
)
from simlib.kernels.logistic_newton import weighted_gram

_TOLERANCE = 1e-7  # on the error left in a test row's logit
_MOST_STEPS = 30
_LEAST_PIVOT = 1e-2
_LONGEST_MOVE = 12.0  # in logits; beyond it the gradient can vanish far from the optimum
_TOGETHER = 32


@kernel
def held_out(
    design: Floats, y: Ints, beta: Floats, penalty: float, usable: Flags, splits: Splits
) -> tuple[Floats, Flags]:
    """Logits for the test rows, and the splits that did not converge."""
    _, size, n = design.shape
    out, unsolved = np.zeros(len(splits.test_rows)), np.ones(len(splits.repeat), np.bool_)
    Zt, Z, rooted = np.empty((size, n)), np.empty((n, size)), np.empty((n, size))
    full = np.empty((4, n))
    eta, chance, curvature, length = full[0], full[1], full[2], full[3]
    for b in range(len(design)):
        if not usable[b]:
            continue
        copy(eta, np.dot(beta[b].reshape(1, size), design[b])[0])
        for i in range(n):
            chance[i] = 1 / (1 + exp(-eta[i]))
            curvature[i] = chance[i] * (1 - chance[i])
        if not _whiten(Zt, design[b], curvature, penalty):
            continue
        transpose(Z, Zt)
        for i in range(n):
            length[i] = np.sqrt(dot(Z[i], Z[i]))
            root = np.sqrt(curvature[i])
            for j in range(size):
                rooted[i, j] = root * Z[i, j]
        for first in range(splits.first[b], splits.first[b + 1], _TOGETHER):
            count = min(_TOGETHER, splits.first[b + 1] - first)
            _iterate(out, unsolved, first, count, Z, Zt, rooted, full, y[b], splits)
    return out, unsolved


@helper
def _whiten(Zt: Floats, design: Floats, curvature: Floats, penalty: float) -> bool:
    size, n = design.shape
    L = weighted_gram(design, curvature)
    for j in range(1, size):
        L[j, j] += penalty
    if cholesky(L, size) == 0 or least_share(L) < 1e-6:
        return False
    for j in range(size):
        copy(Zt[j], design[j])
        for k in range(j):
            add_scaled(Zt[j], -L[j, k], Zt[k])
        for i in range(n):
            Zt[j, i] /= L[j, j]
    return True


@helper
def _iterate(
    out: Floats,
    unsolved: Flags,
    first: int,
    count: int,
    Z: Floats,
    Zt: Floats,
    rooted: Floats,
    full: Floats,
    y: Ints,
    splits: Splits,
) -> None:
    n, size = Z.shape
    eta, chance, curvature, length = full[0], full[1], full[2], full[3]
    inverse, A, scratch = np.empty((count, size, size)), np.empty((size, size)), np.empty((2, size))
    gradient, step = np.zeros((count, size)), np.zeros((count, size))
    move, reach = np.zeros((count, size)), np.zeros(count)
    moves, remainder = np.empty((count, size)), np.empty((count, n))
    active, live, longest = np.empty(count, np.int64), 0, length.max()
    for k in range(count):
        start, stop = splits.change_start[first + k], splits.change_start[first + k + 1]
        rows, weights = splits.change_rows[start:stop], splits.change_weights[start:stop]
        if _invert_hessian(inverse[k], A, rooted, rows, weights) < _LEAST_PIVOT:
            continue
        for c in range(len(rows)):
            add_scaled(gradient[k], (weights[c] - 1) * (chance[rows[c]] - y[rows[c]]), Z[rows[c]])
        for t in range(splits.test_start[first + k], splits.test_start[first + k + 1]):
            reach[k] = max(reach[k], length[splits.test_rows[t]])
        _take_step(move[k], step[k], inverse[k], gradient[k])
        active[live] = k
        live += 1
    for _ in range(_MOST_STEPS):
        if live == 0:
            return
        for a in range(live):
            copy(moves[a], move[active[a]])
        shifts = np.dot(moves[:live], Zt)
        for a in range(live):
            _fill_remainder(remainder[a], shifts[a], eta, chance, curvature)
            for c in range(
                splits.change_start[first + active[a]], splits.change_start[first + active[a] + 1]
            ):
                i = splits.change_rows[c]
                miss = remainder[a, i] + chance[i] + curvature[i] * shifts[a, i] - y[i]
                remainder[a, i] += (splits.change_weights[c] - 1) * miss
        gradients = np.dot(remainder[:live], Z)
        still = 0
        for a in range(live):
            k = active[a]
            add_scaled(gradients[a], 1.0, move[k])
            previous = np.sqrt(dot(step[k], step[k]))
            _update_inverse(inverse[k], step[k], gradient[k], gradients[a], scratch)
            copy(gradient[k], gradients[a])
            _take_step(move[k], step[k], inverse[k], gradient[k])
            latest = np.sqrt(dot(step[k], step[k]))
            if not np.sqrt(dot(move[k], move[k])) * longest < _LONGEST_MOVE:
                continue
            # The error left is about this step times the rate of convergence, taken with a margin.
            rate = min(1.0, max(0.02, 4 * latest / (previous + 1e-300)))
            if latest * reach[k] * rate < _TOLERANCE:
                unsolved[first + k] = False
                for t in range(splits.test_start[first + k], splits.test_start[first + k + 1]):
                    out[t] = eta[splits.test_rows[t]] + dot(move[k], Z[splits.test_rows[t]])
            else:
                active[still] = k
                still += 1
        live = still


@helper
def _invert_hessian(inverse: Floats, A: Floats, rooted: Floats, rows: Ints, weights: Ints) -> float:
    set_identity(inverse)
    if len(rows) == 1:  # Sherman-Morrison
        z = rooted[rows[0]]
        pivot = 1 + (weights[0] - 1) * dot(z, z)
        for j in range(len(z)):
            add_scaled(inverse[j], (1 - weights[0]) * z[j] / pivot, z)
        return pivot
    reweighted_gram(A, rooted, rows, weights)
    pivot = cholesky(A, len(A))
    for j in range(len(A)):
        solve(A, inverse[j])
    return pivot


@leaf
def _fill_remainder(
    remainder: Floats, shift: Floats, eta: Floats, chance: Floats, curvature: Floats
) -> None:
    for i in range(len(eta)):
        remainder[i] = 1 / (1 + exp(-eta[i] - shift[i])) - chance[i] - curvature[i] * shift[i]


@leaf
def _take_step(move: Floats, step: Floats, inverse: Floats, gradient: Floats) -> None:
    for j in range(len(step)):
        step[j] = -dot(inverse[j], gradient)
        move[j] += step[j]


@leaf
def _update_inverse(
    inverse: Floats, step: Floats, before: Floats, after: Floats, scratch: Floats
) -> None:
    """The BFGS update (Nocedal and Wright 2006, equation 6.17)."""
    change, image = scratch[0], scratch[1]
    for j in range(len(step)):
        change[j] = after[j] - before[j]
    bend = dot(step, change)
    if not bend > 0:
        return
    for j in range(len(step)):
        image[j] = dot(inverse[j], change) / bend
    along = (1 + dot(change, image)) / bend
    for j in range(len(step)):
        own, cross = along * step[j] - image[j], step[j]
        for k in range(len(step)):
            inverse[j, k] += own * step[k] - cross * image[k]
