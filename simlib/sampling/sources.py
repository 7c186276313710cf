"""Where populations get their coordinates: random for datasets, quasi-random for the truth."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from simlib.core.arrays import Floats
from simlib.files.digests import code_digest, digest, package_version
from simlib.files.user_cache import remembered
from simlib.sampling import sobol
from simlib.sampling.streams import Streams

MOST_FEATURES = 20_000  # Sobol directions are tabulated up to 21,201 dimensions


class RandomSource:
    def __init__(self, streams: Streams, points: int) -> None:
        self._streams, self._points, self._draws = streams, points, 0

    def normal(self, columns: int) -> Floats:
        return self._next().normal(self._points, columns)

    def uniform(self, columns: int) -> Floats:
        return self._next().uniform(self._points, columns)

    def _next(self) -> Streams:
        self._draws += 1
        return self._streams.child(self._draws)


class SobolSource:
    """`count` freshly scrambled nets for each generator, of a `size` that is a power of two."""

    def __init__(
        self, generators: Sequence[Generator], count: int, size: int, dimensions: int
    ) -> None:
        digits = size.bit_length() - 1
        # The sizes are rounded up, so that one cached table serves nearly every population.
        table = _directions(-(-dimensions // 1000) * 1000, max(digits, 14))
        self._directions = table[:digits, :dimensions]
        shape = (count, size.bit_length(), dimensions)
        words = [rng.bit_generator.random_raw(shape) for rng in generators]
        self._random = np.concatenate(words).astype(np.uint32)
        self._datasets, self._used = len(generators), 0

    def normal(self, columns: int) -> Floats:
        return self._next(columns, _normal_quantiles())

    def uniform(self, columns: int) -> Floats:
        return self._next(columns, np.zeros(0))

    def _next(self, columns: int, quantiles: Floats) -> Floats:
        taken = slice(self._used, self._used + columns)
        self._used += columns
        directions, random = self._directions[:, taken].copy(), self._random[..., taken].copy()
        return sobol.points(directions, random, quantiles).reshape(self._datasets, -1, columns)


@cache
def _directions(dimensions: int, digits: int) -> sobol.Words:
    """Return Sobol direction numbers, cached on disk since `scipy.stats` is slow to import."""
    key = digest(dimensions, digits, package_version("scipy"), code_digest(__name__))
    return remembered(f"sobol-{key}", partial(_scipy_directions, dimensions, digits))


def _scipy_directions(dimensions: int, digits: int) -> sobol.Words:
    """SciPy's direction numbers. In Gray-code order, points 2^k - 1 and 2^k differ by the k-th."""
    from scipy.stats.qmc import Sobol

    engine, found = Sobol(dimensions, scramble=False), []
    for k in range(digits):
        engine.reset()
        if k:
            engine.fast_forward(2**k - 1)
        before, after = (engine.random(2) * 2.0**32).astype(np.uint32)
        found.append(before ^ after)
    return np.array(found)


@cache
def _normal_quantiles() -> Floats:
    """Tabulate the normal quantiles. Looking one up is twenty times faster than computing it."""
    return ndtri((np.arange(2**16) + 0.5) / 2**16)
