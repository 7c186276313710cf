"""The figures that help with a scenario, the most telling first."""

from functools import cache

import pandas as pd

from simlib.report.evidence import Evidence, Setting, is_heavy
from simlib.report.figures import curves, dots, intervals, rows, splits
from simlib.report.figures.canvas import Plot
from simlib.report.figures.palette import Palette


def plots(evidence: Evidence, palette: Palette) -> list[Plot]:
    if not evidence.settings:
        return []
    focus, example = evidence.record["focus"], _example(evidence)
    first = {"variance": "sd", "bias": "bias"}.get(focus, "rmse")
    peers = [each for each in evidence.settings if each.n == example.n][:9]

    @cache
    def replicates() -> pd.DataFrame:
        return evidence.result.replicates_of(**example.keys)

    makers = {
        "folds": lambda: curves.against_folds(evidence, palette, first),
        "sweep": lambda: curves.against_sweep(evidence, palette, first),
        "fits": lambda: curves.against_fits(evidence, palette, peers),
        "curve": lambda: curves.learning_curve(evidence, palette),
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
    overview = "sweep" if _sweep_shows_all(evidence) else "beside"
    dependent = any(evidence.traits("data", label) for label in evidence.entries["data"])
    wanted = {
        "folds": ["folds", "curve", "scatter", "splits"],
        "size": ["sweep", "curve"],
        "variance": ["folds", "scatter"],
        "cost": ["fits", "luck"],
        "bias": [overview, *["splits"] * dependent],
        "ranking": ["fits"],
        "learners": ["beside"],
        "choice": ["choosers"],
        "coverage": ["width", "cost", "zips"],
        "tests": ["rejections"],
    }.get(
        focus,
        [
            overview,
            "rejections",
            "width",
            "zips",
            "folds",
            "curve",
            "fits",
            "scatter",
            "luck",
            "choosers",
            "splits",
        ],
    )
    found = [makers[name]() for name in wanted]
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
