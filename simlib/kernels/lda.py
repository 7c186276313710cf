"""Linear discriminant analysis for every split, from one factorisation of each dataset.

Rows are whitened by the full within-class scatter. With z a row less its class mean, and d the
move of a class mean, a split's scatter is  I + sum (w - 1) z z' - sum count d d'.
"""

import numpy as np

from simlib.core.arrays import Flags, Floats, Ints
from simlib.core.splits import Splits
from simlib.kernels.compile import kernel, leaf
from simlib.kernels.linalg import (
    add_scaled,
    cholesky,
    copy,
    dot,
    orthonormalise,
    reweighted_gram,
    solve,
    solve_lower,
    solve_upper,
    transpose,
)


@kernel
def factorise(X: Floats, y: Ints, classes: int) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """For each dataset: Z, whitened class means, counts, discriminants and conditioning.

    A class's discriminant is its intercept followed by its slopes.
    """
    datasets, n, p = X.shape
    Z, means = np.empty((datasets, n, p)), np.zeros((datasets, classes, p))
    counts, conditioning = np.zeros((datasets, classes)), np.empty(datasets)
    discriminants = np.empty((datasets, classes, p + 1))
    columns, L, origins = np.empty((p, n)), np.zeros((p, p)), np.zeros((classes, p))
    for b in range(datasets):
        # Measuring from a row of the same class zeroes a column that is constant within classes.
        for i in range(n):
            c = y[b, i]
            if counts[b, c] == 0:
                copy(origins[c], X[b, i])
            counts[b, c] += 1
            for j in range(p):
                columns[j, i] = X[b, i, j] - origins[c, j]
                means[b, c, j] += columns[j, i]
        for j in range(p):
            for c in range(classes):
                means[b, c, j] /= max(counts[b, c], 1.0)
            for i in range(n):
                columns[j, i] -= means[b, y[b, i], j]
        least, rank = orthonormalise(columns, L, 0.0)
        conditioning[b] = least if rank == p else 0.0
        transpose(Z[b], columns)
        for c in range(classes):
            mean, slopes = means[b, c], discriminants[b, c, 1:]
            for j in range(p):
                mean[j] += origins[c, j] - X[b, 0, j] if counts[b, c] else 0.0
            solve_lower(L, mean)
            for j in range(p):
                slopes[j] = n * mean[j]
            offset = np.log(counts[b, c]) - dot(slopes, mean) / 2
            solve_upper(L, slopes)
            discriminants[b, c, 0] = offset - dot(slopes, X[b, 0])
    return Z, means, counts, discriminants, conditioning


@kernel
def held_out(
    Z: Floats, y: Ints, means: Floats, counts: Floats, least_pivot: Floats, splits: Splits
) -> tuple[Floats, Flags]:
    """Class probabilities for the test rows, and the splits too near to singular to trust."""
    _, classes, p = means.shape
    out, refit = np.zeros((len(splits.test_rows), classes)), np.zeros(len(splits.repeat), np.bool_)
    W, count, offsets = np.empty((p, p)), np.empty(classes), np.empty(classes)
    moved, slopes, point = np.empty((classes, p)), np.empty((classes, p)), np.empty(p)
    for b in range(len(Z)):
        z, labels, centres = Z[b], y[b], means[b]
        for s in range(splits.first[b], splits.first[b + 1]):
            start, stop = splits.change_start[s], splits.change_start[s + 1]
            rows, weights = splits.change_rows[start:stop], splits.change_weights[start:stop]
            copy(count, counts[b])
            _move_means(moved, count, z, labels, rows, weights)
            one_row = len(rows) == 1 and weights[0] == 0
            if one_row:
                kept = count[labels[rows[0]]]
                stretch = (kept + 1) / max(kept, 1.0)
                pivot = 1 - stretch * dot(z[rows[0]], z[rows[0]])
            else:
                reweighted_gram(W, z, rows, weights)
                for c in range(classes):
                    for j in range(p):
                        add_scaled(W[j], -count[c] * moved[c, j], moved[c])
                pivot = cholesky(W, p)
            refit[s] = not pivot > least_pivot[b]
            total = count.sum()
            for c in range(classes):
                mean, slope = moved[c], slopes[c]
                add_scaled(mean, 1.0, centres[c])
                for j in range(p):
                    slope[j] = total * mean[j]
                if one_row:  # Sherman-Morrison
                    add_scaled(slope, stretch * dot(slope, z[rows[0]]) / pivot, z[rows[0]])
                else:
                    solve(W, slope)
                offsets[c] = -dot(slope, mean) / 2
            for t in range(splits.test_start[s], splits.test_start[s + 1]):
                row = splits.test_rows[t]
                for j in range(p):
                    point[j] = z[row, j] + centres[labels[row], j]
                _posterior(out[t], point, slopes, offsets, count)
    return out, refit


@leaf
def _move_means(
    moved: Floats, count: Floats, Z: Floats, y: Ints, rows: Ints, weights: Ints
) -> None:
    for c in range(len(count)):
        for j in range(Z.shape[1]):
            moved[c, j] = 0.0
    for k in range(len(rows)):
        count[y[rows[k]]] += weights[k] - 1
        add_scaled(moved[y[rows[k]]], weights[k] - 1.0, Z[rows[k]])
    for c in range(len(count)):
        scale = 1 / count[c] if count[c] else 0.0
        for j in range(Z.shape[1]):
            moved[c, j] *= scale


@leaf
def _posterior(out: Floats, point: Floats, slopes: Floats, offsets: Floats, count: Floats) -> None:
    top, total = -np.inf, 0.0
    for c in range(len(out)):
        out[c] = offsets[c] + dot(point, slopes[c]) if count[c] else -np.inf
        top = max(top, out[c])
    for c in range(len(out)):
        out[c] = count[c] * np.exp(out[c] - top)
        total += out[c]
    for c in range(len(out)):
        out[c] /= total
