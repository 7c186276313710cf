"""Turning a raw table into a target and features, with a note of every decision."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from simlib.core.arrays import Floats
from simlib.core.datasets import Dataset
from simlib.core.kind import Task
from simlib.core.words import listing
from simlib.errors import InputError, suggest
from simlib.ingest.checked_arrays import holds_numbers, outcome_codes
from simlib.ingest.dates import where
from simlib.ingest.encoding import Encoding
from simlib.ingest.features import useful_columns
from simlib.ingest.file_options import Format, plain
from simlib.ingest.raw_table import read_file, read_frame
from simlib.ingest.typed import typed_frame

FEWEST_ROWS, MOST_CLASSES, MOST_VALUES = 10, 100, 50_000_000


@dataclass(frozen=True)
class Roles:
    """The user's options for what each column is."""

    target: str
    group: str | None = None
    time: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()  # as features, though they look like identifiers or have a role
    task: Task | None = None


@dataclass(frozen=True)
class Table:
    """A cleaned table, with the roles of its columns and the notes made while reading it."""

    rows: pd.DataFrame  # typed, in time order, with the columns that are left out too
    target: Any
    features: list[Any]
    class_names: list[Any]
    notes: list[str]
    group: Any = None
    time: Any = None
    kept: Sequence[Any] = ()

    @property
    def frame(self) -> pd.DataFrame:
        """The columns that are in use, with text as their names and the rows numbered from 0."""
        names = dict.fromkeys([*self.features, self.target, self.group, self.time])
        used = self.rows[[name for name in names if name is not None]]
        return used.rename(columns=str).reset_index(drop=True)

    @property
    def encoding(self) -> Encoding:
        return self._encoded[0]

    @cached_property
    def _encoded(self) -> tuple[Encoding, Floats]:
        encoding, compact = Encoding.of(self.rows[self.features])
        if (values := len(compact) * encoding.width) > MOST_VALUES:
            raise InputError(
                f"the encoded table has {values:,} numbers; the limit is {MOST_VALUES:,}"
            )
        return encoding, compact

    @cached_property
    def data(self) -> Dataset:
        """The table as a dataset, with one column for each feature."""
        columns = {
            role: pd.factorize(self.rows[name], sort=role == "time")[0].astype(np.int64)
            for role, name in {"groups": self.group, "time": self.time}.items()
            if name is not None
        }
        outcome, classes = self.rows[self.target], self.class_names
        if not classes:
            return Dataset(self._encoded[1], np.array(outcome, float), columns=columns)
        y = pd.Index(classes).get_indexer(pd.Index(outcome.tolist())).astype(np.int64)
        return Dataset(self._encoded[1], y, len(classes), columns=columns, labels=np.array(classes))

    def in_time(self, name: Any) -> Self:
        return replace(self, rows=self.rows.sort_values(name, kind="stable"), time=name)

    def without(self, names: list[Any]) -> Self:
        """The table without these features. Their columns stay in `rows`."""
        return replace(self, features=[each for each in self.features if each not in names])

    def with_column(self, name: str, values: Any) -> tuple[Self, str]:
        """Add a column that is not a feature, and return the table and the column's free name."""
        while name in self.rows:
            name += "_"
        added = pd.Series(values, self.rows.index, name=name)
        return replace(self, rows=pd.concat([self.rows, added], axis=1)), name


def load_table(source: Any, roles: Roles, written: Format | None = None) -> Table:
    """Read and clean a table from a path, or from a frame of pandas or polars."""
    written = written or Format()
    if not isinstance(source, str | PathLike):
        return _prepare(read_frame(source), roles, written)
    try:
        return _prepare(read_file(Path(source), roles.target, written), roles, written)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def column_finder(columns: pd.Index, has_header: bool = True) -> Callable[[Any], Any]:
    """Return a function that finds a column by its name, ignoring case and spacing."""
    names: dict[str, Any] = {}
    for name in columns:
        if plain(name) in names:
            raise InputError(f"two columns are named '{name}'")
        names[plain(name)] = name
    if not has_header:
        names |= {str(place): name for place, name in enumerate(columns, 1)}

    def find(wanted: Any) -> Any:
        if wanted is not None and plain(wanted) not in names:
            raise InputError(f"there is no column '{wanted}'. {suggest(wanted, map(str, columns))}")
        return None if wanted is None else names[plain(wanted)]

    return find


def _prepare(raw: pd.DataFrame, roles: Roles, written: Format) -> Table:
    about, raw.attrs = raw.attrs, {}  # or pandas would copy them for each column
    notes, separator = about["notes"], about.get("separator")
    find = column_finder(raw.columns, written.header)
    target, group, time = special = list(map(find, (roles.target, roles.group, roles.time)))
    dropped, kept = list(map(find, roles.drop)), list(map(find, roles.keep))
    special = [name for name in special if name is not None]
    if len({*special, *dropped}) < len(special) + len(set(dropped)):
        raise InputError("the target, the group, the time and dropped columns must all differ")
    if dropped:
        notes.append(f"Left out, as asked: {listing((repr(each) for each in dropped), 12)}.")
    is_text = separator is not None
    frame = typed_frame(raw.drop(columns=dropped), written, separator, group, notes)
    if is_text and not about.get("quotes_na"):
        frame[target] = _without_bare_na(frame[target])
    frame = _with_an_outcome(frame, target, special, notes)
    if time is not None and frame[time].dtype.kind not in "iufM":
        raise InputError(f"the time column '{time}' must hold numbers or dates")
    others = frame.drop(columns=[name for name in special if name == target or name not in kept])
    if not (features := useful_columns(others, kept, notes)):
        raise InputError(" ".join(["no column is left to predict from.", *notes]))
    has_classes = _has_classes(frame[target], roles.task, notes)
    labels = raw[target][frame.index].astype("str") if has_classes and is_text else None
    if labels is not None and labels.str.fullmatch(r"-?\d{1,15}").all():
        frame[target] = frame[target].astype(np.int64)
    classes = _in_order(frame[target]) if has_classes else []
    table = Table(frame, target, features, classes, notes, group, kept=kept)
    return table if time is None else table.in_time(time)


def _in_order(target: pd.Series) -> list[Any]:
    """List the classes in the order that `estimate` gives them."""
    codes = outcome_codes(target, "classification")[0]
    return target.iloc[np.unique(codes, return_index=True)[1]].tolist()


def _without_bare_na(target: pd.Series) -> pd.Series:
    """Read `NA` as missing, as R writes it, except among two-letter codes such as `EU`."""
    if target.dtype != "str" or target.dropna().str.fullmatch("[A-Z]{2}").all():
        return target
    return target.mask(target == "NA")


def _with_an_outcome(
    frame: pd.DataFrame, target: Any, special: list[Any], notes: list[str]
) -> pd.DataFrame:
    frame = frame.dropna(how="all")
    if lacking := int(frame[target].isna().sum()):
        first = where(frame[target], frame[target].isna().idxmax())
        notes.append(f"Rows without a target are left out: {lacking:,} (the first: {first}).")
        frame = frame[frame[target].notna()]
    for name in special:
        if frame[name].isna().any():
            raise InputError(f"{where(frame[name], frame[name].isna().idxmax())} is empty")
    if len(frame) < FEWEST_ROWS:
        raise InputError(f"only {len(frame)} rows have a target; at least {FEWEST_ROWS} are needed")
    return frame


def _has_classes(column: pd.Series, task: Task | None, notes: list[str]) -> bool:
    numeric, counts = holds_numbers(column), column.value_counts().loc[lambda each: each > 0]
    if len(counts) < 2:
        raise InputError(f"the target '{column.name}' is constant: always {counts.index[0]}")
    if task == "regression" or (task is None and numeric and len(counts) > 2):
        if column.dtype.kind not in "biuf":
            raise InputError(f"regression needs numbers in the target '{column.name}'")
        if task is None and len(counts) <= 10:
            notes.append(
                f"The target has only {len(counts)} values. It is taken as a number; --task "
                "classification takes it as classes."
            )
        return False
    if numeric and len(counts) > 2 and (column % 1).any():
        raise InputError(
            f"the target '{column.name}' holds fractions, but the learner, metric or task is for "
            "classes"
        )
    if len(counts) > MOST_CLASSES:
        raise InputError(
            f"the target '{column.name}' has {len(counts):,} classes; the limit is {MOST_CLASSES}"
        )
    if counts.min() < 2:
        row = where(column, (column == counts.index[-1]).idxmax())
        raise InputError(
            f"class '{counts.index[-1]}' has a single row ({row}), so no fit can both learn it and "
            "be tested on it. Merge it with another class, or remove the row."
        )
    return True
