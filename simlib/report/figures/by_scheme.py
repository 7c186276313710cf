"""Figures with a row for each scheme."""

from collections import defaultdict
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from simlib.core.words import count
from simlib.report.blocks import Panel, Plot
from simlib.report.evidence import Evidence
from simlib.report.figures.axes import linear_ticks
from simlib.report.figures.canvas import panels_of
from simlib.report.figures.rows import (
    THIN_BAR,
    TRUTH,
    bars,
    dot,
    rows_axis,
    rows_plot,
    spaced,
    truth_tick,
)
from simlib.report.measured import Measured
from simlib.report.setting import Cell, Setting, rows_of
from simlib.report.wording import at, left_out

_MOST_PANELS = 12


def beside_truth(evidence: Evidence) -> Plot:
    """Plot a row for each scheme or, if there is only one, for each learner."""
    by, keys = evidence.keys_by(evidence.schemes)
    labels, groups = spaced(list(keys)), defaultdict(list)
    shown = [c for s in evidence.settings for c in s.cells.values() if getattr(c, by) in labels]
    for cell in shown:
        groups[evidence.where(cell, but=by), cell.metric].append(cell)
    rows = max(map(len, groups.values()))

    def draw(cells: list[Cell], axes: Axes) -> None:
        # Learners on the same datasets share a scale.
        first, own = cells[0], [keys[getattr(cell, by)] for cell in cells]
        alike = [c for c in shown if (c.data, c.n, c.metric) == (first.data, first.n, first.metric)]
        values = [end for c in alike for end in (c.estimate_q05, c.estimate_q95, c.truth)]
        values += [cell.estimate for cell in alike if not cell.is_heavy]
        rows_axis(axes, [k.text for k in own], rows, values, evidence.name("metric", first.metric))
        for row, (cell, key) in enumerate(zip(cells, own, strict=True)):
            span = cell.estimate_q05, cell.estimate_q95
            axes.plot(span, [row, row], c=key.colour, lw=5, alpha=0.35, solid_capstyle="butt")
            dot(axes, row, key, *Measured(cell.estimate, cell.bias_mcse).with_ends(), size=8)
            truth_tick(axes, row, cell.truth)

    caption = (
        f"Each {by}'s mean estimate beside the mean truth. The gap is the bias. The pale band "
        "holds the middle 90% of the estimates, and the thin bar spans two Monte Carlo errors "
        "either way."
        + left_out(_MOST_PANELS, len(groups), "settings")
        + left_out(len(labels), len(keys), f"{by}s")
    )
    cases = [(name, cells) for (name, _), cells in groups.items()][:_MOST_PANELS]
    panels = panels_of(cases, draw, "Estimates and the truth")
    return rows_plot("beside-truth", caption, panels, rows, TRUTH)


def rmse_bars(evidence: Evidence, settings: list[Setting]) -> Plot | None:
    """Plot each scheme's RMSE, where the schemes have too few costs for a curve against fits."""
    if len(schemes := spaced(evidence.validators())) < 3:
        return None

    def draw(setting: Setting, axes: Axes) -> None:
        shown = []
        for cell in (setting.cells[scheme] for scheme in schemes if scheme in setting.cells):
            key, cost = evidence.keys[cell.scheme], count(cell.fits, "fit")
            named = key if cost in key.text else key._replace(text=f"{key.text}: {cost}")
            shown.append((named, evidence.measured(cell, "rmse")))
        bars(axes, shown, len(schemes), evidence.axis_label("RMSE", setting))
        linear_ticks(axes.xaxis, evidence.relative)

    panels = panels_of([(each.name, each) for each in settings], draw, "RMSE by scheme")
    return rows_plot("against-fits", f"Each scheme's RMSE. {THIN_BAR}.", panels, len(schemes))


def as_choosers(evidence: Evidence) -> Plot | None:
    """Plot how often each scheme picks the best learner, and its regret."""
    schemes, panels = spaced(evidence.schemes), []
    choices = evidence.result.choices.query("replicates > 1 and scheme in @schemes")

    def draw(rows: list[Cell], measure: str, label: str, axes: Axes) -> None:
        shown = [(evidence.keys[row.scheme], row.measured(measure)) for row in rows]
        bars(axes, shown, len(schemes), label, most=8 * np.median([m.value for _, m in shown]))

    for _, group in list(choices.groupby(["data", "n", "metric"], sort=False))[:3]:
        rows = rows_of(group)
        for measure, title, label in [
            ("hit_rate", "Picks the best", "Share of datasets"),
            ("regret", "Regret", f"In {evidence.name('metric', rows[0].metric)}"),
        ]:
            title += at(evidence.where(rows[0], but="learner"))
            panels.append(Panel(title, partial(draw, rows, measure, label), title))
    caption = (
        "How well each scheme chooses a learner. Regret is the mean gap between the true error of "
        f"its pick and that of the truly best fit. {THIN_BAR}, and a bar that reaches the edge "
        "goes beyond it."
    )
    return rows_plot("choosers", caption, panels, len(schemes)) if panels else None
