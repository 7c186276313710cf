"""The findings about a table in words, each with its effect on the score and what to do."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from simlib.advisor.anomalies import outliers
from simlib.advisor.budget import Budget
from simlib.advisor.defaults import is_imbalanced
from simlib.advisor.groupings import copies
from simlib.advisor.phrases import flag, format_for, marked_by, moment, quoted
from simlib.advisor.structure import UseCase
from simlib.advisor.table_validation import Validation
from simlib.core.words import count, listing
from simlib.errors import tolerating_failure
from simlib.ingest.dates import where
from simlib.ingest.prepare import Table

_FEW_ROWS, _FEW_GROUPS, _HEAVY_TAIL = 20, 10, 0.25
_NEAR_PERFECT = 0.03  # of the baseline's loss
_REMOVE_DUPLICATES = "If the duplicate rows are the same case entered twice, remove them."


class Finding(NamedTuple):
    title: str
    text: str
    action: str = ""
    serious: bool = False  # whether the estimate is misleading without it


def structure(use_cases: list[UseCase], asked: UseCase) -> Iterator[Finding]:
    """Yield the groups and the time order that were detected but not named."""
    own = use_cases[0]
    if_not = " If new rows will come from the same groups and period as these, use --independent."
    if_not = "" if asked.grouping or asked.time else if_not
    if found := next((each for each in use_cases if each.grouping is not asked.grouping), None):
        table, grouping = found.validation.table, found.grouping
        assert grouping
        is_own = own.grouping is grouping
        title, groups = "Groups", table.rows[table.group].nunique()
        example = f", such as {grouping.example}" if grouping.example else ""
        text = (
            f"The rows fall into {groups:,} groups, identified by {marked_by(grouping)}{example}. "
            "Rows of one group are similar, and shuffled folds do not test the model on new groups."
        )
        action = "If you know each row's group, add it as a column and name that with --group."
        if grouping.kind == "column":
            keep = f" {flag('keep', grouping.source)}" if grouping.source in table.features else ""
            action = f"If you will predict new groups, use {flag('group', grouping.source)}{keep}."
        elif grouping.kind == "copies":
            title, action = "Duplicate rows", _REMOVE_DUPLICATES
            text = f"{len(table.rows) - groups:,} rows repeat an earlier one."
        yield Finding(title, text, action + if_not * is_own, is_own)
    if time := next((each.time for each in use_cases if each.time is not asked.time), None):
        text = f"The rows can be ordered in time by {quoted(time.sources)}."
        flags = " ".join(flag("time", each) for each in time.sources)
        if time.kind == "order":
            text, flags = "Neighbouring rows are similar, as in a time series.", "--ordered"
        text += " Shuffled folds do not test the model on later times."
        action = f"If you will predict later times, use {flags}."
        yield Finding("Time order", text, action + if_not * (own.time is time), own.time is time)


def tested(asked: UseCase, looked: bool) -> str:
    """Describe what the table was checked for, and what it was not."""
    sentences = ["The table was checked for duplicate rows, outliers and single leaking columns."]
    missed = ["groups", "time order"]
    if looked:
        missed = ["other groups than you named" if asked.grouping else "other kinds of group"]
    if looked and asked.grouping is None:
        blocks = "" if asked.time else ", blocks of adjacent rows"
        sentences.append(f"Groups were sought in repeated values{blocks} and parts of identifiers.")
    if looked and asked.time is None:
        order = "" if asked.grouping else ", the order of the rows"
        sentences.append(f"A time order was sought in dates{order} and years.")
    shift = "differences from the data that the model will be used on"
    return f"{' '.join(sentences)} The table was not checked for {', '.join(missed)} or {shift}."


def is_near_perfect(validation: Validation) -> bool:
    """Whether the loss is a tiny share of the baseline's in any metric. RMSE is squared."""
    for metric in validation.metrics:
        with tolerating_failure():
            best = metric.value_range[metric.higher_is_better]
            own, guess = validation.by(metric).estimate, validation.baseline(metric)[0]
            if ((own - best) / (guess - best)) ** (1 + (metric.kind == "rmse")) < _NEAR_PERFECT:
                return True
    return False


class Inspection(NamedTuple):
    """Checks on the main validation. They refit the model only if the budget allows."""

    own: Validation
    name: str  # of the main metric
    budget: Budget

    def _changed(self, table: Table, how: str) -> str:
        """A sentence with the score on a changed table, or "" if that cannot be had in time."""
        if table.features and self.budget.allows(self.own.fits):
            with tolerating_failure():
                score = self.own.on(table).found.estimate
                return f" {how}, the {self.name} is {format_for(self.own.metric, [score])(score)}."
        return ""

    def leaks(self, left_out: list[Any], others: list[Any]) -> Iterator[Finding]:
        table = self.own.table
        if left_out:
            yield Finding(
                "A copy of the target",
                f"{quoted(left_out)} is '{table.target}' written another way, and is left out.",
                f"If it will be known when you predict, use {flag('keep', left_out[0])}.",
                serious=True,
            )
        if others := [name for name in others if name in table.features]:
            yield Finding(
                "A possible leak",
                f"{quoted(others)} predicts '{table.target}' almost exactly."
                + self._changed(table.without(others), "Without it"),
                f"Check that {quoted(others)} will be known when you predict. If not, use "
                f"{flag('drop', others[0])}.",
                serious=True,
            )
        if is_near_perfect(self.own):
            yield Finding(
                "A near-perfect score",
                "Scores this good are rare in practice. The features may leak the target, or rows "
                "of the same subject may be in both the training and the test folds.",
                "Check that every feature will be known when you predict, and that none is derived "
                "from the target. If a subject has several rows, name its column with --group.",
                serious=True,
            )

    def copies(self) -> Iterator[Finding]:
        table = self.own.table
        if table.group is None and (codes := copies(table)) is not None:
            firsts = np.sort(np.unique(codes, return_index=True)[1])
            yield Finding(
                "Duplicate rows",
                f"The table has {count(len(codes) - len(firsts), 'duplicate row')}."
                + self._changed(replace(table, rows=table.rows.iloc[firsts]), "Without them"),
                _REMOVE_DUPLICATES,
            )

    def outliers(self) -> Iterator[Finding]:
        table = self.own.table
        if cells := outliers(table):
            labels = list({label for label, _, _ in cells})
            places = listing(
                f"{moment(value, table.rows[name])} at {where(table.rows[name], at)}"
                for at, name, value in cells
            )
            rows = "those rows" if labels[1:] else "that row"
            yield Finding(
                "Outliers" if cells[1:] else "An outlier",
                f"{'These values are' if cells[1:] else 'One value is'} extreme: {places}."
                + self._changed(replace(table, rows=table.rows.drop(labels)), f"Without {rows}"),
                f"Check {rows} for a typing error, or a code for a missing value.",
                serious=True,
            )
        elif not table.data.classes:
            squares = np.sort(self.own.residuals[1][:, 0] ** 2)
            worst = max(1, round((tested := len(squares)) / 100))
            normal = 2 * np.log(tested) / tested  # the largest square's share under normal errors
            if (share := squares[-worst:].sum() / squares.sum()) > max(_HEAVY_TAIL, 2 * normal):
                yield Finding(
                    "Heavy tails",
                    f"{share:.0%} of the squared error comes from {worst} of {tested:,} rows.",
                    "Use --metric mae, unless the rare large errors are what matters.",
                )

    def small_samples(self) -> Iterator[Finding]:
        table, shape = self.own.table, self.own.held.data.shape
        if shape.classes:
            sizes = np.bincount(table.data.y, minlength=shape.classes)
            few, name = sizes.min() < _FEW_ROWS, table.class_names[sizes.argmin()]
            if is_imbalanced(table) or (few and sizes.min() < sizes.max() / 2):
                yield Finding(
                    "A rare class",
                    f"Class '{name}' has only {sizes.min():,} of the {count(shape.n, 'row')}, so "
                    "an error rate says little about it.",
                    f"Collect more rows of class '{name}'." if few else "",
                )
        if 0 < shape.groups < _FEW_GROUPS:
            yield Finding("Few groups", f"With only {shape.groups} groups, the interval is wide.")
