"""A single decision tree."""

import math

import numpy as np
from pydantic import Field

from simlib.core.arrays import Flags, Floats
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.predictions import Predictions
from simlib.core.splits import Splits, train_on_all
from simlib.kernels import tree
from simlib.learners.base import Fits, Learner


class Tree(Learner):
    """A regression or classification tree (CART), by squared error or Gini impurity."""

    kind = "tree"

    min_leaf: int = Field(5, ge=1)
    """The fewest training rows in a leaf."""
    max_depth: int | None = Field(None, ge=1)
    """The most splits above a leaf. No limit if left out."""

    def describe(self) -> str:
        return self.label().replace("tree", "decision tree", 1)

    def fit(self, train: Dataset) -> tree.Sorted:
        return self.sort(Datasets.of(train))

    def predict(self, model: tree.Sorted, X: Floats) -> Floats:
        return _full_trees(model, X[None])

    def sort(self, data: Datasets) -> tree.Sorted:
        columns = np.ascontiguousarray(data.X.swapaxes(1, 2))
        order = np.argsort(columns).astype(np.uint32)
        depth = self.max_depth or 2**62
        return tree.Sorted(columns, order, data.y.astype(float), data.classes, self.min_leaf, depth)

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _TreeFits(self, data)

    def seconds(self, shape: Shape, fits: int) -> float:
        whole = min(fits, 40) * math.log2(shape.n) / 4
        return 1e-4 + 4e-9 * shape.n * (shape.features + 1) * (fits + whole + 30)


class _TreeFits(Fits):
    def __init__(self, learner: Tree, data: Datasets) -> None:
        super().__init__(learner, data)
        self._sorted = learner.sort(data)

    def shortcut(self, splits: Splits) -> tuple[Predictions, Flags]:
        out = tree.predict(self._sorted, splits, self.data.X)
        return Predictions.of_columns(out), np.zeros(splits.total, bool)

    def predict(self, which: slice, X: Floats) -> Predictions:
        whole = self._sorted
        part = whole._replace(
            columns=whole.columns[which], order=whole.order[which], y=whole.y[which]
        )
        return Predictions.of_columns(_full_trees(part, X))

    def jumps(self) -> Floats:
        x = np.sort(self.data.X[..., 0])
        return x[:, :-1] / 2 + x[:, 1:] / 2


def _full_trees(data: tree.Sorted, queries: Floats) -> Floats:
    return tree.predict(data, train_on_all(*queries.shape[:2]), np.ascontiguousarray(queries))
