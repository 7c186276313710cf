"""Makes a table from numbers, and picks the part of it that a page shows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from simlib.report.blocks import Table
from simlib.report.measured import Measured
from simlib.report.wording import digits, number, points, rate


class Share(float):
    """A number that is shown as a percentage."""


class FineShare(Share):
    """A number that is shown as a percentage with one decimal."""


class Points(float):
    """A number that is shown in hundredths, to about two digits."""


class MeasuredShare(Measured):
    """A number that is shown as a percentage with its error."""


def _shown(value: Any) -> str:
    if isinstance(value, Measured):
        return number(value, 100, "%", 2) if isinstance(value, MeasuredShare) else number(value)
    if isinstance(value, Points):
        return points(value)
    if isinstance(value, Share):
        return rate(value, int(0 < abs(value) < 0.095 or isinstance(value, FineShare)))
    if isinstance(value, float):
        return digits(value, 2)
    return value if isinstance(value, str) else f"{value:,}"


def table_of(
    name: str,
    caption: str,
    rows: list[dict[str, Any]],
    text_columns: int = 1,
    shown: Sequence[str] = (),
) -> Table:
    """Make a table from rows that map its columns to values. A value's type decides its format."""

    def values(row: dict[str, Any]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in row.items():
            if isinstance(value, Measured):
                found |= {key: value.value, f"{key}: standard error": value.mcse}
            else:
                found[key] = 100 * value if isinstance(value, Points) else value
        return found

    header, texts = list(rows[0] if rows else []), [list(map(_shown, row.values())) for row in rows]
    full = pd.DataFrame(map(values, rows))
    return Table(name, caption, header, texts, full, text_columns, shown=shown)


class Excerpt(NamedTuple):
    header: list[str]
    groups: dict[str, list[list[str]]]  # rows under their headings
    text_columns: int
    note: str  # says what is left out


def excerpt(table: Table) -> Excerpt:
    """Return the columns and rows of a table that a page shows.

    All columns of names but the last become headings, so a row's name stays beside its numbers. A
    long table keeps whole groups of rows, evenly spaced from the first to the last.
    """
    columns = [table.header.index(name) for name in table.shown if name in table.header]
    columns = columns or list(range(len(table.header)))
    texts = sum(index < table.text_columns for index in columns)
    leading = max(texts - 1, 0) if texts < len(columns) else 0
    groups: dict[str, list[list[str]]] = {}
    for row in table.rows:
        names = (f"n = {row[i]}" if table.header[i] == "n" else row[i] for i in columns[:leading])
        groups.setdefault(", ".join(names), []).append([row[i] for i in columns[leading:]])
    headings, note = list(groups), ""
    if len(table.rows) > table.most_rows:
        kept = max(1, table.most_rows // max(map(len, groups.values())))
        spots = (round(i * (len(headings) - 1) / max(kept - 1, 1)) for i in range(kept))
        groups = {headings[spot]: groups[headings[spot]][: table.most_rows] for spot in spots}
        note = f"{sum(map(len, groups.values()))} of {len(table.rows):,} rows are shown."
    return Excerpt([table.header[i] for i in columns[leading:]], groups, texts - leading, note)
