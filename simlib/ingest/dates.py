"""Parsing dates, months, quarters, clock times and durations."""

import pandas as pd

from simlib.errors import InputError
from simlib.ingest.years import in_their_century, is_day_beside_year, like_days

_DAY_FIRST, _MONTH_FIRST = ["%d/%m/%Y", "%d/%m/%y"], ["%m/%d/%Y", "%m/%d/%y"]
_YEAR_FIRST = "%y/%m/%d"
_UNAMBIGUOUS = [
    "%Y/%m/%d",
    *(
        layout.replace("%b", month)
        for layout in ("%d/%b/%Y", "%b/%d/%Y", "%Y/%b/%d", "%d/%b/%y", "%b/%d/%y")
        for month in ("%b", "%B")
    ),
]
_CLOCKS = ["", "/%H:%M", "/%H:%M:%S", "/%H:%M:%S/%f", "/%I:%M/%p", "/%I:%M:%S/%p"]
_MONTHS = ["%Y/%m", "%m/%Y", "%B/%Y", "%b/%Y", "%Y/%B", "%Y/%b", "%YM%m", "%b/%y", "%B/%y"]
_LIKE_A_DATE = (
    r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:$|[ T,])"
    r"|\d{1,4}[-/ ][A-Za-z]{3,9}[-/ ,]+\d{2,4}|[A-Za-z]{3,9}[- ]\d{1,2}[-, ]+\d{2,4})"
)
_WEEKDAY = r"^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? "
_YEAR = r"(?:1[6-9]|2[01])\d\d"
_CLOCK = r"(?i)(-?\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?"
_DURATION = r"(?:-?\d+ days?,? \+?)?\d{1,2}:\d\d:\d\d(?:\.\d+)?"  # as Python and pandas print it
_NEARLY_ALL = 0.9
_FOUR_DIGITS = "Write the years with four digits, or leave the column out with --drop."


def where(column: pd.Series, label: object) -> str:
    """Name a cell for a message, by its line or row and its column."""
    return f"{column.index.name or 'row'} {label}, column '{column.name}'"


def times(cells: pd.Series, day_first: bool | None, notes: list[str]) -> pd.Series | None:
    """The cells as dates, clock times or durations, or None if they are something else."""
    if cells.str.contains(r"\d").mean() <= 0.5:
        return None
    if (found := _clock_times(cells)) is None and (found := _periods(cells, notes)) is None:
        return _dates(cells, day_first, notes)
    return found


def _fault(cells: pd.Series, at: pd.Series, what: str) -> InputError:
    label = at.idxmax()
    return InputError(f"{where(cells, label)}: '{cells.get(label)}' {what}")


def _all_fit(cells: pd.Series, fit: pd.Series, what: str) -> bool:
    """Whether all cells are of this kind. It is an error if only nearly all are."""
    if _NEARLY_ALL <= fit.mean() < 1:
        way_out = "Correct it, empty it, or leave the column out with --drop."
        raise _fault(cells, ~fit, f"is not {what} like the others. {way_out}")
    return bool(fit.all())


def _clock_times(cells: pd.Series) -> pd.Series | None:
    """Parse clock times as hours, so 14:30 is 14.5. With a count of days, they are durations."""
    if cells.str.contains(" day").any():
        fit = _all_fit(cells, cells.str.fullmatch(_DURATION), "a duration")
        return pd.to_timedelta(cells, errors="coerce") if fit else None
    if not _all_fit(cells, cells.str.fullmatch(_CLOCK), "a time"):
        return None
    parts = cells.str.extract(_CLOCK)
    hours, minutes, seconds = (parts[each].astype(float).abs().fillna(0) for each in range(3))
    hours = hours.where(parts[3].isna(), hours % 12 + 12 * (parts[3].str.lower() == "pm"))
    found = (hours + minutes / 60 + seconds / 3600) * (1 - 2 * cells.str.startswith("-"))
    short = parts[2].isna()
    if not short.all() and (hours[short] > 24).any():  # a stopwatch's 59:10 beside its 1:02:03
        return found.mask(short, found / 60)
    return found


def _periods(cells: pd.Series, notes: list[str]) -> pd.Series | None:
    """Parse months or quarters as their first days."""
    shape = rf"{_YEAR}[-/ MQ]\w{{1,9}}|\w{{1,9}}[-/ ]{_YEAR}|[A-Za-z]{{3,9}}-\d\d"
    if (fit := cells.str.fullmatch(shape)).mean() < _NEARLY_ALL:
        return None
    slashed = cells.where(fit).str.replace(r"[- ]", "/", regex=True)
    for quarter in range(1, 5):
        for written in (rf"^({_YEAR})/?Q{quarter}$", rf"^Q{quarter}/({_YEAR})$"):
            slashed = slashed.str.replace(written, rf"\1/{3 * quarter - 2}", regex=True)
    readings = {each: pd.to_datetime(slashed, format=each, errors="coerce") for each in _MONTHS}
    layout = max(readings, key=lambda each: readings[each].count())
    if not _all_fit(cells, readings[layout].notna(), "a date"):
        return None
    if "%y" in layout and like_days(readings[layout].dt.year % 100):
        raise _fault(cells, fit, f"may end in a day or in a year. {_FOUR_DIGITS}")
    return _with_century(cells, readings[layout], layout, notes)


def _dates(cells: pd.Series, day_first: bool | None, notes: list[str]) -> pd.Series | None:
    text = cells.str.replace(_WEEKDAY, "", regex=True)
    text = text.str.replace(r"(\d)(?:st|nd|rd|th)\b", r"\1", regex=True)
    if text.str.match(_LIKE_A_DATE).mean() <= 0.5:
        return None
    iso = text.where(text.str.match(r"\d{4}-"))
    readings = {"ISO": pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True)}
    if not readings["ISO"].hasnans:
        return readings["ISO"].dt.tz_localize(None)
    slashed = text.str.replace(r"[-., ]+", "/", regex=True)
    any_order = [*_DAY_FIRST, *_MONTH_FIRST, _YEAR_FIRST]
    orders = {None: any_order, True: _DAY_FIRST, False: _MONTH_FIRST}[day_first]
    first = slashed[:5].tolist()
    clocks = _CLOCKS if ":" in "".join(first) else [""]  # each trial is slow
    for layout in [date + clock for clock in clocks for date in orders + _UNAMBIGUOUS]:
        if pd.to_datetime(first, format=layout, errors="coerce").notna().any():
            readings[layout] = pd.to_datetime(slashed, format=layout, errors="coerce", utc=True)
    readings = _with_the_year_placed(cells, readings)
    whole = {layout: each for layout, each in readings.items() if each.notna().all()}
    if not whole:
        best = max(readings.values(), key=lambda each: each.count())
        if best.count() <= len(cells) / 2 and (
            day_first is None or _dates(cells, None, []) is None
        ):
            return None  # codes, such as 400-40-7000
        raise _fault(cells, best.isna(), "is not a date like the others")
    (layout, found), *others = whole.items()
    for _, other in others:
        if (differs := other != found).any():
            way_out = "Say which with --day-first or --month-first."
            raise _fault(cells, differs, f"may have the day or the month first. {way_out}")
    return _with_century(cells, found.dt.tz_localize(None), layout, notes)


def _with_the_year_placed(cells: pd.Series, readings: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """Decide whether dates such as 21-01-05 start with the year, and keep those readings."""
    first = {key: each for key, each in readings.items() if key.startswith(_YEAR_FIRST)}
    last = {key: each for key, each in readings.items() if key not in first}
    fitting = max(each.notna().mean() for each in last.values())
    if not first or fitting < _NEARLY_ALL:
        return readings
    dates = max(first.values(), key=lambda each: each.count())
    if dates.notna().mean() >= _NEARLY_ALL and is_day_beside_year(dates.dt.day, dates.dt.year):
        return first
    if fitting < 1 or dates.hasnans or is_day_beside_year(dates.dt.year % 100, dates.dt.day):
        return last
    raise _fault(
        cells,
        dates.notna(),
        "may have the year first or last. If it is last, give --day-first or --month-first. If it "
        "is first, write it with four digits.",
    )


def _with_century(cells: pd.Series, dates: pd.Series, layout: str, notes: list[str]) -> pd.Series:
    if "%y" not in layout:
        return dates
    if (found := in_their_century(dates)) is None:
        what = f"has a two-digit year, which may be of the 1900s or the 2000s. {_FOUR_DIGITS}"
        raise _fault(cells, dates == dates.max(), what)
    notes.append(
        f"The years in '{cells.name}' have two digits. The dates are read as "
        f"{found.min():%Y-%m-%d} to {found.max():%Y-%m-%d}."
    )
    return found
