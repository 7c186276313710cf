"""Chooses, for each metric, between the exact and the sampled truth."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from simlib.core.arrays import Floats
from simlib.engine.truth.exact import exact_loss
from simlib.engine.truth.sampled import pilot_variances, sampled_losses, sets_needed
from simlib.errors import tolerating_failure
from simlib.kinds.learners.base import Fits, Learner
from simlib.kinds.metrics.base import Metric
from simlib.kinds.populations.base import Population
from simlib.sampling.streams import Streams

_PILOTS = 6


class Oracle:
    """The true errors of one learner's fits to datasets of one size."""

    def __init__(self, population: Population, n: int, learner: Learner, key: str) -> None:
        self._population, self._n, self._learner = population, n, learner
        self._pilot_streams = Streams(key, range(_PILOTS)).child("pilot")
        self._counts: dict[tuple[str, int], int] = {}

    def truths(
        self, fits: Fits, metrics: Sequence[Metric], streams: Streams
    ) -> tuple[Floats, Floats]:
        """Metrics x datasets: the truth, and its own standard error."""
        if not fits.rival:
            return self._one_side(fits, metrics, streams, 0)
        first, second = (
            self._one_side(each, metrics, streams, side)
            for side, each in enumerate([fits, fits.rival])
        )
        fits.adopt_warnings(fits.rival)
        return first[0] - second[0], np.hypot(first[1], second[1])

    def _one_side(
        self, fits: Fits, metrics: Sequence[Metric], streams: Streams, side: int
    ) -> tuple[Floats, Floats]:
        truth, error = np.zeros((2, len(metrics), len(fits.data)))
        rows, together = self._population.new_rows(fits.data), defaultdict(list)
        for index, metric in enumerate(metrics):
            loss = exact_loss(rows, fits, metric)
            if loss is not None:
                truth[index] = metric.finish(loss)
            else:  # a metric that pools its test sets must not see those drawn for another
                together[-1 if metric.is_mean_loss else index].append(index)
        for sampled in together.values():
            chosen = [metrics[index] for index in sampled]
            tables = sampled_losses(
                rows, fits, chosen, [self._count(each, side) for each in chosen], streams
            )
            for index, metric, table in zip(sampled, chosen, tables, strict=True):
                mean, step = table.mean(axis=1), table.std(axis=1, ddof=1) / table.shape[1] ** 0.5
                truth[index] = metric.finish(mean)
                error[index] = np.abs(metric.finish(mean + step) - truth[index])
        return truth, error

    def _count(self, metric: Metric, side: int) -> int:
        """Sized on datasets of its own, so that no replicate's truth depends on its own luck."""
        if (name := (metric.label(), side)) not in self._counts:
            pilots = []
            for fits, streams in self._pilot_fits:
                with tolerating_failure():  # the real replicates will meet and record it
                    rows = self._population.new_rows(fits.data)
                    pilots.append(
                        pilot_variances(
                            rows, fits.rival if side and fits.rival else fits, metric, streams
                        )
                    )
            usable = [pilot for pilot in pilots if np.isfinite(pilot).all()]
            self._counts[name] = sets_needed(usable, self._n)
        return self._counts[name]

    @cached_property
    def _pilot_fits(self) -> list[tuple[Fits, Streams]]:
        found = []
        for index in range(_PILOTS):
            streams = self._pilot_streams[index : index + 1]
            with tolerating_failure():
                data = self._population.datasets(self._n, streams.child("data"))
                found.append((self._learner.share(data), streams.child("truth")))
        return found
