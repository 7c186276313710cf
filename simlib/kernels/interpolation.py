"""Least squares with no more training rows than columns: the shortest fit through every row.

Its prediction is b + k'a, where K a + b = y on the training rows and the a sum to zero. K holds
the rows' inner products, and is computed once for each dataset.
"""

import numpy as np

from simlib.core.arrays import Flags, Floats
from simlib.core.splits import Splits
from simlib.kernels.compile import kernel
from simlib.kernels.linalg import cholesky, dot, least_share, solve
from simlib.kernels.splits import reset_weights, set_weights

_LEAST_SHARE = 1e-3  # inner products square the condition number


@kernel
def held_out(
    out: Floats, refit: Flags, K: Floats, y: Floats, columns: int, intercept: bool, splits: Splits
) -> None:
    """Fill in, and unflag, the splits flagged in `refit` whose rows are clearly independent."""
    n = y.shape[1]
    weights, rows = np.ones(n, np.int64), np.empty(n, np.int64)
    L, a, ones = np.empty((n, n)), np.empty(n), np.empty(n)
    for b in range(len(y)):
        # A constant added to K changes no fit with an intercept, and makes K invertible.
        constant = np.trace(K[b]) / n * intercept
        for s in range(splits.first[b], splits.first[b + 1]):
            if not refit[s]:
                continue
            set_weights(weights, splits, s)
            size = 0
            for i in range(n):
                rows[size] = i
                size += weights[i] > 0
            reset_weights(weights, splits, s)
            if size > columns:
                continue
            origin = y[b, rows[0]] * intercept
            for i in range(size):
                a[i], ones[i] = y[b, rows[i]] - origin, 1.0
                for j in range(i + 1):
                    L[i, j] = K[b, rows[i], rows[j]] + constant
            if cholesky(L, size) == 0 or least_share(L, size) < _LEAST_SHARE:
                continue
            solve(L, ones, size)
            level = dot(ones[:size], a) / ones[:size].sum() * intercept
            solve(L, a, size)
            for t in range(splits.test_start[s], splits.test_start[s + 1]):
                out[t] = origin + level
                for i in range(size):
                    out[t] += K[b, splits.test_rows[t], rows[i]] * (a[i] - level * ones[i])
            refit[s] = False
