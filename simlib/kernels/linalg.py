"""Dense algebra on matrices too small for a LAPACK call to pay."""

import numpy as np

from simlib.core.arrays import Floats, Ints
from simlib.kernels.compile import helper, leaf

_BLAS_PAYS_FROM = 1500  # multiplications
_ROWS_AT_ONCE = 256


@leaf
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@leaf
def add_scaled(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(source)):
        target[i] += factor * source[i]


@leaf
def copy(target: Floats, source: Floats) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@leaf
def set_identity(A: Floats) -> None:
    for i in range(len(A)):
        for j in range(len(A)):
            A[i, j] = 0.0
        A[i, i] = 1.0


@leaf
def transpose(target: Floats, source: Floats) -> None:
    """Fill `target` from the leading columns of `source`."""
    for i in range(target.shape[0]):
        for j in range(target.shape[1]):
            target[i, j] = source[j, i]


@leaf
def cholesky(A: Floats, size: int) -> float:
    """Factor the leading block's lower triangle in place. Returns the least pivot, 0 on failure."""
    least = np.inf
    for j in range(size):
        known = A[j, :j]
        pivot = A[j, j] - dot(known, known)
        if not pivot > 0:
            return 0.0
        least = min(least, pivot)
        A[j, j] = np.sqrt(pivot)
        scale = 1 / A[j, j]
        for i in range(j + 1, size):
            A[i, j] = (A[i, j] - dot(known, A[i])) * scale
    return least


@leaf
def least_share(L: Floats) -> float:
    """From a Cholesky factor: the least share of a diagonal entry that its pivot kept."""
    least = 1.0
    for j in range(len(L)):
        least = min(least, L[j, j] ** 2 / dot(L[j, : j + 1], L[j]))
    return least


@leaf
def solve_lower(L: Floats, x: Floats) -> None:
    for i in range(len(x)):
        x[i] = (x[i] - dot(x[:i], L[i])) / L[i, i]


@leaf
def solve_upper(L: Floats, x: Floats) -> None:
    """Solve with the transpose of L."""
    for i in range(len(x) - 1, -1, -1):
        x[i] /= L[i, i]
        add_scaled(x, -x[i], L[i, :i])


@leaf
def solve(L: Floats, x: Floats) -> None:
    """Solve with L L', in place."""
    solve_lower(L, x)
    solve_upper(L, x)


@leaf
def orthonormalise(columns: Floats, L: Floats, negligible: float) -> tuple[float, int]:
    """Modified Gram-Schmidt, in place, so that the old columns are L times the new.

    A column that keeps no more than `negligible` of its length is zeroed. Returns the smallest
    share that any other kept, and the rank.
    """
    least, rank = 1.0, 0
    for j in range(len(L)):
        column = columns[j]
        before = np.sqrt(dot(column, column))
        for k in range(j):
            L[j, k] = dot(columns[k], column)
            add_scaled(column, -L[j, k], columns[k])
        after = np.sqrt(dot(column, column))
        if not np.isfinite(after):
            return 0.0, 0
        if after > negligible * before:
            least, rank = min(least, after / before), rank + 1
            L[j, j], scale = after, 1 / after
        else:
            L[j, j], scale = 1.0, 0.0
        for i in range(len(column)):
            column[i] *= scale
    return least, rank


@helper
def reweighted_gram(A: Floats, Z: Floats, rows: Ints, weights: Ints) -> None:
    """A = I + sum of (weight - 1) z z' over the changed rows: a whitened Gram matrix, downdated."""
    size = len(A)
    set_identity(A)
    if len(rows) * size * size < _BLAS_PAYS_FROM:
        for k in range(len(rows)):
            z = Z[rows[k]]
            for i in range(size):
                factor = (weights[k] - 1) * z[i]
                for j in range(size):
                    A[i, j] += factor * z[j]
        return
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        count = min(_ROWS_AT_ONCE, len(rows) - start)
        plain, scaled = np.empty((count, size)), np.empty((count, size))
        for k in range(count):
            row, factor = rows[start + k], weights[start + k] - 1
            for j in range(size):
                plain[k, j] = Z[row, j]
                scaled[k, j] = factor * Z[row, j]
        product = np.dot(plain.T, scaled)
        for i in range(size):
            add_scaled(A[i], 1.0, product[i])
