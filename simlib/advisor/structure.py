"""Deciding which of the candidate groups and times matter, by refitting on folds that use them."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib.advisor import groupings, times
from simlib.advisor.defaults import can_do_without
from simlib.advisor.groupings import Grouping
from simlib.advisor.row_order import is_a_series, is_sorted
from simlib.advisor.similarity import autocorrelation, winsorised, within_groups
from simlib.advisor.table_validation import Validation
from simlib.advisor.times import Time
from simlib.errors import tolerating_failure
from simlib.ingest.prepare import Table

_CORRELATED = 0.3  # between neighbouring rows, or within groups
_SOME_GROUPS = 10
_NOT_EASIER, _WORSE, _MUCH_WORSE = 0.98, 1.2, 2  # ratios of squared error
_MANY_COPIES = 0.4  # of the rows
_COLUMNS = {"column": "{} groups", "stem": "stem of {}", "runs": "run of rows", "copies": "copy of"}


class UseCase(NamedTuple):
    """A validation for new groups, later times, both or neither."""

    validation: Validation
    grouping: Grouping | None = None
    time: Time | None = None

    def with_groups(self, grouping: Grouping) -> "UseCase":
        table = self._without([grouping.source] if grouping.is_label else [])
        table = replace(table, group=grouping.labels.name)
        return UseCase(self.validation.on(table), grouping, self.time)

    def with_time(self, time: Time) -> "UseCase":
        # The finer parts of a date come round again, and so stay as features.
        table = self._without(time.sources[:1]).in_time(time.values.name)
        return UseCase(self.validation.on(table), self.grouping, time)

    def _without(self, names: list[Any]) -> Table:
        """The table without these features, unless a model or an option asks for them."""
        table = self.validation.table
        if unwanted := [
            each for each in names if each in table.features and each not in table.kept
        ]:
            rest = table.without(unwanted)
            return rest if can_do_without(self.validation.on(rest)) else table
        return table


@dataclass(frozen=True)
class Search:
    """A table's candidates for groups and times. Each has a column in `table`."""

    table: Table
    groupings: list[Grouping]
    times: list[Time]
    waves: list[Time]  # visit numbers, which are times only within groups

    @classmethod
    def of(cls, table: Table) -> "Search":
        dated = times.candidates(table)[:2] if table.time is None else []
        parts = [name for each in dated for name in each.sources]
        found = groupings.likely_groupings(table, parts) if table.group is None else []
        labels = [each.labels for each in found if each.kind != "copies"]
        labels += [] if table.group is None else [table.rows[table.group]]
        waves = times.waves(table, labels[0])[:1] if labels and table.time is None else []
        if table.time is None and table.group is None and not is_sorted(table):
            dated.append(times.row_order(table))
        for at, grouping in enumerate(found):
            if (has_missing := grouping.labels.hasnans) or grouping.kind != "column":
                name = _COLUMNS[grouping.kind].format(grouping.source)
                values = groupings.codes_of(grouping.labels) if has_missing else grouping.labels
                table, name = table.with_column(name, values)
                found[at] = grouping._replace(labels=table.rows[name])
        for listed in (dated, waves):
            for at, time in enumerate(listed):
                table, listed[at] = with_its_column(table, time)
        return cls(table, found, dated, waves)

    def validations(self) -> float:
        """Estimate how many validations the search takes. One in time counts less."""
        has_groups = bool(self.groupings) or self.table.group is not None
        has_both = has_groups and bool(self.times[1:] or self.waves)
        return 1 + len(self.groupings) + 0.3 * len(self.times) + has_both

    def use_cases(self, asked: UseCase) -> list[UseCase]:
        """Return every use case that the table supports, `asked` included, the main one first."""
        grouped = next(filter(None, (_in_groups(asked, each) for each in self.groupings)), None)
        grouping, counts_times = (grouped or asked).grouping, asked.validation.horizon >= 1
        # Runs without sharp breaks may be a series.
        is_vague = grouping and grouping.kind == "runs" and not grouping.is_by_design
        is_panel = bool(grouping and grouping.kind != "copies" and not is_vague)
        dated = [each for each in self.times if each.sources] + self.waves * is_panel
        serial = [e for e in self.times if (e.sources or not is_panel) and _is_serial(asked, e)]
        timed = next(filter(is_possible, map(asked.with_time, serial + dated)), None)
        found: list[UseCase | None]
        found = [grouped, asked] if grouped and not asked.time else [asked, grouped]
        if timed and timed.time:
            both = grouped.with_time(timed.time) if grouped and not is_vague else None
            leads = not is_panel or (not asked.grouping and times.is_calendar_series(timed.time))
            is_first = counts_times or (leads and any(e is timed.time for e in serial))
            found.insert(0 if is_first else 1, timed)
            found.insert(2, both if both and is_possible(both) else None)
        return list(filter(None, found))


def with_its_column(table: Table, time: Time) -> tuple[Table, Time]:
    """Add the times to the table. A row with no time counts as earliest, so is never tested."""
    names, values = time.sources, time.values
    if len(names) == 1 and values.equals(table.rows[names[0]]) and not values.hasnans:
        return table, time
    name = ", ".join(map(str, names)) + (", as times" if len(names) == 1 else "")
    table, name = table.with_column(name or "row order", values.fillna(values.min()))
    return table, time._replace(values=table.rows[name])


def is_possible(use_case: UseCase) -> bool:
    with tolerating_failure():  # a model may fail on so few rows, or a metric be undefined
        return bool(use_case.validation.found)
    return False


def _squares(validation: Validation) -> pd.Series:
    """Each tested row's squared error, by its label in the table."""
    rows, residuals = validation.residuals
    return pd.Series((residuals**2).sum(axis=1), validation.table.rows.index[rows])


def _in_groups(asked: UseCase, grouping: Grouping) -> UseCase | None:
    """Return the use case for new groups, or None if this grouping does not matter.

    It matters if held-out residuals are correlated within groups, and larger than with shuffled
    folds. With many groups they need hardly be larger, as the interval would still be too narrow.
    """
    use_case = asked.with_groups(grouping)
    if not is_possible(use_case):
        return None
    table, (rows, residuals) = use_case.validation.table, use_case.validation.residuals
    codes = table.rows[table.group].factorize()[0]
    sizes, correlated = np.bincount(codes), within_groups(winsorised(residuals), codes[rows])
    ratio = _WORSE
    if grouping.kind == "copies":
        ratio *= len(sizes) > (1 - _MANY_COPIES) * len(codes)
    elif not grouping.is_correlated(correlated):
        return None
    elif grouping.kind == "runs" and (
        is_sorted(table)  # then residuals are correlated within any runs
        # They were cut where the rows differ, so that neighbours must show the similarity too.
        or autocorrelation(residuals) * np.sqrt(len(rows)) < (1 if grouping.is_by_design else 3.5)
    ):
        ratio = _MUCH_WORSE
    elif grouping.is_label and len(sizes) >= _SOME_GROUPS and np.mean(sizes[codes] > 1) > 0.9:
        ratio = _NOT_EASIER * (correlated.correlation < _CORRELATED)
    after, before = _squares(use_case.validation).align(_squares(asked.validation), "inner")
    return use_case if after.mean() > ratio * before.mean() else None


def _is_serial(asked: UseCase, time: Time) -> bool:
    """Whether the times form a regular series, or the residuals are autocorrelated in time."""
    table, (rows, residuals) = asked.validation.table, asked.validation.residuals
    mixed = np.random.default_rng(0).permutation(len(rows))  # rows of one time have no order
    order = mixed[table.rows[time.values.name].iloc[rows[mixed]].argsort(kind="stable")]
    least = max(_CORRELATED, 3 / np.sqrt(len(rows)))
    correlated = autocorrelation(residuals[order]) > least
    if time.kind == "order":
        return is_a_series(table, correlated)
    # Lags among the features leave no similarity in the errors, but the target shows it.
    outcomes = asked.validation.held.data.targets()[0, rows[order]]
    correlated |= time.kind == "dates" and autocorrelation(outcomes) > least
    return correlated or times.is_calendar_series(time)
