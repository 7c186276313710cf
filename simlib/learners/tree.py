"""A decision tree, and a random forest of them."""

import math
from functools import cached_property

import numpy as np
from pydantic import Field

from simlib.core.arrays import Flags, Floats, Ints, Which
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.learner import Fits, Learner
from simlib.core.predictions import Outputs, Predictions
from simlib.core.splits import Splits, train_on_all
from simlib.sampling.streams import Streams
from simlib.solvers.trees import grow
from simlib.solvers.trees.nodes import Nodes, look_up, room_for
from simlib.solvers.trees.tree_data import Sorted

_NO_NODES = room_for(0, 0, 0)
_SORTING_PAYS = 8  # features for each one tried; with fewer, keeping all in order is quicker


class Tree(Learner):
    """A regression or classification tree (CART), by squared error or Gini impurity."""

    kind = "tree"

    min_leaf: int = Field(5, ge=1, le=2**31)
    """The fewest training rows in a leaf."""
    max_depth: int | None = Field(None, ge=1, le=2**31)
    """The most splits above a leaf. No limit if left out."""

    def describe(self) -> str:
        return self.label().replace("tree", "decision tree", 1)

    def fit(self, train: Dataset) -> Fits:
        return self.share(Datasets.of(train))

    def predict(self, model: Fits, X: Floats) -> Floats:
        return model.predict(slice(None), X[None]).columns()

    def complexity(self) -> tuple[float, ...]:
        return self.max_depth or math.inf, -self.min_leaf

    def share(self, data: Datasets, wanted: Outputs = Outputs.ALL) -> Fits:
        return _TreeFits(self, data)

    def count(self) -> int:
        return 1

    def tried(self, data: Datasets) -> int:
        """How many features each node considers."""
        return data.features

    def draws(self, seeds: Ints, rows: int) -> Floats:
        return np.zeros((len(seeds), 0, 0))


class Forest(Tree):
    """A random forest: the mean of trees grown on bootstrap samples, as scikit-learn's."""

    kind = "forest"

    trees: int = Field(100, ge=1)
    """How many trees."""
    max_features: int | None = Field(None, ge=1)
    """Features tried at each node. If left out: all, or for classes the root of their number."""

    def describe(self) -> str:
        return self.label().replace("forest", "random forest", 1)

    def count(self) -> int:
        return self.trees

    def tried(self, data: Datasets) -> int:
        usual = math.isqrt(data.features) if data.classes else data.features
        return min(self.max_features or usual, data.features)

    def draws(self, seeds: Ints, rows: int) -> Floats:
        """The trees' uniforms. Fewer rows use a prefix of them, so a split equals its refit."""
        generators = Streams("f", seeds).generators()
        return np.array([rng.random((1 + rows, self.trees)) for rng in generators])

    def width(self, shape: Shape) -> int:
        return shape.features + self.trees


class _TreeFits(Fits):
    learner: Tree

    def __init__(self, learner: Tree, data: Datasets) -> None:
        super().__init__(learner, data)
        columns = np.ascontiguousarray(data.X.swapaxes(1, 2))
        order = np.argsort(columns).astype(np.uint32)
        rank = np.zeros((len(data), 0, 0), np.uint32)
        if data.features >= _SORTING_PAYS * learner.tried(data):
            rank = np.empty_like(order)
            np.put_along_axis(rank, order, np.arange(data.n, dtype=np.uint32), axis=2)
        limits = learner.min_leaf, learner.max_depth or 2**62, learner.tried(data)
        y, shuffled = data.y.astype(float), isinstance(learner, Forest)
        self._sorted = Sorted(columns, order, rank, y, data.classes, *limits, shuffled)
        self._draws = np.ascontiguousarray(learner.draws(data.seeds, data.n).swapaxes(1, 2))

    def shortcut(self, splits: Splits) -> tuple[Predictions, Flags] | None:
        if isinstance(self.learner, Forest) and (splits.change_weights > 1).any():
            return None  # bagging must draw each copy of a row on its own
        sums = self._grow(np.arange(len(self.data)), splits, self.data.X)
        return Predictions.of_columns(sums / self.learner.count()), np.zeros(splits.total, bool)

    def predict(self, which: Which, X: Floats) -> Predictions:
        X, datasets = np.ascontiguousarray(X), np.arange(len(self.data))[which]
        if X.shape[1] >= self.data.n:
            sums = look_up(self._nodes, self.learner.count(), datasets, X)
        else:
            sums = self._grow(datasets, train_on_all(*X.shape[:2]), X)
        return Predictions.of_columns(sums / self.learner.count())

    def _grow(self, datasets: Ints, splits: Splits, X: Floats, kept: Nodes = _NO_NODES) -> Floats:
        most = int(splits.train_sizes(self.data.n).max())
        return grow.predict(self._sorted, datasets, self._draws, splits, most, X, kept)

    @cached_property
    def _nodes(self) -> Nodes:
        data, learner = self.data, self.learner
        leaves = max(1, min(data.n // learner.min_leaf, 2 ** min(learner.max_depth or 60, 60)))
        nodes = room_for(len(data) * learner.count(), leaves, max(data.classes, 1))
        self._grow(np.arange(len(data)), train_on_all(len(data), 0), data.X, nodes)
        return nodes

    def jumps(self) -> Floats | None:
        if isinstance(self.learner, Forest):  # its trees skip rows, and so cut between any two
            return None
        x = np.sort(self.data.X[..., 0])
        return x[:, :-1] / 2 + x[:, 1:] / 2
