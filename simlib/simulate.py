"""Replicates of one unit: draw, split, fit, score, and find the truth."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits

from simlib.core.arrays import Floats, run_means
from simlib.core.datasets import Datasets
from simlib.core.splits import Splits
from simlib.core.streams import Streams
from simlib.errors import describe
from simlib.learners.base import Fits
from simlib.metrics.base import Metric
from simlib.outcomes import Outcomes
from simlib.schemes.base import Scheme
from simlib.truth.oracle import Oracle
from simlib.units import Unit

_BATCH_VALUES, _BATCH_SECONDS, _BATCH_REPLICATES = 2**19, 0.5, 500
FIRST_DATASET_SPLITS = 200
_ALL = slice(None)


@contextmanager
def reproducible() -> Iterator[None]:
    """One BLAS thread, since more change the last digits. NaNs are counted, not warned of."""
    with threadpool_limits(1), np.errstate(all="ignore"):
        yield


def scheme_splits(scheme: Scheme, data: Datasets, streams: Streams) -> Splits:
    return scheme.splits(data, streams.child("split", scheme.split_identity()))


def held_out_estimates(
    fits: Fits, scheme: Scheme, splits: Splits, metrics: Sequence[Metric]
) -> Floats:
    """Metrics x datasets."""
    predictions, y = fits.held_out(splits), fits.data.y.take(splits.tested(fits.data.n))
    return np.array([scheme.estimate(each.losses(y, predictions), splits, each) for each in metrics])


class _Retry(Exception):
    """Something in a batch failed, and it is not known for which replicate or metric."""


class Simulation:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self._learner = unit.learner.kind
        self._schemes = [entry.kind for entry in unit.schemes]
        self._metrics = [entry.kind for entry in unit.metrics]
        self._oracle = Oracle(unit.data.kind, unit.shape.n, self._learner, unit.key)

    def run(self, replicates: range, progress: Callable[[int], object] | None = None) -> Outcomes:
        out = Outcomes.blank(len(self._schemes), len(self._metrics), len(replicates))
        fitting = min(_BATCH_VALUES / self.unit.values, _BATCH_SECONDS / self.unit.seconds)
        size = int(np.clip(fitting, 1, _BATCH_REPLICATES))
        for start in range(0, len(replicates), size):
            batch = slice(start, start + size)
            self._isolating(replicates[batch], out[..., batch])
            if progress:
                progress(len(replicates[batch]))
        _explain_gaps(out)
        return out

    def streams(self, replicates: range) -> Streams:
        return Streams(self.unit.key, replicates)

    def draw(self, replicates: range) -> Datasets:
        streams = self.streams(replicates).child("data")
        return self.unit.data.kind.datasets(self.unit.shape.n, streams)

    def share(self, data: Datasets) -> Fits:
        return self._learner.share(data, any(each.needs_probabilities for each in self._metrics))

    def _isolating(self, replicates: range, out: Outcomes) -> None:
        try:
            self._batch(replicates, out)
        except _Retry:
            for index in range(len(replicates)):
                self._batch(replicates[index : index + 1], out[..., index : index + 1])

    def _batch(self, replicates: range, out: Outcomes) -> None:
        streams, fits = self.streams(replicates), None
        with _recording(out, ""):
            fits = self.share(self.draw(replicates))
        if fits is None:
            return
        for index, scheme in enumerate(self._schemes):
            cells = out[index : index + 1]
            with _recording(cells, ""):
                self._estimate(fits, scheme, streams, cells)
            _move_warnings(fits, cells)

        def find_truth(which: slice) -> None:
            truths = self._oracle.truths(fits, self._metrics[which], streams.child("truth"))
            out.truth[:, which], out.truth_se[:, which] = truths

        self._by_metric(find_truth, out, "truth: ")
        _move_warnings(fits, out)
        if self.unit.resplit_every:
            self._split_again(fits.data, replicates, out)

    def _estimate(self, fits: Fits, scheme: Scheme, streams: Streams, out: Outcomes) -> None:
        splits = scheme_splits(scheme, fits.data, streams)
        out.fits[:] = np.diff(splits.first)
        out.train_rows[:] = run_means(splits.train_sizes(fits.data.n).astype(float), splits.first)

        def score(which: slice) -> None:
            out.estimate[:, which] = held_out_estimates(fits, scheme, splits, self._metrics[which])

        self._by_metric(score, out, "")

    def _by_metric(self, step: Callable[[slice], None], out: Outcomes, prefix: str) -> None:
        """All metrics at once; if that fails, each alone, so that one cannot spoil another."""
        if len(self._metrics) > 1 and out.estimate.shape[2] == 1:
            with suppress(Exception):
                return step(_ALL)
            parts = [slice(index, index + 1) for index in range(len(self._metrics))]
        else:
            parts = [_ALL]
        for which in parts:
            with _recording(out[:, which], prefix):
                step(which)
        return None

    def _split_again(self, data: Datasets, replicates: range, out: Outcomes) -> None:
        """On every few replicates, measure how much of the variance the partition causes."""
        every = self.unit.resplit_every
        at = np.flatnonzero(np.array(replicates) % every == 0)
        if not len(at):
            return
        turns = range(replicates[at[0]] // every, replicates[at[-1]] // every + 1)
        again = self._fresh_estimates(data.subset(at), self.streams(turns).child("resplit"))
        out.estimate_resplit[..., at] = again
        for index, scheme in enumerate(self._schemes):
            if not scheme.is_random(self.unit.shape):
                out.estimate_resplit[index][:, at] = out.estimate[index][:, at]
        turns = turns[: max(0, FIRST_DATASET_SPLITS - turns.start)]
        if turns and self._first_dataset is not None:
            copies = self._first_dataset.subset(np.zeros(len(turns), np.int64))
            again = self._fresh_estimates(copies, self.streams(turns).child("first dataset"))
            out.estimate_first_dataset[..., at[: len(turns)]] = again

    def _fresh_estimates(self, data: Datasets, streams: Streams) -> Floats:
        out = Outcomes.blank(len(self._schemes), len(self._metrics), len(data))
        random = [i for i, scheme in enumerate(self._schemes) if scheme.is_random(self.unit.shape)]
        fits = self.share(data) if random else None
        for index in random:
            assert fits is not None
            with _recording(out[index : index + 1], ""):
                self._estimate(fits, self._schemes[index], streams, out[index : index + 1])
        return out.estimate

    @cached_property
    def _first_dataset(self) -> Datasets | None:
        with suppress(Exception):  # replicate 0 records the reason
            return self.share(self.draw(range(1))).data
        return None


@contextmanager
def _recording(out: Outcomes, prefix: str) -> Iterator[None]:
    """Failures are data: write the reason into these cells and go on."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        if out.failure.shape[2] > 1:
            raise _Retry from error
        out.failure[np.equal(out.failure, None)] = prefix + describe(error)


def _move_warnings(fits: Fits, out: Outcomes) -> None:
    for index, text in fits.warnings.items():
        cells = out.warning[..., index]
        cells[np.equal(cells, None)] = text
    fits.warnings.clear()


def _explain_gaps(out: Outcomes) -> None:
    for name, values in [("estimate", out.estimate), ("truth", out.truth)]:
        missing = ~np.isfinite(values)
        if missing.any():
            values[missing] = np.nan
            out.failure[missing & np.equal(out.failure, None)] = f"the {name} is NaN or infinite"
