"""The population contract."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from simlib.core.arrays import Floats
from simlib.core.datasets import Datasets
from simlib.core.kind import Kind, Task
from simlib.core.laws import Law, Observed, Source
from simlib.errors import FitError
from simlib.kinds.populations.new_rows import NewRows, TestSets
from simlib.sampling.sources import RandomSource, SobolSource
from simlib.sampling.streams import Streams

DEPENDENT = "dependent rows"


class Population(Kind, NewRows):
    """Needs only `draw`. The truth then comes from fresh test rows."""

    task: ClassVar[Task] = "regression"

    def draw(self, n: int, rng: Generator) -> tuple[ArrayLike, ArrayLike]:
        """n independent rows: features, and numbers or class codes from 0."""
        raise NotImplementedError

    def class_count(self) -> int:
        """0 for regression. Otherwise the setting `classes`, or two."""
        return getattr(self, "classes", 2) if self.task == "classification" else 0

    def feature_count(self) -> int:
        """From a trial draw. Occasional failures are left for the replicates to count."""
        rng = np.random.default_rng(0)
        for _ in range(20):
            with suppress(Exception):
                return self._checked(100, rng)[0].shape[1]
        return self._checked(100, rng)[0].shape[1]

    def size_refusal(self, n: int) -> str | None:
        """Why n rows cannot be drawn, if they cannot."""
        return None

    def structure(self, n: int) -> tuple[int, int]:
        """The numbers of groups and of distinct times in n rows; 0 where there are none."""
        return 0, 0

    def datasets(self, n: int, streams: Streams) -> Datasets:
        X, y = zip(*(self._checked(n, rng) for rng in streams.generators()), strict=True)
        return Datasets(np.stack(X), np.stack(y), self.class_count(), learner_seeds(streams))

    def new_rows(self, data: Datasets) -> NewRows:
        """Where the rows come from on which fits to these datasets are judged."""
        return self

    def test_sets(
        self, which: slice, generators: Sequence[Generator], count: int, size: int
    ) -> TestSets:
        drawn = [self._checked(size, rng) for rng in generators for _ in range(count)]
        X, y = map(np.stack, zip(*drawn, strict=True))
        y = y.reshape(len(generators), -1)
        return TestSets(X.reshape(*y.shape, -1), Observed(y), y)

    def _checked(self, n: int, rng: Generator) -> tuple[Floats, NDArray[Any]]:
        X, y = (np.array(part, dtype=float, order="C") for part in self.draw(n, rng))
        X = X[:, None] if X.ndim == 1 else X
        if X.ndim != 2 or len(X) != n or not X.size or y.shape != (n,):
            raise FitError(f"for n = {n}, {self.kind} drew X of shape {X.shape} and y of {y.shape}")
        if not (np.isfinite(X).all() and np.isfinite(y).all()):
            raise FitError(f"{self.kind} drew NaN or infinity")
        if not (classes := self.class_count()):
            return X, y
        if not np.isin(y, np.arange(classes)).all():
            raise FitError(f"{self.kind} drew a class outside 0 to {classes - 1}; set `classes`")
        return X, y.astype(np.int64)


class KnownPopulation(Population):
    """Knows the law of y given x, so its truth can use quasi-random points and no labels."""

    sorted_by: Literal["outcome", "first_feature"] | None = None
    """Puts each dataset's rows in this order."""

    def points(self, source: Source) -> tuple[Floats, Law]:
        """Features, and the law of y at them. Takes at most features + 1 columns."""
        raise NotImplementedError

    def rows(self, source: Source) -> tuple[Floats, NDArray[Any]]:
        X, law = self.points(source)
        return X, law.draw(source)

    def traits(self) -> list[str]:
        return [DEPENDENT] if self.sorted_by else []

    def datasets(self, n: int, streams: Streams) -> Datasets:
        X, y = map(np.ascontiguousarray, self.rows(RandomSource(streams, n)))
        data = Datasets(X, y, self.class_count(), learner_seeds(streams))
        if not self.sorted_by:
            return data
        order = np.argsort(y if self.sorted_by == "outcome" else X[..., 0], kind="stable")
        return data.gather(np.arange(len(data)), order)

    def test_sets(
        self, which: slice, generators: Sequence[Generator], count: int, size: int
    ) -> TestSets:
        source = SobolSource(generators, count, size, self.feature_count() + 3)
        X, law = self.points(source)
        return TestSets(X, law, law.draw(source))


def learner_seeds(streams: Streams) -> NDArray[np.int64]:
    return streams.child("learner").seeds()
