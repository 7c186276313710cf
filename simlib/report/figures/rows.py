"""Panels with a row for each name, and the marks that go in a row."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes

from simlib.report.blocks import Panel, Plot
from simlib.report.figures.axes import linear_ticks
from simlib.report.figures.canvas import WIDTH, fitted, look
from simlib.report.measured import Measured
from simlib.report.palette import INK, Key

ROW_HEIGHT, ROWS_LEFT = 0.36, 0.25  # inches
MOST_ROWS = 12
THIN_BAR = "The thin bar spans two Monte Carlo errors either way"
TRUTH = Key("the truth", INK, "|")


def spaced(items: Sequence[str], most: int = MOST_ROWS) -> list[str]:
    """Return at most `most` of the items, evenly spaced from the first to the last."""
    spots = np.linspace(0, len(items) - 1, min(most, len(items)))
    return [items[round(spot)] for spot in spots]


def rows_plot(name: str, caption: str, panels: list[Panel], rows: float, *legend: Key) -> Plot:
    panels = [each._replace(left=ROWS_LEFT) for each in panels]
    return Plot(name, caption, panels, legend, ROW_HEIGHT * rows)


def rows_axis(
    axes: Axes, names: Sequence[str], rows: int, values: Iterable[float], label: str
) -> None:
    """Make room for these rows and values. Names go above their marks, so that long ones fit."""
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    margin = 0.05 * ((max(finite) - min(finite)) or abs(finite[0]) or 1)
    axes.set(xlim=(min(finite) - margin, max(finite) + margin), ylim=(rows - 0.65, -0.65))
    axes.set(yticks=[], xlabel=fitted(label, WIDTH - 0.5))
    axes.spines["left"].set_visible(False)
    linear_ticks(axes.xaxis)
    axes.grid(axis="x")
    backing, place = {"facecolor": "white", "linewidth": 0, "pad": 0.5}, axes.get_yaxis_transform()
    for row, name in enumerate(names):
        text = fitted(name, (WIDTH - 0.5) / 0.9)
        axes.text(0, row - 0.43, text, transform=place, size=9, va="center", bbox=backing)


def bars(
    axes: Axes,
    shown: Sequence[tuple[Key, Measured]],
    rows: int,
    label: str,
    least: float = 0,
    most: float = math.inf,
) -> None:
    """Draw a bar for each key, with its error. The scale has `least`, and values up to `most`."""
    ends = [value + 2 * np.nan_to_num(mcse) for _, (value, mcse) in shown if value <= most]
    rows_axis(axes, [key.text for key, _ in shown], rows, [0, least, *ends], label)
    for row, (key, (value, mcse)) in enumerate(shown):
        axes.barh(row, value, 0.34, color=key.colour)
        axes.plot([max(0, value - 2 * mcse), value + 2 * mcse], [row, row], color=INK, linewidth=1)


def dot(axes: Axes, row: float, key: Key, value: float, *ends: float, size: float = 6.5) -> None:
    """Draw a key's mark at a value, on a line between two ends."""
    axes.plot(ends, [row, row], color=key.colour)
    axes.plot(value, row, **look(key), markersize=size)


def truth_tick(axes: Axes, row: int, value: float) -> None:
    axes.plot([value, value], [row - 0.24, row + 0.24], color=INK, linewidth=2.2, zorder=4)
