"""Which scheme is closest to the truth, and how close."""

from collections import Counter
from collections.abc import Mapping

from simlib.engine.measures import QUANTILES
from simlib.report.cells import split_count
from simlib.report.evidence import Evidence, Measured, Setting, Sweep, is_heavy
from simlib.report.wording import at, listing, number, percent, share_of, size_of

NEAR_BEST = 0.05  # an RMSE this close to the lowest is as good for any practical purpose
GOOD_ENOUGH = 0.10  # an RMSE of this share of the true error


def cheapest_near_best(gaps: Mapping[str, float], fits: Mapping[str, float]) -> str:
    """The rule that recommends. `gaps` holds each scheme's largest RMSE over the lowest."""
    near = [name for name in gaps if gaps[name] <= max(1 + NEAR_BEST, min(gaps.values()))]
    return min(near or gaps, key=fits.__getitem__)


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
    rest = (
        "; elsewhere no scheme clearly beats all the rest" if wins.total() < len(contests) else ""
    )
    return [f"RMSE is clearly lowest for {listing(tally)}{rest}."]


def _tied_for_best(evidence: Evidence, setting: Setting) -> list[str]:
    lowest = evidence.best(setting)
    return [each for each in evidence.validators(setting) if setting.ratio(each, lowest).sign <= 0]


def size(evidence: Evidence) -> list[str]:
    """What a single fit costs in accuracy, and from what n each scheme will do."""
    sizes, usual = sorted({each.n for each in evidence.settings}), evidence.usual
    if len(sizes) < 3:
        return []
    largest = [each for each in evidence.settings if each.n == sizes[-1] and usual in each.cells]
    singles = [
        s
        for s in evidence.validators()
        if s != usual and all(s in e.cells and split_count(e.cells[s]) == 1 for e in largest)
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
