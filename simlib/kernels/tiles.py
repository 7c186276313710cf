"""Matrix products in 8 x 8 tiles that stay in registers. Sizes are padded to multiples of 8."""

import numpy as np

from simlib.core.arrays import Floats, Ints
from simlib.kernels.compile import helper, leaf, routine
from simlib.kernels.lanes import WIDTH, Lanes, load, load_one, multiply_add, spread, store

Tile = tuple[Lanes, ...]
_ROWS_AT_ONCE = 256  # so that the rows stay in cache from one tile to the next


@leaf
def padded(size: int) -> int:
    return -(-size // WIDTH) * WIDTH


@helper
def aligned_zeros(rows: int, columns: int) -> Floats:
    """Starts on a cache line. A load that straddles two costs twice as much."""
    flat = np.zeros(rows * columns + WIDTH)
    skip = -np.int64(flat.ctypes.data // 8) % WIDTH
    return flat[skip : skip + rows * columns].reshape(rows, columns)


@leaf
def empty_tile() -> Tile:
    zero = spread(0.0)
    return zero, zero, zero, zero, zero, zero, zero, zero


@leaf
def _add_outer(tile: Tile, A: Floats, at: int, stride: int, b: Lanes) -> Tile:
    return (
        multiply_add(load_one(A, at), b, tile[0]),
        multiply_add(load_one(A, at + stride), b, tile[1]),
        multiply_add(load_one(A, at + 2 * stride), b, tile[2]),
        multiply_add(load_one(A, at + 3 * stride), b, tile[3]),
        multiply_add(load_one(A, at + 4 * stride), b, tile[4]),
        multiply_add(load_one(A, at + 5 * stride), b, tile[5]),
        multiply_add(load_one(A, at + 6 * stride), b, tile[6]),
        multiply_add(load_one(A, at + 7 * stride), b, tile[7]),
    )


@routine
def multiply(out: Floats, A: Floats, B: Floats, rows: int, inner: int) -> None:
    """The leading `rows` of A B, over the leading `inner` terms."""
    width, stride = B.shape[1], A.shape[1]
    for j in range(0, width, WIDTH):
        for i in range(0, rows, WIDTH):
            tile = empty_tile()
            for k in range(inner):
                tile = _add_outer(tile, A, i * stride + k, stride, load(B, k * width + j))
            for r in range(WIDTH):
                store(out, (i + r) * width + j, tile[r])


@routine
def reweighted_gram(A: Floats, Z: Floats, rows: Ints, weights: Ints) -> None:
    """The lower triangle of I + sum of (weight - 1) z z': a whitened Gram matrix, downdated."""
    width = Z.shape[1]
    for at in range(0, width * width, WIDTH):
        store(A, at, spread(0.0))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some, their = rows[start : start + _ROWS_AT_ONCE], weights[start : start + _ROWS_AT_ONCE]
        for i in range(0, width, WIDTH):
            for j in range(0, i + 1, WIDTH):
                tile = empty_tile()
                for k in range(len(some)):
                    scaled = spread(their[k] - 1.0) * load(Z, some[k] * width + j)
                    tile = _add_outer(tile, Z, some[k] * width + i, 1, scaled)
                for r in range(WIDTH):
                    at = (i + r) * width + j
                    store(A, at, load(A, at) + tile[r])
    for i in range(width):
        A[i, i] += 1
