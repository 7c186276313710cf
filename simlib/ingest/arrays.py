"""Arrays that a user hands over in Python, checked."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from simlib.core.arrays import Ints
from simlib.core.kind import Task
from simlib.errors import InputError


def row_codes(values: ArrayLike | None, name: str, n: int) -> Ints | None:
    """Codes from 0, in the values' order."""
    if values is None:
        return None
    if np.shape(values) != (n,):
        raise InputError(f"{name} has shape {np.shape(values)}: give one for each of the {n} rows")
    codes = pd.factorize(np.asarray(values), sort=True)[0]
    if codes.min() < 0:
        raise InputError(f"{name} is missing in row {codes.argmin()}")
    return codes.astype(np.int64)


def row_times(values: ArrayLike | None, n: int) -> Ints | None:
    if values is not None and pd.api.types.infer_dtype(np.asarray(values)) == "string":
        try:  # other spellings do not sort as text, and 01/02/2024 is ambiguous
            values = pd.to_datetime(pd.Series(np.asarray(values)), format="ISO8601", utc=True)
        except ValueError as error:
            raise InputError("time must hold numbers, dates, or text such as 2024-12-31") from error
    return row_codes(values, "time", n)


def features_and_labels(
    X: ArrayLike, y: ArrayLike, task: Task, gaps: bool
) -> tuple[np.ndarray, np.ndarray, int]:
    features, labels = _numbers(X, "X", gaps), np.asarray(y)
    features = features[:, None] if features.ndim == 1 else features
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if features.ndim != 2 or labels.shape != features.shape[:1]:
        raise InputError(
            f"X has shape {features.shape} and y {labels.shape}: give a y for each row"
        )
    if len(labels) < 2 or not features.size:
        raise InputError("X needs at least two rows and one column")
    if task == "regression":
        return features, _numbers(labels, "y"), 0
    codes, classes = pd.factorize(labels, sort=True)
    if codes.min() < 0:
        raise InputError(f"y is missing in row {codes.argmin()}")
    if len(classes) < 2:
        raise InputError(f"y has the single class '{classes[0]}'")
    if labels.dtype.kind == "f" and len(classes) > 2 and (labels % 1).any():
        raise InputError("y holds fractions, but the learner or the metric is for classes")
    return features, codes.astype(np.int64), len(classes)


def _numbers(values: ArrayLike, name: str, gaps: bool = False) -> np.ndarray:
    try:
        array = np.array(values, dtype=float, order="C", ndmin=1, copy=None)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from error
    if np.isinf(array).any() if gaps else not np.isfinite(array).all():
        bad = np.isinf(array) if gaps else ~np.isfinite(array)
        hint = ". A `standardised` learner fills gaps inside each split." * (
            name == "X" and not gaps
        )
        raise InputError(f"{name} is missing or infinite in row {np.argwhere(bad)[0, 0]}{hint}")
    return array if array.flags.writeable else array.copy()  # or each kernel would compile again
