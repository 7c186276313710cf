"""A user's learner, bound to the user's own X and y."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.arrays import Floats, Ints
from simlib.core.datasets import Dataset
from simlib.errors import tolerating_failure
from simlib.ingest.given import Given
from simlib.kinds.learners.base import Learner
from simlib.kinds.learners.estimator import Estimator
from simlib.kinds.scikit.parts import does_its_own_preprocessing, tags
from simlib.kinds.wrappers.on_table import (
    ByRowNumber,
    Encoded,
    View,
    as_given,
    frame_views,
    on_table,
)


def by_row_number(learner: Learner, given: Given, numbered: Dataset) -> tuple[Learner, list[str]]:
    """The learner, and a note for each estimator in it that could not take X as it is."""
    notes: list[str] = []

    def bind(estimator: Estimator) -> Learner:
        bound = as_given(estimator, _views(estimator, given), numbered)
        notes.extend(bound.notes())
        return bound

    def encode(other: Learner) -> Learner:
        X = given.numbers(other.takes_gaps)
        return Encoded(learner=other, encode=lambda rows: X[_numbers(rows)], columns=X.shape[1])

    return ByRowNumber(learner=on_table(learner, bind, encode)), notes


def _views(estimator: Estimator, given: Given) -> list[View]:
    def outcomes(rows: Floats, values: Any) -> Any:
        return given.outcomes(_numbers(rows), values)

    declared = tags(estimator.template)
    if declared and declared.input_tags.pairwise:
        return [
            View(lambda rows, train: given.pairs(_numbers(rows), _numbers(train)), (), outcomes)
        ]
    views = [View(lambda rows, _: given.rows(_numbers(rows)), (), outcomes)]
    if _has_other_than_numbers(given.X) and not does_its_own_preprocessing(estimator.template):
        with tolerating_failure():  # then the estimator's own error says more
            assert given.encoded
            encoding, compact = given.encoded
            views += [
                View(partial(_looked_up, each.features, compact), each.encoded, outcomes)
                for each in frame_views(encoding, list(given.X.dtypes))[1:]
            ]
    return views


def _has_other_than_numbers(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and any(each.kind not in "biuf" for each in X.dtypes)


def _looked_up(
    features: Callable[[Floats, Floats], Any], compact: Floats, rows: Floats, train: Floats
) -> Any:
    return features(compact[_numbers(rows)], train)


def _numbers(rows: Floats) -> Ints:
    return rows[..., 0].astype(np.int64)
