"""The population contract."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from simlib.core.arrays import Floats
from simlib.core.datasets import Datasets
from simlib.core.kind import Kind, Task
from simlib.core.laws import Law, Observed, Source
from simlib.core.predictions import LinearForm
from simlib.core.streams import Streams
from simlib.errors import FitError
from simlib.populations.sources import RandomSource, SobolSource


class Piece(NamedTuple):
    """One component of a population, at nodes of a quadrature rule."""

    weight: Floats  # datasets x nodes
    law: Law


@dataclass(frozen=True)
class TestSets:
    """Independent test sets for each of some datasets, end to end along the points."""

    X: Floats  # datasets x points x features
    law: Law
    y: NDArray[Any]  # a draw from the law


class Population(Kind):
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

    def datasets(self, n: int, streams: Streams) -> Datasets:
        X, y = zip(*(self._checked(n, rng) for rng in streams.generators()), strict=True)
        return Datasets(np.stack(X), np.stack(y), self.class_count(), learner_seeds(streams))

    def test_sets(self, generators: Sequence[Generator], count: int, size: int) -> TestSets:
        """`count` sets of `size` points from each generator. Later calls continue the sequence."""
        drawn = [self._checked(size, rng) for rng in generators for _ in range(count)]
        X, y = map(np.stack, zip(*drawn, strict=True))
        y = y.reshape(len(generators), -1)
        return TestSets(X.reshape(*y.shape, -1), Observed(y), y)

    def linear_loss(self, loss: str, form: LinearForm) -> Floats | None:
        """The exact mean of a metric's `closed_form` loss for linear fits, if it is known."""
        return None

    def logit_nodes(self, form: LinearForm) -> list[tuple[Floats, Piece]] | None:
        """A quadrature rule over linear classifiers' logits, if their law is known."""
        return None

    def line_edges(self) -> Floats | None:
        """With one feature: panels that cover it, and in each of which its law is smooth."""
        return None

    def line_pieces(self, x: Floats) -> list[Piece]:
        """With one feature: the density and the law of y at x."""
        raise NotImplementedError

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

    def points(self, source: Source) -> tuple[Floats, Law]:
        """Features, and the law of y at them. Takes at most features + 1 columns."""
        raise NotImplementedError

    def datasets(self, n: int, streams: Streams) -> Datasets:
        source = RandomSource(streams, n)
        X, law = self.points(source)
        X, y = np.ascontiguousarray(X), np.ascontiguousarray(law.draw(source))
        return Datasets(X, y, self.class_count(), learner_seeds(streams))

    def test_sets(self, generators: Sequence[Generator], count: int, size: int) -> TestSets:
        source = SobolSource(generators, count, size, self.feature_count() + 3)
        X, law = self.points(source)
        return TestSets(X, law, law.draw(source))


def learner_seeds(streams: Streams) -> NDArray[np.int64]:
    return streams.child("learner").seeds()
