"""Sentences computed from the tables. None names a winner inside Monte Carlo error."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from simlib.core.kind import show
from simlib.report.evidence import Evidence, Measured, Ratio, Setting, Sweep, is_heavy
from simlib.report.wording import at, listing, number, percent, share_of
from simlib.summary import QUANTILES

NEAR_BEST = 0.05  # an RMSE this close to the lowest is as good for any practical purpose
GOOD_ENOUGH = 0.10  # an RMSE of this share of the true error
_MEASURES = {"rmse": "RMSE", "sd": "the estimate's SD"}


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
            size = f"by {'up to ' * (len(group) > 1)}{percent(most.ratio.change)}"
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
    change = effect([Case(each.parts, each.ratio(new, old, measure)) for each in both], measure)
    return [f"Going from {evidence.scheme(old)} to {evidence.scheme(new)} {change}."]


def size_of(evidence: Evidence, measured: Measured) -> str:
    if evidence.relative:
        return percent(measured)
    return number(Measured(abs(measured.value), measured.mcse))


def best(evidence: Evidence) -> list[str]:
    """Which scheme has the lowest RMSE, if any clearly has."""
    contests = [each for each in evidence.settings if len(evidence.validators(each)) > 1]
    if not contests:
        return []
    ties = [_tied_for_best(evidence, each) for each in contests]
    if len(contests) == 1:
        [setting], [tied] = contests, ties
        if len(tied) > 1:
            names = listing(map(evidence.scheme, tied))
            return [
                f"No scheme is clearly best{at(setting.name)}: the RMSEs of {names} are within "
                "Monte Carlo error of the lowest."
            ]
        second = sorted(evidence.validators(setting), key=lambda s: setting.cells[s].rmse)[1]
        gap = percent(setting.ratio(tied[0], second).change)
        return [
            f"The lowest RMSE{at(setting.name)} is that of {evidence.scheme(tied[0])}, {gap} below "
            f"that of {evidence.scheme(second)}."
        ]
    wins = Counter(evidence.scheme(tied[0]) for tied in ties if len(tied) == 1)
    if not wins:
        return [f"No scheme has clearly the lowest RMSE in any of the {len(contests)} settings."]
    (first, won), *others = wins.most_common()
    tally = [
        f"{first} in {share_of(won, len(contests), 'setting')}",
        *(f"{name} in {won}" for name, won in others),
    ]
    rest = "; elsewhere no scheme clearly beats all the rest" * (wins.total() < len(contests))
    return [f"RMSE is clearly lowest for {listing(tally)}{rest}."]


def _tied_for_best(evidence: Evidence, setting: Setting) -> list[str]:
    lowest = evidence.best(setting)
    return [each for each in evidence.validators(setting) if setting.ratio(each, lowest).sign <= 0]


def folds(evidence: Evidence, measure: str = "rmse") -> list[str]:
    series = evidence.fold_series
    if len(series) < 3:
        return []
    return switch(evidence, evidence.usual, series[-1], measure) + switch(
        evidence, series[0], evidence.usual, measure
    )


def variance(evidence: Evidence) -> list[str]:
    return folds(evidence, "sd")[:1]


def size(evidence: Evidence) -> list[str]:
    """What a single fit costs in accuracy, and from what n each scheme will do."""
    sizes, usual = sorted({each.n for each in evidence.settings}), evidence.usual
    if len(sizes) < 3:
        return []
    largest = [each for each in evidence.settings if each.n == sizes[-1] and usual in each.cells]
    singles = [
        s
        for s in evidence.validators()
        if s != usual and all(s in e.cells and e.cells[s].fits == 1 for e in largest)
    ]
    found, judged = [], [usual]
    if singles and largest:
        single = min(singles, key=lambda s: sum(each.ratio(s, usual).value for each in largest))
        ratios = sorted(each.ratio(single, usual) for each in largest)
        span = " to ".join(
            dict.fromkeys(number(Measured(*r), most=2) for r in (ratios[0], ratios[-1]))
        )
        names = evidence.scheme(single), evidence.scheme(usual)
        found.append(
            f"At n = {sizes[-1]:,}, the RMSE of {names[0]} is {span} times that of {names[1]}."
        )
        judged.insert(0, single)
    if evidence.relative:
        reached = "; ".join(_good_enough_from(evidence, each) for each in judged)
        found.append(f"RMSE falls under {GOOD_ENOUGH:.0%} of the true error {reached}.")
    return found + _near_best_from(evidence, sizes)


def _good_enough_from(evidence: Evidence, scheme: str) -> str:
    starts = []
    for run in evidence.along(Sweep("n", "n")).values():
        tried = [each for each in run if scheme in each.cells]
        short = [
            each.n
            for each in tried
            if not evidence.measured(each.cells[scheme], "rmse").value < GOOD_ENOUGH
        ]
        starts.append(next((each.n for each in tried if each.n > max(short, default=0)), None))
    reached, name = [n for n in starts if n], evidence.scheme(scheme)
    if not reached:
        return f"for {name} at no size tried"
    span = " to ".join(dict.fromkeys(f"{n:,}" for n in (min(reached), max(reached))))
    some = f" in {len(reached)} of {len(starts)} cases" if len(reached) < len(starts) else ""
    return f"for {name} from n = {span}{some}"


def _near_best_from(evidence: Evidence, sizes: list[int]) -> list[str]:
    usual = evidence.usual
    tried = [each for each in evidence.settings if usual in each.cells]
    for n in sizes if len(evidence.validators()) > 1 else []:
        worst = max(
            (each.ratio(usual, evidence.best(each)) for each in tried if each.n >= n), default=None
        )
        if worst and worst.value <= 1 + NEAR_BEST:
            name = evidence.scheme(usual)
            return [
                f"From n = {n:,} on, {name} is within {percent(worst.change)} of the lowest RMSE."
            ]
    return []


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


def bias(evidence: Evidence) -> list[str]:
    """The worst bias, and the least on the same data."""
    cells = [
        (each, scheme, evidence.measured(each.cells[scheme], "bias"))
        for each in evidence.settings
        for scheme in evidence.validators(each) or each.cells
    ]
    clear = [cell for cell in cells if cell[2].is_clear()]
    if not clear:  # a wild mean that is not even clear says nothing
        cells = [cell for cell in cells if not is_heavy(cell[0].cells[cell[1]])]
    if not cells:
        return []
    if not clear:
        setting, scheme, largest = max(cells, key=lambda cell: abs(cell[2].value))
        which = (
            f"the largest, of {evidence.scheme(scheme)}{at(setting.name)}," if cells[1:] else "it"
        )
        return [f"No bias is clear of Monte Carlo error: {which} is {size_of(evidence, largest)}."]
    setting, scheme, worst = max(clear, key=lambda cell: abs(cell[2].value))
    lead = "At worst, " if cells[1:] else "On average, "
    found = [f"{lead}{evidence.scheme(scheme)} {_leaning(evidence, worst)}{at(setting.name)}."]
    others = [cell for cell in cells if cell[0] is setting and cell[1] != scheme]
    if others:
        _, scheme, least = min(others, key=lambda cell: abs(cell[2].value))
        found.append(f"On the same data, {evidence.scheme(scheme)} {_leaning(evidence, least)}.")
    return [" ".join(found)]


def _leaning(evidence: Evidence, bias: Measured) -> str:
    if not bias.is_clear():
        return f"shows no clear bias, the gap being {size_of(evidence, bias)}"
    return (
        f"{'over' if bias.value > 0 else 'under'}states the true error by {size_of(evidence, bias)}"
    )


def accuracy(evidence: Evidence) -> list[str]:
    """How far one estimate typically is from the truth."""
    usual = evidence.usual
    tried = [each for each in evidence.settings if usual in each.cells]
    ranked = sorted((evidence.measured(e.cells[usual], "rmse"), e.name) for e in tried)
    ends = dict.fromkeys(
        f"{size_of(evidence, rmse)}{at(name)}" for rmse, name in (ranked[0], ranked[-1])
    )
    span = f"ranges from {' to '.join(ends)}" if len(ends) > 1 else f"is {next(iter(ends))}"
    lead = "As a share of the true error, the" if evidence.relative else "The"
    found = [f"{lead} RMSE of {evidence.scheme(usual)} {span}."]
    for each in [each for each in tried if is_heavy(each.cells[usual])][:1]:
        cell = each.cells[usual]
        low, middle, high = (
            number(Measured(getattr(cell, name), getattr(cell, f"{name}_mcse")))
            for name in QUANTILES
        )
        found.append(
            f"A few replicates carry that figure{at(each.name)}: the median error is {middle}, and "
            f"90% of errors lie between {low} and {high}, in the metric's units."
        )
    return found


Finder = Callable[[Evidence], list[str]]
_BY_FOCUS: dict[str | None, list[Finder]] = {
    None: [best, accuracy, folds, size, cost, bias],
    "folds": [folds, best, accuracy, bias],
    "size": [size, accuracy, best, bias],
    "variance": [variance, best, folds, accuracy, bias],
    "cost": [cost, best, accuracy],
    "bias": [bias, best, accuracy],
}


def findings(evidence: Evidence) -> list[str]:
    """The answer to the scenario's question comes first."""
    if not evidence.settings:
        return ["Every replicate failed, so there is nothing to report."]
    return [
        sentence for finder in _BY_FOCUS[evidence.record["focus"]] for sentence in finder(evidence)
    ]
