"""A number with its Monte Carlo error, and the thresholds by which the report judges it."""

import math
from typing import NamedTuple

from simlib.claims.uncertain import CLEAR

SAME = 0.05  # an RMSE within this share of another is "about the same"; beyond it, one is "closer"
SMALL_BIAS = 0.05  # as a share of the true error
_SLACK = 1.5  # an interval or a test may err this many times as often as it states


def adequate_size(level: float = 0.95) -> float:
    """Return the highest adequate type I error: 7.5% for a 5% test."""
    return _SLACK * (1 - level)


def adequate_coverage(level: float = 0.95) -> float:
    """Return the lowest adequate coverage: 92.5% for a 95% interval."""
    return 1 - adequate_size(level)


class Measured(NamedTuple):
    value: float
    mcse: float

    def side(self, bound: float = 0) -> int:
        """Return 1 or -1 if the value is clearly above or below the bound, and otherwise 0."""
        gap = self.value - bound
        return int(math.copysign(1, gap)) if abs(gap) > CLEAR * self.mcse else 0

    def with_ends(self) -> tuple[float, float, float]:
        """Return the value, and the ends of its error bar: two errors either way."""
        return self.value, self.value - 2 * self.mcse, self.value + 2 * self.mcse

    def beyond(self, rounding: float) -> "Measured":
        """Return the value, or zero if it is no more than rounding error."""
        return Measured(0.0, 0 * self.mcse) if abs(self.value) <= rounding else self


class Ratio(Measured):
    """One scheme's measure over another's, on the same datasets."""

    @property
    def sign(self) -> int:
        """1 or -1 if the ratio is clearly above or below 1, and not about the same; else 0."""
        if not 0 < self.value < math.inf or 1 / (1 + SAME) <= self.value <= 1 + SAME:
            return 0
        return Measured(math.log(self.value), self.mcse / self.value).side()

    @property
    def is_tie(self) -> bool:
        """Whether the two are about the same, and the ratio is precise enough to say so."""
        return 1 / (1 + SAME) <= self.value <= 1 + SAME and 2 * self.mcse <= SAME
