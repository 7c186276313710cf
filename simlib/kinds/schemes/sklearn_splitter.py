"""A scikit-learn splitter as a scheme. It comes from Python, so scenario files cannot name it."""

import copy
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from numpy.random import Generator
from numpy.typing import ArrayLike

from simlib.core.datasets import Dataset
from simlib.kinds.schemes.base import PlainScheme


class SklearnSplitter(PlainScheme):
    kind: ClassVar[str] = "_splitter"

    splitter: Any

    def split(self, data: Dataset, rng: Generator) -> Iterable[Sequence[ArrayLike]]:
        splitter = copy.deepcopy(self.splitter)
        if getattr(splitter, "random_state", 0) is None:
            splitter.random_state = int(rng.integers(2**31))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            return list(splitter.split(data.X, data.y, data.groups))

    def label(self) -> str:
        name = " ".join(repr(self.splitter).split())
        return type(self.splitter).__name__ if " at 0x" in name else name

    def identity(self) -> dict[str, Any]:
        return {**super().identity(), "splitter": self.label()}
