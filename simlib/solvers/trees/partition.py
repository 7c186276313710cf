"""A stable partition of a list of rows, eight at a time, by a flag for each row."""

import numpy as np

from simlib.compiling.decorators import routine
from simlib.compiling.inlining import never_inline
from simlib.compiling.simd.gathers import copy_block
from simlib.solvers.trees.tree_data import BLOCK, Marks, Rows

# For each mask, the positions of its ones and then of its zeros.
_ONES_FIRST = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, stable=True).astype(np.uint8)


@routine
def partition(rows: Rows, start: int, stop: int, marks: Marks, marked: int, others: int) -> None:
    """Copy the marked rows of `rows[start:stop]` to `marked` and on, and the rest to `others`.

    `marked` may equal `start`, and a negative `others` drops those rows. Up to `BLOCK` places after
    each range are read or overwritten, so they must hold row numbers that are no longer needed.
    """
    never_inline()
    for at in range(start, stop, BLOCK):
        mask = 0
        for k in range(BLOCK):
            mask += marks[rows[np.uint64(at + k)]] << k
        if others >= 0:
            others += copy_block(rows, at, others, _ONES_FIRST, 255 - mask)
        marked += copy_block(rows, at, marked, _ONES_FIRST, mask)
