"""Running the lasso's kernel."""

from collections.abc import Sequence

import numpy as np

from simlib.core.arrays import Floats, Ints
from simlib.core.splits import Splits
from simlib.kernels import lasso
from simlib.kernels.active_set import CROWDED, Penalty


def search(
    data: Floats,
    intercept: bool,
    penalties: Sequence[Penalty],
    starts: Floats,
    start_of: Ints,
    splits: Splits,
) -> tuple[Floats, Ints, Floats]:
    """`lasso.fit` with enough room. With a penalty on squares, slopes can outnumber the rows."""
    table = np.array(penalties)
    most_active = (data.shape[1] + 2) * (2 if table[:, 1].any() else 1)
    while True:
        found = lasso.fit(data, intercept, table, starts, start_of, splits, most_active)
        if most_active >= data.shape[2] or CROWDED not in found[1]:
            return found
        most_active *= 2
