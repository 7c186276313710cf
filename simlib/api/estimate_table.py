"""The table that `simlib.estimate` returns."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks


class Row(NamedTuple):
    scheme: str
    estimate: float
    lower: float
    upper: float
    p_value: float
    metric: str
    learner: str
    fits: int
    smallest_fold: int
    largest_fold: int
    undefined_folds: int
    failure: str | None
    warning: str | None
    chosen: str | None  # last, since the column is left out where nothing was chosen


_NAMES, _TYPES = pd.Index(Row._fields), list(Row.__annotations__.values())
_USUAL_NAMES = _NAMES[:-1]
_NUMBERS = {kind: [at for at, own in enumerate(_TYPES) if own is kind] for kind in (float, int)}
_TEXTS = [at for at, own in enumerate(_TYPES) if own not in _NUMBERS]


def as_frame(rows: Sequence[Row]) -> pd.DataFrame:
    """From ready blocks, since `pd.DataFrame(rows)` takes longer than most estimates do."""
    columns = list(zip(*rows, strict=True))
    names = _NAMES if any(columns[-1]) else _USUAL_NAMES
    blocks = [(_text(columns[at]).copy(), np.array([at])) for at in _TEXTS if at < len(names)]
    for kind, places in _NUMBERS.items():
        blocks.append((np.array([columns[at] for at in places], kind), np.array(places)))
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(len(rows)), names.view())


@lru_cache(256)
def _text(values: tuple[str | None, ...]) -> Any:
    return pd.array(values, "str") if any(values) else np.array([values], object)
