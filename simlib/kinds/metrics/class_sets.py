"""What metrics of a whole set of classified rows share."""

from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints
from simlib.core.laws import ClassLaw, Law
from simlib.core.predictions import Predictions
from simlib.errors import FitError
from simlib.kinds.metrics.base import Metric


class ClassSetMetric(Metric):
    """A row's label may be a chance of each class, by which the truth is free of labels' noise."""

    tasks = ("classification",)
    higher_is_better = True
    yields_name = True

    def influences(self, labels: Floats, predictions: Predictions, starts: Ints) -> Floats:
        """`row_values`, for rows x classes of `labels`."""
        raise NotImplementedError

    def row_values(self, y: Ints, predictions: Predictions, starts: Ints) -> Floats:
        return self.influences(self.indicators(y, predictions), predictions, starts)

    def expected_losses(self, law: Law, predictions: Predictions) -> Floats | None:
        if not isinstance(law, ClassLaw):
            return None
        datasets, points, classes = law.probability.shape
        chances, starts = law.probability.reshape(-1, classes), np.arange(datasets + 1) * points
        return self.influences(chances, predictions, starts).reshape(datasets, -1)

    def indicators(self, y: Ints, predictions: Predictions) -> Floats:
        classes = self.known_classes
        if predictions.probability is not None:
            classes = predictions.probability.shape[1]
        return np.eye(classes or max(1, y.max(), predictions.value.max()) + 1).take(y, axis=0)

    def for_classes(self, labels: NDArray[Any]) -> Self:
        known = self.model_copy()
        vars(known)["labels"] = labels.tolist()
        return known

    @cached_property
    def labels(self) -> list[Any]:
        """What the user calls each class, once `for_classes` has told."""
        return []

    @property
    def known_classes(self) -> int:
        return len(self.labels)


class OfOneClass(ClassSetMetric):
    title: ClassVar[str]

    positive: Any = None
    """The class that counts as positive. If left out: the second of two; of more, each."""

    def describe(self) -> str:
        return self.title if self.positive is None else f"{self.title} for class {self.positive}"

    def counted(self, classes: int) -> list[int]:
        """The classes whose scores are averaged."""
        if self.positive is None:
            return [1] if classes == 2 else list(range(classes))
        labels = self.labels or list(range(classes))
        if self.positive not in labels:
            raise FitError(f"positive: {self.positive!r} is not among the classes {labels[:10]}")
        return [labels.index(self.positive)]

    def counted_as_code(self) -> str:
        if self.positive is None:
            return "range(len(classes) == 2, len(classes))"
        return f"[list(classes).index({self.positive!r})]"
