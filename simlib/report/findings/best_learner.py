"""Findings about the learners, and about choosing among them."""

from collections import defaultdict

import numpy as np

from simlib.core.kind import Trait
from simlib.core.words import listing
from simlib.engine.measures import mean_and_error
from simlib.report.evidence import Evidence
from simlib.report.measured import Measured
from simlib.report.setting import Setting, rows_of
from simlib.report.sweeps import widest_sweep
from simlib.report.wording import at, number, percent

_MOST_SENTENCES = 3


def _single(evidence: Evidence, settings: list[Setting]) -> list[Setting]:
    """Drop the settings of a `difference`, which is neither better nor worse than a learner."""
    return [s for s in settings if not evidence.has("learner", s.first.learner, Trait.COMPARES)]


def _best(run: list[Setting], values: list[float], higher: bool) -> Setting:
    """Return the first setting that is within rounding error of the best value."""
    best = max(values) if higher else min(values)
    pairs = zip(run, values, strict=True)
    return next((s for s, value in pairs if abs(value - best) <= s.first.rounding), run[0])


def true_errors(evidence: Evidence) -> list[str]:
    """Compare the learners with the highest and the lowest truth, paired over the same datasets."""
    rivals, found = defaultdict(list), []
    for each in _single(evidence, evidence.settings):
        rivals[each.first.data, each.first.n].append(each)
    higher = evidence.any_has("metric", Trait.HIGHER_IS_BETTER)
    for group in [group for group in rivals.values() if group[1:]][:_MOST_SENTENCES]:
        better, *_, worse = sorted(group, key=lambda each: each.first.truth, reverse=higher)
        one, other = (
            evidence.replicates_of(each, scheme=each.first.scheme).truth for each in (worse, better)
        )
        verb = "is above" if evidence.any_has("metric", Trait.NO_DIRECTION) else "is worse than"
        gap = Measured(*np.array(mean_and_error((one - other).to_numpy())))
        if not gap.beyond(worse.first.rounding + better.first.rounding).side():
            verb = "does not clearly differ from"
        first, second = (
            f"{evidence.name('learner', each.first.learner)}, with {number(each.truth)}"
            for each in (worse, better)
        )
        metric = evidence.name("metric", worse.first.metric)
        place = evidence.place(worse.first, "learner")
        found.append(f"By the true {metric}{place}, {first}, {verb} {second}.")
    return found


def choosing(evidence: Evidence) -> list[str]:
    """Say how often the best and the worst scheme pick the best learner."""
    choices, found = evidence.result.choices.query("replicates > 0"), []
    choices = choices[choices.scheme.isin(evidence.validators())]
    choices = choices[choices.metric.isin(evidence.entries["metric"])]
    for _, group in list(choices.groupby(["data", "n"], sort=False))[:_MOST_SENTENCES]:
        rows = rows_of(group.sort_values("hit_rate", ascending=False))
        rates = dict.fromkeys(
            f"{percent(row.measured('hit_rate'))} of datasets by {evidence.called(row.scheme)}"
            for row in (rows[0], rows[-1])
        )
        found.append(
            f"Of {rows[0].candidates} learners{evidence.place(rows[0], 'learner')}, the truly best "
            f"one is picked in {', and in '.join(rates)}."
        )
    return found


def turning_points(evidence: Evidence) -> list[str]:
    """Say where along a learner's setting the truth is best, and where each scheme says it is."""
    if not (sweep := widest_sweep(evidence, "learner")):
        return []
    higher, found = evidence.any_has("metric", Trait.HIGHER_IS_BETTER), []
    runs = [(title, run) for title, run in sweep.runs().items() if _single(evidence, run)]
    for title, run in runs[:_MOST_SENTENCES]:
        best, views = _best(run, [each.first.truth for each in run], higher), []
        for scheme in [s for s in evidence.schemes if all(s in each.cells for each in run)]:
            own = _best(run, [each.cells[scheme].estimate for each in run], higher)
            views.append(f"{sweep.positions[own]:g} for {evidence.called(scheme)}")
        found.append(
            f"The best value of {sweep.name}{at(title)} is {sweep.positions[best]:g} in this run, "
            f"with a {evidence.truth_name} of {number(best.truth)}."
            + (f" The mean estimate is best at {listing(views)}." if views else "")
        )
    return found
