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
    """Gives each feature mean 0 and standard deviation 1, then fits a learner."""

    kind = "standardised"

    def describe(self) -> str:
        return self.placed("standardised")

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _StandardisedFits(self, data, probabilities)


class _StandardisedFits(StepFits):
    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        centre = centre_of(self.data.X)
        return centre, column_lengths((self.data.X - centre) / np.sqrt(self.data.n))

    def transform(self, which: Which, X: Floats) -> Floats:
        return (X - self._moments[0][which]) / self._moments[1][which]

    def untransform(self, form: LinearForm) -> LinearForm:
        slopes = form.slopes / self._moments[1][:, 0]
        return LinearForm(form.intercept - (slopes * self._moments[0][:, 0]).sum(axis=1), slopes)
