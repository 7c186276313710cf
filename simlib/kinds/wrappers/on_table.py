"""Learners that take a table's compact matrix, so that encoding happens inside each split."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from simlib.core.arrays import Floats, Which
from simlib.core.datasets import Dataset, Datasets, Shape
from simlib.core.predictions import LinearForm, Predictions
from simlib.kinds.learners.base import Fits, Learner
from simlib.kinds.learners.sklearn_estimator import Sklearn
from simlib.kinds.wrappers.standardised import Standardised
from simlib.kinds.wrappers.steps import Step, StepFits

if TYPE_CHECKING:  # it needs pandas, which simulation jobs do without
    from simlib.ingest.encoding import Encoding


class _OneHot(Step):
    kind: ClassVar[str] = "_one_hot"

    encoding: Any

    def narrowed(self, shape: Shape) -> Shape:
        return replace(shape, features=self.encoding.width)

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        return _OneHotFits(self, data, probabilities)


class _OneHotFits(StepFits):
    learner: _OneHot

    def transform(self, which: Which, X: Floats) -> Floats:
        return self.learner.encoding.one_hot(X)

    def linear(self) -> LinearForm | None:
        return None


class _OnFrames(Sklearn):
    """The user's own pipeline gets the table's own columns."""

    kind: ClassVar[str] = "_on_frames"

    encoding: Any

    def fit(self, train: Dataset) -> Any:
        return super().fit(replace(train, X=self.encoding.frame(train.X)))

    def predictions(self, model: Any, X: Floats, classes: int, probabilities: bool) -> Predictions:
        return super().predictions(model, self.encoding.frame(X), classes, probabilities)


def is_pipeline(learner: Learner) -> bool:
    """Whether it is an object of the user's that does its own preprocessing."""
    return (
        isinstance(learner, Sklearn)
        and not isinstance(learner.estimator, str)
        and hasattr(learner.template, "steps")
    )


def on_table(learner: Learner, encoding: "Encoding", simulated: bool = False) -> Learner:
    """In a simulation, scaling is learnt once for each dataset, which keeps the fast paths."""
    if isinstance(learner, Sklearn) and is_pipeline(learner):
        return _OnFrames(estimator=learner.template, encoding=encoding)
    scaled = Standardised(learner=learner, when="before" if simulated else "inside")
    return _OneHot(learner=scaled, encoding=encoding)
