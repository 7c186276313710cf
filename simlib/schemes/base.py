"""The scheme contract."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from simlib.core.arrays import Floats, Ints, run_means
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.kind import Kind
from simlib.core.splits import Splits, pack
from simlib.core.streams import Streams
from simlib.kernels.shuffle import permutations
from simlib.metrics.base import Metric


class Workload(NamedTuple):
    """What a scheme asks for on one dataset. It sizes batches and jobs."""

    fits: int
    rows: int  # tested, over all splits


class Scheme(Kind):
    """Needs only `split`. Overriding `splits` serves a whole batch at once."""

    average: Literal["pooled", "folds"] = "pooled"
    """Pool the held-out losses, or score each fold and average the scores."""

    def split(self, data: Dataset, rng: Generator) -> Iterable[Sequence[ArrayLike]]:
        """Yield (train, test) row numbers, or (train, test, repeat)."""
        raise NotImplementedError

    def splits(self, data: Datasets, streams: Streams) -> Splits:
        every = np.arange(data.n)
        generators = enumerate(streams.generators())
        return pack((self.split(data[b].take(every), rng) for b, rng in generators), data.n)

    def estimate(self, losses: Floats, splits: Splits, metric: Metric) -> Floats:
        """Each dataset's estimate, from the losses of all test rows."""
        if self.average == "folds":
            return run_means(metric.finish(run_means(losses, splits.test_start)), splits.first)
        repeats = splits.repeat_start()
        pooled = run_means(losses, splits.test_start[repeats])
        return metric.finish(run_means(pooled, np.searchsorted(repeats, splits.first)))

    def split_identity(self) -> dict[str, Any]:
        """What seeds the splits: two entries that differ only in scoring share them."""
        return {name: value for name, value in self.identity().items() if name != "average"}

    def describe(self) -> str:
        name = self.name()
        return (
            f"{name}, fold-averaged" if name and self.average == "folds" else name or self.label()
        )

    def name(self) -> str | None:
        """The splits in plain words, for the report."""
        return None

    def refusal(self, shape: Shape) -> str | None:
        """Why this scheme cannot split datasets of this shape, if it cannot."""
        return None

    def is_random(self, shape: Shape) -> bool:
        """Whether splitting the same dataset again can give another estimate."""
        return True

    def fold_count(self, shape: Shape) -> int | None:
        """The scheme's place on the report's K axis, if it has one."""
        return None

    def workload(self, shape: Shape) -> Workload:
        return Workload(10, shape.n)


def shuffled(data: Datasets, streams: Streams, repeats: int, by_class: bool) -> Ints:
    """Datasets x repeats x rows in a random order; if `by_class`, each class's rows adjacent."""
    order = permutations(streams.uniform(repeats, data.n))
    if not by_class:
        return order
    # The classes come in a random order too, so that rounding favours none of them.
    place = permutations(streams.child("classes").uniform(repeats, data.classes))
    labels = np.take_along_axis(data.y[:, None], order, axis=2)
    keys = np.take_along_axis(place, labels, axis=2).astype(np.min_scalar_type(data.classes))
    return np.take_along_axis(order, np.argsort(keys, kind="stable"), axis=2)


def stratified_refusal(stratified: bool, shape: Shape) -> str | None:
    return "stratifying needs classes" if stratified and not shape.classes else None


def qualified(name: str, stratified: bool, repeats: int) -> str:
    return ("stratified " if stratified else "") + name + (f" ×{repeats}" if repeats > 1 else "")
