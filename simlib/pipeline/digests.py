"""Names for raw results, which change exactly when their numbers may."""

from collections.abc import Sequence
from typing import Any

from simlib.engine.units import Entry, Unit
from simlib.files.digests import code_digest, digest
from simlib.scenario.catalog import kind_code
from simlib.scenario.record import versions


class Digests:
    """Names a unit after all that its numbers depend on. Titles, labels and order are left out."""

    def __init__(self) -> None:
        libraries = [versions()[name] for name in ("numpy", "scipy", "numba")]
        self._engine = digest(code_digest("simlib.engine.simulate"), libraries)
        self._entries: dict[int, str] = {}

    def entry(self, entry: Entry[Any]) -> str:
        if id(entry) not in self._entries:
            self._entries[id(entry)] = digest(entry.kind.identity(), kind_code(entry.kind))
        return self._entries[id(entry)]

    def unit(self, unit: Unit) -> str:
        groups: list[Sequence[Entry[Any]]] = [
            [unit.data],
            [unit.learner],
            unit.schemes,
            unit.metrics,
        ]
        entries = [sorted(map(self.entry, group)) for group in groups]
        return digest(self._engine, unit.key, unit.resplit_every, unit.level, entries)
