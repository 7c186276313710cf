"""Figures with a row for each scheme."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from simlib.report.blocks import Key
from simlib.report.cells import Cell, rows_of
from simlib.report.evidence import Evidence, Setting, is_heavy
from simlib.report.figures.axes import ROW_HEIGHT, ROWS_LEFT, bar, rows_axis
from simlib.report.figures.canvas import Panel, Plot, look
from simlib.report.figures.curves import left_out, scheme_key
from simlib.report.figures.palette import INK, Palette
from simlib.report.wording import at

MOST_ROWS, _MOST_PANELS = 12, 12
TRUTH = Key("the truth", INK, "|")


def spaced(items: Sequence[str], most: int) -> list[str]:
    """At most `most` of them, from the first to the last."""
    return [
        items[i]
        for i in np.unique(
            np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
        )
    ]


def rows_plot(name: str, caption: str, panels: list[Panel], rows: int, legend: list[Key]) -> Plot:
    return Plot(name, caption, panels, legend, ROW_HEIGHT * rows, ROWS_LEFT)


def truth_tick(axes: Axes, value: float, row: int) -> None:
    axes.plot([value, value], [row - 0.24, row + 0.24], color=INK, linewidth=2.2, zorder=4)


def beside_truth(
    evidence: Evidence, palette: Palette, settings: Sequence[Setting], only: Sequence[str] = ()
) -> Plot:
    schemes = list(only) or spaced(evidence.schemes, MOST_ROWS)

    def draw(setting: Setting, axes: Axes) -> None:
        cells = [setting.cells[scheme] for scheme in schemes if scheme in setting.cells]
        spans = [(cell.estimate_q05, cell.estimate_q95) for cell in cells]
        # Learners on the same datasets share a scale.
        alike = [
            each
            for each in settings
            if all(each.keys[key] == setting.keys[key] for key in ("data", "n", "metric"))
        ]
        scaled = [
            each.cells[scheme] for each in alike for scheme in schemes if scheme in each.cells
        ]
        values = [
            end for cell in scaled for end in (cell.estimate_q05, cell.estimate_q95, cell.truth)
        ]
        values += [cell.estimate for cell in scaled if not is_heavy(cell)]
        names = [evidence.scheme(cell.scheme) for cell in cells]
        rows_axis(
            axes, names, len(schemes), values, evidence.name("metric", setting.keys["metric"])
        )
        for row, (cell, span) in enumerate(zip(cells, spans, strict=True)):
            key = scheme_key(evidence, palette, cell.scheme)
            axes.plot(
                span, [row, row], color=key.colour, linewidth=5, alpha=0.35, solid_capstyle="butt"
            )
            axes.plot(
                cell.estimate + 2 * cell.bias_mcse * np.array([-1, 1]), [row, row], color=key.colour
            )
            axes.plot(cell.estimate, row, **look(key), markersize=8)
            truth_tick(axes, cell.truth, row)

    caption = (
        "Each scheme's mean estimate beside the mean truth. The gap is the bias. The pale "
        "band holds the middle 90% of the estimates, and the thin bar spans two "
        "Monte Carlo errors either way."
    )
    caption += left_out(_MOST_PANELS, len(settings), "settings")
    caption += "" if only else left_out(len(schemes), len(evidence.schemes), "schemes")
    panels = [
        Panel(s.name, partial(draw, s), f"Estimates and the truth{at(s.name)}")
        for s in settings[:_MOST_PANELS]
    ]
    return rows_plot("beside-truth", caption, panels, len(schemes), [TRUTH])


def as_choosers(evidence: Evidence, palette: Palette) -> Plot | None:
    choices, panels = evidence.result.choices.query("replicates > 1"), []
    schemes = spaced(evidence.schemes, MOST_ROWS)

    def draw(rows: list[Cell], measure: str, label: str, axes: Axes) -> None:
        values = np.array(
            [[getattr(row, measure), getattr(row, f"{measure}_mcse")] for row in rows]
        )
        calm = values[values[:, 0] <= 8 * np.median(values[:, 0])]
        names = [evidence.scheme(row.scheme) for row in rows]
        rows_axis(axes, names, len(schemes), [0, *(calm @ [1, 2])], label)
        for at_row, (row, (value, mcse)) in enumerate(zip(rows, values, strict=True)):
            bar(axes, at_row, value, mcse, scheme_key(evidence, palette, row.scheme).colour)

    for _, group in list(
        choices[choices.scheme.isin(schemes)].groupby(["data", "n", "metric"], sort=False)
    )[:3]:
        rows: list[Cell] = rows_of(group)
        where = evidence.where(rows[0], but="learner")
        for measure, title, label in [
            ("hit_rate", "Picks the best", "Share of datasets"),
            ("regret", "Regret", "In the metric's units"),
        ]:
            panels.append(
                Panel(title + at(where), partial(draw, rows, measure, label), title + at(where))
            )
    caption = (
        "Each scheme as a chooser among the learners. Regret is the mean gap between the true "
        "error of its pick and that of the truly best fit. The thin bar spans two Monte Carlo "
        "errors either way, and a bar that reaches the edge goes beyond it."
    )
    return rows_plot("choosers", caption, panels, len(schemes), []) if panels else None
