"""Standardising features before a learner."""

from functools import cached_property

import numpy as np

from simlib.core.arrays import Floats, Which
from simlib.core.datasets import Datasets
from simlib.core.predictions import LinearForm
from simlib.learners.algebra import centre_of, column_lengths
from simlib.learners.base import Fits
from simlib.wrappers.steps import LearntStep, StepFits


class Standardised(LearntStep):
    """Fills gaps with the mean, gives each feature mean 0 and SD 1, and then fits a learner."""

    kind = "standardised"

    def describe(self) -> str:
        return self.placed("standardised")

    def takes_gaps(self) -> bool:
        return True

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _StandardisedFits(self, data, probabilities)


class _StandardisedFits(StepFits):
    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        X = self.data.X
        if (gaps := np.isnan(X)).any():
            origin = np.nan_to_num(
                np.fmax.reduce(X, axis=1, keepdims=True)
            )  # keeps a constant exact
            known = np.maximum((~gaps).sum(axis=1, keepdims=True), 1)
            filled = origin + np.nansum(X - origin, axis=1, keepdims=True) / known
            X = np.where(gaps, filled, X)
        centre = centre_of(X)
        return centre, column_lengths((X - centre) / np.sqrt(self.data.n))

    def transform(self, which: Which, X: Floats) -> Floats:
        scaled = (X - self._moments[0][which]) / self._moments[1][which]
        scaled[np.isnan(scaled)] = 0
        return scaled

    def untransform(self, form: LinearForm) -> LinearForm:
        slopes = form.slopes / self._moments[1][:, 0]
        return LinearForm(form.intercept - (slopes * self._moments[0][:, 0]).sum(axis=1), slopes)
