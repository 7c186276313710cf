"""A unit: the cells that share their datasets and their fits, and are simulated together."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from simlib.core.datasets import Shape
from simlib.core.kind import Kind
from simlib.files.digests import digest
from simlib.kinds.learners.base import Learner
from simlib.kinds.metrics.base import Metric
from simlib.kinds.populations.base import Population
from simlib.kinds.schemes.base import Scheme, Workload

K = TypeVar("K", bound=Kind, covariant=True)
_PROCESS_MEGABYTES, _ARRAYS_AT_ONCE = 350, 6


@dataclass(frozen=True)
class Entry(Generic[K]):
    """One kind with its settings, after sweeps are expanded."""

    kind: K
    label: str  # in tables
    name: str  # in the report's prose and figures
    swept: dict[str, Any] = field(default_factory=dict)
    stem: str | None = None  # the label as the user gave it, before any sweep


@dataclass(frozen=True)
class Unit:
    seed: int
    data: Entry[Population]
    shape: Shape
    learner: Entry[Learner]
    schemes: tuple[Entry[Scheme], ...]
    metrics: tuple[Entry[Metric], ...]
    resplit_every: int  # 0 for never
    level: float  # of intervals

    @property
    def cells(self) -> int:
        return len(self.schemes) * len(self.metrics)

    @cached_property
    def _loads(self) -> list[Workload]:
        return [scheme.kind.workload(self.shape) for scheme in self.schemes]

    @property
    def fits(self) -> int:
        """For the splits of one replicate."""
        return sum(load.fits for load in self._loads)

    @property
    def megabytes(self) -> float:
        """A rough peak for a process that simulates it."""
        return _PROCESS_MEGABYTES + 8e-6 * _ARRAYS_AT_ONCE * self.values + 0.2 * self.cells

    @cached_property
    def key(self) -> str:
        """What the random numbers come from: never a learner, a label or a position."""
        return digest(self.seed, self.data.kind.identity(), self.shape.n)

    @cached_property
    def seconds(self) -> float:
        """A rough time for one replicate."""
        fits, rows = self.fits, sum(load.rows + load.unused for load in self._loads)
        learner, shape = self.learner.kind, self.shape
        once = 3e-9 * shape.n * (shape.features + 5) + learner.seconds(shape, fits) + 4e-8 * rows
        simulated = sum(scheme.kind.simulated_fits() for scheme in self.schemes)
        once += simulated / 30 * (learner.seconds(shape, 30) + 2e-6 * shape.n)
        if query := learner.query_seconds(shape):  # then the truth is sampled
            query = (1000 + 20 * shape.n) * (
                query + 2e-9 * (shape.features + 10 + 8 * shape.classes)
            )
        return query + once * (1 + 1 / self.resplit_every if self.resplit_every else 1)

    @cached_property
    def values(self) -> int:
        """About how many numbers the largest array holds for one replicate."""
        listed = max(max(load.rows * (2 + self.shape.classes), load.unused) for load in self._loads)
        shared = self.shape.n * (self.learner.kind.width(self.shape) + 1)
        return max(shared, listed)
