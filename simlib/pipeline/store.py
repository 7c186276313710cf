"""Raw results on disk: a folder for each unit, and in it a file for each range of replicates."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from simlib.engine.outcomes import Outcomes
from simlib.engine.simulate import Simulation
from simlib.engine.units import Unit
from simlib.files.atomic import atomically
from simlib.pipeline.digests import Digests

_FILE_ROWS, _FILE_SECONDS = 2**15, 10.0


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder, self._digests = folder, Digests()

    def fill(self, unit: Unit, replicates: range) -> None:
        """Simulate and store what is not stored, holding one file's worth at a time."""
        for _ in self._pieces(unit, replicates):
            pass

    def outcomes(self, unit: Unit, replicates: range) -> Outcomes:
        return Outcomes.join(list(self._pieces(unit, replicates)))

    def _pieces(self, unit: Unit, replicates: range) -> Iterator[Outcomes]:
        """Read what is stored, and simulate and store the rest. A damaged file counts as absent."""
        folder = self._folder / self._digests.unit(unit)
        stored = {_range_of(path): path for path in folder.glob("*-*.npz")}
        orders = [
            np.argsort([self._digests.entry(entry) for entry in group], kind="stable")
            for group in (unit.schemes, unit.metrics)
        ]
        to_disk, from_disk = np.ix_(*orders), np.ix_(*map(np.argsort, orders))
        simulation, at = Simulation(unit), replicates.start
        while at < replicates.stop:
            span = max((each for each in stored if at in each), key=_stop, default=None)
            if span is None:
                later = [each.start for each in stored if each.start > at]
                span = range(at, min([replicates.stop, at + _file_replicates(unit), *later]))
                found = simulation.run(span)
                _write(found[to_disk], folder / f"{span.start}-{span.stop}.npz")
            elif (read := _read(stored.pop(span))) is not None:
                found = read[from_disk]
            else:
                continue
            yield found[..., at - span.start : replicates.stop - span.start]
            at = span.stop


def _file_replicates(unit: Unit) -> int:
    """Few enough to hold in memory, and to lose in a crash."""
    return max(1, int(min(max(500, _FILE_ROWS // unit.cells), _FILE_SECONDS / unit.seconds)))


def _stop(span: range) -> int:
    return span.stop


def _range_of(path: Path) -> range:
    return range(*map(int, path.stem.split("-")))


def _write(outcomes: Outcomes, path: Path) -> None:
    arrays: dict[str, Any] = outcomes.arrays()
    for name in arrays.keys() - {"estimate", *Outcomes.TEXT}:  # most are the same in each replicate
        first = arrays[name][..., :1]
        if (arrays[name].view(np.int64) == first.view(np.int64)).all():
            arrays[name] = first
    for name in Outcomes.TEXT:
        texts = arrays.pop(name)
        at = np.flatnonzero(texts)
        arrays[f"{name}_at"] = at
        arrays[f"{name}_texts"], arrays[f"{name}_codes"] = np.unique(
            texts.ravel()[at].astype(str), return_inverse=True
        )
    with atomically(path) as partial, partial.open("wb") as file:
        np.savez(file, **arrays)


def _read(path: Path) -> Outcomes | None:
    try:
        with path.open("rb") as file, np.load(file) as archive:
            arrays = dict(archive)
        shape = arrays["estimate"].shape
        for name in Outcomes.TEXT:
            texts = arrays.pop(f"{name}_texts").astype(object)[arrays.pop(f"{name}_codes")]
            arrays[name] = np.full(shape, None)
            arrays[name].flat[arrays.pop(f"{name}_at")] = texts
        return Outcomes(**{name: np.broadcast_to(each, shape) for name, each in arrays.items()})
    except Exception:  # each entry has a checksum, but damage around them raises many types
        path.unlink(missing_ok=True)
        return None
