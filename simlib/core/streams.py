"""Random numbers addressed by purpose and replicate, so that batching cannot change them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import PCG64, SFC64, Generator
from numpy.typing import NDArray

from simlib.core.arrays import Floats, Ints
from simlib.sources import digest


@dataclass(frozen=True)
class Streams:
    """One independent stream for each replicate in a range.

    Every method starts the stream afresh: take a `child` for each separate draw.
    """

    key: str
    replicates: range

    def __len__(self) -> int:
        return len(self.replicates)

    def __getitem__(self, which: slice) -> Self:
        return type(self)(self.key, self.replicates[which])

    def child(self, *purpose: object) -> Self:
        return type(self)(digest(self.key, purpose), self.replicates)

    def uniform(self, *shape: int) -> Floats:
        # A uniform uses exactly one word, so a replicate's place in the sequence is known.
        out, size = np.empty((len(self), *shape)), math.prod(shape)
        words = self._words(size)
        if self.replicates.step == 1:
            return Generator(words).random(out=out)
        fill = Generator(words).random
        for block in out.reshape(len(self), size):
            fill(out=block)
            words.advance((self.replicates.step - 1) * size)
        return out

    def normal(self, *shape: int) -> Floats:
        # A normal uses a varying number of words, so each replicate gets a state of its own.
        # Setting the state of one generator is ten times cheaper than making a new one.
        out = np.empty((len(self), *shape))
        bits = SFC64(0)
        state, fill = bits.state, Generator(bits).standard_normal
        for words, block in zip(self._states(), out, strict=True):
            state["state"]["state"] = words
            bits.state = state
            fill(out=block)
        return out

    def generators(self) -> list[Generator]:
        return [Generator(SFC64(words)) for words in self._states()]

    def seeds(self) -> Ints:
        return (self.uniform() * 2**31).astype(np.int64)

    def _states(self) -> NDArray[np.uint64]:
        step = self.replicates.step
        return self._words(4).random_raw((len(self) * step, 4))[::step]

    def _words(self, per_replicate: int) -> PCG64:
        return PCG64(int(self.key, 16)).advance(self.replicates.start * per_replicate)
