"""Validating the learners on one table: a call of `compare` that keeps its predictions."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from simlib.api.compare import Fitted, fitted
from simlib.api.comparison import Comparison
from simlib.api.prepared import Prepared
from simlib.core.arrays import Floats, Ints, share_of
from simlib.core.datasets import Datasets
from simlib.core.learner import Learner
from simlib.core.predictions import Predictions
from simlib.errors import InputError
from simlib.ingest.given import Given
from simlib.ingest.prepare import Table
from simlib.intervals.next_window import NextWindow
from simlib.learners.baseline import Baseline
from simlib.metrics.metric import Metric
from simlib.metrics.scoring import HeldOut, hold_out
from simlib.schemes.recommended import Recommended

LEVEL, LEVEL_IN_TIME = 0.95, 0.9


@dataclass(frozen=True)
class Validation:
    """The learners' scores on folds that respect the table's `group` and `time`.

    Nothing is fitted until it is needed.
    """

    table: Table
    whole: Table  # all the rows; the budget may allow `table` only some
    learners: dict[str, Learner]
    metrics: list[Metric]  # the main one first
    horizon: float  # a share of the times, or a number of them
    asked_level: float | None
    seed: int
    fits: int = Recommended().fits
    imputed: tuple[str, ...] = ()  # the learners for which missing values are imputed

    def on(self, table: Table) -> "Validation":
        return replace(self, table=table)

    @property
    def metric(self) -> Metric:
        return self.metrics[0].for_classes(self.table.data.class_labels)

    @property
    def level(self) -> float:
        return self.asked_level or (LEVEL if self.table.time is None else LEVEL_IN_TIME)

    @cached_property
    def rule(self) -> Recommended:
        if self.table.time is None:
            return Recommended(fits=self.fits)
        times = self.whole.rows[self.table.time].nunique()
        if (horizon := self.horizon) >= times:
            raise InputError(f"the horizon is {horizon:g} steps, but the table has only {times:,}")
        return Recommended(fits=self.fits, horizon=horizon / times if horizon >= 1 else horizon)

    @property
    def steps(self) -> int:
        """How many time steps ahead the model must predict."""
        return share_of(self.rule.horizon, self.whole.rows[self.table.time].nunique())

    def prepared(self, scheme: Any) -> Prepared:
        table, rows = self.table, self.table.rows.reset_index(drop=True)
        groups, time = (None if name is None else rows[name] for name in (table.group, table.time))
        X, y = rows[table.features], rows[table.target]
        if table.class_names and len(self.metrics[0].tasks) > 1:
            y = y.astype("category")
        return Prepared(Given(X, y, groups, time), self.learners, scheme, self.metrics, self.seed)

    @cached_property
    def fitted(self) -> Fitted:
        shape = Datasets.of(self.table.data).shape
        if reason := self.rule.refusal(shape) or self.rule.metric_refusal(shape, self.metric):
            raise InputError(f"the table cannot be validated: {reason}")
        with self.prepared(self.rule) as prepared:
            return fitted(prepared, self.level)

    def by(self, metric: Metric) -> Comparison:
        return self.fitted.comparison(metric, metric.label())

    @cached_property
    def found(self) -> Comparison:
        return self.by(self.metrics[0])

    @property
    def held(self) -> HeldOut:
        """The held-out predictions of the best learner."""
        first, *others = self.fitted.held.values()
        return self.fitted.held[self.found.best] if others else first

    @cached_property
    def residuals(self) -> tuple[Ints, Floats]:
        """The tested rows, and each one's outcome minus its mean prediction, by class."""
        held = self.held
        predicted, rows = held.predictions.columns(), held.splits.test_rows
        if held.data.classes and held.predictions.probability is None:
            predicted = np.eye(held.data.classes)[held.predictions.value]
        sums, tests = np.zeros((held.data.n, predicted.shape[1])), np.bincount(rows)
        np.add.at(sums, rows, predicted)
        tested = tests.nonzero()[0]
        return tested, held.data.targets()[0, tested] - sums[tested] / tests[tested, None]

    def baseline(self, metric: Metric) -> tuple[float, str, HeldOut]:
        """The best constant prediction's score, its description and its held-out rows."""
        plain, sign = self.fitted.scheme.changed(interval=None), 1 - 2 * metric.higher_is_better
        labelled = metric.for_classes(self.held.data.class_labels)
        found = []
        for says, predictions in self._constants(metric).items():
            held = replace(self.held, terms=[(1.0, predictions)])
            found.append((float(plain.estimate(held, labelled).value[0]), says, held))
        return min(found, key=lambda each: np.nan_to_num(sign * each[0], nan=np.inf))

    def wins_by_window(self, other: HeldOut) -> list[bool]:
        """For each test window in time, whether the best learner did better than `other`."""
        order, starts = NextWindow(horizon=self.rule.horizon).windows(self.held)
        own, theirs = (each.scores(self.metric, starts, order) for each in (self.held, other))
        return list((own > theirs if self.metric.higher_is_better else own < theirs)[own == own])

    def _constants(self, metric: Metric) -> dict[str, Predictions]:
        """The candidates for the baseline, by their descriptions.

        They are fitted to all the rows. A cross-validated constant is worst exactly where a fold
        differs from the rest, so noise would seem to beat it. But a series' future level is
        unknown, so its mean is cross-validated.
        """
        data, rows, names = self.held.data, len(self.held.y), self.table.class_names
        if not names and data.shape.times:
            so_far = hold_out(Baseline().share(data), self.held.splits)
            return {"the mean of the earlier rows": so_far.predictions}
        if not names:
            centres = {"the mean": data.y.mean(), "the median": np.median(data.y)}
            return {says: Predictions(np.full(rows, each)) for says, each in centres.items()}
        shares = data.targets()[0].mean(axis=0)
        codes, positive = [int(shares.argmax())], metric.positive_class(data.class_labels.tolist())
        codes += [] if positive is None else [names.index(positive)]
        found = {}
        for code in codes:
            says = "the class proportions" if metric.needed_outputs else f"'{names[code]}'"
            found[says] = Predictions(np.full(rows, code), np.tile(shares, (rows, 1)))
        return found
