"""The metric contract."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from simlib.core.arrays import Floats
from simlib.core.kind import BOTH_TASKS, Kind, Task
from simlib.core.laws import ClassLaw, Law, NoiseLaw
from simlib.core.predictions import Predictions
from simlib.errors import FitError

ClosedForm = Literal["squared", "absolute", "zero_one"]


class Metric(Kind):
    """A mean loss over rows, then `finish`. Needs only `loss`."""

    tasks: ClassVar[tuple[Task, ...]] = BOTH_TASKS
    needs_probabilities: ClassVar[bool] = False
    closed_form: ClassVar[ClosedForm | None] = None  # a loss that populations can integrate

    def loss(self, y: NDArray[Any], predictions: Predictions) -> NDArray[Any]:
        """One loss for each row."""
        raise NotImplementedError

    def finish(self, mean_loss: Floats) -> Floats:
        """Applied after pooling, as the root of RMSE is."""
        return mean_loss

    def losses(self, y: NDArray[Any], predictions: Predictions) -> Floats:
        """`loss`, checked."""
        if self.needs_probabilities and predictions.probability is None:
            raise FitError(f"{self.kind} needs class probabilities, and the learner gave none")
        losses = np.asarray(self.loss(y, predictions), dtype=float)
        if losses.shape != y.shape:
            raise FitError(f"{self.kind} must give one loss for each row")
        return losses

    def expected_losses(self, law: Law, predictions: Predictions) -> Floats | None:
        """Each point's loss with the label's noise integrated out, where that can be done."""
        if isinstance(law, ClassLaw):
            chances = law.probability.reshape(len(predictions.value), -1).T
            total = np.zeros(len(predictions.value))
            for label, chance in enumerate(chances):
                total += chance * self.losses(np.full(len(total), label), predictions)
            return total.reshape(law.probability.shape[:-1])
        if isinstance(law, NoiseLaw) and self.closed_form:
            error = law.squared_error if self.closed_form == "squared" else law.absolute_error
            return error(predictions.value.reshape(law.mean.shape))
        return None
