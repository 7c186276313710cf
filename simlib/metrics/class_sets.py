"""Base classes of metrics that score a whole set of classified rows, such as AUC and F1."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints
from simlib.core.laws import ClassLaw, Law
from simlib.core.predictions import Predictions
from simlib.metrics.metric import Metric
from simlib.metrics.positive import positive_among


class ClassSetMetric(Metric):
    """A score whose labels may be class probabilities, which keeps label noise out of truths."""

    tasks = ("classification",)
    higher_is_better = True
    yields_name = True

    def influences(self, labels: Floats, predictions: Predictions, starts: Ints) -> Floats:
        """Like `row_values`, with `labels` as rows x classes of indicators or probabilities."""
        raise NotImplementedError

    def row_values(self, y: Ints, predictions: Predictions, starts: Ints) -> Floats:
        return self.influences(self.indicators(y, predictions), predictions, starts)

    def expected_losses(self, law: Law, predictions: Predictions) -> Floats | None:
        if not isinstance(law, ClassLaw):
            return None
        datasets, points, classes = law.probability.shape
        labels, starts = law.probability.reshape(-1, classes), np.arange(datasets + 1) * points
        return self.influences(labels, predictions, starts).reshape(datasets, -1)

    def indicators(self, y: Ints, predictions: Predictions) -> Floats:
        classes = len(self.labels)
        if predictions.probability is not None:
            classes = predictions.probability.shape[1]
        return np.eye(classes or max(1, y.max(), predictions.value.max()) + 1).take(y, axis=0)

    def counted(self, classes: int) -> list[int]:
        """The codes of the classes whose scores are averaged."""
        return [1] if classes == 2 else list(range(classes))

    def for_classes(self, labels: NDArray[Any]) -> Self:
        known = self.model_copy()
        vars(known)["labels"] = labels.tolist()
        return known

    @cached_property
    def labels(self) -> list[Any]:
        """The user's label for each class, once `for_classes` has set them."""
        return []


class OfOneClass(ClassSetMetric):
    positive: Any = None
    """The class that counts as positive. With two classes the default is 1, or else the second.
    With more, it is each class in turn."""

    def describe(self) -> str:
        named = positive_among(self.labels) if self.positive is None else self.positive
        return self.display_name if named is None else f"{self.display_name} for class {named}"

    def positive_class(self, labels: Sequence[Any]) -> Any:
        return positive_among(labels, self.positive)

    def with_positive(self, label: Any) -> Self:
        return self.changed(positive=label) if self.positive is None else self

    def counted(self, classes: int) -> list[int]:
        labels = self.labels or list(range(classes))
        positive = self.positive_class(labels)
        return list(range(classes)) if positive is None else [labels.index(positive)]
