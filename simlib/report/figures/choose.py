"""The figures that help with a scenario, the most telling first."""

from collections.abc import Callable
from functools import cache

import pandas as pd

from simlib.core.kind import Trait
from simlib.report.evidence import Evidence, Setting, is_heavy
from simlib.report.figures import curves, dots, flexibility, intervals, rows, splits
from simlib.report.figures.canvas import Plot
from simlib.report.figures.palette import Palette
from simlib.report.focus import focus_of


def plots(evidence: Evidence, palette: Palette) -> list[Plot]:
    if not evidence.settings:
        return []
    focus, example = focus_of(evidence), _example(evidence)
    first = focus.measure
    peers = [each for each in evidence.settings if each.n == example.n][:9]

    @cache
    def replicates() -> pd.DataFrame:
        return evidence.result.replicates_of(**example.keys)

    makers: dict[str, Callable[[], Plot | None]] = {
        "folds": lambda: curves.against_folds(evidence, palette, first),
        "sweep": lambda: curves.against_sweep(evidence, palette, first),
        "fits": lambda: curves.against_fits(evidence, palette, peers),
        "curve": lambda: curves.learning_curve(evidence, palette),
        "flexibility": lambda: flexibility.against_flexibility(evidence, palette),
        "beside": lambda: rows.beside_truth(evidence, palette, evidence.settings),
        "scatter": lambda: dots.against_truth(evidence, palette, example, replicates()),
        "luck": lambda: dots.luck_of_the_split(evidence, palette, example, replicates()),
        "choosers": lambda: rows.as_choosers(evidence, palette),
        "width": lambda: intervals.coverage_against(evidence, palette, "width"),
        "cost": lambda: intervals.coverage_against(evidence, palette, "fits"),
        "zips": lambda: intervals.zips(evidence, palette, example, replicates()),
        "rejections": lambda: intervals.rejections(evidence, palette),
        "splits": lambda: splits.split_sketch(evidence, palette),
    }
    makers["overview"] = makers["sweep" if _sweep_shows_all(evidence) else "beside"]
    dependent = evidence.any_has("data", Trait.DEPENDENT)
    makers["dependent splits"] = makers["splits"] if dependent else lambda: None
    found = [makers[name]() for name in focus.figures]
    return [plot for plot in [found[0] or makers["beside"](), *found[1:]] if plot]


def _sweep_shows_all(evidence: Evidence) -> bool:
    runs = evidence.along(evidence.sweep).values() if evidence.sweep else []
    whole = sum(map(len, runs)) == len(evidence.settings)
    return whole and (max(map(len, runs)) > 2 or len(evidence.settings) > 6)


def _example(evidence: Evidence) -> Setting:
    """The first setting with the most schemes that heavy tails leave readable."""
    return max(
        evidence.settings, key=lambda each: sum(not is_heavy(c) for c in each.cells.values())
    )
