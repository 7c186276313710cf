"""From a raw table to an outcome and features, with a note of every decision."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.datasets import Dataset
from simlib.core.kind import Task
from simlib.errors import InputError, suggest
from simlib.ingest.arrays import holds_numbers
from simlib.ingest.cells import decimal_mark, typed, where
from simlib.ingest.encoding import MEASURED, Encoding, natively_typed
from simlib.ingest.files import plain, read_file

FEWEST_ROWS, MOST_CLASSES, MOST_VALUES = 10, 100, 50_000_000


@dataclass(frozen=True)
class Roles:
    """What the user says about the columns."""

    target: str
    group: str | None = None
    time: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()  # even if they look like identifiers
    task: Task | None = None
    decimal: str | None = None


@dataclass
class Table:
    frame: pd.DataFrame  # typed; only the rows and columns in use
    target: Any
    group: Any
    time: Any
    features: list[Any]
    encoding: Encoding
    data: Dataset  # with the compact matrix
    class_names: list[Any]
    notes: list[str] = field(default_factory=list)


def load_table(source: str | Path | pd.DataFrame, roles: Roles) -> Table:
    if isinstance(source, pd.DataFrame):
        return _prepare(source.reset_index(drop=True), roles)
    try:
        raw = read_file(Path(source), roles.target)
        return _prepare(raw if raw.attrs.get("separator") else raw.reset_index(drop=True), roles)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _prepare(raw: pd.DataFrame, roles: Roles) -> Table:
    names: dict[str, Any] = {}
    for name in raw.columns:
        if plain(name) in names:
            raise InputError(f"two columns are named '{name}'")
        names[plain(name)] = name

    def find(wanted: str | None) -> Any:
        if wanted is not None and plain(wanted) not in names:
            raise InputError(
                f"there is no column '{wanted}'. {suggest(wanted, map(str, raw.columns))}"
            )
        return None if wanted is None else names[plain(wanted)]

    target, group, time = special = list(map(find, (roles.target, roles.group, roles.time)))
    dropped, kept, notes = list(map(find, roles.drop)), list(map(find, roles.keep)), []
    special = [name for name in special if name is not None]
    if len({*special, *dropped}) < len(special) + len(set(dropped)):
        raise InputError("the target, the group, the time and dropped columns must all differ")
    if raw.attrs.get("header_line", 1) > 1:
        notes.append(
            f"The header is on line {raw.attrs['header_line']}; what is above it is skipped."
        )
    notes += [f"Column '{name}' is left out, as asked." for name in dropped]
    frame = _typed_frame(raw.drop(columns=dropped), roles.decimal, group, notes)
    frame = _with_an_outcome(frame, target, special, notes)
    if time is not None:
        if frame[time].dtype.kind not in "iufM":
            raise InputError(f"the time column '{time}' must hold numbers or dates")
        frame = frame.sort_values(time, kind="stable")
    features = [
        name
        for name in frame
        if name not in special and (name in kept or _is_useful(frame[name], notes))
    ]
    if not features:
        raise InputError(" ".join(["no column is left to predict from.", *notes]))
    frame = frame[[*features, *special]]
    if copies := int(frame.duplicated([*features, target]).sum()):
        notes.append(
            f"{copies:,} rows repeat an earlier row, and are kept. If they are copies of one case "
            "they leak across folds: remove them, or name a --group."
        )
    encoding, X = Encoding.of(frame[features])
    if (values := len(frame) * encoding.width) > MOST_VALUES:
        raise InputError(f"the encoded table has {values:,} numbers; the limit is {MOST_VALUES:,}")
    y, classes = _outcome(frame[target], roles.task, notes)
    structure = {"groups": group, "time": time}
    columns = {
        role: pd.factorize(frame[name], sort=role == "time")[0].astype(np.int64)
        for role, name in structure.items()
        if name is not None
    }
    labels = np.array(classes) if classes else None
    data = Dataset(X, y, len(classes), columns=columns, labels=labels)
    return Table(frame, target, group, time, features, encoding, data, classes, notes)


def _typed_frame(
    raw: pd.DataFrame, decimal: str | None, group: Any, notes: list[str]
) -> pd.DataFrame:
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal: '{decimal}' is neither '.' nor ','")
    frame = raw.infer_objects()
    for name in frame:
        frame[name] = natively_typed(frame[name])
    text = {
        name: column.astype("str").str.strip()
        for name, column in frame.items()
        if column.dtype == object or pd.api.types.is_string_dtype(column.dtype)
    }
    mark = decimal or decimal_mark(
        [c for name, c in text.items() if name != group], raw.attrs.get("separator")
    )
    for name, column in text.items():
        frame[name] = column = column.mask(column == "") if name == group else typed(column, mark)
        if column.dtype == "str":
            spelling = column.groupby(column.map(plain, na_action="ignore")).transform("first")
            if merged := column.nunique() - spelling.nunique():
                notes.append(
                    f"In '{name}', {merged} spellings that differ only in case or spacing are "
                    "merged."
                )
                frame[name] = spelling
    return frame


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


def _is_useful(column: pd.Series, notes: list[str]) -> bool:
    distinct, filled = column.nunique(), column.count()
    if column.nunique(dropna=False) < 2 or (distinct < 2 and column.dtype.kind in "iufmM"):
        notes.append(f"Column '{column.name}' never varies, and is left out.")
        return False
    if column.dtype.kind in "iuf":
        whole = distinct == filled == len(column) and not (column % 1).any()
        named = re.search(r"(^|[\W_])(id|index|key|no|nr)$|^unnamed|^column \d", plain(column.name))
        identifier = whole and bool(named or column.max() - column.min() + 1 == distinct)
    else:
        identifier = (
            column.dtype.kind not in "bmM" and distinct > 0.9 * filled and distinct >= FEWEST_ROWS
        )
    if identifier:
        notes.append(
            f"Column '{column.name}' looks like an identifier, and is left out; --keep uses it."
        )
    elif column.dtype.kind not in MEASURED:
        counts = column.value_counts()
        if len(lone := counts.index[counts == 1]):
            notes.append(
                f"In '{column.name}', categories with a single row: {len(lone)}, such as "
                f"'{lone[0]}'."
            )
    return not identifier


def _outcome(
    column: pd.Series, task: Task | None, notes: list[str]
) -> tuple[np.ndarray, list[Any]]:
    numeric, counts = holds_numbers(column), column.value_counts().loc[lambda each: each > 0]
    if len(counts) < 2:
        raise InputError(f"the target '{column.name}' is constant: always {counts.index[0]}")
    if task == "regression" or (task is None and numeric and len(counts) > 2):
        if column.dtype.kind not in "biuf" or not np.isfinite(column.to_numpy(float)).all():
            raise InputError(f"regression needs finite numbers in the target '{column.name}'")
        if task is None and len(counts) <= 10:
            notes.append(
                f"The target has only {len(counts)} values. It is taken as a number; --task "
                "classification takes it as classes."
            )
        return np.array(column, float), []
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
    codes, classes = pd.factorize(column, sort=True)
    return codes.astype(np.int64), list(classes)
