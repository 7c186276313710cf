"""Array names, and helpers for runs of unequal length stored end to end."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Which = slice | Ints  # some datasets of a batch


def starts_of(sizes: Ints) -> Ints:
    """Where each run starts, and then the total length."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def owners(starts: Ints) -> Ints:
    """The run that each element is in."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def run_means(values: Floats, starts: Ints) -> Floats:
    """The mean of each run. No run may be empty."""
    return np.add.reduceat(values, starts[:-1]) / np.diff(starts)


def known_run_means(values: Floats, starts: Ints) -> Floats:
    """The mean of each run's values that are not NaN."""
    known = ~np.isnan(values)
    return run_means(np.where(known, values, 0), starts) / run_means(known.astype(float), starts)
