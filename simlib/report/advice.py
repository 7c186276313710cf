"""The opening table: which scheme to use, by learner and sample size, from every chapter."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pandas as pd

from simlib.core.kind import Trait
from simlib.core.words import count
from simlib.report.blocks import Table
from simlib.report.evidence import ENOUGH, Evidence, Setting
from simlib.report.findings.ranking import NEAR_BEST, cheapest_near_best
from simlib.report.focus import focus_of
from simlib.report.wording import MISSING, percent

_BANDS = [50, 200, float("inf")]  # upper ends
_MOST_LEARNERS = 12
Case = tuple[Evidence, Setting]


def advice(chapters: Sequence[Evidence]) -> Table | None:
    cases: dict[str, dict[float, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for evidence in chapters:
        for setting in evidence.settings:
            if _is_plain(evidence, setting) and _is_steady(evidence, setting):
                learner = evidence.name("learner", setting.keys["learner"])
                cases[learner][next(top for top in _BANDS if setting.n <= top)].append(
                    (evidence, setting)
                )
    chosen = {
        (learner, band): choice
        for learner, by_band in list(cases.items())[:_MOST_LEARNERS]
        for band, group in by_band.items()
        if (choice := _choose(group))
    }
    if not chosen:
        return None
    bands = sorted({band for _, band in chosen})
    learners = dict.fromkeys(name for name, _ in chosen)
    headings = []
    for band in bands:
        sizes = [setting.n for name in learners for _, setting in cases[name][band]]
        headings.append(
            "n = " + " to ".join(dict.fromkeys(f"{n:,}" for n in (min(sizes), max(sizes))))
        )
    rows = [
        [name, *(chosen.get((name, band), {}).get("text", MISSING) for band in bands)]
        for name in learners
    ]
    values = pd.DataFrame([{"learner": name} | choice for (name, _), choice in chosen.items()])
    caption = (
        "For independent rows: the scheme with the fewest fits whose RMSE stayed within "
        f"{NEAR_BEST:.0%} of the lowest, "
        "in every setting of that size; where none did, the one that came closest. Below it: its "
        "cost, and its largest gap to the lowest RMSE. Only schemes run in all those settings "
        "compete, and settings ruled by a few wild replicates are left out. A dash: no evidence."
    )
    return Table(
        "which-scheme",
        caption,
        ["Learner", *headings],
        rows,
        values.drop(columns="text"),
        style="advice",
    )


def _is_plain(evidence: Evidence, setting: Setting) -> bool:
    """A contest of schemes on independent rows, and not a demonstration of something else."""
    special = (
        Trait.DEPENDENT,
        Trait.SHIFTED,
        Trait.WRAPS,
        Trait.HIGHER_IS_BETTER,
        Trait.NO_DIRECTION,
    )
    plain = not any(
        evidence.has(key, setting.keys[key], *special) for key in ("data", "learner", "metric")
    )
    return focus_of(evidence).is_contest and plain and len(evidence.validators(setting)) > 1


def _is_steady(evidence: Evidence, setting: Setting) -> bool:
    """Whether the lowest RMSE is known at least a third as well as normal errors would allow."""
    cell = setting.cells[evidence.best(setting)]
    known = cell.rmse_mcse < 3 * cell.rmse / (2 * cell.paired_count) ** 0.5
    return bool(known and cell.paired_count >= ENOUGH)


def _lowest(evidence: Evidence, setting: Setting, names: Sequence[str]) -> str:
    rivals = [scheme for scheme in setting.cells if evidence.scheme(scheme) in names]
    return min(rivals, key=lambda scheme: setting.cells[scheme].rmse)


def _choose(group: Sequence[Case]) -> dict[str, Any] | None:
    named = [
        {evidence.scheme(s): s for s in evidence.validators(setting)} for evidence, setting in group
    ]
    common = [name for name in named[0] if all(name in each for each in named)]
    if len(common) < 2:
        return None
    gaps, fits = {}, {}
    for name in common:
        mine = [
            (evidence, setting, each[name])
            for (evidence, setting), each in zip(group, named, strict=True)
        ]
        gaps[name] = max(
            setting.ratio(s, _lowest(evidence, setting, common)) for evidence, setting, s in mine
        )
        fits[name] = {round(setting.cells[s].fits) for _, setting, s in mine}
    name = cheapest_near_best(
        {name: gaps[name].value for name in common}, {name: max(fits[name]) for name in common}
    )
    cost = (
        count(max(fits[name]), "fit")
        if len(fits[name]) == 1
        else f"{min(fits[name]):,} to {max(fits[name]):,} fits"
    )
    gap = f"+{percent(gaps[name].change)}" if gaps[name].value > 1 else "+0%"
    sizes = [setting.n for _, setting in group]
    return {
        "n_from": min(sizes),
        "n_to": max(sizes),
        "settings": len(group),
        "scheme": name,
        "most_fits": max(fits[name]),
        "rmse_ratio": gaps[name].value,
        "rmse_ratio_mcse": gaps[name].mcse,
        "text": f"{name}\n{cost}, {gap}",
    }
