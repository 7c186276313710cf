"""The resolved scenario as plain JSON values, stored beside its results."""

import inspect
import json
import platform
from functools import cache
from typing import Any

from simlib.core.kind import Kind, Trait, show
from simlib.engine.units import Entry
from simlib.files.digests import package_version
from simlib.files.result_files import FORMAT_VERSION
from simlib.scenario.model import Scenario

_PACKAGES = ["simlib", "numpy", "scipy", "numba", "scikit-learn", "pandas", "snakemake"]


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {
        name: package_version(name) for name in _PACKAGES
    }


def purpose(kind: type[Kind]) -> str:
    """The first paragraph of a kind's own docstring."""
    return " ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split())


def record(scenario: Scenario) -> dict[str, Any]:
    resolved = {
        "format_version": FORMAT_VERSION,
        "name": scenario.name,
        "title": scenario.title,
        "question": scenario.question,
        "focus": scenario.focus,
        "seed": scenario.seed,
        "replicates": scenario.replicates,
        "precision": scenario.precision and scenario.precision.model_dump(),
        "level": scenario.level,
        "n": scenario.sizes,
        "entries": {key: list(map(_entry, listed)) for key, listed in scenario.entries.items()},
        "not_applicable": [cell._asdict() for cell in scenario.skipped],
        "versions": versions(),
    }
    return dict(json.loads(json.dumps(resolved, default=show)))


def _entry(entry: Entry[Any]) -> dict[str, Any]:
    outside = [Trait.OUTSIDE_CODE] if entry.kind.runs_outside_code() else []
    return {
        "label": entry.label,
        "name": entry.name,
        "stem": entry.stem,
        "kind": entry.kind.kind,
        "purpose": purpose(type(entry.kind)),
        "traits": entry.kind.traits() + outside,
        "settings": entry.kind.settings_in_force(),
        "swept": entry.swept,
    }
