"""Learners on a user's table. An estimator gets the table's own rows; others get them encoded."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from simlib.core.arrays import Floats, Ints, Which
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.learner import Fits, Learner
from simlib.core.predictions import LinearForm, Outputs, Predictions
from simlib.core.splits import Splits
from simlib.errors import tolerating_failure
from simlib.learners.estimator import Estimator, View
from simlib.learners.wrappers.preprocessing import Step, StepFits
from simlib.learners.wrappers.wrapper import Wrapper
from simlib.scikit.parts import does_its_own_preprocessing

if TYPE_CHECKING:  # it needs pandas, which simulation jobs do without
    from simlib.ingest.encoding import Encoding

ROW = "row"  # the column of each row's number in the user's table


class Encoded(Step):
    kind: ClassVar[str] = "_encoded"

    encode: Callable[[Floats], Floats]
    columns: int  # once encoded

    def narrowed(self, shape: Shape) -> Shape:
        return replace(shape, features=self.columns)

    def share(self, data: Datasets, wanted: Outputs = Outputs.ALL) -> Fits:
        return _EncodedFits(self, data, wanted)


class _EncodedFits(StepFits):
    learner: Encoded

    def transform(self, which: Which, X: Floats) -> Floats:
        return self.learner.encode(X)

    def linear(self) -> LinearForm | None:
        return None


def frame_views(encoding: "Encoding", dtypes: Sequence[Any]) -> list[View]:
    """The views to try in turn: the frame as it is, with only categories kept, and all encoded."""
    named = zip(encoding.names, dtypes, strict=True)
    others = {name: dtype for name, dtype in named if dtype.kind not in "biuf"}
    not_categories = [name for name, dtype in others.items() if dtype.name != "category"]
    views = [View(lambda rows, _: encoding.frame(rows))]
    if 0 < len(not_categories) < len(others):
        views.append(View(lambda rows, _: encoding.with_categories(rows), not_categories))
    if others:
        views.append(View(lambda rows, _: encoding.one_hot(rows), list(others)))
    return views


class AsGiven(Estimator):
    """An estimator that gets the rows of the user's table through a `View`."""

    kind: ClassVar[str] = "_as_given"

    estimator: Any
    chosen_view: Any
    only_scores: bool = False  # whether nothing reads its predicted classes

    @cached_property
    def template(self) -> Any:
        return self.estimator

    def label(self) -> str:
        return type(self.estimator).__name__

    def notes(self) -> list[str]:
        names = ", ".join(f"'{name}'" for name in self.view().encoded)
        note = f"{self.label()} cannot take {names}, so got it encoded as numbers"
        return [note] if names else []

    def view(self) -> View:
        return self.chosen_view

    def needs_predict(self) -> bool:
        return not self.only_scores


def as_given(learner: Estimator, views: Sequence[View], data: Dataset) -> AsGiven:
    """Bind an estimator to the first view that it can be fitted to.

    A pipeline gets only the first: it encodes its own columns, so others would change it.
    """
    if does_its_own_preprocessing(learner.template):
        views = views[:1]
    for view in views[:-1]:
        bound = AsGiven(estimator=learner.template, chosen_view=view)
        with tolerating_failure():
            Fits(bound, Datasets.of(data)).full_fit(0)
            return bound
    return AsGiven(estimator=learner.template, chosen_view=views[-1])


def takes_the_table(learner: Learner) -> bool:
    """Whether the learner is or wraps an estimator that gets the features unchanged."""
    if isinstance(learner, Wrapper):
        listed = [getattr(learner, name) for name in learner.on_same_features()]
        parts = [part for each in listed for part in (each if isinstance(each, list) else [each])]
        return any(map(takes_the_table, parts))
    return isinstance(learner, Estimator)


def on_table(
    learner: Learner,
    bind: Callable[[Estimator], Learner],
    encode: Callable[[Learner], Learner],
) -> Learner:
    """Apply `bind` to each estimator that gets the table unchanged, and `encode` to the rest."""
    if not takes_the_table(learner):
        return encode(learner)
    if isinstance(learner, Estimator):
        return bind(learner)

    def inner(value: Any) -> Any:
        return list(map(inner, value)) if isinstance(value, list) else on_table(value, bind, encode)

    assert isinstance(learner, Wrapper)
    names = learner.on_same_features()
    return learner.changed(**{name: inner(getattr(learner, name)) for name in names})


def on_compact(learner: Learner, encoding: "Encoding", data: Dataset) -> Learner:
    """Adapt a learner to a frame's compact matrix, which is how simulated rows come too."""
    return on_table(
        learner,
        lambda each: as_given(each, frame_views(encoding, encoding.dtypes), data),
        lambda each: Encoded(learner=each, encode=encoding.one_hot, columns=encoding.width),
    )


class ByRowNumber(Learner):
    """Gives its learner each row's number as the one feature, to look up the user's rows by."""

    kind: ClassVar[str] = "_by_row_number"

    learner: Learner

    @property
    def compares(self) -> bool:  # type: ignore[override]
        return self.learner.compares

    def share(self, data: Datasets, wanted: Outputs = Outputs.ALL) -> Fits:
        numbered = data.with_features(np.asarray(data.columns[ROW][..., None], float))
        return Forwarding(self, data, self.learner.share(numbered, wanted))


class Forwarding(Fits):
    """Presents the `inner` fits as those of another learner or other datasets."""

    def __init__(self, learner: Learner, data: Datasets, inner: Fits) -> None:
        super().__init__(learner, data, inner.wanted)
        self._inner, self.warnings = inner, inner.warnings

    def terms(self) -> list[tuple[float, Fits]]:
        return self._inner.terms()

    def held_out(self, splits: Splits) -> Predictions:
        return self._inner.held_out(splits)

    def choices(self) -> Ints | None:
        return self._inner.choices()

    def own_estimate(self, metric: Any, level: float | None = None) -> Any:
        return self._inner.own_estimate(metric, level)
