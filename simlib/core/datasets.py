"""One dataset, and a batch of datasets of the same shape."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints, Which
from simlib.core.kind import Task


@dataclass(frozen=True)
class Shape:
    """What is known about a dataset before it is drawn."""

    n: int
    features: int
    classes: int  # 0 for regression
    groups: int = 0  # 0 if the rows are not grouped
    times: int = 0  # distinct ones; 0 if the rows have no time

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"


def _at(values: Ints | None, index: Any) -> Ints | None:
    return None if values is None else values[index]


def _fewest_distinct(values: Ints | None) -> int:
    return (
        0 if values is None else 1 + int(np.count_nonzero(np.diff(np.sort(values)), axis=1).min())
    )


@dataclass(frozen=True)
class Dataset:
    X: Floats  # rows x features
    y: NDArray[Any]  # numbers, or class codes 0 .. classes - 1
    classes: int = 0  # 0 for regression
    seed: int = 0  # for learners that draw random numbers
    groups: Ints | None = None  # a code for each row
    time: Ints | None = None  # a code for each row, rising with time

    def take(self, rows: Ints) -> Self:
        groups, time = _at(self.groups, rows), _at(self.time, rows)
        return type(self)(
            self.X.take(rows, axis=0), self.y[rows], self.classes, self.seed, groups, time
        )


@dataclass(frozen=True)
class Datasets:
    X: Floats  # datasets x rows x features
    y: NDArray[Any]  # datasets x rows
    classes: int
    seeds: Ints
    groups: Ints | None = None
    time: Ints | None = None
    # What the population drew on the way and needs for the truth. Learners must not look.
    hidden: dict[str, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, one: Dataset) -> Self:
        groups, time = _at(one.groups, None), _at(one.time, None)
        return cls(one.X[None], one.y[None], one.classes, np.array([one.seed]), groups, time)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, index: int) -> Dataset:
        groups, time, seed = _at(self.groups, index), _at(self.time, index), int(self.seeds[index])
        return Dataset(self.X[index], self.y[index], self.classes, seed, groups, time)

    def subset(self, which: Which) -> Self:
        hidden = {name: values[which] for name, values in self.hidden.items()}
        groups, time = _at(self.groups, which), _at(self.time, which)
        X, y = self.X[which], self.y[which]
        return type(self)(X, y, self.classes, self.seeds[which], groups, time, hidden)

    def gather(self, datasets: Ints, rows: Ints, columns: Ints | None = None) -> Self:
        """New datasets, each made of some rows, and perhaps some columns, of one of these."""
        at = datasets[:, None], rows
        flat = at[0] * self.n + rows
        if columns is None:
            X = self.X.reshape(-1, self.features).take(flat, axis=0)
        else:
            X = self.X.take(flat[..., None] * self.features + columns[:, None])
        groups, time = _at(self.groups, at), _at(self.time, at)
        return type(self)(X, self.y.take(flat), self.classes, self.seeds[datasets], groups, time)

    def with_features(self, X: Floats) -> Self:
        return replace(self, X=np.ascontiguousarray(X), hidden={})

    @property
    def n(self) -> int:
        return self.y.shape[1]

    @property
    def features(self) -> int:
        return self.X.shape[2]

    @cached_property
    def shape(self) -> Shape:
        groups, times = _fewest_distinct(self.groups), _fewest_distinct(self.time)
        return Shape(self.n, self.features, self.classes, groups, times)

    def targets(self) -> Floats:
        """Datasets x rows x columns whose average is a prediction: y, or class indicators."""
        return np.eye(self.classes).take(self.y, axis=0) if self.classes else self.y[..., None]
