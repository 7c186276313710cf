"""Logistic regression, multinomial where there are more than two classes."""

import warnings

import numpy as np
from pydantic import Field

from simlib.core.arrays import Flags, Floats, Ints, owners
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.predictions import Predictions
from simlib.core.splits import Splits, train_on_all
from simlib.errors import FitError
from simlib.kernels import logistic_newton, logistic_together
from simlib.kernels.lanes import WIDTH
from simlib.kernels.logistic_newton import CONVERGED, FAILED, SEPARATED
from simlib.learners.algebra import centre_of, row_space, scaled_svd
from simlib.learners.base import Fits, FitWarning, Learner
from simlib.learners.softmax import Discriminants, SoftmaxFits, near_ties

SEPARATION = "the classes are separated in a training set, so no finite fit exists"


class Logistic(Learner):
    """Logistic regression with a penalty on the squared slopes."""

    kind = "logistic"
    tasks = ("classification",)

    alpha: float = Field(1.0, ge=0)
    """The penalty: the inverse of scikit-learn's C. 0 is unpenalised."""

    def describe(self) -> str:
        if self.alpha in (0, 1):
            return "logistic regression" if self.alpha else "unpenalised logistic regression"
        return f"logistic regression, alpha {self.alpha:g}"

    def fit(self, train: Dataset) -> Discriminants:
        centre = centre_of(train.X)[0]
        X, to_features = train.X - centre, None
        if self.alpha == 0:  # directions in which the rows do not vary get no slope
            X, s, Vt, lengths = scaled_svd(X)
            to_features = Vt / lengths / s[:, None]
        full = _FullFits(X[None], train.y[None], train.classes, self.alpha)
        if full.status[0] == FAILED:
            raise FitError("logistic regression did not converge")
        if full.status[0] == SEPARATED:
            warnings.warn(SEPARATION, FitWarning, stacklevel=1)
        slopes = np.pad(full.slopes()[0], [(1, 0), (0, 0)])
        slopes = slopes if to_features is None else slopes @ to_features
        return Discriminants(centre, np.append(0.0, full.beta[0, :, 0]), slopes)

    def predict(self, model: Discriminants, X: Floats) -> Floats:
        return model.probabilities(X)

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _LogisticFits(self, data)

    def seconds(self, shape: Shape, fits: int) -> float:
        n, size = shape.n, (min(shape.features, shape.n) + 1) * (shape.classes - 1)
        together = shape.classes == 2 and (self.alpha > 0 or n > 8 * size)
        each = 1e-6 + 2e-10 * n * size + 1e-8 * size**2
        return 5e-5 + (fits + 5) * (each if together else 10 * each + 1e-9 * size**3)


class _FullFits:
    """Designs for a batch, and the fit to all the rows of each."""

    def __init__(self, X: Floats, y: Ints, classes: int, alpha: float) -> None:
        datasets, n, p = X.shape
        self.centre, self.alpha = centre_of(X), alpha
        self._axes: Floats | None
        X, self._axes = row_space(X - self.centre) if p > n else (X - self.centre, None)
        self.design = np.zeros((datasets, X.shape[2] + 1, -(-n // WIDTH) * WIDTH))
        self.design[:, 0, :n], self.design[:, 1:, :n] = 1, X.swapaxes(1, 2)
        start = np.zeros((datasets, classes - 1, X.shape[2] + 1))
        _, self.status, self.beta = logistic_newton.fit(
            self.design, y, alpha, start, train_on_all(datasets, 1), np.ones(datasets, bool)
        )

    def slopes(self) -> Floats:
        slopes = self.beta[..., 1:]
        return slopes if self._axes is None else slopes @ self._axes.swapaxes(1, 2)


class _LogisticFits(SoftmaxFits):
    def __init__(self, learner: Logistic, data: Datasets) -> None:
        super().__init__(learner, data)
        self._all = _FullFits(data.X, data.y, data.classes, learner.alpha)

    def shortcut(self, splits: Splits) -> tuple[Predictions, Flags]:
        full, y, dataset = self._all, self.data.y, owners(splits.first)
        binary, unsolved = self.data.classes == 2, np.ones(splits.total, bool)
        if binary:
            beta = np.ascontiguousarray(full.beta[:, 0])
            quick, unsolved = logistic_together.held_out(
                full.design, y, beta, full.alpha, full.status == CONVERGED, splits
            )
        usable = (full.status != FAILED)[dataset]
        logits, status, _ = logistic_newton.fit(
            full.design, y, full.alpha, full.beta, splits, unsolved & usable
        )
        self._note_separation(dataset[status == SEPARATED])
        if binary:
            by_newton = np.repeat(unsolved, np.diff(splits.test_start))
            logits[:, 1] = np.where(by_newton, logits[:, 1], quick)
        predictions = Predictions.of_scores(logits)
        return predictions, ~usable | (status == FAILED) | near_ties(predictions, splits)

    def quick_discriminants(self) -> tuple[Floats, Flags]:
        full, slopes = self._all, self._all.slopes()
        self._note_separation(np.flatnonzero(full.status == SEPARATED))
        table = np.zeros((len(self.data), self.data.classes, slopes.shape[2] + 1))
        table[:, 1:, 0] = full.beta[..., 0] - (slopes * full.centre).sum(axis=2)
        table[:, 1:, 1:] = slopes
        return table, full.status == FAILED

    def _note_separation(self, datasets: Ints) -> None:
        self.warnings.update(dict.fromkeys(np.unique(datasets).tolist(), SEPARATION))
