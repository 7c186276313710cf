"""`simlib.splitter`: our schemes as scikit-learn splitters."""

from __future__ import annotations  # so that `help` shows the types by their short names

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator

from simlib.api.arguments import check_task, entries
from simlib.api.prepared import numbered_rows, randomness
from simlib.core.arrays import Ints
from simlib.core.datasets import Datasets
from simlib.core.kind import Task
from simlib.core.splits import Splits
from simlib.errors import InputError, blaming
from simlib.ingest.checked_arrays import holds_numbers, one_outcome, outcome_codes
from simlib.ingest.given import Given, shape_of
from simlib.schemes.recommended import Recommended
from simlib.schemes.scheme import BaseScheme, Scheme


def splitter(
    scheme: Any = "recommended",
    time: ArrayLike | str | None = None,
    seed: int = 0,
    *,
    task: Task | None = None,
) -> Splitter:
    """Make a scikit-learn splitter, for `GridSearchCV` or `cross_val_score`.

    With the same seed it gives the folds that `simlib.estimate` uses. If
    `groups` are passed to `fit` or `split`, the recommended scheme keeps each
    group whole, in repeated group folds.

    Parameters
    ----------
    scheme : str or dict, default="recommended"
        One scheme, as written in a scenario.
    time : array-like of shape (n_rows,) or str, optional
        Each row's time, or the name of the column of X that holds it. Use a
        name if the splitter will see only some rows, as in nested validation.
    seed : int, default=0
        Fixes the folds.
    task : {"regression", "classification"}, optional
        By default y holds classes if it is not numeric, has two values, or has
        consecutive integers from 0 or 1 that each occur at least twice. So pass
        "regression" for a rating from 1 to 5.

    Returns
    -------
    Splitter
        An object with scikit-learn's `split` and `get_n_splits` methods.

    Examples
    --------
    >>> import simlib
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> from sklearn.model_selection import GridSearchCV
    >>> X, y = load_diabetes(return_X_y=True)
    >>> search = GridSearchCV(Ridge(), {"alpha": [0.1, 10]}, cv=simlib.splitter())
    >>> search.fit(X, y).best_params_, search.n_splits_
    ({'alpha': 0.1}, 20)
    """
    check_task(task)
    _one_scheme(scheme)
    return Splitter(scheme, time, seed, task)


class Splitter(BaseCrossValidator):
    """One of simlib's schemes as a scikit-learn splitter.

    `simlib.splitter` makes it, and documents its parameters.

    Examples
    --------
    >>> import simlib
    >>> folds = simlib.splitter({"kind": "kfold", "folds": 3})
    >>> [(len(train), len(test)) for train, test in folds.split([[0]] * 12)]
    [(8, 4), (8, 4), (8, 4)]
    """

    __metadata_request__split = {"groups": True}  # noqa: RUF012

    def __init__(self, scheme: Any, time: Any, seed: int, task: Task | None) -> None:
        self.scheme, self.time, self.seed, self.task = scheme, time, seed, task

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Yield each split's training rows and test rows, by position."""
        splits, n = self._splits(X, y, groups)
        return ((splits.train(each, n), splits.test(each).copy()) for each in range(splits.total))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits. Without X, it is the recommended scheme's maximum."""
        if X is not None:
            return self._splits(X, y, groups)[0].total
        if isinstance(scheme := _one_scheme(self.scheme), Recommended):
            return scheme.fits
        raise InputError("the number of splits depends on the rows: give X")

    def _splits(self, X: Any, y: Any, groups: Any) -> tuple[Splits, int]:
        given, scheme = Given(X, y), _one_scheme(self.scheme)
        n = shape_of(X)[0]
        codes, labels = np.zeros(n), None
        if y is not None and np.shape(y)[1:] in [(), (1,)]:
            outcome = one_outcome(y)
            if (self.task or _task_of(outcome)) == "classification":
                codes, labels = outcome_codes(outcome, "classification")
            given.check_rows(len(outcome))
        data = Datasets.of(numbered_rows(codes, labels, groups, self.times(X), self.seed))
        if isinstance(scheme, Recommended) and not scheme.features:
            scheme = scheme.changed(features=given.width)
        if reason := scheme.refusal(data.shape):
            raise InputError(f"{scheme.label()}: {reason}")
        with blaming(scheme.label()):
            return scheme.seeded_splits(data, randomness(self.seed)[0]), n

    def times(self, X: Any) -> Any:
        """Return each row's time, from the named column of X or as it was passed."""
        if not isinstance(self.time, str):
            return self.time
        if (frame := Given(X, None).frame) is None or self.time not in frame:
            raise InputError(f"time: X has no column '{self.time}'")
        return frame[self.time]


def _one_scheme(written: Any) -> BaseScheme:
    first, *others = entries("schemes", written)
    if others or not isinstance(first.kind, Scheme | Recommended) or first.kind.assesses:
        raise InputError("a splitter needs one scheme whose estimate is the score on its test rows")
    return first.kind


def _task_of(y: Any) -> Task:
    if not holds_numbers(y):
        return "classification"
    counts = pd.Series(np.asarray(y, float)).value_counts().sort_index()
    are_codes = counts.index[0] in (0, 1) and (np.diff(counts.index) == 1).all()
    has_classes = len(counts) == 2 or (are_codes and counts.min() > 1)
    return "classification" if has_classes else "regression"
