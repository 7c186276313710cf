"""One dataset, and a batch of datasets of the same shape."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints
from simlib.core.kind import Task


@dataclass(frozen=True)
class Shape:
    """What is known about a dataset before it is drawn."""

    n: int
    features: int
    classes: int  # 0 for regression

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"


@dataclass(frozen=True)
class Dataset:
    X: Floats  # rows x features
    y: NDArray[Any]  # numbers, or class codes 0 .. classes - 1
    classes: int = 0  # 0 for regression
    seed: int = 0  # for learners that draw random numbers

    def take(self, rows: Ints) -> Self:
        return type(self)(self.X[rows], self.y[rows], self.classes, self.seed)


@dataclass(frozen=True)
class Datasets:
    X: Floats  # datasets x rows x features
    y: NDArray[Any]  # datasets x rows
    classes: int
    seeds: Ints

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(dataset.X[None], dataset.y[None], dataset.classes, np.array([dataset.seed]))

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, index: int) -> Dataset:
        return Dataset(self.X[index], self.y[index], self.classes, int(self.seeds[index]))

    def subset(self, which: Ints) -> Self:
        return type(self)(self.X[which], self.y[which], self.classes, self.seeds[which])

    @property
    def n(self) -> int:
        return self.y.shape[1]

    @property
    def shape(self) -> Shape:
        return Shape(self.n, self.X.shape[2], self.classes)

    def targets(self) -> Floats:
        """Datasets x rows x columns whose average is a prediction: y, or class indicators."""
        return np.eye(self.classes)[self.y] if self.classes else self.y[..., None]
