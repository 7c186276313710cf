"""Figures with a dot for each replicate."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from simlib.report.blocks import Panel, Plot
from simlib.report.evidence import Evidence
from simlib.report.figures.axes import linear_ticks
from simlib.report.figures.canvas import fitted, panels_of
from simlib.report.figures.rows import MOST_ROWS, TRUTH, rows_axis, rows_plot, spaced, truth_tick
from simlib.report.measured import Measured
from simlib.report.palette import INK, Key
from simlib.report.wording import MISSING, at, number

_MOST_DOTS = 400


def _label(word: str, evidence: Evidence) -> str:
    return fitted(f"{word} {evidence.name('metric', evidence.example.first.metric)}", 2.4)


def _scatter(axes: Axes, x: ArrayLike, y: ArrayLike, key: Key, size: float) -> None:
    """Draw dots. Those beyond the axes sit on the edge."""
    (left, right), (low, high) = axes.get_xlim(), sorted(axes.get_ylim())
    x, y = np.clip(x, left, right), np.clip(y, low, high)
    axes.plot(x, y, "o", color=key.colour, markersize=size, markeredgewidth=0, clip_on=False)


def against_truth(evidence: Evidence) -> Plot | None:
    """Plot the estimate against the truth, for up to three schemes."""
    setting, rows = evidence.example, evidence.example_replicates
    if not (schemes := evidence.validators(setting)):
        return None
    if len(schemes) > 3:
        middle = evidence.usual if evidence.usual in schemes[1:-1] else schemes[len(schemes) // 2]
        schemes = [schemes[0], middle, schemes[-1]]
    rows = rows.loc[rows.scheme.isin(schemes), ["scheme", "truth", "estimate"]].dropna()
    rows = rows.groupby("scheme").head(_MOST_DOTS)
    low, high = np.quantile(rows[["truth", "estimate"]], [0.005, 0.98], axis=0)
    margin = 0.06 * ((high.max() - low.min()) or 1)
    ends = low.min() - margin, high.max() + margin

    def draw(scheme: str, axes: Axes) -> None:
        axes.set(xlim=ends, xlabel=_label("True", evidence))
        axes.set(ylim=ends, ylabel=_label("Estimated", evidence))
        own = rows[rows.scheme == scheme]
        _scatter(axes, own.truth, own.estimate, evidence.keys[scheme], 3.5)
        axes.plot(ends, ends, color=INK, linewidth=1)
        linear_ticks(axes.xaxis)
        linear_ticks(axes.yaxis)

    def title(scheme: str) -> str:
        shown = number(setting.cells[scheme].measured("correlation"))
        return f"{evidence.scheme(scheme)}: correlation {shown.replace(MISSING, 'undefined')}"

    caption = (
        f"Estimate against truth{at(setting.name)}. Each dot is one of the first datasets, and a "
        "perfect scheme would put it on the line. Dots beyond the axes sit on the edge. The "
        "correlation is over all replicates."
    )
    panels = panels_of([(title(each), each) for each in schemes], draw, "Estimate against truth")
    return Plot("against-truth", caption, panels, height=2.3)


def luck_of_the_split(evidence: Evidence) -> Plot | None:
    """Plot one dataset split many times, and the share of the variance that splitting causes."""
    setting = evidence.example
    schemes = [s for s in evidence.validators(setting) if setting.cells[s].resplit_count > 1]
    if not any(setting.cells[s].variance_partition > 0 for s in schemes):
        return None
    schemes = spaced(schemes, MOST_ROWS - 2)
    names, cells = list(map(evidence.scheme, schemes)), [setting.cells[s] for s in schemes]

    def one_dataset(axes: Axes) -> None:
        replicates, again = evidence.example_replicates.groupby("scheme"), []
        for own in map(replicates.get_group, schemes):
            some = own.estimate_first_dataset.dropna()
            again.append(some if len(some) else own.estimate[:1].dropna())
        truth = replicates.get_group(schemes[0]).truth.iloc[0]
        ends = [np.quantile(some, share) for some in again if len(some) for share in (0, 0.9)]
        rows_axis(axes, names, len(names), [*ends, truth], _label("Estimated", evidence))
        for row, (some, scheme) in enumerate(zip(again, schemes, strict=True)):
            heights = row + (np.arange(len(some)) * 0.618 + 0.5) % 1 * 0.3 - 0.15
            _scatter(axes, some, heights, evidence.keys[scheme], 3 if len(some) > 1 else 7)
            truth_tick(axes, row, truth)

    def shares(axes: Axes) -> None:
        calm = [c.variance for c in cells if not c.is_heavy] or [min(c.variance for c in cells)]
        rows_axis(axes, names, len(names), [0, *calm], "Variance of the estimate")
        for row, cell in enumerate(cells):
            from_data = float(np.clip(cell.variance_data, 0, cell.variance))
            parts, colour = (
                [from_data, cell.variance - from_data],
                evidence.keys[cell.scheme].colour,
            )
            axes.barh(row, parts, 0.34, [0, from_data], color=["#c3c7ce", colour])
            _, *ends = Measured(from_data, cell.variance_data_mcse).with_ends()
            axes.plot(np.clip(ends, 0, None), [row, row], color=INK, linewidth=1)

    caption = (
        f"Variation due to the split{at(setting.name)}. The first panel splits one dataset many "
        "times. Each dot is an estimate, and dots beyond the axis sit on its edge. The second "
        "shows the variance over all datasets: grey is due to the data, and colour is due to the "
        "split. The thin bar spans two Monte Carlo errors of the grey part either way."
    )
    panels = [
        Panel("One dataset, many splits", one_dataset, "Estimates from many splits of one dataset"),
        Panel("Where the variance comes from", shares, "Variance due to the data and to the split"),
    ]
    return rows_plot("luck-of-the-split", caption, panels, len(names), TRUTH)
