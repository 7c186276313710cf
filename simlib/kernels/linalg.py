"""Dense algebra on matrices too small for a LAPACK call to pay."""

import numpy as np

from simlib.core.arrays import Floats
from simlib.kernels.compile import leaf, routine
from simlib.kernels.lanes import WIDTH, load, load_one, multiply_add, spread, store, total


@leaf
def dot(a: Floats, b: Floats) -> float:
    """Over the length of `a`."""
    whole, result = len(a) & -WIDTH, 0.0
    if whole:
        sums = load(a, 0) * load(b, 0)
        for i in range(WIDTH, whole, WIDTH):
            sums = multiply_add(load(a, i), load(b, i), sums)
        result = total(sums)
    for i in range(len(a) & (WIDTH - 1)):
        result += a[np.uint64(whole + i)] * b[np.uint64(whole + i)]
    return result


@leaf
def long_dot(a: Floats, b: Floats) -> float:
    """`dot` with four running sums, which do not wait for each other."""
    whole = len(a) & -(4 * WIDTH)
    first = second = third = fourth = spread(0.0)
    for i in range(0, whole, 4 * WIDTH):
        first = multiply_add(load(a, i), load(b, i), first)
        second = multiply_add(load(a, i + WIDTH), load(b, i + WIDTH), second)
        third = multiply_add(load(a, i + 2 * WIDTH), load(b, i + 2 * WIDTH), third)
        fourth = multiply_add(load(a, i + 3 * WIDTH), load(b, i + 3 * WIDTH), fourth)
    return total((first + second) + (third + fourth)) + dot(a[whole:], b[whole:])


@leaf
def add_scaled(target: Floats, factor: float, source: Floats) -> None:
    """Over the length of `source`."""
    whole = len(source) & -WIDTH
    for i in range(0, whole, WIDTH):
        store(target, i, multiply_add(spread(factor), load(source, i), load(target, i)))
    for i in range(len(source) & (WIDTH - 1)):
        target[np.uint64(whole + i)] += factor * source[np.uint64(whole + i)]


@leaf
def set_scaled(target: Floats, factor: float, source: Floats) -> None:
    """Over the length of `source`."""
    whole = len(source) & -WIDTH
    for i in range(0, whole, WIDTH):
        store(target, i, spread(factor) * load(source, i))
    for i in range(len(source) & (WIDTH - 1)):
        target[np.uint64(whole + i)] = factor * source[np.uint64(whole + i)]


@leaf
def copy(target: Floats, source: Floats) -> None:
    set_scaled(target, 1.0, source)


@routine
def transpose(target: Floats, source: Floats, rows: int, columns: int) -> None:
    """Fill the leading `rows` x `columns` of `target`."""
    for i in range(rows):
        for j in range(columns):
            target[i, j] = source[j, i]


@routine
def cholesky(A: Floats, size: int) -> float:
    """Factor the leading block's lower triangle in place. Returns the least pivot, 0 on failure.

    The diagonal is left as its reciprocal, which spares every solve its divisions.
    """
    least = np.inf
    for j in range(size):
        known = A[j, :j]
        pivot = A[j, j] - dot(known, known)
        if not pivot > 0:
            return 0.0
        least = min(least, pivot)
        scale = A[j, j] = 1 / np.sqrt(pivot)
        for i in range(j + 1, size):
            A[i, j] = (A[i, j] - dot(known, A[i])) * scale
    return least


@routine
def least_share(L: Floats, size: int) -> float:
    """From a Cholesky factor: the least share of a diagonal entry that its pivot kept."""
    least = 1.0
    for j in range(size):
        least = min(least, 1 / (1 + L[j, j] ** 2 * dot(L[j, :j], L[j])))
    return least


@routine
def solve_lower(L: Floats, x: Floats, size: int) -> None:
    for i in range(size):
        x[i] = (x[i] - dot(x[:i], L[i])) * L[i, i]


@routine
def solve_upper(L: Floats, x: Floats, size: int) -> None:
    """Solve with the transpose of L."""
    for i in range(size - 1, -1, -1):
        x[i] *= L[i, i]
        add_scaled(x, -x[i], L[i, :i])


@leaf
def solve(L: Floats, x: Floats, size: int) -> None:
    """Solve with L L', in place."""
    solve_lower(L, x, size)
    solve_upper(L, x, size)


@routine
def eliminate(x: Floats, A: Floats, size: int) -> float:
    """Solve for x[1 : size + 1], given A's lower triangle with the right side in column 0.

    Returns the least pivot. A is padded, and Gauss-Jordan steps touch only its whole vectors,
    which for one small system is several times faster than Cholesky's method.
    """
    least, width = np.inf, A.shape[1]
    for j in range(size, 0, -1):
        if not A[j, j] > 0:
            return 0.0
        least, x[j] = min(least, A[j, j]), 1 / A[j, j]
        for at in range(0, j, WIDTH):
            row = spread(-x[j]) * load(A, j * width + at)
            for i in range(max(at, 1), j):
                store(
                    A,
                    i * width + at,
                    multiply_add(load_one(A, j * width + i), row, load(A, i * width + at)),
                )
            for i in range(j + 1, size + 1):
                store(
                    A,
                    i * width + at,
                    multiply_add(load_one(A, i * width + j), row, load(A, i * width + at)),
                )
    for j in range(1, size + 1):
        x[j] *= A[j, 0]
    return least


@routine
def orthonormalise(columns: Floats, L: Floats, negligible: float) -> tuple[float, int]:
    """Modified Gram-Schmidt, in place. L becomes the factor that `cholesky` would give.

    A column that keeps no more than `negligible` of its length is zeroed. Returns the smallest
    share that any other kept, and the rank.
    """
    least, rank = 1.0, 0
    for j in range(len(L)):
        column = columns[j]
        before = np.sqrt(long_dot(column, column))
        for k in range(j):
            L[j, k] = long_dot(columns[k], column)
            add_scaled(column, -L[j, k], columns[k])
        after, L[j, j] = np.sqrt(long_dot(column, column)), 0.0
        if not np.isfinite(after):
            return 0.0, 0
        if after > negligible * before:
            least, rank, L[j, j] = min(least, after / before), rank + 1, 1 / after
        set_scaled(column, L[j, j], column)
    return least, rank
