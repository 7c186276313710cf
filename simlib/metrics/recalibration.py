"""The slope of a logistic regression of labels on predicted log odds (Cox 1958), for many sets."""

import math

import numpy as np

from simlib.compiling.decorators import kernel, routine
from simlib.core.arrays import Floats, Ints

_MOST_STEPS, _CLOSE = 200, 1e-14  # on Newton's decrement, for each unit of mass


@kernel
def slopes(
    logit: Floats, positive: Floats, negative: Floats, starts: Ints
) -> tuple[Floats, Floats]:
    """Each set's slope, or NaN where no finite one exists; and each row's influence on it."""
    found, influence = np.full(len(starts) - 1, np.nan), np.full(len(logit), np.nan)
    for s in range(len(found)):
        rows = slice(starts[s], starts[s + 1])
        if _overlap(logit[rows], positive[rows], negative[rows]):
            found[s] = _fit(logit[rows], positive[rows], negative[rows], influence[rows])
    return found, influence


@routine
def _overlap(x: Floats, positive: Floats, negative: Floats) -> bool:
    """Whether the classes overlap, so that a finite slope exists."""
    low_positive = low_negative = math.inf
    high_positive = high_negative = -math.inf
    for i in range(len(x)):
        if positive[i] > 0:
            low_positive, high_positive = min(low_positive, x[i]), max(high_positive, x[i])
        if negative[i] > 0:
            low_negative, high_negative = min(low_negative, x[i]), max(high_negative, x[i])
    return low_positive + 1e-9 < high_negative and low_negative + 1e-9 < high_positive


@routine
def _fit(x: Floats, positive: Floats, negative: Floats, residual: Floats) -> float:
    """Newton's method from a slope of 0, halving any step that overshoots far."""
    positives = negatives = centre = 0.0
    for i in range(len(x)):
        positives, negatives = positives + positive[i], negatives + negative[i]
        centre += (positive[i] + negative[i]) * x[i]
    mass = positives + negatives
    centre /= mass
    intercept = math.log(positives / negatives)
    slope = intercept_step = slope_step = decrement = 0.0
    for _ in range(_MOST_STEPS):
        g0 = g1 = h00 = h01 = h11 = 0.0
        for i in range(len(x)):
            z, weight = x[i] - centre, positive[i] + negative[i]
            p = 1 / (1 + math.exp(-intercept - slope * z))
            residual[i], curvature = positive[i] - weight * p, weight * p * (1 - p)
            g0, g1 = g0 + residual[i], g1 + residual[i] * z
            h00, h01, h11 = h00 + curvature, h01 + curvature * z, h11 + curvature * z * z
        determinant = h00 * h11 - h01 * h01
        if not (determinant > 0 and g0 * intercept_step + g1 * slope_step >= -decrement / 4):
            intercept_step /= 2
            slope_step /= 2
            decrement /= 2
            intercept, slope = intercept - intercept_step, slope - slope_step
            continue
        intercept_step = (h11 * g0 - h01 * g1) / determinant
        slope_step = (h00 * g1 - h01 * g0) / determinant
        intercept, slope = intercept + intercept_step, slope + slope_step
        decrement = g0 * intercept_step + g1 * slope_step
        if decrement < _CLOSE * mass:
            for i in range(len(x)):
                influence = residual[i] * (h00 * (x[i] - centre) - h01) / determinant
                residual[i] = len(x) * influence - slope_step
            return slope
    return math.nan
