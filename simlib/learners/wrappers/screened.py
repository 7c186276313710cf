"""Choosing features before a learner: by name, or by their link to the outcome."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field, PositiveInt

from simlib.core.arrays import Floats, Ints, Which, owners
from simlib.core.datasets import Datasets, Shape
from simlib.core.learner import Fits
from simlib.core.predictions import LinearForm, Outputs
from simlib.core.splits import Splits
from simlib.learners.wrappers.preprocessing import LearntStep, Step, StepFits
from simlib.solvers.algebra import centre_of


class Restricted(Step):
    """Gives a learner only some of the features."""

    kind = "restricted"

    columns: list[PositiveInt] = Field(min_length=1)
    """The features to keep, counted from 1."""

    def describe(self) -> str:
        noun = "features" if len(self.columns) > 1 else "feature"
        return f"{self.learner.describe()} on {noun} {', '.join(map(str, self.columns))}"

    def narrowed(self, shape: Shape) -> Shape:
        return replace(shape, features=len(self.columns))

    def refusal(self, shape: Shape) -> str | None:
        if max(self.columns) > shape.features or len(set(self.columns)) < len(self.columns):
            return f"columns must differ, and be among the {shape.features} features"
        return super().refusal(shape)

    def polynomial_degree(self) -> float:
        return self.learner.polynomial_degree()

    def share(self, data: Datasets, wanted: Outputs = Outputs.ALL) -> Fits:
        return _ColumnFits(self, data, wanted)


class _ColumnFits(StepFits):
    @cached_property
    def _columns(self) -> Ints:
        assert isinstance(self.learner, Restricted)
        return np.tile(np.array(self.learner.columns) - 1, (len(self.data), 1))

    def transform(self, which: Which, X: Floats) -> Floats:
        return np.take_along_axis(X, self._columns[which, None], axis=2)

    def untransform(self, form: LinearForm) -> LinearForm:
        slopes = np.zeros((len(self.data), self.data.features))
        np.put_along_axis(slopes, self._columns, form.slopes, axis=1)
        return LinearForm(form.intercept, slopes)


class Screened(LearntStep):
    """Keeps the features most related to the outcome, then fits a learner."""

    kind = "screened"
    takes_gaps = False

    keep: int = Field(10, ge=1)
    """The number of features to keep. Earlier features win ties."""
    by: Literal["strength", "signed"] = "strength"
    """`strength` ranks by the F statistic, as the absolute correlation or t would. `signed` ranks
    by the signed correlation."""

    def describe(self) -> str:
        return self.placed(f"{self.keep} features chosen")

    def narrowed(self, shape: Shape) -> Shape:
        return replace(shape, features=min(self.keep, shape.features))

    def refusal(self, shape: Shape) -> str | None:
        if self.by == "signed" and shape.classes > 2:
            return "a signed correlation needs numbers or two classes"
        return super().refusal(shape)

    def polynomial_degree(self) -> float:
        return self.learner.polynomial_degree()

    def share(self, data: Datasets, wanted: Outputs = Outputs.ALL) -> Fits:
        return _ScreenedFits(self, data, wanted)


class _ScreenedFits(_ColumnFits):
    learner: Screened

    def _best_columns(self, index: int, weights: Floats) -> Ints:
        """The features that each row of training weights selects, without copying the table."""
        X, y = self.data.X[index] - centre_of(self.data.X[index]), self.data.y[index]
        size = weights.sum(axis=1, keepdims=True)
        mean, squares = weights @ X / size, weights @ X**2
        spread = squares - size * mean**2
        if self.data.classes:
            parts = [weights * (y == c) for c in range(self.data.classes)]
            sizes = [np.maximum(part.sum(axis=1, keepdims=True), 1) for part in parts]
        else:
            y = y - y[weights.argmax(axis=1), None]
            parts = [weights * (y - (weights * y).sum(axis=1, keepdims=True) / size)]
            sizes = [np.maximum((parts[0] * y).sum(axis=1, keepdims=True), 1e-300)]
        sums = [part @ X - part.sum(axis=1, keepdims=True) * mean for part in parts]
        explained = sum(each**2 / count for each, count in zip(sums, sizes, strict=True))
        score = explained / np.where(spread > 1e-12 * squares, spread, np.inf)
        score = (score * np.sign(sums[-1]) if self.learner.by == "signed" else score).round(9)
        ranked = score - 1e-14 * np.arange(X.shape[1])
        keep = min(self.learner.keep, X.shape[1])
        return np.sort(np.argpartition(-ranked, keep - 1)[:, :keep])

    @cached_property
    def _columns(self) -> Ints:
        every = np.ones((1, self.data.n))
        return np.vstack([self._best_columns(index, every) for index in range(len(self.data))])

    def batch_width(self) -> int:
        shape = self.data.shape
        return self.learner.learner.width(self.learner.narrowed(shape)) + shape.features // shape.n

    def train_on(self, splits: Splits, some: Ints, rows: Ints, tested: Ints) -> tuple[Fits, Floats]:
        dataset = owners(splits.first)[some]
        weights = splits.weights(some, self.data.n).astype(float)
        columns = np.vstack(
            [self._best_columns(b, weights[dataset == b]) for b in np.unique(dataset)]
        )
        train, test = (self.data.gather(dataset, each, columns) for each in (rows, tested))
        return self.learner.learner.share(train, self.wanted), test.X
