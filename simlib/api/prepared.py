"""The user's data, learners, schemes and metrics, validated and ready to be fitted."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from simlib.api.arguments import check_cores, entries, scheme_entries
from simlib.api.given_fits import GivenFits
from simlib.api.given_model import by_row_number, sides
from simlib.api.workers import Workers
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.learner import Fits, Learner
from simlib.engine.reproducible import reproducible
from simlib.engine.units import Entry
from simlib.errors import FitError, InputError, blaming
from simlib.evaluation.pairing import DEFAULT_METRICS, implied_task, mismatch, outputs_for
from simlib.files.digests import digest
from simlib.ingest import checked_arrays as checked
from simlib.ingest.given import Given
from simlib.learners.estimator import Estimator
from simlib.learners.wrappers.on_table import ROW, on_compact, takes_the_table
from simlib.metrics.metric import Metric
from simlib.metrics.positive import positive_among
from simlib.metrics.sklearn_metric import SklearnMetric
from simlib.populations.population import learner_seeds
from simlib.sampling.streams import Streams
from simlib.schemes.recommended import Recommended
from simlib.schemes.scheme import BaseScheme
from simlib.schemes.sklearn_splitter import SklearnSplitter

Metrics = list[Entry[Metric]]


class Prepared:
    """The validated arguments of one call of `estimate` or `compare`.

    Use it as a context manager, which owns the progress bar:

        with Prepared(Given(X, y), learners, schemes, metric, seed) as prepared:
            with prepared.fits(learner, scheme) as fits:
                evaluate(fits.scheme, fits, prepared.streams, level)
    """

    def __init__(
        self,
        given: Given,
        learners: Any,
        schemes: Any,
        metric: Any,
        seed: int,
        positive: Any = None,
        cores: int | None = 1,
    ) -> None:
        check_cores(cores)
        self.learners: list[Entry[Learner]] = entries("learners", learners)
        kinds, outcome = [each.kind for each in self.learners], checked.one_outcome(given.y)
        metrics = [] if metric is None else entries("metrics", metric)
        if metrics and implied_task(kinds, []) == "regression":
            metrics = list(map(_for_numbers, metrics))
        task = implied_task(kinds, [each.kind for each in metrics])
        task = task or ("regression" if checked.holds_numbers(outcome) else "classification")
        codes, labels = checked.outcome_codes(outcome, task)
        metrics = metrics or entries("metrics", DEFAULT_METRICS[task])
        classes = [] if labels is None else labels.tolist()
        self.metrics = with_positive(metrics, classes, positive)
        given.check_rows(len(codes))
        self._given, self.streams = given, randomness(seed)[0]
        self._numbered = numbered_rows(codes, labels, given.groups, given.time, seed)
        schemes = Recommended.kind if schemes is None else schemes
        self.schemes = scheme_entries(schemes, kinds, labels is not None)
        self._wanted = outputs_for((e.kind for e in self.schemes), (e.kind for e in self.metrics))
        self._latest: tuple[Entry[Learner], Datasets] | None = None
        self._shared: tuple[Fits, list[str]] | None = None
        expected = 0
        for each in self.learners:  # all are checked before the first is fitted
            self._check(each, shape := self._data(each).shape)
            loads = (scheme.kind.workload(shape) for scheme in self.schemes)
            expected += len(sides(each.kind)) * sum(load.fits for load in loads if load)
        self._workers = Workers(cores, expected)

    def __enter__(self) -> "Prepared":
        return self

    def __exit__(self, *error: object) -> None:
        self._workers.close()

    @contextmanager
    def fits(self, learner: Entry[Learner], scheme: Entry[BaseScheme]) -> Iterator[GivenFits]:
        """Yield a learner's fits for one scheme, which is to be evaluated as `fits.scheme`.

        Inside the block, numbers are reproducible and any error names this learner and scheme.
        """
        kind, given = learner.kind, self._given
        with reproducible(), blaming(f"{learner.label}, {scheme.label}"):
            simulates = takes_the_table(kind) and scheme.kind.simulated_fits()
            inner, notes = (self._on_compact(kind), []) if simulates else self._share(learner)
            inner.warnings.clear()
            bound = self._bound(scheme.kind, kind)
            fits = GivenFits(inner, bound, given, self._workers, kind.runs_outside_code(), notes)
            yield fits
        for text in fits.ignored():
            warnings.warn(text, stacklevel=4)

    def _check(self, learner: Entry[Learner], shape: Shape) -> None:
        listed: list[Entry[Any]] = [learner, *self.schemes]
        for entry in listed:
            if reason := entry.kind.refusal(shape):
                raise InputError(f"{entry.label}: {reason}")
        reasons = [mismatch(shape, learner.kind, entry.kind) for entry in self.metrics]
        reasons += [entry.kind.learner_refusal(learner.kind) for entry in self.schemes]
        if names := ", ".join(self._given.fit_params):
            if not all(isinstance(each, Estimator) for each in sides(learner.kind)):
                reasons.append(f"only a scikit-learn model takes {names}")
            if any(each.kind.simulated_fits() for each in self.schemes):
                reasons.append(f"a scheme that simulates rows has no {names} for them")
        for reason in filter(None, reasons):
            raise InputError(f"{learner.label}: {reason}")

    def _bound(self, scheme: BaseScheme, learner: Learner) -> BaseScheme:
        """Give the scheme what it needs of the user's data that the learner's dataset lacks."""
        given = self._given
        if type(scheme) is SklearnSplitter and not learner.changes_rows():
            return scheme.changed(arguments=(given.X, given.y, given.groups))
        if type(scheme) is Recommended and not scheme.features and takes_the_table(learner):
            return scheme.changed(features=given.width)
        return scheme

    def _data(self, learner: Entry[Learner]) -> Datasets:
        """The dataset that this learner is fitted to. Only the latest is kept, to save memory."""
        if self._latest and self._latest[0] is learner:
            return self._latest[1]
        data, kind = self._numbered, learner.kind
        if not takes_the_table(kind):
            data = replace(data, X=self._given.numbers(kind.takes_gaps))
        else:
            data = replace(data, columns={**data.columns, ROW: np.arange(len(data.y))})
            # A built-in learner inside a wrapper reads the features, and so may a plug-in scheme.
            if kind.parts() or any(each.kind.is_plug_in() for each in self.schemes):
                with suppress(InputError):  # text has no numbers to show
                    data = replace(data, X=self._given.numbers(True))
        self._latest, self._shared = (learner, Datasets.of(data)), None
        return self._latest[1]

    def _share(self, learner: Entry[Learner]) -> tuple[Fits, list[str]]:
        """The learner's fits and notes, which consecutive schemes share."""
        data = self._data(learner)
        if self._shared is None:
            kind, notes = learner.kind, list[str]()
            if takes_the_table(kind):
                only_scores = not any(each.kind.needs_classes for each in self.metrics) and not any(
                    each.kind.assesses or each.kind.is_plug_in() for each in self.schemes
                )
                kind, notes = by_row_number(kind, self._given, self._numbered, only_scores)
            self._shared = kind.share(data, self._wanted), notes
        return self._shared

    def _on_compact(self, learner: Learner) -> Fits:
        """The learner's fits to X as numbers, since simulated rows have no row number."""
        given = self._given
        data = replace(self._numbered, X=given.encoded[1] if given.encoded else given.numbers(True))
        if given.encoded:
            learner = on_compact(learner, given.encoded[0], data)
        return learner.share(Datasets.of(data), self._wanted)


def _for_numbers(metric: Entry[Metric]) -> Entry[Metric]:
    kind = metric.kind
    return replace(metric, kind=kind.for_numbers()) if isinstance(kind, SklearnMetric) else metric


def with_positive(metrics: Metrics, classes: list[Any], positive: Any) -> Metrics:
    """Set the metrics' positive class, and check that each metric's is one of `classes`."""
    if positive is not None and not classes:
        raise InputError("positive: the target is taken as numbers, which have no positive class")
    try:
        if positive is not None:
            positive = positive_among(classes, positive)
            metrics = [replace(each, kind=each.kind.with_positive(positive)) for each in metrics]
        for each in metrics:
            each.kind.positive_class(classes)
    except FitError as error:
        raise InputError(str(error)) from None
    return metrics


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"level: {level} is not between 0 and 1")


def numbered_rows(
    codes: np.ndarray, labels: np.ndarray | None, groups: Any, time: Any, seed: int
) -> Dataset:
    """A dataset whose only feature is each row's number."""
    n = len(codes)
    structure = {
        "groups": checked.row_codes(groups, "groups", n),
        "time": checked.row_times(time, n),
    }
    return Dataset(
        np.arange(n, dtype=float)[:, None],
        codes,
        0 if labels is None else len(labels),
        randomness(seed)[1],
        columns={name: values for name, values in structure.items() if values is not None},
        labels=labels,
    )


@lru_cache(16, typed=True)
def randomness(seed: int) -> tuple[Streams, int]:
    """Return the random streams for the splits, and the seed for the learners."""
    streams = Streams(digest(seed), range(1))
    return streams, int(learner_seeds(streams)[0])
