"""A learner's fits to the user's rows, for one scheme."""

from collections.abc import Sequence
from copy import copy

from simlib.api.ignored import ignored
from simlib.api.workers import Workers
from simlib.core.learner import Fits
from simlib.core.predictions import Predictions
from simlib.core.splits import Splits
from simlib.ingest.given import Given
from simlib.learners.wrappers.on_table import Forwarding
from simlib.schemes.scheme import BaseScheme
from simlib.scikit.answers import ForGivenRows


class GivenFits(Forwarding):
    """Wraps a learner's fits, to share them among cores and notice ignored groups or times."""

    def __init__(
        self,
        inner: Fits,
        scheme: BaseScheme,
        given: Given | None,
        workers: Workers,
        outside: bool,
        notes: Sequence[str],
    ) -> None:
        super().__init__(inner.learner, inner.data, inner)
        self.scheme, self._given, self._workers, self._outside = scheme, given, workers, outside
        self._notes, self._ignored = notes, dict[str, str]()

    def held_out(self, splits: Splits) -> Predictions:
        self._ignored |= ignored(self.scheme, splits, self.data)
        found = self._workers.held_out(self._inner, splits, self._outside)
        return ForGivenRows(
            found.value, found.probability, found.decision, self._given, splits.test_rows
        )

    def ignored(self) -> list[str]:
        """A sentence for each of `groups` and `time` that the splits so far have ignored."""
        return [
            f"The {name} parameter is ignored by {self.scheme.label()}: {why}"
            for name, why in self._ignored.items()
        ]

    def notes(self) -> list[str]:
        """Return every warning about the fits so far."""
        return [*self.ignored(), *self._notes, *self.warnings.values()]

    def terms(self) -> list[tuple[float, Fits]]:
        return [(sign, self._around(each, self._given)) for sign, each in self._inner.terms()]

    def alone(self, index: int) -> Fits:
        return self._around(self._inner.alone(index), None)  # a sampler's rows are not the user's

    def _around(self, inner: Fits, given: Given | None) -> Fits:
        if inner is self._inner:
            return self
        other = copy(self)
        other._inner, other._given = inner, given
        other.learner, other.data, other.warnings = inner.learner, inner.data, inner.warnings
        return other
