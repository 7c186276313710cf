"""Matrix products in 8 x 8 tiles. Sizes are padded to multiples of 8.

A strip is as many rows of a tile as stay in registers: all eight with AVX-512, and otherwise four.
The sums are the same either way.
"""

import numpy as np
from llvmlite.binding import get_host_cpu_features
from numpy.typing import NDArray

from simlib.compiling.decorators import helper, leaf, routine
from simlib.compiling.simd.lanes import (
    WIDTH,
    Lanes,
    load,
    load_one,
    multiply_add,
    prefetch,
    spread,
    store,
)
from simlib.core.arrays import Floats, Ints

Tile = tuple[Lanes, ...]
Singles = NDArray[np.float32]
Numbers = Floats | Singles
_HAS_AVX512 = get_host_cpu_features().get("avx512f", False)
_STRIP = 8 if _HAS_AVX512 else 4
_STAYS_IN_CACHE = 2000  # numbers
STREAMS = 32  # long rows that the processor can fetch ahead side by side
_ROWS_AT_ONCE = 128  # so that the rows stay in cache from one tile to the next


@leaf
def padded(size: int) -> int:
    return -(-size // WIDTH) * WIDTH


@helper
def aligned_empty(rows: int, columns: int) -> Floats:
    """An empty matrix that starts on a cache line, since a load across two costs double."""
    flat = np.empty(rows * columns + WIDTH)
    skip = -np.int64(flat.ctypes.data // 8) % WIDTH
    return flat[skip : skip + rows * columns].reshape(rows, columns)


@helper
def aligned_zeros(rows: int, columns: int) -> Floats:
    out = aligned_empty(rows, columns)
    out.fill(0.0)
    return out


@helper
def square(size: int) -> Floats:
    """A square matrix of zeros, padded to whole tiles."""
    return aligned_zeros(padded(size), padded(size))


@leaf
def _empty_strip(like: Numbers) -> Tile:
    zero = spread(like.dtype.type(0))
    if _HAS_AVX512:
        return zero, zero, zero, zero, zero, zero, zero, zero
    return zero, zero, zero, zero


@leaf
def _add_four(sums: Tile, A: Numbers, at: int, stride: int, b: Lanes) -> Tile:
    return (
        multiply_add(load_one(A, at), b, sums[0]),
        multiply_add(load_one(A, at + stride), b, sums[1]),
        multiply_add(load_one(A, at + 2 * stride), b, sums[2]),
        multiply_add(load_one(A, at + 3 * stride), b, sums[3]),
    )


@leaf
def _add_outer(strip: Tile, A: Numbers, at: int, stride: int, b: Lanes) -> Tile:
    """Add to each row of a strip an element of A times b."""
    top = _add_four(strip, A, at, stride, b)
    if _HAS_AVX512:
        return top + _add_four(strip[4:], A, at + 4 * stride, stride, b)
    return top


@leaf
def _product_strip(
    A: Numbers, at: int, row_step: int, term_step: int, B: Numbers, b_at: int, terms: int
) -> Tile:
    strip, width = _empty_strip(B), B.shape[1]
    for k in range(terms):
        strip = _add_outer(strip, A, at + k * term_step, row_step, load(B, b_at + k * width))
    return strip


@leaf
def product_tile(
    A: Numbers, at: int, row_step: int, term_step: int, B: Numbers, b_at: int, terms: int
) -> Tile:
    """Eight rows of A, or with the steps swapped of its transpose, times eight columns of B."""
    top = _product_strip(A, at, row_step, term_step, B, b_at, terms)
    if _HAS_AVX512:
        return top
    return top + _product_strip(A, at + _STRIP * row_step, row_step, term_step, B, b_at, terms)


@leaf
def store_tile(out: Numbers, at: int, tile: Tile) -> None:
    for r in range(len(tile)):
        store(out, at + r * out.shape[1], tile[r])


@leaf
def add_tile(out: Numbers, at: int, factor: float | np.float32, tile: Tile) -> None:
    for r in range(len(tile)):
        place = at + r * out.shape[1]
        store(out, place, multiply_add(spread(factor), tile[r], load(out, place)))


@leaf
def tiled_rows(rows: int) -> int:
    """How many rows `multiply` takes in tiles. Up to three left over are quicker one by one."""
    return (rows + 4) & -WIDTH


@routine
def multiply(out: Floats, A: Floats, B: Floats, rows: int, inner: int) -> None:
    """Write the leading `rows` of the product A B, over the leading `inner` terms, to `out`."""
    width, stride = B.shape[1], A.shape[1]
    tiled = tiled_rows(rows)
    at_once = _ROWS_AT_ONCE if width <= 64 else STREAMS
    for k in range(0, inner, at_once):
        terms = min(at_once, inner - k)
        for j in range(0, width, WIDTH):
            for i in range(0, min(tiled, rows), _STRIP):
                tile = _product_strip(A, i * stride + k, stride, 1, B, k * width + j, terms)
                if k:
                    add_tile(out, i * width + j, 1.0, tile)
                else:
                    store_tile(out, i * width + j, tile)
            for i in range(tiled, rows):
                sums = _row_product(A, i * stride + k, B, k * width + j, terms)
                store(out, i * width + j, sums + load(out, i * width + j) if k else sums)


@routine
def add_gram_rows(
    out: Floats, places: Ints, some: Ints, Z: Floats, rows: Ints, factors: Floats, scratch: Floats
) -> None:
    """Add some rows of the sum of factor z z' over `rows` of Z: row j to `out[places[j]]`."""
    width = Z.shape[1]
    for start in range(0, len(rows), STREAMS):
        own = rows[start : start + STREAMS]
        for first in range(0, len(some), _STRIP):
            targets = some[first : first + _STRIP]
            for k in range(len(own)):
                for r in range(len(targets)):
                    scratch[k, r] = factors[start + k] * Z[own[k], targets[r]]
            for j in range(0, width, WIDTH):
                tile = _empty_strip(Z)
                for k in range(len(own)):
                    tile = _add_outer(tile, scratch, k * WIDTH, 1, load(Z, own[k] * width + j))
                for r in range(_STRIP):
                    if r < len(targets):
                        at = places[targets[r]] * width + j
                        store(out, at, load(out, at) + tile[r])


@leaf
def _row_product(A: Floats, at: int, B: Floats, column: int, terms: int) -> Lanes:
    width, whole = B.shape[1], terms & -4
    first = second = third = fourth = spread(0.0)
    for k in range(0, whole, 4):
        b = k * width + column
        first = multiply_add(load_one(A, at + k), load(B, b), first)
        second = multiply_add(load_one(A, at + k + 1), load(B, b + width), second)
        third = multiply_add(load_one(A, at + k + 2), load(B, b + 2 * width), third)
        fourth = multiply_add(load_one(A, at + k + 3), load(B, b + 3 * width), fourth)
    for k in range(whole, terms):
        first = multiply_add(load_one(A, at + k), load(B, k * width + column), first)
    return (first + second) + (third + fourth)


@routine
def add_rows(out: Floats, A: Floats, rows: Ints, factors: Floats) -> None:
    """Add some rows of A to `out`, each times its factor."""
    width, whole = A.shape[1], A.shape[1] & -(4 * WIDTH)
    for j in range(0, whole, 4 * WIDTH):
        a, b = load(out, j), load(out, j + WIDTH)
        c, d = load(out, j + 2 * WIDTH), load(out, j + 3 * WIDTH)
        for k in range(len(rows)):
            factor, at = load_one(factors, k), rows[k] * width + j
            a = multiply_add(factor, load(A, at), a)
            b = multiply_add(factor, load(A, at + WIDTH), b)
            c = multiply_add(factor, load(A, at + 2 * WIDTH), c)
            d = multiply_add(factor, load(A, at + 3 * WIDTH), d)
        for step, sums in enumerate((a, b, c, d)):
            store(out, j + step * WIDTH, sums)
    for j in range(whole, width, WIDTH):
        a, b = load(out, j), spread(0.0)
        for k in range(len(rows)):
            a, b = b, multiply_add(load_one(factors, k), load(A, rows[k] * width + j), a)
        store(out, j, a + b)


@leaf
def clear(A: Floats) -> None:
    for at in range(0, A.size, WIDTH):
        store(A, at, spread(0.0))


@routine
def gram(A: Floats, Z: Floats, weighted: Floats) -> None:
    """The lower triangle of Z' `weighted`, which is Z or else Z with its rows scaled."""
    clear(A)
    add_gram(A, Z, weighted)


@routine
def add_gram(A: Floats, Z: Floats, weighted: Floats) -> None:
    width = Z.shape[1]
    for start in range(0, len(Z), _ROWS_AT_ONCE):
        at, count = start * width, min(_ROWS_AT_ONCE, len(Z) - start)
        for i in range(0, width, WIDTH):
            for j in range(0, i + 1, WIDTH):
                tile = product_tile(Z, at + i, 1, width, weighted, at + j, count)
                add_tile(A, i * width + j, 1.0, tile)


@routine
def reweighted_gram(A: Floats, Z: Floats, rows: Ints, weights: Ints) -> None:
    """The lower triangle of I + sum of (weight - 1) z z': a whitened Gram matrix, downdated."""
    width = Z.shape[1]
    clear(A)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some, their = rows[start : start + _ROWS_AT_ONCE], weights[start : start + _ROWS_AT_ONCE]
        for row in some[: len(some) * (Z.size > _STAYS_IN_CACHE)]:
            for j in range(0, width, WIDTH):
                prefetch(Z, row * width + j)
        for i in range(0, width, _STRIP):
            for j in range(0, i + 1, WIDTH):
                tile = _empty_strip(Z)
                for k in range(len(some)):
                    scaled = spread(their[k] - 1.0) * load(Z, some[k] * width + j)
                    tile = _add_outer(tile, Z, some[k] * width + i, 1, scaled)
                add_tile(A, i * width + j, 1.0, tile)
    for i in range(width):
        A[i, i] += 1
