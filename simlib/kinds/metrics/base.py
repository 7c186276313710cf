"""The metric contract."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints
from simlib.core.kind import BOTH_TASKS, Kind, Task
from simlib.core.laws import ClassLaw, Law, NoiseLaw
from simlib.core.predictions import Predictions
from simlib.errors import FitError

ClosedForm = Literal["squared", "absolute", "zero_one", "r2", "auc"]


class Metric(Kind):
    """A mean loss over rows, then `finish`. Needs only `loss`."""

    tasks: ClassVar[tuple[Task, ...]] = BOTH_TASKS
    needs_probabilities: ClassVar[bool] = False
    closed_form: ClassVar[ClosedForm | None] = None  # what populations may know how to integrate
    higher_is_better: ClassVar[bool] = False
    is_mean_loss: ClassVar[bool] = True  # if not, a row's value depends on the others in its set
    within_folds: ClassVar[bool] = False  # whether schemes average folds unless told to pool

    def loss(self, y: NDArray[Any], predictions: Predictions) -> NDArray[Any]:
        """One loss for each row."""
        raise NotImplementedError

    def finish(self, mean_loss: Floats) -> Floats:
        """Applied after pooling, as the root of RMSE is."""
        return mean_loss

    def traits(self) -> list[str]:
        return ["higher is better"] * self.higher_is_better

    def row_values(self, y: NDArray[Any], predictions: Predictions, starts: Ints) -> Floats:
        """Values whose mean over each run of rows is its score, or NaN where that is undefined."""
        return self.losses(y, predictions)

    def losses(self, y: NDArray[Any], predictions: Predictions) -> Floats:
        """`loss`, checked."""
        if self.needs_probabilities:
            self.probabilities(predictions)
        losses = np.asarray(self.loss(y, predictions), dtype=float)
        if losses.shape != y.shape:
            raise FitError(f"{self.kind} must give one loss for each row")
        return losses

    def probabilities(self, predictions: Predictions) -> Floats:
        if predictions.probability is None:
            raise FitError(f"{self.kind} needs class probabilities, and the learner gave none")
        return predictions.probability

    def expected_losses(self, law: Law, predictions: Predictions) -> Floats | None:
        """Each point's loss with the label's noise integrated out, where that can be done."""
        if isinstance(law, ClassLaw):
            chances = law.probability.reshape(len(predictions.value), -1).T
            return self.over_classes(chances, predictions).reshape(law.probability.shape[:-1])
        if isinstance(law, NoiseLaw) and self.closed_form:
            error = law.squared_error if self.closed_form == "squared" else law.absolute_error
            return error(predictions.value.reshape(law.mean.shape))
        return None

    def over_classes(self, chances: Floats, predictions: Predictions) -> Floats:
        """Each row's mean loss, where its label has these chances (classes x rows)."""
        total = np.zeros(len(predictions.value))
        for label, chance in enumerate(chances):
            total += chance * self.losses(np.full(len(total), label), predictions)
        return total

    def no_information(self, y: NDArray[Any], predictions: Predictions, classes: int) -> Floats:
        """For datasets x rows of y: the mean loss over all pairs of a label and a prediction."""
        if classes:
            shares = np.eye(classes)[y].mean(axis=1, keepdims=True)
            losses = self.expected_losses(
                ClassLaw(np.repeat(shares, y.shape[1], axis=1)), predictions
            )
        elif self.closed_form == "squared":
            law = NoiseLaw(
                np.broadcast_to(y.mean(axis=1)[:, None], y.shape), y.std(axis=1)[:, None]
            )
            losses = self.expected_losses(law, predictions)
        elif self.closed_form == "absolute":
            pairs = zip(np.sort(y), predictions.value.reshape(y.shape), strict=True)
            losses = np.array([_mean_distances(*pair) for pair in pairs])
        else:
            turns = (np.roll(y, turn, axis=1).ravel() for turn in range(y.shape[1]))
            losses = sum((self.losses(each, predictions) for each in turns), np.zeros(y.size))
            losses = losses / y.shape[1]
        return np.reshape(np.asarray(losses), y.shape).mean(axis=1)


def _mean_distances(ordered: Floats, points: Floats) -> Floats:
    """From each point to the ordered values, without forming every pair."""
    ordered, points = ordered - ordered[0], points - ordered[0]
    below, sums = ordered.searchsorted(points), np.append(0, ordered.cumsum())
    return (points * (2 * below - len(ordered)) + sums[-1] - 2 * sums[below]) / len(ordered)
