"""Finding each row's time, from the values and not the column names."""

import calendar
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from simlib.advisor.similarity import MOST_COLUMNS
from simlib.errors import InputError
from simlib.ingest.prepare import Table

_YEARS, _FEWEST_TIMES = (1700, 2100), 4
_MONTHS = {calendar.month_abbr[number].lower(): number for number in range(1, 13)}
# The highest value of each part of a year, and its length in months and in days.
_PARTS = {(12,): (1, 0), (365, 366): (0, 1), (52, 53): (0, 7), (4,): (3, 0)}


class Time(NamedTuple):
    kind: Literal["dates", "numbers", "order"]
    sources: list[Any]  # the user's columns, the coarsest first
    values: pd.Series


def candidates(table: Table) -> list[Time]:
    """Return the possible times: dates in one column or several, years, and even counts."""
    free = table.rows.drop(columns=[table.target, table.group], errors="ignore")
    dates = [name for name, dtype in free.dtypes.items() if dtype.kind == "M"]
    found = [Time("dates", [name], free[name]) for name in dates]
    numbers = _as_numbers(free.iloc[:, :MOST_COLUMNS].sort_index())
    for name, column in numbers.items():
        if are_years(column) and (not (column % 1 > 0).any() or is_series(column)):
            parts = free[[name, *_finer_parts(numbers.drop(columns=name))]]
            alone = Time("numbers", [name], free[name])
            found.append(from_parts(parts) if parts.shape[1] > 1 else alone)
        elif _YEARS[0] * 100 <= column.min() and (packed := _unpacked(column)) is not None:
            found.append(Time("dates", [name], packed))
        elif name in table.features and column.is_monotonic_increasing and is_series(column):
            found.append(Time("numbers", [name], free[name]))
    found = [each for each in found if each.values.count() > 0.9 * len(free)]
    found = [each for each in found if each.values.nunique() >= _FEWEST_TIMES]
    return sorted(found, key=lambda each: (not is_series(each.values), each.kind != "dates"))


def are_years(column: pd.Series) -> bool:
    return bool(_YEARS[0] <= column.min() and column.max() <= _YEARS[1])


def _as_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """The numeric columns, and those with names of months converted to numbers."""
    found = {}
    for name, column in frame.items():
        if column.dtype.kind in "iuf":
            found[name] = column.astype(float)
        elif column.dtype.kind == "O" and column.nunique() <= len(_MONTHS):
            found[name] = column.astype("str").str[:3].str.lower().map(_MONTHS).astype(float)
    return pd.DataFrame(found, frame.index).dropna(axis=1, how="all")


def _finer_parts(numbers: pd.DataFrame) -> Iterator[Any]:
    """Yield the columns that hold a month, quarter, week or day, by their range and evenness."""

    def running_to(highest: tuple[int, ...]) -> list[Any]:
        ends = numbers.loc[:, (numbers.min() == 1) & numbers.max().isin(highest)]
        return [
            name
            for name, column in ends.items()
            if column.nunique() == column.max()
            and column.value_counts().max() <= 2 * len(column) / column.max()
        ][:1]

    for highest in _PARTS:
        if names := running_to(highest):
            yield from names + (running_to((31,)) if highest == (12,) else [])
            return


def from_parts(parts: pd.DataFrame) -> Time:
    """Build dates from a year, then a month, quarter, week or day, and then perhaps a day."""
    numbers = _as_numbers(parts).reindex(columns=parts.columns)
    year, part, *day = (numbers[name] for name in parts)
    if not (are_years(year) and part.between(1, 366).any()) or day[1:]:
        raise InputError("time: give the year, then its month, quarter, week or day, then the day")
    fitting = min(highest for highest in _PARTS if part.max() <= highest[-1] or highest[0] == 365)
    months, days = (1, 0) if day else _PARTS[fitting]
    start = ((year - 1970) * 12 + months * (part - 1)).to_numpy().astype("M8[M]")
    offset = (day[0] - 1 if day else days * (part - 1)).to_numpy().astype("m8[D]")
    return Time("dates", list(parts), pd.Series((start + offset).astype("M8[s]"), parts.index))


def _unpacked(column: pd.Series) -> pd.Series | None:
    """Read numbers such as 201504 and 20150430 as dates, or return None."""
    if column.hasnans or (column % 1 > 0).any() or column.max() > (_YEARS[1] + 1) * 10_000:
        return None
    form = "%Y%m" if column.max() < 1e6 else "%Y%m%d"
    dates = pd.to_datetime(column.astype(int).astype("str"), format=form, errors="coerce")
    return None if dates.hasnans else dates


def is_series(times: pd.Series) -> bool:
    """Whether there is one row for each time, and the times are mostly evenly spaced."""
    steps = times.dropna().sort_values().diff().dropna()
    is_usual = abs(steps - steps.median()) < 0.15 * steps.median()
    return bool(times.nunique() > 0.95 * len(times) and is_usual.mean() > 0.7)


def is_calendar_series(time: Time) -> bool:
    is_calendar = time.kind == "dates" or (time.kind == "numbers" and are_years(time.values))
    return is_calendar and is_series(time.values)


def row_order(table: Table) -> Time:
    index = table.rows.index.sort_values()
    return Time("order", [], pd.Series(np.arange(1, len(index) + 1), index))


def waves(table: Table, groups: pd.Series) -> list[Time]:
    """Find the columns that number the visits: they recur across groups, and rise within each."""
    rows = table.rows.sort_index()
    return [
        Time("numbers", [name], rows[name])
        for name, column in _as_numbers(rows[table.features[:MOST_COLUMNS]]).items()
        if _FEWEST_TIMES <= column.nunique() <= 2 * groups.value_counts().max()
        and (column.groupby(groups).diff().dropna() > 0).mean() > 0.98
    ]
