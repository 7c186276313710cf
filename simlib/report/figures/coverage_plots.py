"""Coverage of intervals, and rejection rates of tests."""

import numpy as np
from matplotlib.axes import Axes

from simlib.report.blocks import Plot
from simlib.report.evidence import Evidence
from simlib.report.figures.axes import linear_ticks, tick_text
from simlib.report.figures.canvas import panels_of
from simlib.report.figures.rows import MOST_ROWS, THIN_BAR, bars, dot, rows_axis, rows_plot
from simlib.report.palette import INK, Key
from simlib.report.setting import Setting, rates_in
from simlib.report.wording import at, left_out, percent

_MOST_SETTINGS, _ZIP_LINES = 6, 100
_MISSES = Key("misses the truth", INK, dashes=())


def _nominal(level: float) -> Key:
    return Key(f"nominal {100 * level:.3g}%", INK, dashes=(4, 2))


def _having(evidence: Evidence, measure: str) -> tuple[list[str], list[Setting]]:
    """Return the schemes and the settings that have this rate."""
    rates = rates_in(evidence.settings, measure)
    settings = [s for s in evidence.settings if any(s in cases for cases in rates.values())]
    return [scheme for scheme in evidence.schemes if scheme in rates][:MOST_ROWS], settings


def coverage(evidence: Evidence) -> Plot | None:
    (schemes, settings), level = _having(evidence, "coverage"), evidence.record["level"]
    if not (shown := settings[:_MOST_SETTINGS]):
        return None
    rates = [c.coverage for each in shown for c in each.cells.values() if c.coverage >= 0]
    # One scale for all panels, which an interval that fails outright does not stretch.
    floor = min(r for r in [*rates, level] if r >= min(np.median(rates), level) - 0.3) - 0.04

    def draw(setting: Setting, axes: Axes) -> None:
        cells = [c for s, c in setting.cells.items() if s in schemes and c.coverage >= 0]
        names = [
            f"{evidence.scheme(cell.scheme)}: width {tick_text(float(f'{cell.width_median:.2g}'))}"
            for cell in cells
        ]
        rows_axis(axes, names, len(schemes), [floor, 1], "Datasets whose interval covers the truth")
        linear_ticks(axes.xaxis, share=True)
        axes.axvline(level, color=INK, linewidth=1, dashes=(6, 3))
        for row, cell in enumerate(cells):
            key, arrow = evidence.keys[cell.scheme], f"← {cell.coverage:.0%}"
            if cell.coverage < floor:
                axes.text(floor, row, arrow, color=key.colour, weight="bold", va="center", size=9)
            else:
                dot(axes, row, key, *cell.trusted("coverage").with_ends())

    caption = (
        f"How often each interval contains the {evidence.truth_name}, with its median width in the "
        "metric's units. Bars span two Monte Carlo errors either way, and an arrow is off the "
        f"scale.{left_out(len(shown), len(settings), 'settings')}"
    )
    panels = panels_of([(each.name, each) for each in shown], draw, "Coverage and width")
    return rows_plot("coverage-and-width", caption, panels, len(schemes), _nominal(level))


def zips(evidence: Evidence) -> Plot | None:
    """Return the zip plot of Morris, White and Crowther (2019)."""
    setting, level = evidence.example, evidence.record["level"]
    rows = evidence.example_replicates.dropna(subset=["lower", "upper", "truth"])
    if rows.empty:
        return None
    ends = rows[["lower", "upper"]].sub(rows.truth, axis=0)
    reach = np.quantile(ends.abs(), 0.97) or 1

    def draw(scheme: str, axes: Axes) -> None:
        low, high = ends[rows.scheme == scheme].to_numpy().T
        order = np.argsort(np.abs(low + high) / np.maximum(high - low, 1e-300), kind="stable")
        heights = (np.arange(_ZIP_LINES) + 0.5) / _ZIP_LINES
        shown = order[(heights * len(order)).astype(int)]
        colours = np.where((low > 0) | (high < 0), _MISSES.colour, evidence.keys[scheme].colour)
        axes.hlines(heights, low[shown], high[shown], list(colours[shown]), linewidth=1.1)
        axes.axvline(0, color=INK, linewidth=1)
        axes.axhline(level, color=INK, linewidth=1, dashes=(6, 3))
        axes.set(xlim=(-reach, reach), xlabel="Interval minus truth")
        axes.set(ylim=(0, 1.01), ylabel="Centile")
        linear_ticks(axes.xaxis)
        linear_ticks(axes.yaxis, share=True)

    cases = [
        (f"{evidence.scheme(s)}: covers {percent(setting.cells[s].trusted('coverage'))}", s)
        for s in rows.scheme.unique()[:9]
    ]
    caption = (
        f"Zip plots{at(setting.name)}. Each line is one dataset's interval minus its truth. They "
        "are ranked by the truth's distance from the middle, in half-widths. One is drawn for "
        "each centile."
    )
    legend = _MISSES, _nominal(level)
    return Plot("zip-plots", caption, panels_of(cases, draw, "Zip plot"), legend)


def rejections(evidence: Evidence) -> Plot | None:
    (schemes, settings), size = _having(evidence, "rejection_rate"), 1 - evidence.record["level"]
    if not settings:
        return None

    def draw(setting: Setting, axes: Axes) -> None:
        cells = [setting.cells[scheme] for scheme in schemes if scheme in setting.cells]
        rates = [(evidence.keys[cell.scheme], cell.trusted("rejection_rate")) for cell in cells]
        bars(axes, rates, len(schemes), "Datasets with a difference found", least=size)
        linear_ticks(axes.xaxis, share=True)
        if setting.is_null:
            axes.axvline(size, color=INK, linewidth=1, dashes=(6, 3))

    cases = [
        (": ".join(filter(None, ["Type I error" if each.is_null else "Power", each.name])), each)
        for each in settings[:_MOST_SETTINGS]
    ]
    caption = (
        "How often each test finds a difference. Where the two learners' true values do not "
        f"clearly differ, that is its type I error. Elsewhere it is power. {THIN_BAR}."
        + left_out(len(cases), len(settings), "settings")
    )
    panels = panels_of(cases, draw, "Rejection rates")
    return rows_plot("rejections", caption, panels, len(schemes), _nominal(size))
