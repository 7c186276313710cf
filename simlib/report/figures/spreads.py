"""Figures that show single replicates, or a row for each scheme."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from simlib.report.blocks import Key
from simlib.report.evidence import Cell, Evidence, Measured, Setting, is_heavy
from simlib.report.figures.axes import ROW_HEIGHT, ROWS_LEFT, linear_ticks, rows_axis
from simlib.report.figures.canvas import Panel, Plot, look
from simlib.report.figures.curves import left_out, scheme_key
from simlib.report.figures.palette import FAINT, INK, Palette
from simlib.report.wording import at, number

_MOST_ROWS, _MOST_PANELS, _MOST_DOTS = 12, 12, 400
_TRUTH = Key("the truth", INK, "|")


def spaced(items: Sequence[str], most: int) -> list[str]:
    """At most `most` of them, from the first to the last."""
    return [
        items[i]
        for i in np.unique(
            np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
        )
    ]


def _rows_plot(name: str, caption: str, panels: list[Panel], rows: int, legend: list[Key]) -> Plot:
    return Plot(name, caption, panels, legend, ROW_HEIGHT * rows, ROWS_LEFT)


def _truth_tick(axes: Axes, value: float, row: int) -> None:
    axes.plot([value, value], [row - 0.24, row + 0.24], color=INK, linewidth=2.2, zorder=4)


def beside_truth(
    evidence: Evidence, palette: Palette, settings: Sequence[Setting], only: Sequence[str] = ()
) -> Plot:
    schemes = list(only) or spaced(evidence.schemes, _MOST_ROWS)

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
            _truth_tick(axes, cell.truth, row)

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
    return _rows_plot("beside-truth", caption, panels, len(schemes), [_TRUTH])


def against_truth(
    evidence: Evidence, palette: Palette, setting: Setting, replicates: pd.DataFrame
) -> Plot | None:
    schemes = evidence.validators(setting)
    if len(schemes) > 3:
        middle = evidence.usual if evidence.usual in schemes[1:-1] else schemes[len(schemes) // 2]
        schemes = [schemes[0], middle, schemes[-1]]
    dots = {
        s: replicates.loc[replicates.scheme == s, ["truth", "estimate"]].dropna()[:_MOST_DOTS]
        for s in schemes
    }
    if not dots:
        return None
    low, high = np.quantile(pd.concat(dots.values()), [0.005, 0.98], axis=0).T.ravel()[
        [[0, 2], [1, 3]]
    ]
    margin = 0.06 * ((high.max() - low.min()) or 1)
    ends = low.min() - margin, high.max() + margin

    def draw(scheme: str, axes: Axes) -> None:
        colour = scheme_key(evidence, palette, scheme).colour
        axes.plot(
            *np.clip(dots[scheme].to_numpy().T, *ends),
            "o",
            color=colour,
            markersize=3.5,
            markeredgewidth=0,
            clip_on=False,
        )
        axes.plot(ends, ends, color=INK, linewidth=1)
        axes.set(xlim=ends, ylim=ends, xlabel="Truth", ylabel="Estimate")
        linear_ticks(axes.xaxis)
        linear_ticks(axes.yaxis)

    def title(cell: Cell) -> str:
        correlation = Measured(cell.correlation, cell.correlation_mcse)
        shown = number(correlation) if np.isfinite(cell.correlation) else "undefined"
        return f"{evidence.scheme(cell.scheme)}: correlation {shown}".replace(" (±", "\xa0(±")

    caption = (
        f"Estimate against truth{at(setting.name)}. Each dot is one of the first datasets, and a "
        "perfect scheme would put it on the line. Dots beyond the axes sit on the edge. The "
        "correlation is over all replicates."
    )
    panels = [
        Panel(
            title(setting.cells[s]),
            partial(draw, s),
            f"Estimate against truth for {title(setting.cells[s])}",
        )
        for s in schemes
    ]
    return Plot("against-truth", caption, panels, height=2.3)


def luck_of_the_split(
    evidence: Evidence, palette: Palette, setting: Setting, replicates: pd.DataFrame
) -> Plot | None:
    """One dataset split many times, and the share of the variance that splitting causes."""
    schemes = [s for s in evidence.validators(setting) if setting.cells[s].resplit_count > 1]
    if not any(setting.cells[s].variance_partition > 0 for s in schemes):
        return None
    schemes = spaced(schemes, _MOST_ROWS - 2)
    names, keys = (
        list(map(evidence.scheme, schemes)),
        [scheme_key(evidence, palette, s) for s in schemes],
    )
    rows = [replicates[replicates.scheme == scheme] for scheme in schemes]

    def one_dataset(axes: Axes) -> None:
        again = [each.estimate_first_dataset.dropna() for each in rows]
        again = [
            some if len(some) else each.estimate[:1].dropna()
            for some, each in zip(again, rows, strict=True)
        ]
        truth = rows[0].truth.iloc[0]
        ends = [np.quantile(some, share) for some in again if len(some) for share in (0, 0.9)]
        rows_axis(axes, names, len(names), [*ends, truth], "Estimate")
        for row, (some, key) in enumerate(zip(again, keys, strict=True)):
            heights = row + (np.arange(len(some)) * 0.618 + 0.5) % 1 * 0.3 - 0.15
            size = 3 if len(some) > 1 else 7
            axes.plot(
                np.clip(some, *axes.get_xlim()),
                heights,
                "o",
                color=key.colour,
                markersize=size,
                markeredgewidth=0,
                clip_on=False,
            )
            _truth_tick(axes, truth, row)

    def shares(axes: Axes) -> None:
        cells = [setting.cells[scheme] for scheme in schemes]
        calm = [cell.variance for cell in cells if not is_heavy(cell)] or [
            min(c.variance for c in cells)
        ]
        rows_axis(axes, names, len(names), [0, *calm], "Variance of the estimate")
        for row, (cell, key) in enumerate(zip(cells, keys, strict=True)):
            from_data = float(np.clip(cell.variance_data, 0, cell.variance))
            axes.barh(
                row,
                [from_data, cell.variance - from_data],
                0.34,
                [0, from_data],
                color=["#c3c7ce", key.colour],
            )
            reach = np.clip(from_data + 2 * cell.variance_data_mcse * np.array([-1, 1]), 0, None)
            axes.plot(reach, [row, row], color=INK, linewidth=1)

    caption = (
        f"The luck of the split{at(setting.name)}. First, one dataset split again and again: each "
        "dot is an estimate, and dots beyond the axis sit on its edge. Second, the variance over "
        "all datasets: grey comes from the draw of the data, and colour from the draw of the "
        "partition. The thin bar spans two Monte Carlo errors of the grey part either way."
    )
    panels = [
        Panel(
            "One dataset, many splits",
            one_dataset,
            "Estimates from many random splits of one dataset",
        ),
        Panel(
            "Where the variance comes from", shares, "Variance divided between data and partition"
        ),
    ]
    return _rows_plot("luck-of-the-split", caption, panels, len(names), [_TRUTH])


def as_choosers(evidence: Evidence, palette: Palette) -> Plot | None:
    choices, panels = evidence.result.choices.query("replicates > 1"), []
    schemes = spaced(evidence.schemes, _MOST_ROWS)

    def draw(rows: list[Cell], measure: str, label: str, axes: Axes) -> None:
        values = np.array(
            [[getattr(row, measure), getattr(row, f"{measure}_mcse")] for row in rows]
        )
        calm = values[values[:, 0] <= 8 * np.median(values[:, 0])]
        names = [evidence.scheme(row.scheme) for row in rows]
        rows_axis(axes, names, len(schemes), [0, *(calm @ [1, 2])], label)
        for at_row, (row, (value, mcse)) in enumerate(zip(rows, values, strict=True)):
            colour = scheme_key(evidence, palette, row.scheme).colour
            axes.barh(at_row, value, 0.34, color=colour)
            axes.plot(
                [max(0, value - 2 * mcse), value + 2 * mcse], [at_row] * 2, color=INK, linewidth=1
            )

    for _, group in list(
        choices[choices.scheme.isin(schemes)].groupby(["data", "n", "metric"], sort=False)
    )[:3]:
        rows: list[Cell] = list(group.itertuples())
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
    return _rows_plot("choosers", caption, panels, len(schemes), []) if panels else None


def split_sketch(evidence: Evidence, palette: Palette) -> Plot | None:
    sketches = evidence.record["sketches"]

    def look_of(scheme: str) -> tuple[object, ...]:
        settings = evidence.entries["scheme"][scheme]["settings"]
        return evidence.kind(scheme), settings.get("shuffle"), bool(settings.get("window"))

    by_kind = {
        look_of(s): s for s in [*reversed(evidence.schemes), evidence.usual] if s in sketches
    }
    schemes = [
        s
        for s in evidence.schemes
        if s in by_kind.values() and "leaks" not in evidence.traits("scheme", s)
    ][:6]
    if not schemes:
        return None

    def draw(scheme: str, axes: Axes) -> None:
        tested = np.array(to_rgb(scheme_key(evidence, palette, scheme).colour))
        colours = {".": to_rgb(FAINT), "x": tested, "b": (1 + tested) / 2, "_": (1, 1, 1)}
        grid = np.array([[colours[role] for role in line] for line in sketches[scheme]])
        axes.pcolormesh(grid, edgecolors="white", linewidth=0.8)
        axes.set(
            xticks=[],
            yticks=[],
            ylim=(5, 0),
            xlabel=f"{grid.shape[1]} rows, in the table's order",
            frame_on=False,
        )
        axes.xaxis.set_label_coords(0.5, -0.1)

    caption = (
        "How the schemes split the rows. Each line is one fit, and at most the first five are "
        "shown. Coloured rows are tested, grey rows train, paler coloured rows do both, and "
        "blank rows do neither."
    )
    panels = [
        Panel(evidence.scheme(s), partial(draw, s), f"The splits of {evidence.scheme(s)}")
        for s in schemes
    ]
    return Plot("splits", caption, panels, height=0.6, left=0.1, bottom=0.35)
