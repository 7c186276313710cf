"""Each scheme's first splits of a tiny dataset, as text for the report to draw."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from simlib.core.splits import Splits
from simlib.engine.units import Unit
from simlib.sampling.streams import Streams

_SIZES, _SPLITS, _SCHEMES = (30, 60), 5, 40


def sketches(units: Sequence[Unit]) -> dict[str, list[str]]:
    """A character for each row: `.` trains, `x` is tested, `b` does both, `_` neither."""
    owner = {scheme.label: (unit, scheme.kind) for unit in units for scheme in unit.schemes}
    streams, found, drawn = Streams(units[0].key, range(1)).child("sketch"), {}, {}
    for label, (unit, scheme) in list(owner.items())[:_SCHEMES]:
        with suppress(Exception):  # a scheme that cannot split so few rows is not drawn
            for n in _SIZES:
                if (unit.data.label, n) not in drawn:
                    drawn[unit.data.label, n] = unit.data.kind.datasets(n, streams)
                if not scheme.refusal((data := drawn[unit.data.label, n]).shape):
                    found[label] = _lines(scheme.seeded_splits(data, streams), n)
                    break
    return found


def _lines(splits: Splits, n: int) -> list[str]:
    lines = []
    for split in range(min(splits.total, _SPLITS)):
        role = np.zeros(n, int)
        role[splits.train(split, n)] = 1
        role[splits.test(split)] |= 2
        lines.append("".join("_.xb"[each] for each in role))
    return lines
