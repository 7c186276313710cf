"""Least squares with a penalty on the slopes' absolute values."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from simlib.core.arrays import Flags, Floats, Ints, Which
from simlib.core.datasets import Dataset, Datasets
from simlib.core.predictions import LinearForm, Outputs, Predictions
from simlib.core.splits import Splits, train_on_all
from simlib.errors import FitError
from simlib.kernels import lasso
from simlib.kinds.learners.base import Fits, Learner


class _Model(NamedTuple):
    centre: Floats
    level: float
    slopes: Floats


class Lasso(Learner):
    """The lasso, solved exactly. Of tied features, the first enters."""

    kind = "lasso"
    tasks = ("regression",)

    alpha: float = Field(1.0, gt=0)
    """The penalty, as scikit-learn's."""
    intercept: bool = True
    """Fit an intercept, which is never penalised."""

    def fit(self, train: Dataset) -> _Model:
        fits = _LassoFits(self, Datasets.of(train))
        centre, slopes = fits.centre[0, :-1], fits.slopes[0]
        residue = (train.X - centre).mean(axis=0) @ slopes if self.intercept else 0.0
        return _Model(centre, fits.centre[0, -1] - residue, slopes)

    def predict(self, model: _Model, X: Floats) -> Floats:
        return model.level + (X - model.centre) @ model.slopes

    def polynomial_degree(self) -> float:
        return 1

    def in_sklearn(self, role: str) -> str:
        return f"linear_model.Lasso({self.alpha}, fit_intercept={self.intercept}, max_iter=100_000)"

    def share(self, data: Datasets, wanted: Outputs = Outputs.ALL) -> Fits:
        return _LassoFits(self, data)


class _LassoFits(Fits):
    learner: Lasso

    def __init__(self, learner: Lasso, data: Datasets) -> None:
        super().__init__(learner, data)
        self._centred, self.centre = lasso.centred(data.X, data.y, learner.intercept)

    @cached_property
    def slopes(self) -> Floats:
        _, status, slopes = self._fit_splits(train_on_all(len(self.data), 1))
        if (status == lasso.FAILED).any():
            raise FitError("the lasso did not converge")
        return slopes

    def _fit_splits(self, splits: Splits) -> tuple[Floats, Ints, Floats]:
        start = np.zeros(self.data.X[:, 0].shape) if splits.are_single else self.slopes
        return lasso.fit(self._centred, self.learner.intercept, self.learner.alpha, start, splits)

    def shortcut(self, splits: Splits) -> tuple[Predictions, Flags]:
        out, status, _ = self._fit_splits(splits)
        levels = np.repeat(self.centre[:, -1], np.diff(splits.test_start[splits.first]))
        return Predictions(out + levels), status != lasso.UNIQUE

    def linear(self) -> LinearForm:
        centre = self.centre
        return LinearForm(centre[:, -1] - (centre[:, :-1] * self.slopes).sum(axis=1), self.slopes)

    def predict(self, which: Which, X: Floats) -> Predictions:
        return Predictions(self.linear()(which, X).ravel())
