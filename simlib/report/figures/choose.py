"""The figures that help with a scenario, the most telling first, each with its lesson."""

from collections.abc import Callable
from dataclasses import replace

from simlib.core.kind import Trait
from simlib.report.blocks import Plot
from simlib.report.evidence import Evidence
from simlib.report.figures.by_scheme import as_choosers, beside_truth
from simlib.report.figures.coverage_plots import coverage, rejections, zips
from simlib.report.figures.curves import against_fits, against_folds, against_sweep
from simlib.report.figures.dots import against_truth, luck_of_the_split
from simlib.report.figures.goal_curves import against_goals
from simlib.report.figures.split_diagram import split_sketch
from simlib.report.figures.truth_curves import against_flexibility, learning_curve
from simlib.report.focus import focus_of
from simlib.report.sweeps import Sweep, widest_sweep

# What each figure teaches in any run. A caption that the scenario claims takes its place.
LESSONS = {
    "against-fits": "For a given number of fits, the scheme with the lowest RMSE is the best.",
    "against-flexibility": "A scheme is a good guide if its curve turns where the truth's does.",
    "against-folds": "More folds help only while the RMSE still falls.",
    "against-setting": "A scheme is unbiased where its bias is near zero.",
    "against-size": "The RMSE shows how far off an estimate typically is at each size.",
    "against-truth": "An estimate tracks your own fit only if the dots follow the line.",
    "beside-truth": "A gap between a mark and the truth is bias. A wide band is noise.",
    "choosers": "Picking the wrong learner matters little where the regret is small.",
    "coverage-and-width": "Compare widths only among intervals with adequate coverage.",
    "learning-curve": "The steeper the learning curve, the more bias from holding rows out.",
    "luck-of-the-split": "Repeats can remove the variance from the split, but not from the data.",
    "rejections": "Compare power only among tests with an adequate type I error.",
    "splits": "The test rows should relate to the training rows as your future rows will.",
    "zip-plots": "With nominal coverage, the lines turn black only above the dashed line.",
}


def _along(sweep: Sweep | None) -> Plot | None:
    return against_sweep(sweep) if sweep else None


def _overview(evidence: Evidence) -> Plot | None:
    """Return curves along the widest sweep if they show every setting, and otherwise rows."""
    sweep = widest_sweep(evidence)
    sizes = [len(run) for run in sweep.runs().values()] if sweep else []
    whole = len(sizes) < sum(sizes) == len(evidence.settings)
    return _along(sweep) if whole and (max(sizes) > 2 or sum(sizes) > 6) else beside_truth(evidence)


_MAKERS: dict[str, Callable[[Evidence], Plot | None]] = {
    "against-fits": against_fits,
    "against-flexibility": against_flexibility,
    "against-folds": against_folds,
    "against-setting": lambda evidence: _along(widest_sweep(evidence, "data", "learner")),
    "against-size": lambda evidence: _along(Sweep(evidence)),
    "against-sweep": lambda evidence: _along(widest_sweep(evidence)),
    "against-truth": against_truth,
    "beside-truth": beside_truth,
    "choosers": as_choosers,
    "coverage-and-width": coverage,
    "dependent splits": lambda e: split_sketch(e) if e.any_has("data", Trait.DEPENDENT) else None,
    "learning-curve": learning_curve,
    "luck-of-the-split": luck_of_the_split,
    "overview": _overview,
    "rejections": rejections,
    "splits": split_sketch,
    "zip-plots": zips,
}


def plots(evidence: Evidence) -> list[Plot]:
    """Return the goals' figure, those that a claim has a caption for, and those of the focus."""
    if not evidence.settings:
        return against_goals(evidence)
    found: dict[str, Plot] = {}
    captioned = [claim["figure"] for claim in evidence.record["claims"] if claim["figure"]]
    for name in dict.fromkeys([*captioned, *focus_of(evidence).figures]):
        if plot := _MAKERS[name](evidence) or (None if found else beside_truth(evidence)):
            found[plot.name] = plot
    lessons = LESSONS | {str(claim.figure): claim.text for claim in evidence.holding("caption")}
    return against_goals(evidence) + [replace(p, lesson=lessons[p.name]) for p in found.values()]
