"""Two learners on the same splits."""

from typing import ClassVar

from simlib.core.datasets import Datasets, Shape
from simlib.kinds.learners.base import Fits, Learner
from simlib.kinds.wrappers.base import Wrapper


class Difference(Wrapper):
    """The first learner's loss minus the second's. With an interval, a test of no difference."""

    kind = "difference"
    nested: ClassVar[dict[str, str]] = {"first": "learners", "second": "learners"}

    first: Learner
    """A learner, written as usual."""
    second: Learner
    """The one that it is compared with."""

    def describe(self) -> str:
        return f"{self.first.describe()} minus {self.second.describe()}"

    def traits(self) -> list[str]:
        return [*super().traits(), "compares"]

    def share(self, data: Datasets, probabilities: bool = True) -> Fits:
        fits = self.first.share(data, probabilities)
        fits.rival = self.second.share(data, probabilities)
        return fits

    def seconds(self, shape: Shape, fits: int) -> float:
        return self.first.seconds(shape, fits) + self.second.seconds(shape, fits)
