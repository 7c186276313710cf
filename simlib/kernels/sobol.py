"""Scrambled Sobol points: a random linear scramble and a digital shift (Matousek 1998)."""

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats
from simlib.kernels.compile import kernel

Words = NDArray[np.uint32]


@kernel
def points(directions: Words, random: Words, quantiles: Floats) -> Floats:
    """Nets x points x dimensions, uniform or, given 2^16 `quantiles`, mapped through them.

    `directions` is digits x dimensions, and `random` is nets x (digits + 1) x dimensions.
    """
    digits, dimensions = directions.shape
    out = np.empty((len(random), 1 << digits, dimensions))
    scrambled, state = np.empty_like(directions), np.empty(dimensions, np.uint32)
    for net in range(len(random)):
        scrambled[:] = 0
        for digit in range(digits):
            bit = 1 << (31 - digit)
            for k in range(digit, digits):
                for j in range(dimensions):
                    column = bit | (random[net, digit, j] & (bit - 1))
                    scrambled[k, j] ^= column if directions[k, j] & bit else 0
        for j in range(dimensions):
            state[j] = random[net, digits, j]
        for i in range(1 << digits):
            k = 0  # in Gray-code order, the next point differs by one direction
            while k < digits - 1 and (i >> k) & 1:
                k += 1
            for j in range(dimensions):
                word = state[j]
                state[j] = word ^ scrambled[k, j]
                if len(quantiles):
                    out[net, i, j] = quantiles[word >> np.uint32(16)]
                else:
                    out[net, i, j] = (word + 0.5) * 2.0**-32
    return out
