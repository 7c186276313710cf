"""Findings about the learners, and about choosing among them."""

from collections import defaultdict

import numpy as np
import pandas as pd

from simlib.core.kind import Trait
from simlib.engine.measures import mean_and_error
from simlib.report.cells import Cell, rows_of
from simlib.report.evidence import ENOUGH, Evidence, Measured, Setting
from simlib.report.wording import at, number, percent, size_of

_MOST_SENTENCES = 3


def true_errors(evidence: Evidence) -> list[str]:
    """The learners with the highest and the lowest truth, paired over the same datasets."""
    rivals = defaultdict(list)
    for each in evidence.settings:
        rivals[each.keys["data"], each.n, each.keys["metric"]].append(each)
    found = []
    for group in [group for group in rivals.values() if group[1:]][:_MOST_SENTENCES]:
        low, *_, high = sorted(group, key=lambda each: each.first.truth)
        gaps = (_truths(evidence, high) - _truths(evidence, low)).to_numpy()
        value, mcse = np.array(mean_and_error(gaps)) / (low.first.truth if evidence.relative else 1)
        gap = Measured(value, mcse if np.isfinite(gaps).sum() >= ENOUGH else np.nan)
        above, below = (evidence.name("learner", each.keys["learner"]) for each in (high, low))
        where = at(evidence.where(low.first, but="learner"))
        if evidence.has_scores:
            found.append(_by_name(evidence, low, high, gap.is_clear()))
        elif gap.is_clear():
            size = size_of(evidence, gap)
            found.append(f"The true error of {above} is {size} above that of {below}{where}.")
        else:
            found.append(f"The true errors of {above} and {below} do not clearly differ{where}.")
    return found


def _by_name(evidence: Evidence, low: Setting, high: Setting, clear: bool) -> str:
    """Where metrics run in different directions, "above" would not say who wins."""
    label = low.keys["metric"]
    worse, better = (
        (low, high) if evidence.has("metric", label, Trait.HIGHER_IS_BETTER) else (high, low)
    )
    first, second = (
        f"{evidence.name('learner', each.keys['learner'])}, at "
        + number(Measured(each.first.truth, each.first.truth_mcse))
        for each in (worse, better)
    )
    verb = "is above" if evidence.has("metric", label, Trait.NO_DIRECTION) else "is worse than"
    where = ", ".join(evidence.name(k, low.keys[k]) for k in ("data", "n") if k in evidence.varying)
    return (
        f"In true {evidence.name('metric', label)}{at(where)}, {first}, "
        f"{verb if clear else 'does not clearly differ from'} {second}."
    )


def _truths(evidence: Evidence, setting: Setting) -> pd.Series:
    return evidence.result.replicates_of(**setting.keys, scheme=setting.first.scheme).truth


def choosing(evidence: Evidence) -> list[str]:
    """The usual scheme as a chooser, beside the one that costs least."""
    choices, found = evidence.result.choices.query("replicates > 0"), []
    fits = {s: cell.fits for each in evidence.settings for s, cell in each.cells.items()}
    cheapest = min(evidence.validators() or fits, key=fits.__getitem__)
    for _, group in list(choices.groupby(["data", "n", "metric"], sort=False))[:_MOST_SENTENCES]:
        by_scheme: dict[str, Cell] = dict(zip(group.scheme, rows_of(group), strict=True))
        rows = [by_scheme[s] for s in dict.fromkeys([evidence.usual, cheapest]) if s in by_scheme]
        if not rows:
            continue
        first, *others = (_record(evidence, row) for row in rows)
        text = (
            f"Among {rows[0].candidates} learners{at(evidence.where(rows[0], but='learner'))}, "
            f"{first[0]} picks the truly best in {first[1]} of datasets, and its pick is on "
            f"average {first[2]} worse than the best"
        )
        found.append(
            text
            + "".join(
                f"; for {name} these are {hits} and {regret}" for name, hits, regret in others
            )
            + "."
        )
    return found


def _record(evidence: Evidence, row: Cell) -> tuple[str, str, str]:
    regret = Measured(row.regret, row.regret_mcse)
    share = evidence.relative and row.best_truth > 0
    size = percent(Measured(*np.array(regret) / row.best_truth)) if share else number(regret)
    return evidence.scheme(row.scheme), percent(Measured(row.hit_rate, row.hit_rate_mcse)), size
