"""Least squares on a polynomial in the features."""

import math
from collections import Counter
from functools import cache, partial
from itertools import chain, combinations_with_replacement

import numpy as np
from pydantic import Field

from simlib.core.arrays import Floats, Ints
from simlib.core.datasets import Datasets, Shape
from simlib.core.predictions import LinearForm
from simlib.kernels.products import products
from simlib.learners.algebra import centre_of
from simlib.learners.base import Fits
from simlib.learners.least_squares import Basis, LeastSquares, LeastSquaresFits
from simlib.learners.wide import inner_products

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
        chebyshev = [np.ones_like(unit), unit]
        while len(chebyshev) < self.degree:
            chebyshev.append(2 * unit * chebyshev[-1] - chebyshev[-2])
        table = np.concatenate(
            [*chebyshev[: self.degree], unit if self.intercept else X / half], -1
        )
        terms = products(table.reshape(-1, table.shape[-1]), _factors(X.shape[-1], self.degree))
        return terms.reshape(*X.shape[:-1], -1)

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _PolynomialFits(self, data)


@cache
def _factors(features: int, degree: int) -> Ints:
    """Each term's columns in a table of T0, T1, ... and last the plain factors."""
    factors = np.zeros(
        (min(degree, features + 1), math.comb(features + degree, degree) - 1), np.int64
    )
    terms = (
        combinations_with_replacement(range(features), total) for total in range(1, degree + 1)
    )
    for term, (first, *rest) in enumerate(chain.from_iterable(terms)):
        own = [power * features + j for j, power in Counter(rest).items()]
        factors[: 1 + len(own), term] = [degree * features + first, *own]
    return factors


class _PolynomialFits(LeastSquaresFits):
    learner: Polynomial

    def split_products(self, datasets: Ints, weights: Ints) -> tuple[Floats, Ints]:
        """The shortest fit is in a basis that depends on the training rows' range."""
        X, trains = self.data.X[datasets], weights[..., None] > 0
        one_training_row = X[np.arange(len(X)), weights.argmax(axis=1), None]
        design = self.learner.basis(np.where(trains, X, one_training_row))(X)
        if self.learner.intercept:
            design -= centre_of(design)
        return inner_products(design), np.arange(len(X))

    def linear(self) -> LinearForm | None:
        return None

    def jumps(self) -> Floats:
        return np.empty((len(self.data), 0))
