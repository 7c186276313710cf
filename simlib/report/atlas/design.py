"""The schemes and scenarios that an atlas knows by name, and those that it cannot do without."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from simlib.errors import InputError

if TYPE_CHECKING:  # drawing a page must not import Numba
    from simlib.scenario.model import Scenario

TWO, THREE, FIVE, TEN, LOO = "2-fold", "3-fold", "5-fold", "10-fold", "leave-one-out"
REPEATED, CORRECTED, SHRUNK = "5-fold ×4", "corrected 5-fold ×4", "5-fold ×4, times 0.975"
HOLDOUT, KEPT = "holdout 80/20", "holdout 80/20, kept"
RECOMMENDED, BOOTSTRAP = "recommended", ".632+ bootstrap ×20"
USUAL_METRICS = "mse", "error_rate"
SPECIAL = "noise", "winner", "classroom"  # every other scenario is a survey
_NEEDED = [HOLDOUT, TWO, THREE, FIVE, TEN, LOO, RECOMMENDED]


def scheme_names(record: Mapping[str, Any]) -> dict[str, str]:
    """Each scheme's name without any interval, by its label."""
    return {
        entry["label"]: entry["name"].removesuffix(f" ({interval_of(entry)})")
        for entry in record["entries"]["scheme"]
    }


def interval_of(scheme: dict[str, Any]) -> str:
    return scheme["name"].rpartition(" (")[2][:-1] if scheme["settings"].get("interval") else ""


def check_atlas(scenarios: Sequence["Scenario"]) -> None:
    """Refuse an atlas whose pages could not be drawn once it had run."""
    lacking = _NEEDED
    for scenario in (each for each in scenarios if each.name not in SPECIAL):
        names = scheme_names(scenario.design())
        if TEN not in names.values():
            raise InputError(f"{scenario.name} lacks {TEN}, which every scenario of an atlas needs")
        for unit in scenario.units:
            usual = any(metric.label in USUAL_METRICS for metric in unit.metrics)
            if usual and not unit.learner.kind.compares:
                ran = {names[scheme.label] for scheme in unit.schemes}
                lacking = min(lacking, [each for each in _NEEDED if each not in ran], key=len)
    if lacking:
        raise InputError(
            f"an atlas needs a scenario that runs all of {', '.join(_NEEDED)} for MSE or error "
            f"rate, without labels of their own. The nearest lacks {', '.join(lacking)}"
        )
