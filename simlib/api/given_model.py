"""Binding a learner to the user's own X and y, which it then looks up by row number."""

from typing import Any

import numpy as np

from simlib.core.arrays import Floats, Ints
from simlib.core.datasets import Dataset
from simlib.core.learner import Learner
from simlib.errors import tolerating_failure
from simlib.ingest.given import Given
from simlib.learners.estimator import Estimator, View
from simlib.learners.wrappers.on_table import ByRowNumber, Encoded, as_given, frame_views, on_table
from simlib.scikit.parts import does_its_own_preprocessing, tags


def by_row_number(
    learner: Learner, given: Given, numbered: Dataset, only_scores: bool
) -> tuple[Learner, list[str]]:
    """Return the bound learner, and a note for each estimator that needed X to be encoded.

    `only_scores` is true if the caller reads no predicted classes.
    """
    notes: list[str] = []
    # A wrapper around an estimator may read the predicted classes itself.
    only_scores &= all(isinstance(each, Estimator) for each in sides(learner))

    def bind(estimator: Estimator) -> Learner:
        bound = as_given(estimator, _views(estimator, given), numbered)
        notes.extend(bound.notes())
        return bound.changed(only_scores=only_scores)

    def encode(other: Learner) -> Learner:
        X = given.numbers(other.takes_gaps)
        return Encoded(learner=other, encode=lambda rows: X[_numbers(rows)], columns=X.shape[1])

    return ByRowNumber(learner=on_table(learner, bind, encode)), notes


def sides(learner: Learner) -> list[Any]:
    """The two learners of a `difference`, or else the learner alone."""
    return learner.parts() if learner.compares else [learner]


def _views(estimator: Estimator, given: Given) -> list[View]:
    """The forms in which to offer X to an estimator: first as given, and then encoded."""
    own = View(
        features=lambda rows, _: given.rows(_numbers(rows)),
        outcomes=lambda rows, y: given.outcomes(_numbers(rows), y),
        fit_params=lambda rows: given.params_of(_numbers(rows)),
    )
    declared = tags(estimator.template)
    if declared and declared.input_tags.pairwise:
        return [own._replace(features=lambda *both: given.pairs(*map(_numbers, both)))]

    def looked_up(view: View) -> View:
        return own._replace(
            features=lambda rows, train: view.features(compact[_numbers(rows)], train),
            encoded=view.encoded,
        )

    dtypes = [] if given.frame is None else list(given.frame.dtypes)
    all_numbers = all(each.kind in "biuf" for each in dtypes)
    if not all_numbers and not does_its_own_preprocessing(estimator.template):
        with tolerating_failure():  # then the estimator's own error says more
            assert given.encoded
            encoding, compact = given.encoded
            return [own, *map(looked_up, frame_views(encoding, dtypes)[1:])]
    return [own]


def _numbers(rows: Floats) -> Ints:
    return rows[..., 0].astype(np.int64)
