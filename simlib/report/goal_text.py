"""What a chapter says of its goals: the rows that each needs, in sentences and in tables."""

import math

from simlib.core.words import listing
from simlib.report.blocks import Block, Folded, Table
from simlib.report.evidence import Evidence
from simlib.report.measured import Measured
from simlib.report.tabulation import table_of
from simlib.report.wording import FEW, at, capitalised, in_turn
from simlib.results.needed import CURVE, Curve
from simlib.scenario.goals import direction


def distinct_curves(evidence: Evidence) -> list[Curve]:
    """Return the goals' curves. Schemes that share a truth give only one for a `truth` goal."""
    found: dict[object, Curve] = {}
    for each in evidence.result.goal_curves:
        scheme = each.keys["scheme"] if each.goal.truth is None else each.value.tobytes()
        found.setdefault((each.number, *(each.keys | {"scheme": scheme}).values()), each)
    return list(found.values())


def goal_name(evidence: Evidence, curve: Curve) -> str:
    """Describe a goal, such as `an estimate of AUC within 0.05 of the truth in 90% of datasets`."""
    goal, entry = curve.goal, evidence.entries["metric"][curve.keys["metric"]]
    metric, often = entry["name"], f"in {100 * goal.share:g}% of datasets"
    if goal.within:
        return f"an estimate of {metric} within {goal.within:g} of the truth {often}"
    if goal.power:
        return f"a significant difference in {metric} {often}"
    bound = "at least" if direction(entry) > 0 else "at most"
    return f"a true {metric} of {bound} {goal.truth:g} {often}"


def curve_name(evidence: Evidence, curve: Curve, among: list[Curve]) -> str:
    """Name a curve by the population, learner and scheme that tell it from the others."""
    keys = [key for key in CURVE[:-1] if len({each.keys[key] for each in among}) > 1]
    return ", ".join(evidence.name(key, curve.keys[key]) for key in keys)


def by_goal(evidence: Evidence, curves: list[Curve]) -> dict[str, list[Curve]]:
    """Group the curves under their goals' names."""
    found: dict[str, list[Curve]] = {}
    for curve in curves:
        found.setdefault(goal_name(evidence, curve), []).append(curve)
    return found


def rows_needed(curve: Curve, unit: str = "") -> str:
    """Give a curve's answer, such as `690 (±20)` or `more than 800`."""
    status, n, mcse, _ = curve.crossing
    if status == "found":
        places = -max(0, math.floor(math.log10(mcse if mcse >= 1 else 1 if mcse >= 0 else n / 10)))
        error = f" (±{max(1, round(mcse, places)):,.0f})" if mcse >= 0 else ""
        return f"{'' if error else 'roughly '}{round(n, places):,.0f}{error}{unit}"
    return {
        "below": f"at most {curve.sizes[0]:,}{unit}",
        "above": f"more than {curve.sizes[-1]:,}{unit}",
        "unreachable": "a population with a higher best AUC" if unit else "out of reach",
    }[status]


def goal_answers(evidence: Evidence) -> list[str]:
    """Return a sentence for each goal."""
    found = []
    for name, curves in by_goal(evidence, distinct_curves(evidence)).items():
        ranked = sorted(curves, key=_rank) if len(curves) > FEW else curves
        needs = [rows_needed(c, " rows") + at(curve_name(evidence, c, curves)) for c in ranked]
        if len(curves) > FEW:
            found.append(f"For {name}, the need runs from {needs[0]}, to {needs[-1]}.")
        else:
            found.append(f"For {name}, you need {in_turn(needs)}.")
    return found


def _rank(curve: Curve) -> float:
    return {"below": 0, "found": curve.crossing.n}.get(curve.crossing.status, math.inf)


def sizes_to_add(evidence: Evidence) -> list[str]:
    """Say which sizes would bracket the missing answers, or narrow the rough ones."""
    crossings, found = [each.crossing for each in distinct_curves(evidence)], []
    for status, why in [
        ("above", "Where the largest size misses a goal"),
        ("below", "Where the smallest size already meets a goal"),
        ("found", "Where the sizes on either side of an answer are too far apart to trust it"),
    ]:
        if sizes := sorted({c.add for c in crossings if c.status == status and c.add > 0}):
            listed = listing((f"{n:.0f}" for n in sizes), 8)
            found.append(f"{why}, add {listed} to n and run again.")
    return found


def goal_tables(evidence: Evidence) -> list[Block]:
    """Return the table of the rows needed, and that of the curves behind it."""
    if not (curves := evidence.result.goal_curves):
        return []
    needed = [
        [capitalised(name), curve_name(evidence, each, curves) or "all", rows_needed(each)]
        for name, own in by_goal(evidence, curves).items()
        for each in own
    ]
    caption = "The rows needed for each goal, with one Monte Carlo standard error in brackets."
    header = ["Goal", "Setting", "Rows needed"]
    distinct = distinct_curves(evidence)
    sizes = [
        {
            "Measure": _measure_name(evidence, each) + at(curve_name(evidence, each, distinct)),
            "n": int(n),
            "Value": Measured(value, mcse),
        }
        for each in distinct
        for n, value, mcse in zip(each.sizes, each.value, each.mcse, strict=True)
    ]
    achieved = "What each size achieves. Errors and true scores are in the metric's own units."
    return [
        Table("rows-needed", caption, header, needed, evidence.result.needed, 2),
        Folded("The goals at each size", [table_of("goals-by-size", achieved, sizes, 2)]),
    ]


def _measure_name(evidence: Evidence, curve: Curve) -> str:
    """Say what a curve's values are, such as `Absolute error in AUC, 90% quantile`."""
    goal, metric = curve.goal, evidence.entries["metric"][curve.keys["metric"]]
    if goal.power:
        return f"Power for {metric['name']}"
    if goal.within:
        return f"Absolute error in {metric['name']}, {100 * goal.share:g}% quantile"
    share = 1 - goal.share if direction(metric) > 0 else goal.share
    return f"True {metric['name']}, {100 * share:g}% quantile"
