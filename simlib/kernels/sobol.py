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
                target, source, words = scrambled[k], directions[k], random[net, digit]
                for j in range(dimensions):
                    target[j] ^= (bit | (words[j] & (bit - 1))) * ((source[j] & bit) != 0)
        for j in range(dimensions):
            state[j] = random[net, digits, j]
        for i in range(1 << digits):
            k = 0  # in Gray-code order, the next point differs by one direction
            while k < digits - 1 and (i >> k) & 1:
                k += 1
            point, direction = out[net, i], scrambled[k]
            if len(quantiles):
                for j in range(dimensions):
                    point[j] = quantiles[np.uint64(state[j]) >> np.uint64(16)]
            else:
                for j in range(dimensions):
                    point[j] = (state[j] + 0.5) * 2.0**-32
            for j in range(dimensions):
                state[j] ^= direction[j]
    return out
