"""Steps before a learner: choosing features, and standardising them."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from simlib.core.arrays import Flags, Floats, Ints, Which, owners
from simlib.core.datasets import Datasets, Shape
from simlib.core.kind import bracket
from simlib.core.predictions import LinearForm, Predictions
from simlib.core.splits import Splits
from simlib.learners.algebra import centre_of, column_lengths
from simlib.learners.base import Fits, Learner
from simlib.wrappers.base import Wrapper, WrapperFits


class _Step(Wrapper):
    nested: ClassVar[dict[str, str]] = {"learner": "learners"}

    learner: Learner
    """What is fitted after the step."""
    when: Literal["inside", "before"] = "inside"
    """Inside each split; or, the wrong way, once on all rows before splitting."""

    def label(self) -> str:
        return self.kind + bracket(
            {name: value for name, value in self if name in self.model_fields_set}
        )

    def placed(self, step: str) -> str:
        where = "before splitting (wrong)" if self.when == "before" else "inside each split"
        return f"{self.learner.describe()}, {step} {where}"

    def traits(self) -> list[str]:
        return super().traits() + ["leaks"] * (self.when == "before")

    def narrowed(self, shape: Shape) -> Shape:
        return shape

    def refusal(self, shape: Shape) -> str | None:
        return self.learner.refusal(self.narrowed(shape))

    def width(self, shape: Shape) -> int:
        return shape.features + self.learner.width(self.narrowed(shape))

    def seconds(self, shape: Shape, fits: int) -> float:
        inner, own = self.narrowed(shape), 2e-8 * shape.n * shape.features
        if self.when == "before":
            return own + self.learner.seconds(inner, fits)
        return own + (fits + 1) * (own / 10 + self.learner.seconds(inner, 1) / 4)


class _StepFits(WrapperFits):
    learner: _Step

    def transform(self, which: Which, X: Floats) -> Floats:
        """The step as learnt from all rows."""
        raise NotImplementedError

    def untransform(self, form: LinearForm) -> LinearForm:
        raise NotImplementedError

    @cached_property
    def _inner(self) -> Fits:
        data = self.data.with_features(self.transform(slice(None), self.data.X))
        return self.learner.learner.share(data, self.probabilities)

    def shortcut(self, splits: Splits) -> tuple[Predictions, Flags] | None:
        if self.learner.when == "inside":
            return super().shortcut(splits)
        predictions = self._inner.held_out(splits)
        self.adopt_warnings(self._inner)
        return predictions, np.zeros(splits.total, bool)

    def predict(self, which: Which, X: Floats) -> Predictions:
        predictions = self._inner.predict(which, self.transform(which, X))
        self.adopt_warnings(self._inner)
        return predictions

    def linear(self) -> LinearForm | None:
        form = self._inner.linear()
        self.adopt_warnings(self._inner)
        return form and self.untransform(form)


class Standardised(_Step):
    """Gives each feature mean 0 and standard deviation 1, then fits a learner."""

    kind = "standardised"

    def describe(self) -> str:
        return self.placed("standardised")

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _StandardisedFits(self, data, probabilities)


class _StandardisedFits(_StepFits):
    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        centre = centre_of(self.data.X)
        return centre, column_lengths((self.data.X - centre) / np.sqrt(self.data.n))

    def transform(self, which: Which, X: Floats) -> Floats:
        return (X - self._moments[0][which]) / self._moments[1][which]

    def untransform(self, form: LinearForm) -> LinearForm:
        slopes = form.slopes / self._moments[1][:, 0]
        return LinearForm(form.intercept - (slopes * self._moments[0][:, 0]).sum(axis=1), slopes)


class Screened(_Step):
    """Keeps the features most related to the outcome, then fits a learner."""

    kind = "screened"

    keep: int = Field(10, ge=1)
    """How many features to keep. Of tied ones, the first."""
    by: Literal["strength", "signed"] = "strength"
    """The F statistic, which ranks as |correlation| and |t| do; or the signed correlation."""

    def describe(self) -> str:
        return self.placed(f"{self.keep} features chosen")

    def narrowed(self, shape: Shape) -> Shape:
        return replace(shape, features=min(self.keep, shape.features))

    def refusal(self, shape: Shape) -> str | None:
        if self.by == "signed" and shape.classes > 2:
            return "a signed correlation needs numbers or two classes"
        return super().refusal(shape)

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _ScreenedFits(self, data, probabilities)


class _ScreenedFits(_StepFits):
    learner: Screened

    def _best_columns(self, index: int, weights: Floats) -> Ints:
        """For each row of training weights. Products with them spare copying the wide table."""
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

    def transform(self, which: Which, X: Floats) -> Floats:
        return np.take_along_axis(X, self._columns[which, None], axis=2)

    def untransform(self, form: LinearForm) -> LinearForm:
        slopes = np.zeros((len(self.data), self.data.features))
        np.put_along_axis(slopes, self._columns, form.slopes, axis=1)
        return LinearForm(form.intercept, slopes)

    def batch_width(self) -> int:
        shape = self.data.shape
        return self.learner.learner.width(self.learner.narrowed(shape)) + shape.features // shape.n

    def train_on(self, splits: Splits, some: Ints, rows: Ints, tested: Ints) -> tuple[Fits, Floats]:
        dataset, weights = (
            owners(splits.first)[some],
            splits.weights(some, self.data.n).astype(float),
        )
        columns = np.vstack(
            [self._best_columns(b, weights[dataset == b]) for b in np.unique(dataset)]
        )
        train, test = (self.data.gather(dataset, each, columns) for each in (rows, tested))
        return self.learner.learner.share(train, self.probabilities), test.X
