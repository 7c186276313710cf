"""What a scorer is handed in place of an estimator, X and y, once the predictions are made."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Ints, Which
from simlib.core.predictions import Predictions
from simlib.errors import FitError

if TYPE_CHECKING:  # it needs pandas, which simulation jobs do without
    from simlib.ingest.given import Given


@dataclass(frozen=True)
class ForGivenRows(Predictions):
    """Predictions that know their rows, so that a scorer can get the user's own y and weights."""

    given: "Given | None" = None
    rows: Ints | None = None

    def take(self, rows: Which) -> Self:
        numbers = None if self.rows is None else self.rows[rows]
        return replace(super().take(rows), given=self.given, rows=numbers)

    def copy(self) -> Self:
        return self.take(np.arange(len(self.value)))


class NoFeatures:
    """Stands in for X, so that a scorer that reads the features fails with a clear error."""

    def __getattr__(self, name: str) -> Any:
        raise FitError("a scorer can use only the predictions, and not the features")


class Answers:
    """Stands in for the fitted estimator, and answers a scorer with the stored predictions."""

    def __init__(self, predictions: Predictions, labels: NDArray[Any] | None) -> None:
        self._predictions, self._labels = predictions, labels
        self.asked: list[str] = []  # the methods for scores that have been called
        if labels is not None:  # scorers expect the classes in rising order
            self._order = np.argsort(labels)
            self.classes_ = labels[self._order]

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        role = "regressor" if self._labels is None else "classifier"
        return Tags(estimator_type=role, target_tags=TargetTags(required=True))

    def predict(self, X: Any) -> NDArray[Any]:
        value = self._predictions.value
        return value if self._labels is None else self._labels[value]

    def score(self, X: Any, y: Any) -> float:
        raise FitError("a scorer can use only the predictions, and not the estimator's own score")

    def predict_proba(self, X: Any) -> NDArray[Any]:
        self.asked.append("predict_proba")
        if self._predictions.probability is None:
            raise FitError("the scorer needs class probabilities, and the learner gave none")
        return self._predictions.probability[:, self._order]

    def decision_function(self, X: Any) -> NDArray[Any]:
        self.asked.append("decision_function")
        if (ranking := self._predictions.ranking()) is None:
            raise FitError("the scorer needs probabilities or scores, and the learner gave none")
        if ranking.ndim == 2:
            return ranking[:, self._order]
        return ranking if self._order[1] else -ranking
