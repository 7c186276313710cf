"""An exponential that vectorises. The C library's is a call, which keeps a loop scalar."""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from simlib.kernels.compile import ordered_leaf

_LOG2_HIGH, _LOG2_LOW = 0.693147180369123816490, 1.90821492927058770002e-10
_TAYLOR = tuple(1 / math.factorial(k) for k in range(12, -1, -1))


@intrinsic
def _float_with_bits(context: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(types.float64))

    return types.float64(types.int64), emit


@ordered_leaf
def exp(x: float) -> float:
    """Accurate to 1e-15 relative. The argument is clipped to +-700."""
    x = min(max(x, -700.0), 700.0)
    doublings = np.floor(x * (1 / math.log(2)) + 0.5)
    rest = (x - doublings * _LOG2_HIGH) - doublings * _LOG2_LOW
    series = 0.0
    for term in _TAYLOR:
        series = series * rest + term
    return series * _float_with_bits((np.int64(np.int32(doublings)) + 1023) << 52)
