"""A table's feature columns as one matrix of numbers, and back."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from simlib.core.arrays import Floats
from simlib.errors import InputError

MOST_LEVELS = 1000
_DAY = pd.Timedelta(days=1)


@dataclass(frozen=True)
class Encoding:
    """In the compact matrix a category is its level's number, and a date is in days."""

    names: list[Any]
    dtypes: list[Any]
    levels: list[pd.Index | None]  # a gap is a level of its own

    @classmethod
    def of(cls, features: pd.DataFrame) -> tuple[Self, Floats]:
        levels: list[pd.Index | None] = []
        compact = np.empty(features.shape)
        for j, (name, column) in enumerate(features.items()):
            found = None
            if column.dtype.kind == "M":
                compact[:, j] = (column.dt.tz_localize(None) - pd.Timestamp(0)) / _DAY
            elif column.dtype.kind in "biuf":
                compact[:, j] = column.to_numpy(float, na_value=np.nan)
            else:
                compact[:, j], found = column.factorize(use_na_sentinel=False)
            if found is not None and len(found) > MOST_LEVELS:
                raise InputError(
                    f"column '{name}' has {len(found):,} categories; the limit is {MOST_LEVELS:,}"
                )
            if np.isinf(compact[:, j]).any():
                raise InputError(f"column '{name}' holds an infinite value")
            levels.append(None if found is None else pd.Index(found))
        return cls(list(features.columns), list(features.dtypes), levels), compact

    @property
    def width(self) -> int:
        return sum(1 if each is None else len(each) for each in self.levels)

    def one_hot(self, compact: Floats) -> Floats:
        """A column for each level. One that no training row has is constant, and has no effect."""
        if all(each is None for each in self.levels):
            return compact
        parts = [
            compact[..., j, None]
            if levels is None
            else compact[..., j, None] == np.arange(len(levels))
            for j, levels in enumerate(self.levels)
        ]
        return np.concatenate(parts, axis=-1, dtype=float)

    def frame(self, compact: Floats) -> pd.DataFrame:
        """For a pipeline that expects the table's own columns."""
        columns: dict[Any, Any] = {}
        for name, dtype, levels, values in zip(
            self.names, self.dtypes, self.levels, compact.T, strict=True
        ):
            if levels is not None:
                columns[name] = pd.Series(levels.take(values.astype(int)), dtype=dtype)
            elif dtype.kind == "M":
                columns[name] = pd.to_datetime(values, unit="D").round("s")
            else:
                columns[name] = pd.Series(values).astype(dtype)
        return pd.DataFrame(columns)
