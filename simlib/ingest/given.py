"""The user's X and y, in any container whose rows scikit-learn can index."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints
from simlib.errors import InputError
from simlib.ingest.checked_arrays import check_one_per_row, in_pandas, numbers
from simlib.ingest.encoding import Encoding

MOST_DENSE_VALUES = 200_000_000


@dataclass(frozen=True)
class Given:
    """The data arguments of `simlib.estimate`, as the user passed them."""

    X: Any
    y: Any
    groups: Any = None
    time: Any = None
    sample_weight: Any = None
    params: Mapping[str, Any] | None = None

    @cached_property
    def fit_params(self) -> dict[str, Any]:
        """The further arguments of the model's `fit`: `params` and the weights."""
        if not isinstance(self.params, Mapping | None):
            raise InputError("params must be a dict of arguments for the model's fit")
        found = dict(self.params or {})
        if self.sample_weight is not None and "sample_weight" in found:
            raise InputError("sample_weight is given twice: by itself, and in params")
        if (weights := found.pop("sample_weight", self.sample_weight)) is not None:
            found["sample_weight"] = numbers(weights, "sample_weight")
            check_one_per_row(found["sample_weight"], "sample_weight", len(self.y))
        return found

    def check_rows(self, n: int) -> None:
        if (shape := shape_of(self.X))[:1] != (n,):
            raise InputError(f"X has shape {shape} but y has {n} values: give a y for each row")

    @cached_property
    def frame(self) -> pd.DataFrame | None:
        """X in pandas, if it is any library's frame or column."""
        X = in_pandas(self.X)
        return pd.DataFrame(X) if isinstance(X, pd.DataFrame | pd.Series) else None

    @cached_property
    def encoded(self) -> tuple[Encoding, Floats] | None:
        """The encoding and compact matrix of X, or None if X is not a data frame."""
        return None if self.frame is None else Encoding.of(self.frame.infer_objects())

    @property
    def width(self) -> int:
        """The number of columns after one-hot encoding. A list of texts counts as 1."""
        with suppress(InputError):
            if self.encoded:
                return self.encoded[0].width
        return math.prod(getattr(self._indexable, "shape", ())[1:])

    def numbers(self, gaps: bool) -> Floats:
        """X as a dense matrix of floats. `gaps` is whether missing values are allowed."""
        X = self.X
        if self.encoded:
            X = self.encoded[0].one_hot(self.encoded[1])
        elif hasattr(X, "toarray"):
            if (values := X.shape[0] * X.shape[1]) > MOST_DENSE_VALUES:
                raise InputError(
                    f"only scikit-learn's estimators accept a sparse X, and as a dense matrix it "
                    f"would have {values:,} numbers; the limit is {MOST_DENSE_VALUES:,}"
                )
            X = X.toarray()
        found = numbers(X, "X", gaps)
        if found.ndim > 2 or not found.size:
            raise InputError(f"X has shape {found.shape}: it needs rows, and at least one column")
        return found.reshape(len(found), -1)

    def rows(self, rows: Ints) -> Any:
        return _take(self._indexable, rows)

    def pairs(self, rows: Ints, train: Ints) -> Any:
        """The block of a precomputed kernel for these rows against the training rows."""
        X = self._indexable
        if len(getattr(X, "shape", ())) != 2 or X.shape[0] != X.shape[1]:
            raise InputError("the estimator takes a precomputed matrix, so X must be square")
        if self.frame is not None:
            return self.frame.iloc[rows, train]
        return X[np.ix_(rows, train)]

    def outcomes(self, rows: Ints, values: NDArray[Any]) -> Any:
        """These rows of y in the user's own container, or `values` if those differ from them."""
        own = _take(self.y, rows)
        return own if np.array_equal(np.ravel(own), values) else values

    @property
    def has_index(self) -> bool:
        return isinstance(self.y, pd.Series)

    def params_of(self, rows: Ints) -> dict[str, Any]:
        """The fit's parameters, with any that has a value per row cut to these rows."""
        return {
            name: _take(value, rows) if shape_of(value)[:1] == (len(self.y),) else value
            for name, value in self.fit_params.items()
        }

    @cached_property
    def _indexable(self) -> Any:
        """X in a form that can be indexed by row. A 1-D X of numbers becomes one column."""
        X = self.X
        if hasattr(X, "tocsr"):
            return X.tocsr()
        if isinstance(X, list | tuple | range) or len(np.shape(X)) == 1:
            with suppress(ValueError):  # ragged rows are for the estimator to make sense of
                texts = isinstance(next(iter(X)), str)  # which as an array can be huge
                if not texts and (values := np.asarray(X)).dtype.kind in "biuf":
                    return values[:, None] if values.ndim == 1 else values
        return X


def shape_of(values: Any) -> tuple[int, ...]:
    """The shape of an array or frame, or the length of a list, whose rows may be ragged."""
    return (len(values),) if isinstance(values, list | tuple) else np.shape(values)


def _take(values: Any, rows: Ints) -> Any:
    if type(values) is np.ndarray:
        return values[rows]
    if isinstance(values, pd.DataFrame | pd.Series):
        return values.take(rows)
    from sklearn.utils import _safe_indexing  # which is public, despite its name

    return _safe_indexing(values, rows)
