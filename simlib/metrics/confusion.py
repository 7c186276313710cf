"""Scores from the confusion matrix."""

from typing import ClassVar, NamedTuple

import numpy as np

from simlib.core.arrays import Floats, Ints, lengths, owners
from simlib.core.predictions import Predictions
from simlib.metrics.class_sets import ClassSetMetric, OfOneClass


class Shares(NamedTuple):
    """The shares of rows (sets x classes) that are in a class, predicted as it, or both."""

    true: Floats
    predicted: Floats
    both: Floats


class _FromShares(ClassSetMetric):
    def of_shares(self, shares: Shares) -> tuple[Floats, Shares]:
        """Each set's score, and its derivatives by the shares."""
        raise NotImplementedError

    def scores(self, y: Ints, predictions: Predictions, starts: Ints) -> Floats:
        return self.weighted_scores(self.indicators(y, predictions), predictions, starts)

    def weighted_scores(self, mass: Floats, predictions: Predictions, starts: Ints) -> Floats:
        return self.of_shares(_shares(mass, predictions.value, starts))[0]

    def influences(self, labels: Floats, predictions: Predictions, starts: Ints) -> Floats:
        shares = _shares(labels, predictions.value, starts)
        score, gradient = self.of_shares(shares)
        level = score - np.sum(np.multiply(shares, gradient), axis=(0, 2))
        cell = owners(starts) * labels.shape[1] + predictions.value
        values = (level[:, None] + gradient.predicted).take(cell)
        values += gradient.both.take(cell) * _own(labels, predictions.value)
        by_class = gradient.true.T.repeat(lengths(starts), axis=1)
        by_class *= labels.T
        return sum(by_class, values)


def _own(mass: Floats, predicted: Ints) -> Floats:
    """Each row's mass in its predicted class."""
    return mass.T.take(predicted * len(predicted) + np.arange(len(predicted)))


def _shares(mass: Floats, predicted: Ints, starts: Ints) -> Shares:
    shape = len(starts) - 1, mass.shape[1]
    true = np.add.reduceat(np.ascontiguousarray(mass.T), starts[:-1], axis=1).T.copy()
    cell, total = owners(starts) * shape[1] + predicted, true.sum(axis=1, keepdims=True)
    given, both = (
        np.bincount(cell, weights, true.size).reshape(shape)
        for weights in (sum(mass.T), _own(mass, predicted))
    )
    return Shares(true / total, given / total, both / total)


def _mean_ratio(shares: Shares, of_true: float, counted: list[int]) -> tuple[Floats, Shares]:
    """The ratio of `both` to a blend of `true` and `predicted`, averaged over counted classes."""
    base = of_true * shares.true + (1 - of_true) * shares.predicted
    defined = np.zeros(base.shape, bool)
    defined[:, counted] = base[:, counted] > 0
    base[~defined] = 1
    weight = defined / base / defined.sum(axis=1, keepdims=True)
    by_base = -weight * shares.both / base
    gradient = Shares(of_true * by_base, (1 - of_true) * by_base, weight)
    return (weight * shares.both).sum(axis=1), gradient


class _Ratio(_FromShares, OfOneClass):
    value_range = (0, 1)
    of_true: ClassVar[float]

    def of_shares(self, shares: Shares) -> tuple[Floats, Shares]:
        return _mean_ratio(shares, self.of_true, self.counted(shares.true.shape[1]))


class Recall(_Ratio):
    """The share of the positive rows that are predicted positive. It is undefined without positive
    rows."""

    kind = display_name = "recall"
    of_true = 1


class Precision(_Ratio):
    """The share of the predicted positives that are positive. It is undefined if no row is
    predicted positive."""

    kind = display_name = "precision"
    of_true = 0


class F1(_Ratio):
    """The harmonic mean of precision and recall. It is undefined where both of them are."""

    kind = "f1"
    display_name = "F1"
    of_true = 0.5


class Specificity(_FromShares, OfOneClass):
    """The share of the negative rows that are predicted negative. It is undefined without negative
    rows."""

    kind = display_name = "specificity"
    value_range = (0, 1)

    def of_shares(self, shares: Shares) -> tuple[Floats, Shares]:
        """Specificity is the recall of all the other classes together."""
        true, predicted, both = shares
        others = Shares(1 - true, 1 - predicted, np.clip(1 - true - predicted + both, 0, 1 - true))
        score, by = _mean_ratio(others, 1, self.counted(true.shape[1]))
        return score, Shares(-by.true - by.both, -by.predicted - by.both, by.both)


class BalancedAccuracy(_FromShares):
    """The mean recall of the classes. It is undefined if the rows are all of one class."""

    kind = "balanced_accuracy"
    display_name = "balanced accuracy"
    value_range = (0, 1)

    def score_of_guessing(self, classes: int) -> float:
        return 1 / classes

    def of_shares(self, shares: Shares) -> tuple[Floats, Shares]:
        score, gradient = _mean_ratio(shares, 1, list(range(shares.true.shape[1])))
        return np.where(np.count_nonzero(shares.true, axis=1) > 1, score, np.nan), gradient


class Mcc(_FromShares):
    """Matthews' correlation of true and predicted classes (Gorodkin 2004 for more than two). It is
    0 if only one class is predicted, and undefined if only one occurs."""

    kind = "mcc"
    display_name = "Matthews correlation"
    value_range = (-1, 1)

    def score_of_guessing(self, classes: int) -> float:
        return 0.0

    def of_shares(self, shares: Shares) -> tuple[Floats, Shares]:
        true, predicted, both = shares
        covariance = (both - true * predicted).sum(axis=1, keepdims=True)
        true_spread, said_spread = (
            np.where(np.count_nonzero(each, axis=1) > 1, 1 - (each**2).sum(axis=1), flat)[:, None]
            for each, flat in [(true, np.nan), (predicted, np.inf)]
        )
        scale = 1 / np.sqrt(true_spread * said_spread)
        score = covariance * scale
        gradient = Shares(
            score * true / true_spread - scale * predicted,
            score * predicted / said_spread - scale * true,
            np.broadcast_to(scale, both.shape),
        )
        return score[:, 0], gradient
