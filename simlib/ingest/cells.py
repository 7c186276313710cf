"""Telling numbers, dates and categories apart. What could be read two ways is an error."""

import pandas as pd

from simlib.errors import InputError

# Missing only among numbers or dates. In a column of words, each of these is a word.
GAPS = {
    "",
    "na",
    "n/a",
    "nan",
    "nat",
    "null",
    "none",
    "missing",
    "#n/a",
    "<na>",
    ".",
    "?",
    "-",
    "--",
    "–",
    "—",
    r"\n",
}
_GROUPING = "[ '\u00a0\u202f\u2019]"
_DATES = [
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%Y/%m/%d",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d/%b/%Y",
    "%d/%B/%Y",
    "%b/%d/%Y",
    "%B/%d/%Y",
    "%d/%b/%y",
]
_LIKE_A_DATE = (
    r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:$|[ T])"
    r"|\d{1,2}[- ][A-Za-z]{3,9}[- ,]+\d{2,4}|[A-Za-z]{3,9} \d{1,2},? \d{4})"
)
_CLOCKS = ["", "/%H:%M", "/%H:%M:%S", "/%I:%M/%p", "/%I:%M:%S/%p"]


def where(column: pd.Series, label: object) -> str:
    return f"{column.index.name or 'row'} {label}, column '{column.name}'"


def _filled(column: pd.Series) -> pd.Series:
    return column[column.notna() & ~column.str.casefold().isin(GAPS)]


def _bare(cells: pd.Series) -> pd.Series:
    """Without currency and per cent signs, and with any minus as a hyphen."""
    cells = cells.str.replace(r"^([-+−(]?)[$€£]\s*|\s*[$€£%]$", r"\1", regex=True).str.replace(
        "−", "-"
    )
    return cells.str.replace(r"^\((.*)\)$", r"-\1", regex=True)


def _is_number(cells: pd.Series, decimal: str) -> pd.Series:
    point, other = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:(?:{other}|{_GROUPING})\d{{3}})+)"
    return cells.str.fullmatch(rf"[-+]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?")


def decimal_mark(columns: list[pd.Series], separator: str | None) -> str:
    """The one mark that the whole table uses."""
    evidence, doubtful = {".": 0, ",": 0}, []
    for column in columns:
        cells = _bare(_filled(column))
        point, comma = _is_number(cells, "."), _is_number(cells, ",")
        if (point | comma).mean() > 0.5:
            evidence["."] += int((point & ~comma).sum())
            evidence[","] += int((comma & ~point).sum())
            both = cells[point & comma & cells.str.contains("[.,]" if separator == ";" else ",")]
            doubtful += [f"{where(column, label)}: '{cell}'" for label, cell in both[:1].items()]
    if doubtful and not any(evidence.values()):
        raise InputError(f"{doubtful[0]} may have decimals or thousands. Say which with --decimal.")
    return max(evidence, key=evidence.__getitem__)


def typed(column: pd.Series, decimal: str) -> pd.Series:
    """A column of text as numbers, as dates, or as it is with empty cells missing."""
    cells = _filled(column)
    if len(cells):
        bare = _bare(cells)
        numeric = _is_number(bare, decimal)
        if numeric.all():
            digits = bare.str.replace(
                f"{_GROUPING}|[{',' if decimal == '.' else '.'}]", "", regex=True
            )
            return digits.str.replace(",", ".").astype(float).reindex(column.index)
        if (dates := _dates(cells)) is not None:
            return dates.reindex(column.index)
        other = _is_number(bare, "," if decimal == "." else ".")
        if (numeric | other).mean() > 0.5 and bare[numeric | other].nunique() > 5:
            label = numeric.idxmin()
            raise InputError(
                f"{where(column, label)}: '{cells.get(label)}' is not a number like the others. "
                "Correct it, empty it, or leave the column out with --drop."
            )
    return column.mask(column == "")


def _dates(cells: pd.Series) -> pd.Series | None:
    if cells.str.match(_LIKE_A_DATE).mean() <= 0.5:
        return None
    slashed = cells.str.replace(r"[-., ]+", "/", regex=True)
    readings = [
        pd.to_datetime(
            cells.where(cells.str.match(r"\d{4}-")), format="ISO8601", errors="coerce", utc=True
        )
    ]
    for layout in [date + clock for clock in _CLOCKS for date in _DATES]:
        if pd.to_datetime(slashed[:5], format=layout, errors="coerce").notna().any():
            readings.append(pd.to_datetime(slashed, format=layout, errors="coerce", utc=True))
    whole = [each for each in readings if each.notna().all()]
    if not whole:
        label = max(readings, key=lambda each: each.count()).isna().idxmax()
        raise InputError(
            f"{where(cells, label)}: '{cells.get(label)}' is not a date like the others"
        )
    for other in whole[1:]:
        if (differs := other != whole[0]).any():
            label = differs.idxmax()
            raise InputError(
                f"{where(cells, label)}: '{cells.get(label)}' may have the day or the month first. "
                "Write dates as 2024-12-31."
            )
    return whole[0].dt.tz_localize(None)
