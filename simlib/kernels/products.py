"""Columns that are products of other columns."""

import numpy as np

from simlib.core.arrays import Floats, Ints
from simlib.kernels.compile import kernel


@kernel
def products(table: Floats, factors: Ints) -> Floats:
    """Rows x terms. `factors` is factors x terms, and lists each term's columns of `table`."""
    out = np.ones((len(table), factors.shape[1]))
    for i in range(len(table)):
        row, source = out[i], table[i]
        for f in range(len(factors)):
            columns = factors[f]
            for t in range(len(row)):
                row[t] *= source[np.uint64(columns[t])]
    return out
