"""What `simlib check` says of a scenario."""

from collections import Counter

from simlib.core.words import count
from simlib.pipeline.costs import peak_megabytes
from simlib.pipeline.pilot import timed_seconds
from simlib.scenario.model import Scenario
from simlib.scenario.reference import wrapped


def scenario_as_text(scenario: Scenario) -> str:
    fits = sum(unit.models for unit in scenario.units)
    lines = [
        f"{scenario.name}: valid. {scenario.title}",
        f"  {count(scenario.cells, 'cell')} x {scenario.replicates:,} replicates, "
        f"{fits * scenario.replicates:,} fits",
        f"  roughly {_duration(timed_seconds(scenario))} on one core, "
        f"and {peak_megabytes(scenario) / 1000:,.1f} GB of memory in the largest job",
        f"  n: {', '.join(map(str, scenario.sizes))}",
    ]
    for key, entries in scenario.entries.items():
        lines.append(wrapped(f"  {key}: ", "; ".join(entry.label for entry in entries)))
    reasons = Counter((cell.scheme, cell.n, cell.reason) for cell in scenario.skipped)
    lines += [
        f"  not applicable: {scheme} at n = {n} ({count(cells, 'cell')}): {reason}"
        for (scheme, n, reason), cells in reasons.items()
    ]
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    for unit, length in [("days", 86400), ("h", 3600), ("min", 60)]:
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
