"""Logistic regression by damped Newton steps, for any number of classes.

A design is columns x rows, with a first column of ones, and padded with rows of zeros to a multiple
of 8. Coefficients are (classes - 1) x columns: class 0 is the reference, with logit 0.

Separated classes have no unpenalised fit. So such a fit starts with a vanishing penalty on the
squared logits, and keeps it only if the logits would grow without it.
"""

import numpy as np

from simlib.core.arrays import Flags, Floats, Ints
from simlib.core.splits import Splits
from simlib.kernels.compile import helper, kernel, leaf, routine
from simlib.kernels.exponential import exp
from simlib.kernels.lanes import WIDTH, load, spread, store
from simlib.kernels.linalg import add_scaled, cholesky, copy, dot, least_share, solve
from simlib.kernels.splits import reset_weights, set_weights

CONVERGED, SEPARATED, FAILED = 0, 1, 2
_VANISHING = 1e-11
_GROWTH = 1e-2  # separated logits grow by about 4% each time that penalty falls by a factor e
_LAST_STEP = 1e-5  # in logits; Newton's method then leaves an error of about its square
_MOST_STEPS = 200


@kernel
def fit(
    design: Floats, y: Ints, alpha: float, start: Floats, splits: Splits, wanted: Flags
) -> tuple[Floats, Ints, Floats]:
    """Fit the wanted splits, each from its dataset's `start`.

    Returns the test rows' logits, each split's status, and each dataset's last coefficients. A
    split that lacks a class, or without a penalty has collinear columns, is FAILED.
    """
    _, logits, size = start.shape
    out = np.zeros((len(splits.test_rows), logits + 1))
    status, last = np.zeros(len(wanted), np.int64), start.copy()
    weights = np.ones(y.shape[1], np.int64)
    for b in range(len(design)):
        for s in range(splits.first[b], splits.first[b + 1]):
            if not wanted[s]:
                continue
            set_weights(weights, splits, s)
            status[s] = FAILED
            if _is_identified(design[b], y[b], weights, logits + 1, alpha):
                for a in range(logits):
                    copy(last[b, a], start[b, a])
                status[s] = _newton(last[b], design[b], y[b], weights, alpha)
                for t in range(splits.test_start[s], splits.test_start[s + 1]):
                    for a in range(logits):
                        for j in range(size):
                            out[t, a + 1] += last[b, a, j] * design[b, j, splits.test_rows[t]]
            reset_weights(weights, splits, s)
    return out, status, last


@helper
def weighted_gram(design: Floats, weights: Floats) -> Floats:
    scaled = np.zeros_like(design)
    for j in range(len(design)):
        for i in range(len(weights)):
            scaled[j, i] = weights[i] * design[j, i]
    return np.dot(scaled, design.T)


@helper
def _is_identified(design: Floats, y: Ints, weights: Ints, classes: int, alpha: float) -> bool:
    counts, mass = np.zeros(classes), np.empty(len(y))
    for i in range(len(y)):
        mass[i] = weights[i]
        counts[y[i]] += weights[i]
    for count in counts:
        if count == 0:
            return False
    if alpha > 0:
        return True
    gram = weighted_gram(design, mass)
    return cholesky(gram, len(gram)) > 0 and least_share(gram, len(gram)) > 1e-6


@helper
def _newton(beta: Floats, design: Floats, y: Ints, weights: Ints, alpha: float) -> int:
    logits, size = beta.shape
    n, unknowns = design.shape[1], logits * size
    step, pull = np.empty((logits, size)), np.empty((logits, size))
    chance, others = np.empty((logits + 1, n)), np.empty((logits + 1, n))
    residual, hessian = np.empty((logits, n)), np.empty((unknowns, unknowns))
    flat_step, vanishing = step.reshape(unknowns), 0.0 if alpha else _VANISHING
    eta = np.dot(beta, design)
    _evaluate(chance, others, residual, eta, y, weights, vanishing)
    for _ in range(_MOST_STEPS):
        _ridge_gradient(pull, beta, alpha)
        _descent(step, design, residual, pull)
        _fill_hessian(hessian, design, chance, others, weights, alpha, vanishing)
        if cholesky(hessian, unknowns) == 0:
            return FAILED
        solve(hessian, flat_step, unknowns)
        move = np.dot(step, design)
        largest = _largest(move, eta, 0.0, weights)
        if largest < _LAST_STEP and vanishing:
            _advance(beta, eta, 1.0, step, move)
            # The step that dropping the vanishing penalty calls for.
            _evaluate(chance, others, residual, eta, y, weights, 0.0)
            _descent(step, design, residual, pull)
            solve(hessian, flat_step, unknowns)
            move, vanishing = np.dot(step, design), 0.0
            if _largest(move, eta, 1.0, weights) > _GROWTH:
                return SEPARATED
            largest = _largest(move, eta, 0.0, weights)
        if not np.isfinite(largest):
            return FAILED
        _advance(beta, eta, 1.0, step, move)
        if largest < _LAST_STEP:
            return CONVERGED
        # A step that moves no logit by more than 1 always descends. A longer one is halved
        # until the objective is still falling at its end.
        length = 1.0
        while True:
            _evaluate(chance, others, residual, eta, y, weights, vanishing)
            _ridge_gradient(pull, beta, alpha)
            slope = 0.0
            for a in range(logits):
                slope += dot(move[a], residual[a]) + dot(step[a], pull[a])
            if slope <= 0 or length * largest <= 1:
                break
            length /= 2
            _advance(beta, eta, -length, step, move)
    return FAILED


@routine
def _descent(step: Floats, design: Floats, residual: Floats, pull: Floats) -> None:
    for a in range(len(step)):
        for j in range(len(design)):
            step[a, j] = -dot(design[j], residual[a]) - pull[a, j]


@routine
def _advance(beta: Floats, eta: Floats, length: float, step: Floats, move: Floats) -> None:
    for a in range(len(beta)):
        add_scaled(beta[a], length, step[a])
        add_scaled(eta[a], length, move[a])


@routine
def _largest(move: Floats, eta: Floats, relative: float, weights: Ints) -> float:
    """The largest move of a training row's logit: absolute, or with 1 relative to its size."""
    largest = total = 0.0
    for a in range(len(move)):
        for i in range(len(weights)):
            change = abs(move[a, i]) / (1 + relative * abs(eta[a, i])) if weights[i] else 0.0
            largest = change if change > largest else largest
            total += change
    return largest if total < np.inf else np.inf


@routine
def _evaluate(
    chance: Floats,
    others: Floats,
    residual: Floats,
    eta: Floats,
    y: Ints,
    weights: Ints,
    vanishing: float,
) -> None:
    """Class probabilities, their complements (summed, so that tiny ones survive), residuals."""
    logits, n = eta.shape
    top, total = others[0], residual[0]
    for i in range(n):
        top[i] = total[i] = 0.0
    for a in range(logits):
        for i in range(n):
            top[i] = max(top[i], eta[a, i])
    for c in range(logits + 1):
        row, logit, is_free = chance[c], eta[max(c - 1, 0)], spread(1.0 if c else 0.0)
        for i in range(0, n, WIDTH):
            store(row, i, exp(is_free * load(logit, i) - load(top, i)))
        add_scaled(total, 1.0, row)
    for c in range(logits + 1):
        for i in range(n):
            chance[c, i] /= total[i]
            others[c, i] = 0.0
    for a in range(logits):
        for c in range(logits + 1):
            if c != a + 1:
                add_scaled(others[a + 1], 1.0, chance[c])
        for i in range(len(y)):
            miss, hit = chance[a + 1, i], -others[a + 1, i]
            residual[a, i] = hit if y[i] == a + 1 else miss
        for c in range(logits if vanishing else 0):
            add_scaled(residual[a], vanishing * _coupling(a, c, logits), eta[c])
        for i in range(len(y)):
            residual[a, i] *= weights[i]
        for i in range(len(y), n):
            residual[a, i] = 0.0


@leaf
def _coupling(a: int, c: int, logits: int) -> float:
    """As scikit-learn: one penalised vector for two classes, else one for each, summing to 0."""
    return 1.0 if logits == 1 else (1.0 if a == c else 0.0) - 1 / (logits + 1)


@routine
def _ridge_gradient(pull: Floats, beta: Floats, alpha: float) -> None:
    logits, size = beta.shape
    for a in range(logits):
        for j in range(size):
            pull[a, j] = 0.0
        for c in range(logits):
            add_scaled(pull[a, 1:], alpha * _coupling(a, c, logits), beta[c, 1:])


@helper
def _fill_hessian(
    hessian: Floats,
    design: Floats,
    chance: Floats,
    others: Floats,
    weights: Ints,
    alpha: float,
    vanishing: float,
) -> None:
    size, n = len(design), len(weights)
    logits, curvature = len(chance) - 1, np.empty(n)
    for a in range(logits):
        for c in range(a + 1):
            partner, sign = (others[a + 1], 1.0) if a == c else (chance[c + 1], -1.0)
            coupling = _coupling(a, c, logits)
            for i in range(n):
                own = sign * chance[a + 1, i] * partner[i]
                curvature[i] = weights[i] * (own + vanishing * coupling)
            block = weighted_gram(design, curvature)
            for j in range(size):
                block[j, j] += coupling * alpha if j else 0.0
                copy(hessian[a * size + j, c * size :], block[j])
