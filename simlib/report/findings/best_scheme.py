"""Which schemes come closest to the truth, which tie, and how far off they are."""

from collections.abc import Iterable
from functools import partial
from statistics import mean, median, median_low

from simlib.core.words import listing
from simlib.report.evidence import Evidence
from simlib.report.findings.sentences import MOST_SCHEMES, Major, across, size_of, tally
from simlib.report.measured import SAME, Ratio
from simlib.report.setting import Setting
from simlib.report.wording import number

_MEASURES = {"rmse": "RMSE", "sd": "SD", "error_mean_absolute": "mean absolute distance"}
_DISTANCES = {1: "farther from the truth", -1: "closer to the truth", 0: "about as close"}
_SPREADS = {1: "more variable", -1: "less variable", 0: "about as variable"}
_times = partial(number, most=2)


def _distance(settings: list[Setting], schemes: list[str]) -> str:
    """Return the measure to compare by: RMSE, unless outliers rule it in half of the settings."""
    heavy = sum(any(each.cells[scheme].is_heavy for scheme in schemes) for each in settings)
    return "error_mean_absolute" if 2 * heavy >= len(settings) else "rmse"


def _most(conditions: Iterable[bool]) -> bool:
    return mean(conditions) > 0.5


def versus(evidence: Evidence, scheme: str, other: str, measure: str = "") -> list[str]:
    """Compare two schemes in every setting that has both."""
    both = [each for each in evidence.settings if {scheme, other} <= each.cells.keys()]
    if scheme == other or not both:
        return []
    measure = measure or _distance(both, [scheme, other])
    words = _SPREADS if measure == "sd" else _DISTANCES
    ratios = [each.ratio(scheme, other, measure) for each in both]
    verdicts = [words[r.sign] if r.sign or r.is_tie else "not clearly different" for r in ratios]
    cases = dict(zip(both, ratios, strict=True))
    return [
        f"Compared with {evidence.called(other)}, {evidence.called(scheme)} is {tally(verdicts)}. "
        f"Its {_MEASURES[measure]} divided by that of {evidence.called(other)} "
        f"{across(evidence, cases, _times)}."
    ]


def closest(evidence: Evidence) -> list[str]:
    """Give the largest gap and the best schemes, then each scheme that differs from the best."""
    settings = evidence.settings
    schemes = [s for s in evidence.validators() if all(s in each.cells for each in settings)]
    if len(schemes) < 2:
        return []
    measure = _distance(settings, schemes)

    def against(scheme: str, other: str) -> list[Ratio]:
        return [each.ratio(scheme, other, measure) for each in settings]

    best = min(schemes, key=lambda s: median(r.value for r in against(s, schemes[0])))
    ratios = {scheme: against(scheme, best) for scheme in schemes if scheme != best}
    ratios = dict(sorted(ratios.items(), key=lambda each: median_low(each[1])))
    answer, worst = _best_schemes(evidence, best, ratios, measure), [*ratios][-1]
    if (gap := median_low(ratios[worst])).sign > 0:
        where = evidence.place(settings[ratios[worst].index(gap)].first)
        where += f", the median of {len(settings)} settings" if settings[2:] else ""
        answer = Major(
            f"The least accurate scheme is {evidence.called(worst)}. By {_MEASURES[measure]}, it "
            f"is {_times(gap)} times as far from the truth as {evidence.called(best)}{where}. "
            + answer
        )
    differing = [s for s in reversed(ratios) if any(ratio.sign for ratio in ratios[s])]
    differing = differing if settings[1:] else differing[1:]  # the answer has said it all
    details = (versus(evidence, scheme, best, measure) for scheme in differing[:MOST_SCHEMES])
    return [answer, *(text for texts in details for text in texts)]


def _best_schemes(
    evidence: Evidence, best: str, ratios: dict[str, list[Ratio]], measure: str
) -> str:
    """Name the best scheme, those that tie with it, and the largest exception."""
    ties = {scheme: own for scheme, own in ratios.items() if _most(r.sign <= 0 for r in own)}
    names = listing(map(evidence.called, [best, *ties]), 12)
    where = "" if all(r.is_tie for own in ties.values() for r in own) else " in most settings"
    same = f"{_MEASURES[measure]}s are about the same (within {SAME:.0%}){where}"
    if not ties:
        text = f"The most accurate{' overall' if evidence.settings[1:] else ''} is {names}."
    elif not all(_most(r.is_tie for r in own) for own in ties.values()):
        text = f"This run cannot tell which of {names} is the most accurate."
    elif ties == ratios:
        text = f"The choice between {names} matters little: their {same}."
    else:
        text = f"The most accurate are {names}, whose {same}."
    if wins := [(r, s, i) for s, own in ratios.items() for i, r in enumerate(own) if r.sign < 0]:
        _, rival, index = min(wins)
        place = evidence.place(evidence.settings[index].first)
        text += f" But {evidence.called(rival)} is closer than {evidence.called(best)}{place}."
    return text


def folds(evidence: Evidence, measure: str = "") -> list[str]:
    """Compare the most folds, and the fewest, with the usual number."""
    ends = dict.fromkeys(evidence.fold_series[-1:] + evidence.fold_series[:1])
    return [text for end in ends for text in versus(evidence, end, evidence.usual, measure)]


def variance(evidence: Evidence) -> list[str]:
    return folds(evidence, "sd")


def single_fit(evidence: Evidence) -> list[str]:
    """Compare the first scheme of one split with the usual scheme."""
    cells = (cell for each in evidence.settings for cell in each.cells.values())
    singles = [c.scheme for c in cells if c.split_count == 1 and c.scheme in evidence.validators()]
    return versus(evidence, singles[0], evidence.usual) if singles else []


def accuracy(evidence: Evidence) -> list[str]:
    """Say how far off the usual scheme is."""
    cases = evidence.cases(evidence.usual, "rmse")
    name, size = evidence.called(evidence.usual), partial(size_of, evidence)
    if len(cases) == 1:
        [(setting, only)] = cases.items()
        miss = size(only) + evidence.place(setting.first)
        return [f"Estimates from {name} typically miss the {evidence.truth_name} by {miss} (RMSE)."]
    sizes = across(evidence, cases, size)
    return [f"{evidence.units}, the typical distance (RMSE) between {name} and the truth {sizes}."]
