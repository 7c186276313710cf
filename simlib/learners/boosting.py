"""Gradient boosting, with optional early stopping on an inner split."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import Field

from simlib.core.arrays import Flags, Floats, Ints, Which, owners, run_means
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.kind import Trait, bracket
from simlib.core.learner import Fits, Learner
from simlib.core.predictions import Outputs, Predictions
from simlib.core.splits import Splits, train_on_all
from simlib.learners.wrappers.wrapper import inner_splits
from simlib.schemes.scheme import BaseScheme
from simlib.schemes.usual import single_split, usual_folds
from simlib.solvers.trees.boosting.predict import sum_trees
from simlib.solvers.trees.boosting.rounds import Answers, Jobs, Table, boost
from simlib.solvers.trees.boosting.state import Rules, Trees, room_for_trees

Stopping = Literal["off", "inner", "test_fold"]
_NO_TREES = room_for_trees(0, 0, 0)
_WEIGHTS_AT_ONCE, _FEWEST_AT_ONCE = 2**19, 8
_LARGEST_SINGLE = float(np.finfo(np.float32).max)


class Boosting(Learner):
    """Gradient-boosted trees, by squared error or log loss, as scikit-learn's."""

    kind = "boosting"
    yields_name = True

    rounds: int = Field(100, ge=1, le=2**31)
    """How many trees, or with more than two classes how many for each. With stopping, the most."""
    rate: float = Field(0.1, gt=0)
    """The share of each tree's step that is taken."""
    max_depth: int = Field(3, ge=1, le=2**31)
    """The most splits above a leaf."""
    min_leaf: int = Field(5, ge=1, le=2**31)
    """The fewest training rows in a leaf."""
    early_stopping: Stopping = "off"
    """Keep the round that is best on rows set aside (`inner`) or, wrongly, on the test rows."""
    patience: int = Field(10, ge=1, le=2**31)
    """Early stopping gives up after this many rounds without a lower loss."""
    validation_fraction: float = Field(0.1, gt=0, lt=1)
    """The share of training rows, groups or latest times that `inner` sets aside."""

    @property
    def stops_early(self) -> bool:
        return self.early_stopping != "off"

    def describe(self) -> str:
        name = "gradient boosting" + bracket(
            self.model_dump(exclude_unset=True, exclude={"early_stopping"})
        )
        if self.early_stopping == "test_fold":
            return f"{name} stopped on the test fold (wrong)"
        return f"{name} stopped on an inner split" if self.stops_early else name

    def traits(self) -> list[Trait]:
        return [Trait.LEAKS] if self.early_stopping == "test_fold" else []

    def scheme(self, shape: Shape) -> BaseScheme:
        """The splits whose test rows stop the rounds of a fit to all the rows."""
        if self.early_stopping == "test_fold":
            return usual_folds(shape, 5)
        return single_split(shape).changed(test_fraction=self.validation_fraction)

    def refusal(self, shape: Shape) -> str | None:
        reason = self.scheme(shape).refusal(shape) if self.stops_early else None
        return f"early stopping: {reason}" if reason else None

    def complexity(self) -> tuple[float, ...]:
        return self.max_depth, self.rounds * self.rate, -self.min_leaf

    def trees(self, shape: Shape) -> int:
        return self.rounds * (shape.classes if shape.classes > 2 else 1)

    def most_nodes(self, n: int) -> int:
        return 2 * max(1, min(n // self.min_leaf, 2 ** min(self.max_depth, 60))) - 1

    def width(self, shape: Shape) -> int:
        kept = 2 * self.trees(shape) * self.most_nodes(shape.n)
        return shape.features + shape.classes + kept // shape.n

    def fit(self, train: Dataset) -> Fits:
        return self.share(Datasets.of(train))

    def predict(self, model: Fits, X: Floats) -> Floats:
        return model.predict(slice(None), X[None]).columns()

    def share(self, data: Datasets, wanted: Outputs = Outputs.ALL) -> Fits:
        return self.share_path([self], data, wanted)[0]

    @classmethod
    def share_path(cls, learners: Sequence[Self], data: Datasets, wanted: Outputs) -> list[Fits]:
        """Share the sorted rows, and also the trees of learners that differ only in `rounds`."""
        keys = [tuple(value for name, value in each if name != "rounds") for each in learners]
        alike = defaultdict(list)
        for key, each in zip(keys, learners, strict=True):
            alike[key].append(each)
        table = _sorted_table(data)
        paths = {key: _Path(group, data, table) for key, group in alike.items()}
        return [
            _BoostingFits(each, data, wanted, paths[key])
            for key, each in zip(keys, learners, strict=True)
        ]


def _sorted_table(data: Datasets) -> Table:
    """Sort the rows by each feature, rounded to single precision as in scikit-learn's trees."""
    singles = data.X.swapaxes(1, 2).clip(-_LARGEST_SINGLE, _LARGEST_SINGLE).astype(np.float32)
    order = np.argsort(singles, kind="stable").astype(np.uint32).reshape(len(data), -1)
    targets = data.targets()[..., 1:] if data.classes == 2 else data.targets()
    return Table(
        np.ascontiguousarray(singles, float),
        np.ascontiguousarray(order),
        np.ascontiguousarray(targets.swapaxes(1, 2), float),
    )


class _Path:
    """The fits of learners that differ only in `rounds`. Each is a prefix of the longest."""

    def __init__(self, learners: Sequence[Boosting], data: Datasets, table: Table) -> None:
        self.learner = max(learners, key=lambda each: each.rounds)
        self.limits = np.unique([each.rounds for each in learners])
        self.data, self.table = data, table
        self._latest: tuple[Splits, Answers] | None = None

    def held_out(self, splits: Splits) -> Answers:
        """Score the test rows. The latest scores are kept, as each learner asks in turn."""
        if self._latest is None or not all(map(np.array_equal, splits, self._latest[0])):
            answers = self._boost(splits, self.limits, self.learner.early_stopping)[0]
            self._latest = Splits(*(each.copy() for each in splits)), answers
        return self._latest[1]

    @cached_property
    def full(self) -> tuple[Trees, Floats, Ints]:
        """The full fits' trees, their starting scores, and limits x datasets of rounds to use.

        Stopping on test folds leaves none for the final model, so that is fitted to all rows for
        the mean number of rounds that the folds chose.
        """
        data, learner, every = self.data, self.learner, train_on_all(len(self.data), 0)
        trees = room_for_trees(len(data), learner.trees(data.shape), learner.most_nodes(data.n))
        if learner.early_stopping != "test_fold":
            answers, start = self._boost(every, self.limits, learner.early_stopping, trees)
            return trees, start, answers.rounds
        folds = inner_splits(learner.scheme(data.shape), data).for_kernels()
        means = [run_means(each.astype(float), folds.first) for each in self.held_out(folds).rounds]
        rounds = np.rint(means).astype(np.int64)
        return trees, self._boost(every, np.array([rounds.max()]), "off", trees)[1], rounds

    def _boost(
        self, splits: Splits, limits: Ints, stopping: Stopping, kept: Trees = _NO_TREES
    ) -> tuple[Answers, Floats]:
        """Fit a model to each split. Return the answers, and each split's starting scores."""
        own, n, dataset = self.learner, self.data.n, owners(splits.first)
        rules = Rules(self.data.classes, own.rate, own.max_depth, own.min_leaf, own.patience)
        scores = np.empty((len(limits), len(splits.test_rows), self.table.targets.shape[1]))
        rounds, starts = [], []
        at_once = max(_FEWEST_AT_ONCE, _WEIGHTS_AT_ONCE // (n * scores.shape[2]))
        for first in range(0, splits.total, at_once):
            some = np.arange(first, min(first + at_once, splits.total))
            weights, validation = splits.weights(some, n), np.zeros((0, n), np.int64)
            if stopping == "inner":
                validation = self._set_aside(dataset[some], weights)
                weights -= validation
            elif stopping == "test_fold":
                validation = _times_tested(splits, some, n)
            starts.append(self._start(dataset[some], weights))
            rounds.append(np.empty((len(limits), len(some)), np.int64))
            tests = splits.test_start[first:], splits.test_rows
            jobs = Jobs(dataset[some], weights, validation, starts[-1], *tests)
            boost(self.table, jobs, rules, Answers(limits, scores, rounds[-1]), kept)
        return Answers(limits, scores, np.hstack(rounds)), np.vstack(starts)

    def _start(self, dataset: Ints, weights: Ints) -> Floats:
        """The best constant scores. A missing class starts, and so stays, at probability 0."""
        sums = (self.table.targets[dataset] * weights[:, None]).sum(axis=2)
        size = weights.sum(axis=1, keepdims=True)
        if not self.data.classes:
            return sums / size
        with np.errstate(divide="ignore"):
            return np.log(sums / (size - sums if self.data.classes == 2 else size))

    def _set_aside(self, dataset: Ints, weights: Ints) -> Ints:
        """How many copies of each row validate, when each training set is split as in a refit."""
        n, sizes, aside = self.data.n, weights.sum(axis=1), np.zeros_like(weights)
        scheme, no_features = self.learner.scheme(self.data.shape), np.zeros((1, 0), np.int64)
        for size in np.unique(sizes):
            alike = np.flatnonzero(sizes == size)
            listed = np.tile(np.arange(n), len(alike)).repeat(weights[alike].ravel())
            train = self.data.gather(dataset[alike], listed.reshape(-1, size), no_features)
            chosen = inner_splits(scheme, train).tested(size)
            np.add.at(aside, (alike[chosen // size], listed[chosen]), 1)
        return aside


def _times_tested(splits: Splits, some: Ints, n: int) -> Ints:
    """How often each of some consecutive splits tests each row."""
    starts = splits.test_start[some[0] : some[-1] + 2]
    flat = n * owners(starts - starts[0]) + splits.test_rows[starts[0] : starts[-1]]
    return np.bincount(flat, minlength=len(some) * n).reshape(-1, n)


class _BoostingFits(Fits):
    def __init__(self, learner: Boosting, data: Datasets, wanted: Outputs, path: _Path) -> None:
        super().__init__(learner, data, wanted)
        self._path, self._limit = path, int(path.limits.searchsorted(learner.rounds))

    def shortcut(self, splits: Splits) -> tuple[Predictions, Flags]:
        scores = self._path.held_out(splits).scores[self._limit]
        refit = np.zeros(splits.total, bool)
        if self.data.classes > 2 and self._path.learner.early_stopping != "test_fold":
            # A refit to two classes has one score, and large steps magnify its other rounding.
            refit = np.isfinite(scores[splits.test_start[:-1]]).sum(axis=1) == 2
        return self._from_scores(scores.copy()), refit

    def predict(self, which: Which, X: Floats) -> Predictions:
        (trees, start, rounds), datasets = self._path.full, np.arange(len(self.data))[which]
        columns, X = start.shape[1], np.ascontiguousarray(X)
        added = sum_trees(trees, datasets, rounds[self._limit, datasets], columns, X)
        return self._from_scores((start[datasets, None] + added).reshape(-1, columns))

    def _from_scores(self, scores: Floats) -> Predictions:
        if self.data.classes > 2:
            return Predictions.of_scores(scores)
        return (
            Predictions.of_logits(scores[:, 0]) if self.data.classes else Predictions(scores[:, 0])
        )
