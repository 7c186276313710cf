"""Least squares and ridge for every split, from one factorisation of each dataset.

With the design orthonormalised to Z (the penalty is extra rows, the intercept a free column) and
full-fit residuals e, a split that gives rows weights w moves the coefficients by

    (I + sum (w - 1) z z')^-1  sum (w - 1) z e.
"""

import numpy as np

from simlib.core.arrays import Flags, Floats, Ints
from simlib.core.splits import Splits
from simlib.kernels.compile import kernel, leaf
from simlib.kernels.linalg import (
    add_scaled,
    cholesky,
    dot,
    orthonormalise,
    reweighted_gram,
    solve,
    solve_upper,
    transpose,
)

_COLLINEAR = 1e-12  # a column this close to the span of the others adds nothing


@kernel
def factorise(
    X: Floats, y: Floats, intercept: bool, alpha: float
) -> tuple[Floats, Floats, Floats, Floats, Ints]:
    """For each dataset: Z, residuals, intercept and slopes, conditioning, and the rank."""
    datasets, n, p = X.shape
    size = p + 1  # without an intercept its column stays zero
    Z, residuals = np.empty((datasets, n, size)), np.empty((datasets, n))
    coefficients = np.zeros((datasets, size))
    conditioning, rank = np.empty(datasets), np.empty(datasets, np.int64)
    columns = np.empty((size + 1, n + (p if alpha > 0 else 0)))
    L, centre = np.zeros((size, size)), np.zeros(size + 1)
    for b in range(datasets):
        columns[:, n:] = 0.0
        for i in range(n):
            columns[0, i] = 1.0 if intercept else 0.0
            columns[size, i] = y[b, i]
            for j in range(p):
                columns[1 + j, i] = X[b, i, j]
        if intercept:
            # Subtracting one of its values removes any offset exactly, and zeroes a constant.
            for j in range(1, size + 1):
                origin = centre[j] = columns[j, 0]
                for i in range(n):
                    columns[j, i] -= origin
        if alpha > 0:
            for j in range(p):
                columns[1 + j, n + j] = np.sqrt(alpha)
        conditioning[b], rank[b] = orthonormalise(columns, L, 0.0 if alpha > 0 else _COLLINEAR)
        beta, left = coefficients[b], columns[size]
        for j in range(size):
            beta[j] = dot(columns[j], left)
            add_scaled(left, -beta[j], columns[j])
        solve_upper(L, beta)
        beta[0] += centre[size] - dot(beta, centre)
        transpose(Z[b], columns)
        for i in range(n):
            residuals[b, i] = left[i]
    return Z, residuals, coefficients, conditioning, rank


@kernel
def held_out(
    Z: Floats, y: Floats, residuals: Floats, least_pivot: Floats, splits: Splits
) -> tuple[Floats, Flags]:
    """Predictions for the test rows, and the splits too near to singular to trust."""
    size = Z.shape[2]
    out, refit = np.zeros((len(splits.test_rows), 1)), np.zeros(len(splits.repeat), np.bool_)
    A, shift, spare = np.empty((size, size)), np.empty(size), np.empty(size)
    for b in range(len(Z)):
        z, e = Z[b], residuals[b]
        for s in range(splits.first[b], splits.first[b + 1]):
            start, stop = splits.change_start[s], splits.change_start[s + 1]
            rows, weights = splits.change_rows[start:stop], splits.change_weights[start:stop]
            for j in range(size):
                shift[j] = 0.0
            if _drops_few(weights, size):
                pivot = _shift_by_rows(shift, z, e, rows, A, spare)
            else:
                reweighted_gram(A, z, rows, weights)
                for k in range(len(rows)):
                    add_scaled(shift, (weights[k] - 1) * e[rows[k]], z[rows[k]])
                pivot = cholesky(A, size)
                solve(A, shift)
            refit[s] = not pivot > least_pivot[b]
            for t in range(splits.test_start[s], splits.test_start[s + 1]):
                row = splits.test_rows[t]
                out[t, 0] = y[b, row] - e[row] + dot(shift, z[row])
    return out, refit


@leaf
def _drops_few(weights: Ints, size: int) -> bool:
    if len(weights) >= size:
        return False
    total = 0
    for weight in weights:
        total += weight
    return total == 0


@leaf
def _shift_by_rows(
    shift: Floats, Z: Floats, e: Floats, rows: Ints, A: Floats, spare: Floats
) -> float:
    """Woodbury's form, with an equation for each dropped row. One row gives e / (1 - leverage)."""
    errors = spare[: len(rows)]
    for i in range(len(rows)):
        errors[i] = e[rows[i]]
        for j in range(i + 1):
            A[i, j] = -dot(Z[rows[i]], Z[rows[j]])
        A[i, i] += 1
    pivot = cholesky(A, len(rows))
    solve(A, errors)
    for i in range(len(rows)):
        add_scaled(shift, -errors[i], Z[rows[i]])
    return pivot
