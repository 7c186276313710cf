"""Penalised logistic fits to a few splits of one large, wide dataset, with no factorisation.

The slopes are a sum of the rows, X'a, so the logits are K a + b for the rows' inner products K.
With training weights w, chances q and labels Y, the optimum has

    gap = alpha a + w (q - Y) = 0,

and a sums to zero over the rows and over the classes. Newton's step d solves
(alpha / (w q) + K) d = -gap / (w q) under those constraints. Steps are found roughly and in single
precision, and the logits are made exact before the last ones. Arrays are splits x classes x rows.
"""

import numpy as np

from simlib.core.arrays import Flags, Floats, Ints, softmax
from simlib.kernels.logistic import dual_step
from simlib.kernels.row_products import exactly_times, inner_products

_TOLERANCE = 1e-7  # on the error left in a logit
_MOST_STEPS, _MOST_PASSES = 30, 1000
_LEAST_CHANCE = 1e-12
_LONG_MOVE = 0.3  # in logits; past it, the quadratic model is rough
_ROUGH, _CLOSE = 0.15, 0.02  # the share of its residual that a step may leave


def fit_dual(X: Floats, y: Ints, classes: int, alpha: float, weights: Ints) -> tuple[Floats, Flags]:
    """Every row's logits under each split's weights, and the splits that converged."""
    fit = _Fit(X, y, classes, alpha, weights)
    previous, converged = np.full(len(weights), np.inf), np.zeros(len(weights), bool)
    for _ in range(_MOST_STEPS if fit.is_possible() else 0):
        if previous.max() < 1e-3 and fit.rounding().max() > _TOLERANCE:
            fit.make_exact()
        latest = fit.take_step(_ROUGH if previous.max() > _LONG_MOVE else _CLOSE)
        if latest is None:
            break
        rate = np.clip(4 * latest / previous, 2 * _CLOSE, 1)  # of convergence, with a margin
        converged = (latest * rate < _TOLERANCE) & (fit.rounding() <= _TOLERANCE)
        if converged.all():
            break
        previous = latest + 1e-300
    return fit.logits[..., : len(X)], converged


class _Fit:
    def __init__(self, X: Floats, y: Ints, classes: int, alpha: float, weights: Ints) -> None:
        self._X, self._origin = X, X.mean(axis=0)
        self._K, self._diagonal = inner_products(X, self._origin)
        # Two classes share one vector of slopes, and each has half of it here.
        self._alpha = 2 * alpha if classes == 2 else alpha
        shape = len(weights), classes, len(self._diagonal)
        self._w, self._Y = np.zeros((shape[0], 1, shape[2])), np.zeros(shape[1:])
        self._w[:, 0, : len(X)], self._Y[y, np.arange(len(X))] = weights, 1
        self._a, self._exact_a, self.logits = np.zeros((3, *shape))
        self._intercepts, self._passes_left = np.zeros((*shape[:2], 1)), _MOST_PASSES

    def is_possible(self) -> bool:
        """Every split has every class, and single precision can hold K."""
        return bool((self._w[:, 0] @ self._Y.T).all() and self._diagonal.max() < 1e30)

    def take_step(self, share: float) -> Floats | None:
        """Returns the most that it moves a gap between two logits; None if it takes too long."""
        gap, chances = self._gap(self._a, self.logits)
        curvature = self._w * np.maximum(chances, _LEAST_CHANCE)
        inverse = (self._w > 0) / (curvature + 1e-300)
        system = _system(
            self._alpha * inverse, curvature / (self._alpha + curvature * self._diagonal)
        )
        step, move, shift, passes = dual_step.solve(
            self._K, system, -gap * inverse, share, self._passes_left
        )
        self._passes_left -= passes
        move += shift[..., None]
        largest = np.ptp(move, axis=1).max(axis=1)
        if not (self._passes_left and np.isfinite(largest).all()):
            return None
        length = np.ones((len(largest), 1, 1))
        if (long := largest > _LONG_MOVE).any():  # to about where the objective stops falling
            ends = gap, self._gap(self._a + step, self.logits + move)[0]
            first, last = (np.vecdot(each, move).sum(axis=1)[long] for each in ends)
            length[long, 0, 0] = np.clip(first / (first - last), 0.1, 2)
        self._a += length * step
        self._intercepts += length * shift[..., None]
        self.logits += length * move
        return largest

    def _gap(self, a: Floats, logits: Floats) -> tuple[Floats, Floats]:
        """And the chances."""
        chances = softmax(logits.copy(), axis=1)
        return self._alpha * a + self._w * (chances - self._Y), chances

    def make_exact(self) -> None:
        others = np.ascontiguousarray(self._a[:, 1:])
        found = exactly_times(np.concatenate(others), self._X, self._origin).reshape(others.shape)
        self.logits = np.hstack([-found.sum(axis=1, keepdims=True), found]) + self._intercepts
        self._exact_a = self._a.copy()

    def rounding(self) -> Floats:
        """How far it can have moved each split's logits. Beside a wild cell, that stays large."""
        lengths = np.sqrt(self._diagonal)
        in_single = np.finfo(np.float32).eps * np.abs(self._a - self._exact_a)
        errors = in_single + np.finfo(float).eps * np.abs(self._a)
        return lengths.max() * (errors @ lengths).max(axis=1)


def _system(own: Floats, scale: Floats) -> dual_step.System:
    shares = scale / (scale.sum(axis=1, keepdims=True) + 1e-300)
    totals = scale.sum(axis=2)[:, None]
    coupling = totals * np.eye(scale.shape[1]) - scale @ shares.swapaxes(1, 2)
    # A shift of all the intercepts changes nothing, and the constant rules it out.
    return dual_step.System(
        own, scale, shares, np.linalg.inv(coupling + totals.mean(axis=2, keepdims=True))
    )
