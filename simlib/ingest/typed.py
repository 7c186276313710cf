"""Giving each column of a raw table its type."""

from typing import Any

import numpy as np
import pandas as pd

from simlib.core.words import listing
from simlib.errors import InputError
from simlib.ingest.column_types import typed_columns
from simlib.ingest.dates import where
from simlib.ingest.encoding import float_columns, is_plain_number, natively_typed
from simlib.ingest.file_options import Format, plain
from simlib.ingest.numerals import ERROR


def typed_frame(
    raw: pd.DataFrame, written: Format, separator: str | None, group: Any, notes: list[str]
) -> pd.DataFrame:
    """Type the columns of text. A group's labels stay as they are written: `07` is not `7`."""
    if written.decimal not in (None, ".", ","):
        raise InputError(f"decimal: '{written.decimal}' is neither '.' nor ','")
    columns: dict[Any, Any] = {}
    text: list[Any] = list(raw.columns)
    if separator is None:  # a frame, whose columns have types
        columns = dict(raw.items())
        others = [name for name, each in columns.items() if not is_plain_number(each.dtype)]
        columns |= {name: natively_typed(raw[name].infer_objects()) for name in others}
        text = [name for name in others if pd.api.types.is_string_dtype(columns[name].dtype)]
    if group in text:
        text.remove(group)
        labels = raw[group].astype("str").str.strip()
        columns[group] = labels.mask(labels.str.fullmatch(f"(?i)|{ERROR}"))
    columns |= typed_columns(raw[text], written, separator, notes)
    words = [name for name, each in columns.items() if each.dtype == "str"]
    spelt = {name: _one_spelling(columns[name]) for name in words}
    if merged := [f"'{name}'" for name in words if spelt[name].nunique() < columns[name].nunique()]:
        notes.append(
            f"Spellings that differ only in case or spacing are merged, in {listing(merged, 12)}."
        )
    columns |= spelt
    frame = pd.DataFrame({name: columns[name] for name in raw.columns}, raw.index)
    for name in [name for name, each in frame.dtypes.items() if each.kind == "M"]:
        _note_far_dates(frame[name], notes)
    return _finite(frame, notes)


def _note_far_dates(dates: pd.Series, notes: list[str]) -> None:
    if (far := (dates.dt.year < 1000) | (dates.dt.year > 2200)).any():
        first = f"{dates[far].iloc[0].isoformat()[:10]} at {where(dates, far.idxmax())}"
        notes.append(
            f"Dates that look like placeholders are read as written: {far.sum():,} (the first: "
            f"{first}). Empty them if they stand for no date."
        )


def _one_spelling(column: pd.Series) -> pd.Series:
    first: dict[str, str] = {}
    spelling = {each: first.setdefault(plain(each), each) for each in column.dropna().unique()}
    return column if len(first) == len(spelling) else column.map(spelling)


def _finite(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    names, values = float_columns(frame)
    if (infinite := np.isinf(values)).any():
        row, place = np.argwhere(infinite)[0]
        notes.append(
            f"Infinite values are read as missing: {infinite.sum():,} (the first: "
            f"{where(frame[names[place]], frame.index[row])})."
        )
        frame[names] = frame[names].mask(infinite)
    return frame
