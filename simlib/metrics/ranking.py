"""Scores of how a model ranks rows."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from simlib.core.arrays import Floats, Ints, lengths
from simlib.core.formulas import Formula
from simlib.core.predictions import Predictions
from simlib.metrics.class_sets import ClassSetMetric, OfOneClass
from simlib.metrics.placements import auc_values, precision_values


class _Ranking(ClassSetMetric):
    needs_ranking = True
    needs_classes = False
    value_range = (0, 1)
    within_folds = True  # different fits' scores are not on one scale
    kernel: ClassVar[Callable[..., Floats]]  # of one class against the rest

    def influences(self, labels: Floats, predictions: Predictions, starts: Ints) -> Floats:
        """Average `kernel` over the counted classes for which it is defined."""
        total, defined = np.zeros((2, len(labels)))
        for c in self.counted(labels.shape[1]):
            score = self._score_for(c, predictions)
            positive = np.ascontiguousarray(labels[:, c])
            values = type(self).kernel(score, _order(score, starts), positive, starts)
            known = values == values
            np.add(total, values, out=total, where=known)
            defined += known
        return total / defined

    def of_many_classes(self, predictions: Predictions) -> Floats:
        """The scores (rows x classes) that scikit-learn's scorer would rank rows by."""
        assert predictions.decision is not None
        return predictions.decision

    def _score_for(self, c: int, predictions: Predictions) -> Floats:
        if predictions.decision is not None:  # another library's scores count to the last digit
            if predictions.decision.ndim == 1:
                return predictions.decision * (1 if c else -1)
            return np.ascontiguousarray(self.of_many_classes(predictions)[:, c])
        p = self.probabilities(predictions).T
        # Log odds still tell rows apart where a probability has rounded to 1.
        logs = np.log(p[c] / p[1 - c] if len(p) == 2 else p[c])
        return logs.round(11)  # so that rounding does not break a tie


class Auc(_Ranking):
    """The area under the ROC curve: the probability that a positive row outranks a negative one.
    With more classes, it is the plain mean of each against the rest."""

    kind = "auc"
    display_name = "AUC"
    closed_form = Formula.AUC
    yields_name = False
    kernel = auc_values

    def score_of_guessing(self, classes: int) -> float:
        return 0.5

    def of_many_classes(self, predictions: Predictions) -> Floats:
        return self.probabilities(predictions)


class AveragePrecision(_Ranking, OfOneClass):
    """The mean, over the positive rows, of the precision among all rows ranked at least as high. It
    is undefined without both positive and negative rows."""

    kind = "average_precision"
    display_name = "average precision"
    kernel = precision_values


def _order(score: Floats, starts: Ints) -> Ints:
    """The order that sorts each set. Sets of one size are sorted together, which is quicker."""
    order, sizes = np.empty(len(score), np.int64), lengths(starts)
    for size in set(sizes.tolist()):
        first = starts[:-1][sizes == size, None]
        if len(first) == len(sizes):
            return (first + score.reshape(-1, size).argsort()).ravel()
        places = first + np.arange(size)
        order[places] = first + score[places].argsort()
    return order
