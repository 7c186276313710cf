"""What a change of scheme does."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from simlib.core.kind import show
from simlib.report.evidence import Evidence, Ratio, is_heavy
from simlib.report.wording import at, percent, share_of

_MEASURES = {
    "rmse": "RMSE",
    "sd": "the estimate's SD",
    "error_mean_absolute": "the mean absolute gap to the truth",
}


class Case(NamedTuple):
    """A change of scheme in one setting."""

    parts: tuple[str, ...]  # the names that say where
    ratio: Ratio

    @property
    def where(self) -> str:
        return at(", ".join(self.parts))


def effect(cases: Sequence[Case], measure: str, unit: str = "setting") -> str:
    """What a change of scheme does, as a verb phrase."""
    thing, verbs = _MEASURES[measure], {-1: "lowers", 1: "raises"}
    clauses: list[str] = []
    if len(cases) <= 2:
        for case in cases:
            size, sign = percent(case.ratio.change), case.ratio.sign
            if sign and clauses and sign == cases[0].ratio.sign:
                clauses.append(f"by {size}{case.where}")
            elif sign:
                clauses.append(f"{verbs[sign]} {thing} by {size}{case.where}")
            else:
                clauses.append(
                    f"makes no clear difference to {thing}{case.where}, the gap being {size}"
                )
            thing = "it"
        return ", and ".join(clauses)
    groups = {sign: [case for case in cases if case.ratio.sign == sign] for sign in (-1, 1, 0)}
    for sign, group in sorted(groups.items(), key=lambda item: (not item[0], -len(item[1]))):
        if not group:
            continue
        share = str(len(group)) if clauses else share_of(len(group), len(cases), unit)
        if sign:
            most = max(group, key=lambda case: abs(case.ratio.value - 1))
            size = f"by {'up to ' if len(group) > 1 else ''}{percent(most.ratio.change)}"
            detail = _telling(group, cases, size) or size + most.where
            clauses.append(f"{verbs[sign]} {thing} in {share}, {detail}")
        else:
            clauses.append(
                f"makes no clear difference in {share}"
                if clauses
                else f"makes no clear difference to {thing} in any of {len(cases)} {unit}s"
            )
        thing = "it"
    return "; ".join(clauses)


def _telling(group: Sequence[Case], cases: Sequence[Case], size: str) -> str:
    """What all of a group have in common, where that sets them apart."""
    shared = [part for part in group[0].parts if all(part in case.parts for case in group)]
    special = [part for part in shared if not all(part in case.parts for case in cases)]
    return f"all{at(', '.join(special))}, {size}" if special and len(group) > 2 else ""


def switch(evidence: Evidence, old: str, new: str, measure: str = "rmse") -> list[str]:
    both = [each for each in evidence.settings if old in each.cells and new in each.cells]
    if old == new or not both:
        return []
    wild = sum(is_heavy(each.cells[old]) or is_heavy(each.cells[new]) for each in both)
    if measure == "rmse" and 2 * wild >= len(both):  # squares would only echo a few replicates
        measure = "error_mean_absolute"
    change = effect([Case(each.parts, each.ratio(new, old, measure)) for each in both], measure)
    return [f"Going from {evidence.scheme(old)} to {evidence.scheme(new)} {change}."]


def folds(evidence: Evidence, measure: str = "rmse") -> list[str]:
    series = evidence.fold_series
    if len(series) < 3:
        return []
    return switch(evidence, evidence.usual, series[-1], measure) + switch(
        evidence, series[0], evidence.usual, measure
    )


def variance(evidence: Evidence) -> list[str]:
    return folds(evidence, "sd")[:1]


def cost(evidence: Evidence) -> list[str]:
    """What each scheme setting other than K buys, with the others held fixed."""
    found = []
    for (kind, name), pairs in _one_setting_apart(evidence).items():
        cases = [
            Case((evidence.scheme(old), *each.parts)[len(pairs) == 1 :], each.ratio(new, old))
            for old, new in pairs
            for each in evidence.settings
            if old in each.cells and new in each.cells
        ]
        old, new = (show(evidence.entries["scheme"][label]["settings"][name]) for label in pairs[0])
        kind = kind.replace("kfold", "k-fold").replace("_", " ")
        doing = {
            ("repeats", "1"): f"Repeating {kind} {new} times",
            ("stratified", "false"): f"Stratifying {kind}",
        }.get((name, old), f"Changing the {name} of {kind} from {old} to {new}")
        if cases:
            found.append((name, f"{doing} {effect(cases, 'rmse', 'comparison')}."))
    return [sentence for _, sentence in sorted(found, key=lambda each: each[0])]


def _one_setting_apart(evidence: Evidence) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """For each kind and setting, pairs of schemes with its first and its last value."""
    runs: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for label in evidence.validators():
        settings = evidence.entries["scheme"][label]["settings"]
        for name in [name for name in settings if name != "folds"]:
            rest = str(settings | {name: None})
            runs[evidence.kind(label), name][rest][show(settings[name])] = label
    found = {}
    for key, by_rest in runs.items():
        first, *_, last = [*max(by_rest.values(), key=len)] * 2
        if first != last:
            found[key] = [
                (run[first], run[last]) for run in by_rest.values() if {first, last} <= run.keys()
            ]
    return found


def rivals(evidence: Evidence) -> list[str]:
    """Every other scheme against the usual one."""
    return [
        text
        for other in evidence.validators()[:8]
        for text in switch(evidence, evidence.usual, other)
    ]
