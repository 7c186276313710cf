"""The challenge's forest plot."""

from collections.abc import Callable
from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from simlib.report.atlas.challenge.pairs import Challenger
from simlib.report.atlas.design import RECOMMENDED
from simlib.report.atlas.pooled import Parts
from simlib.report.atlas.standing import BAND, geometric_mean, mean
from simlib.report.blocks import Panel, Plot
from simlib.report.figures.axes import linear_ticks
from simlib.report.figures.canvas import look, panels_of
from simlib.report.figures.rows import rows_axis, rows_plot
from simlib.report.measured import Measured
from simlib.report.palette import INK, RULE, Key

_LOOKS = [("#0072B2", "o"), ("#D55E00", "s"), ("#009E73", "D"), ("#999933", "^"), ("#332288", "v")]
_DEFENDER = Key(RECOMMENDED, *RULE)
_RATIO = "RMSE over the recommended scheme's"
Pool = Callable[[pd.Series, pd.Series], Measured]  # of values, by their populations
Series = tuple[Key, str, Parts]  # a scheme's look, the column that is drawn, and each row's cells


def forest_plot(challengers: list[Challenger], level: float) -> Plot:
    """The RMSE ratio by task, size and learner, and coverage if a challenger has an interval."""
    keys = [Key(each.name, *own) for each, own in zip(challengers, cycle(_LOOKS))]
    splits = [each.breakdowns() for each in challengers]
    ratios = {
        by: [(key, "rmse_ratio", own[by]) for key, own in zip(keys, splits, strict=True)]
        for by in splits[0]
    }
    scale = [1, *(x for each in ratios.values() for x in _extent(each, geometric_mean))]
    draw = partial(_draw, geometric_mean, scale, 1, _RATIO)
    panels = panels_of([(f"RMSE by {by}", each) for by, each in ratios.items()], draw, _RATIO)
    caption = (
        f"{_RATIO} on the same datasets; left of the dotted line is better. Marks are geometric "
        "means over settings. Thick lines reach two standard errors either way, and thin lines "
        "span the middle 80% of the settings."
    )
    covering: list[Series] = []
    for key, each in zip(keys, challengers, strict=True):
        if len(cells := each.cells.dropna(subset="coverage")):
            covering.append((key, "coverage", each._replace(cells=cells).by_task()))
    most = len(keys)
    if covering:
        covering.append((_DEFENDER, "coverage_recommended", covering[0][2]))
        scale = [level, *_extent(covering, mean)]
        draw = partial(_draw, mean, scale, level, f"coverage of the {level:.0%} interval", covering)
        panels.append(Panel("Coverage by task", draw, "Coverage by task"))
        caption += (
            " For coverage the marks are means, and the dotted line is the nominal level. The "
            f"recommended scheme's is in the settings of {covering[0][0].text}."
        )
        keys, most = [*keys, _DEFENDER], max(most, len(covering))
    rows = max(len(_rows(series)) for series in ratios.values())
    return rows_plot("challenge", caption, panels, max(rows, 3) * (0.7 + 0.3 * most), *keys)


def _marks(cells: pd.DataFrame, column: str, pool: Pool) -> list[float]:
    """The pooled value, the ends of its error bar, and the ends of the settings' band."""
    return [*pool(cells[column], cells.data).with_ends(), *cells[column].quantile(list(BAND))]


def _extent(series: list[Series], pool: Pool) -> list[float]:
    parts = [(cells, column) for _, column, own in series for cells in own.values()]
    return [value for cells, column in parts for value in _marks(cells, column, pool)]


def _rows(series: list[Series]) -> list[str]:
    fullest = sorted((parts for *_, parts in series), key=len, reverse=True)
    return list(dict.fromkeys(name for parts in fullest for name in parts))


def _draw(
    pool: Pool, scale: list[float], mark: float, label: str, series: list[Series], axes: Axes
) -> None:
    names = _rows(series)
    rows_axis(axes, names, len(names), scale, label)
    linear_ticks(axes.xaxis, share=pool is mean)
    axes.axvline(mark, color=INK, linewidth=1, linestyle=":")
    shifts = np.linspace(-0.28, 0.34, 2 * len(series) + 1)[1::2]  # under the row's name
    for shift, (key, column, parts) in zip(shifts, series, strict=True):
        for name, cells in parts.items():
            value, *ends = _marks(cells, column, pool)
            row = names.index(name) + shift
            axes.plot(ends[2:], [row, row], color=key.colour, linewidth=0.8)
            axes.plot(ends[:2], [row, row], color=key.colour, linewidth=2.8, solid_capstyle="butt")
            axes.plot(value, row, **look(key))
