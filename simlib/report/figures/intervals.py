"""Coverage of intervals, and rejection rates of tests."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from simlib.report.blocks import Key
from simlib.report.evidence import Evidence, Setting
from simlib.report.figures.axes import (
    ROW_HEIGHT,
    ROWS_LEFT,
    Point,
    bar,
    linear_ticks,
    mark,
    rows_axis,
    x_axis,
    y_axis,
)
from simlib.report.figures.canvas import Panel, Plot
from simlib.report.figures.curves import left_out, scheme_key
from simlib.report.figures.palette import INK, Palette
from simlib.report.findings.intervals import is_null, schemes_with, share
from simlib.report.wording import at, percent

_MOST_SCHEMES, _MOST_SETTINGS, _ZIP_LINES = 12, 6, 100
_MISSES = Key("misses the truth", INK, dashes=())


def _nominal(level: float) -> Key:
    return Key(f"nominal {100 * level:.3g}%", INK, dashes=(4, 2))


def coverage_against(evidence: Evidence, palette: Palette, what: str) -> Plot | None:
    """`what` is `width` or `fits`."""
    schemes, level = schemes_with(evidence, "coverage")[:_MOST_SCHEMES], evidence.record["level"]
    keys = {
        scheme: replace(scheme_key(evidence, palette, scheme), dashes=None) for scheme in schemes
    }
    settings = [
        each
        for each in evidence.settings
        if any(share(c, "coverage").value >= 0 for s, c in each.cells.items() if s in keys)
    ]
    if not settings:
        return None

    def draw(setting: Setting, axes: Axes) -> None:
        points = {
            scheme: Point(
                round(cell.fits) if what == "fits" else cell.width_median, *share(cell, "coverage")
            )
            for scheme, cell in setting.cells.items()
            if scheme in keys and cell.coverage >= 0
        }
        if what == "fits":
            x_axis(axes, [point.x for point in points.values()], "Fits")
        else:
            axes.set(
                xlim=(0, 1.1 * max(point.x for point in points.values()) or 1),
                xlabel="Median width",
            )
            linear_ticks(axes.xaxis)
        y_axis(
            axes, [*points.values(), Point(0, level, 0)], "Coverage", True, False, from_zero=False
        )
        axes.axhline(level, color=INK, linewidth=1, dashes=(6, 3))
        for scheme, point in points.items():
            mark(axes, [point], keys[scheme])

    against = "its median width" if what == "width" else "the fits that it costs"
    caption = (
        f"Each interval's coverage of the true error, against {against}. Bars span two Monte Carlo "
        "errors either way."
    )
    panels = [
        Panel(s.name, partial(draw, s), f"Coverage against {what}{at(s.name)}")
        for s in settings[:_MOST_SETTINGS]
    ]
    caption += left_out(len(panels), len(settings), "settings")
    return Plot(f"coverage-and-{what}", caption, panels, [*keys.values(), _nominal(level)], 2.2)


def zips(
    evidence: Evidence, palette: Palette, setting: Setting, replicates: pd.DataFrame
) -> Plot | None:
    """The zip plot of Morris, White and Crowther (2019)."""
    rows = replicates.dropna(subset=["lower", "upper", "truth"])
    schemes, level = list(rows.scheme.unique())[:9], evidence.record["level"]
    if not schemes:
        return None
    reach = np.quantile(np.abs(rows[["lower", "upper"]].sub(rows.truth, axis=0)), 0.97) or 1

    def draw(scheme: str, axes: Axes) -> None:
        own = rows[rows.scheme == scheme]
        low, high = (own.lower - own.truth).to_numpy(), (own.upper - own.truth).to_numpy()
        order = np.argsort(np.abs(low + high) / np.maximum(high - low, 1e-300), kind="stable")
        heights = (np.arange(_ZIP_LINES) + 0.5) / _ZIP_LINES
        shown = order[(heights * len(order)).astype(int)]
        colours = np.where(
            (low[shown] > 0) | (high[shown] < 0),
            _MISSES.colour,
            scheme_key(evidence, palette, scheme).colour,
        )
        axes.hlines(heights, low[shown], high[shown], list(colours), linewidth=1.1)
        axes.axvline(0, color=INK, linewidth=1)
        axes.axhline(level, color=INK, linewidth=1, dashes=(6, 3))
        axes.set(
            xlim=(-reach, reach), ylim=(0, 1.01), xlabel="Interval minus truth", ylabel="Centile"
        )
        linear_ticks(axes.xaxis)
        linear_ticks(axes.yaxis, share=True)

    titles = {
        s: f"{evidence.scheme(s)}: covers {percent(share(setting.cells[s], 'coverage'))}".replace(
            " (±", "\xa0(±"
        )
        for s in schemes
    }
    caption = (
        f"Zip plots{at(setting.name)}. Each line is one dataset's interval, less its truth. They "
        "are ranked by how far the truth is from the middle, in half-widths, and one is drawn for "
        "each centile. An honest interval turns black only above the dashed line."
    )
    panels = [Panel(titles[s], partial(draw, s), f"Zip plot of {titles[s]}") for s in schemes]
    return Plot("zip-plots", caption, panels, [_MISSES, _nominal(level)])


def rejections(evidence: Evidence, palette: Palette) -> Plot | None:
    schemes = schemes_with(evidence, "rejection_rate")[:_MOST_SCHEMES]
    size = 1 - evidence.record["level"]
    settings = [
        each
        for each in evidence.settings
        if any(share(c, "rejection_rate").value >= 0 for c in each.cells.values())
    ]
    if not settings:
        return None

    def draw(setting: Setting, axes: Axes) -> None:
        rates = {
            s: share(setting.cells[s], "rejection_rate") for s in schemes if s in setting.cells
        }
        ends = [rate.value + 2 * np.nan_to_num(rate.mcse) for rate in rates.values()]
        rows_axis(
            axes,
            list(map(evidence.scheme, rates)),
            len(schemes),
            [0, size, *ends],
            "Datasets with a difference found",
        )
        linear_ticks(axes.xaxis, share=True)
        for row, (scheme, (value, mcse)) in enumerate(rates.items()):
            bar(axes, row, value, mcse, scheme_key(evidence, palette, scheme).colour)
        if is_null(setting):
            axes.axvline(size, color=INK, linewidth=1, dashes=(6, 3))

    titles = [
        ": ".join(filter(None, ["False alarms" if is_null(s) else "Power", s.name]))
        for s in settings
    ]
    panels = [
        Panel(title, partial(draw, s), title)
        for title, s in zip(titles, settings[:_MOST_SETTINGS], strict=False)
    ]
    caption = (
        "How often each test finds a difference. Where the two learners' expected errors do not "
        "clearly differ, that is a false alarm; elsewhere it is power, which counts only for a "
        "test whose false alarms are in bounds. The thin bar spans two Monte Carlo errors either "
        "way."
    )
    caption += left_out(len(panels), len(settings), "settings")
    return Plot(
        "rejections", caption, panels, [_nominal(size)], ROW_HEIGHT * len(schemes), ROWS_LEFT
    )
