"""Least squares on a polynomial in the features."""

import math
from collections import Counter
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from pydantic import Field

from simlib.core.arrays import Floats
from simlib.core.datasets import Datasets, Shape
from simlib.core.predictions import LinearForm
from simlib.learners.base import Fits
from simlib.learners.least_squares import Basis, LeastSquares, LeastSquaresFits

MOST_TERMS = 20_000


class Polynomial(LeastSquares):
    """Least squares on every power and product of the features up to a total degree."""

    kind = "polynomial"

    degree: int = Field(2, ge=1, le=50)
    """The highest total degree."""

    def describe(self) -> str:
        return f"degree-{self.degree} polynomial" + ("" if self.intercept else ", no intercept")

    def width(self, shape: Shape) -> int:
        return math.comb(shape.features + self.degree, self.degree) - 1

    def refusal(self, shape: Shape) -> str | None:
        if (terms := self.width(shape)) > MOST_TERMS:
            return f"the polynomial has {terms:,} terms, and the limit is {MOST_TERMS:,}"
        return None

    def basis(self, X: Floats) -> Basis:
        low, high = X.min(axis=-2, keepdims=True), X.max(axis=-2, keepdims=True)
        return partial(self._expand, (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0))

    def _expand(self, middle: Floats, half: Floats, X: Floats) -> Floats:
        """Chebyshev polynomials over the training range: the span of raw powers, with all digits.

        Each term keeps one plain factor, so that without an intercept the fit passes through 0.
        """
        unit = (X - middle) / half
        plain = unit if self.intercept else X / half
        chebyshev = [np.ones_like(unit), unit]
        while len(chebyshev) < self.degree:
            chebyshev.append(2 * unit * chebyshev[-1] - chebyshev[-2])
        terms = []
        for degree in range(1, self.degree + 1):
            for first, *rest in combinations_with_replacement(range(X.shape[-1]), degree):
                factors = [chebyshev[power][..., j] for j, power in Counter(rest).items()]
                terms.append(math.prod(factors, start=plain[..., first]))
        return np.stack(terms, axis=-1)

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _PolynomialFits(self, data)


class _PolynomialFits(LeastSquaresFits):
    def linear(self) -> LinearForm | None:
        return None

    def jumps(self) -> Floats:
        return np.empty((len(self.data), 0))
