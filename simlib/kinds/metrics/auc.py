"""The area under the ROC curve."""

import numpy as np

from simlib.core.arrays import Floats, Ints, lengths
from simlib.core.formulas import Formula
from simlib.core.laws import ClassLaw, Law
from simlib.core.predictions import Predictions
from simlib.kernels.placements import auc_values
from simlib.kinds.metrics.base import Metric


class Auc(Metric):
    """The chance that a row of a class outscores a row of another; over classes, the plain mean."""

    kind = "auc"
    tasks = ("classification",)
    needs_ranking = True
    closed_form = Formula.AUC
    higher_is_better = True
    value_range = (0, 1)
    within_folds = True  # different fits' scores are not on one scale

    def describe(self) -> str:
        return "AUC"

    def in_sklearn(self) -> str:
        return "np.mean([metrics.roc_auc_score(seen == c, predicted[:, c]) for c in set(seen)])"

    def score_of_guessing(self, classes: int) -> float:
        return 0.5

    def row_values(self, y: Ints, predictions: Predictions, starts: Ints) -> Floats:
        ranked = self._ranked(predictions)
        return _one_against_rest(ranked, np.eye(max(2, len(ranked)))[y], starts)

    def _ranked(self, predictions: Predictions) -> Floats:
        """Classes x rows. Of two classes, only the second."""
        if predictions.decision is not None:  # another library's scores count to the last digit
            if predictions.decision.ndim == 1:
                return predictions.decision[None]
            return np.ascontiguousarray(self.probabilities(predictions).T)
        chances = self.probabilities(predictions).T
        # Log odds still tell rows apart where a probability has rounded to 1.
        logs = np.log(chances[1:] / chances[:1] if len(chances) == 2 else chances, order="C")
        return logs.round(11)  # so that rounding does not break a tie

    def expected_losses(self, law: Law, predictions: Predictions) -> Floats | None:
        if not isinstance(law, ClassLaw):
            return None
        datasets, points, classes = law.probability.shape
        chances, starts = law.probability.reshape(-1, classes), np.arange(datasets + 1) * points
        return _one_against_rest(self._ranked(predictions), chances, starts).reshape(datasets, -1)


def _one_against_rest(ranked: Floats, labels: Floats, starts: Ints) -> Floats:
    """Averaged over the classes for which a set has rows on both sides."""
    total, defined = np.zeros((2, len(labels)))
    for c, score in enumerate(ranked, labels.shape[1] - len(ranked)):
        values = auc_values(
            score, _order(score, starts), np.ascontiguousarray(labels[:, c]), starts
        )
        known = values == values
        np.add(total, values, out=total, where=known)
        defined += known
    return total / defined


def _order(score: Floats, starts: Ints) -> Ints:
    """Sorts each set. Those of one size go together, which is where NumPy is quick."""
    order, sizes = np.empty(len(score), np.int64), lengths(starts)
    for size in set(sizes.tolist()):
        first = starts[:-1][sizes == size, None]
        places = first + np.arange(size)
        order[places] = first + score[places].argsort()
    return order
