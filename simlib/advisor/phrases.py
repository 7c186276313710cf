"""Scores, use cases and times in plain words."""

import shlex
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from simlib.advisor.anomalies import stray_times
from simlib.advisor.groupings import Grouping
from simlib.advisor.structure import UseCase
from simlib.advisor.times import are_years
from simlib.core.words import count, listing
from simlib.metrics.metric import Metric
from simlib.schemes.groups import GroupKFold
from simlib.schemes.kfold import KFold
from simlib.schemes.panel import GroupChain

Format = Callable[[float], str]
_DAYS = {"year": 365.25, "month": 30.44, "day": 1, "hour": 1 / 24, "minute": 1 / 1440}
_DAYS["second"] = _DAYS["minute"] / 60
_FURTHER_DECIMALS = 4


def format_for(metric: Metric, values: Iterable[float]) -> Format:
    """Return one format for all of a page's scores.

    The first value gets three digits. A few decimals are added if that tells the values apart from
    each other and from a perfect score.
    """
    scale, unit = (100, "%") if metric.is_share else (1, "")
    best = metric.value_range[metric.higher_is_better]
    known = [scale * each for each in [*values, best] if np.isfinite(each)]
    sizes = np.abs(known)
    size = max(sizes[0], 1e-4 * sizes.max()) or 1
    places = max(0, 2 - int(np.floor(np.log10(size))))
    if np.isfinite(metric.value_range).all() or metric.kind == "r2":
        places = 1 if metric.is_share else 2
    for _ in range(_FURTHER_DECIMALS):
        printed, distinct = ({round(e, places + more) for e in known} for more in (0, 6))
        places += len(printed) < len(distinct)

    def shown(value: float) -> str:
        if not np.isfinite(value):
            return "undefined" if np.isnan(value) else "no limit"
        return f"{scale * value:z,.{places}f}{unit}".replace("-", "−")

    return shown


def named(metric: Metric, labels: np.ndarray) -> str:
    metric = metric if metric.kind == "sklearn" else metric.for_classes(labels)
    name = "R²" if metric.kind == "r2" else metric.describe()
    positive = metric.positive_class(labels.tolist())
    return name if positive is None or "class" in name else f"{name} for class {positive!r}"


def quoted(names: Iterable[Any], most: int = 4) -> str:
    return listing((f"'{name}'" for name in names), most)


def flag(option: str, name: Any) -> str:
    return f"--{option} {shlex.quote(str(name))}"


def moment(value: Any, times: pd.Series) -> str:
    """Format one of these times, as precisely as they are given."""
    if not isinstance(value, pd.Timestamp):
        return f"{value:.10g}"
    if (times != times.dt.normalize()).any():
        return f"{value.day} {value:%B %Y, %H:%M}"
    is_monthly = times.dt.is_month_start.all() or times.dt.is_month_end.all()
    return f"{value:%B %Y}" if is_monthly else f"{value.day} {value:%B %Y}"


def _period_ahead(use_case: UseCase) -> tuple[str, str]:
    """The period to be predicted, such as "the 12 months after April 2015", and its preposition."""
    validation, time = use_case.validation, use_case.time
    times, steps = validation.whole.rows[validation.table.time], validation.steps
    if time and time.kind == "order":
        return f"the next {_span(steps, 'row')}", "in"
    times = times.drop(stray_times(times).index).drop_duplicates().sort_values()
    span = times.iloc[-1] - times.iloc[max(0, len(times) - 1 - steps)]
    last = moment(times.iloc[-1], times)
    if times.dtype.kind != "M":
        if are_years(times) and span >= 1:
            return f"the {_span(span, 'year')} after {last}", "in"
        return f"the next {_span(steps, 'value')} of '{times.name}' after {last}", "at"
    days = span / pd.Timedelta(days=1)
    step = next((name for name, length in _DAYS.items() if days >= 2.9 * length), "second")
    return f"the {_span(days / _DAYS[step], step)} after {last}", "in"


def _span(amount: float, noun: str) -> str:
    return count(amount, noun).removeprefix("1 ")


def how_validated(scheme: Any) -> str:
    """Describe in plain words the splits of a scheme that `Recommended` has chosen."""
    if isinstance(scheme, KFold | GroupKFold):
        units = "rows" if isinstance(scheme, KFold) else "groups"
        return (
            f"The {units} were divided at random into {scheme.folds} folds, and each fold was "
            "predicted by a model fitted to the others."
        ) + f" This was done {scheme.repeats} times." * (scheme.repeats > 1)
    windows, groups = scheme.folds, ""
    if isinstance(scheme, GroupChain):
        windows = scheme.steps
        groups = f" Each of {scheme.folds} folds of groups was predicted from the other groups."
    which = f"Each of the last {windows} test windows" if windows > 1 else "The last test window"
    return (
        f"{which} was predicted by a model fitted to the earlier rows. A window has "
        f"{100 * scheme.test_fraction:.3g}% of the time points.{groups}"
    )


def marked_by(grouping: Grouping) -> str:
    """Name what identifies each group."""
    names = {"column": f"'{grouping.source}'", "stem": f"a part of '{grouping.source}'"}
    return names.get(grouping.kind, "blocks of adjacent rows")


def new_cases(use_case: UseCase, every: list[UseCase]) -> str:
    """Describe the rows that a use case predicts, in contrast to the others in `every`."""
    grouping, rows = use_case.grouping, ""
    if grouping and grouping.kind == "copies":
        rows = "rows that duplicate none of these"
    elif grouping:
        rows = f"new groups (by {marked_by(grouping)})"
    elif any(each.grouping and each.grouping.kind != "copies" for each in every):
        rows = "new rows of the same groups"
    if use_case.time:
        period, preposition = _period_ahead(use_case)
        return f"{rows} {preposition} {period}" if rows else period
    if any(each.time for each in every):
        return f"{rows or 'new rows'} in the same period"
    return rows or "new rows like those in the table"
