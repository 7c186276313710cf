"""Text about kinds and scenarios, made from their declarations."""

import ast
import inspect
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from simlib.core.kind import Kind, show
from simlib.scenario.catalog import Catalog
from simlib.scenario.model import Scenario
from simlib.scenario.record import purpose


def kinds_as_text(catalog: Catalog) -> str:
    lines = []
    for family, kinds in catalog.kinds.items():
        lines.append(family)
        for name, kind in sorted(kinds.items()):
            lines.append(_wrapped(f"  {name:<18} ", purpose(kind)))
            lines += [
                _wrapped(f"{'':<23}{key}: {value}  ", text) for key, value, text in _settings(kind)
            ]
        lines.append("")
    return "\n".join(lines)


def kinds_as_markdown(catalog: Catalog) -> str:
    lines = ["# Kinds", "", "`simlib list --markdown` writes this page from the declarations."]
    for family, kinds in catalog.kinds.items():
        lines += ["", f"## {family}"]
        for name, kind in sorted(kinds.items()):
            lines += ["", f"### `{name}`", "", purpose(kind)]
            if settings := list(_settings(kind)):
                lines += ["", "| setting | default | meaning |", "|---|---|---|"]
                lines += [f"| `{key}` | `{value}` | {text} |" for key, value, text in settings]
    return "\n".join(lines)


def scenario_as_text(scenario: Scenario) -> str:
    fits = sum(s.kind.workload(unit.shape).fits for unit in scenario.units for s in unit.schemes)
    lines = [
        f"{scenario.name}: valid. {scenario.title}",
        f"  {scenario.cells:,} cells x {scenario.replicates:,} replicates, "
        f"{fits * scenario.replicates:,} fits",
        f"  roughly {_duration(scenario.seconds)} on one core, "
        f"and {scenario.megabytes / 1000:,.1f} GB of memory in the largest job",
        f"  n: {', '.join(map(str, scenario.sizes))}",
    ]
    for key, entries in scenario.entries.items():
        lines.append(_wrapped(f"  {key}: ", "; ".join(entry.label for entry in entries)))
    reasons = Counter((cell.scheme, cell.n, cell.reason) for cell in scenario.skipped)
    lines += [
        f"  not applicable: {scheme} at n = {n} ({count} cell{'s' * (count > 1)}): {reason}"
        for (scheme, n, reason), count in reasons.items()
    ]
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    for unit, length in [("days", 86400), ("h", 3600), ("min", 60)]:
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def _settings(kind: type[Kind]) -> Iterator[tuple[str, str, str]]:
    meanings = _docstrings(kind)
    for name, field in kind.model_fields.items():
        default = (
            "required"
            if field.is_required()
            else show(field.get_default(call_default_factory=True))
        )
        yield name, default, " ".join((field.description or meanings.get(name, "")).split())


def _docstrings(kind: type[Kind]) -> dict[str, str]:
    """The text under each setting. pydantic can read it too, but then does so in every job."""
    found = {}
    for owner in [each for each in reversed(kind.__mro__) if issubclass(each, Kind)]:
        with suppress(OSError, SyntaxError):  # a class that was made without a source of its own
            for pair in pairwise(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(owner))))):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        found[name] = text
    return found


def _wrapped(start: str, text: str) -> str:
    indent = " " * min(len(start), 27)
    return (
        textwrap.fill(text, 100, initial_indent=start, subsequent_indent=indent) or start.rstrip()
    )
