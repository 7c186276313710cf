"""Scales that heavy tails and missing cells cannot wreck."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from simlib.report.figures.canvas import WIDTH, fitted, look, text_width
from simlib.report.palette import MUTED, Key


class Point(NamedTuple):
    x: float
    y: float
    mcse: float
    heavy: bool = False


Lines = list[tuple[Key, list[Point]]]


def tick_text(value: float, share: bool = False) -> str:
    if share and abs(value) >= 10:
        return f"{tick_text(value)}×"
    value = round(value * 100, 10) if share else value
    plain = f"{value:,.0f}" if 1000 <= abs(value) < 1e5 else f"{value:z.4g}"
    return plain.replace("e+0", "e").replace("e-0", "e-").replace("-", "−") + ("%" if share else "")


def linear_ticks(axis: Axis, share: bool = False) -> None:
    axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3))
    axis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value, share)))


def log_ticks(axis: Axis, low: float, high: float, share: bool = False) -> None:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ([1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]):
        round_values = (step * 10.0**power for power in powers for step in steps)
        ticks = [each for each in round_values if low <= each <= high]
        if len(ticks) <= 6:
            break
    axis.set_major_locator(FixedLocator(ticks, nbins=6))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value, share)))


def x_axis(
    axes: Axes, values: Iterable[float], label: str, names: dict[float, str] | None = None
) -> None:
    """Ticks at the values themselves, as many as fit. Logarithmic if they span a wide range."""
    ticks = sorted(set(values))
    log = ticks[0] > 0 and ticks[-1] >= 5 * ticks[0]
    spots = np.log(ticks) if log else np.array(ticks, float)
    margin = 0.07 * (np.ptp(spots) or 1)
    ends = np.array([spots[0] - margin, spots[-1] + margin])
    axes.set_xscale("log" if log else "linear")
    axes.set_xlim(*(np.exp(ends) if log else ends))
    inches = (spots - ends[0]) / np.ptp(ends) * (WIDTH - 1)
    texts = [(names or {}).get(tick) or tick_text(tick) for tick in ticks]
    kept: list[int] = []
    for i in [len(ticks) - 1, 0, *sorted(range(len(ticks)), key=lambda i: ticks[i] % 5 != 0)]:
        room = (abs(inches[i] - inches[j]) - text_width(texts[i] + texts[j]) / 2 for j in kept)
        if all(each > 0.05 for each in room):
            kept.append(i)
    axes.set_xticks([ticks[i] for i in kept], [texts[i] for i in kept])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(fitted(label, WIDTH - 0.7))


def _on_scale(lines: Lines) -> list[Point]:
    """Drop heavy-tailed points far beyond the rest. `mark` shows those at the edge."""
    finite = [point for _, line in lines for point in line if math.isfinite(point.y)]
    calm = [point for point in finite if not point.heavy] or finite or [Point(0, 1, 0)]
    ceiling = 8 * max(abs(point.y) for point in calm)
    return [point for point in finite if abs(point.y) <= ceiling] or calm


def needs_logs(panels: Iterable[Lines]) -> bool:
    """Decide on a log scale for all of these panels at once, so their shapes can be compared."""
    heights = [[point.y for point in _on_scale(lines)] for lines in panels]
    return all(min(each) > 0 for each in heights) and any(max(y) > 6 * min(y) for y in heights)


def y_axis(
    axes: Axes,
    lines: Lines,
    label: str,
    share: bool = False,
    *,
    signed: bool = False,
    log: bool = False,
    from_zero: bool = True,
) -> None:
    calm = _on_scale(lines)
    reach = [min(2 * np.nan_to_num(p.mcse), abs(p.y) if p.heavy else np.inf) for p in calm]
    low = min(point.y - each for point, each in zip(calm, reach, strict=True))
    high = max(point.y + each for point, each in zip(calm, reach, strict=True))
    if log:
        low, high = min(point.y for point in calm) / 1.3, high * 1.3
        axes.set_yscale("log")
        axes.set_ylim(low, high)
        log_ticks(axes.yaxis, low, high, share)
    else:
        if from_zero:
            low, high = min(low, 0) if signed else 0, max(high, 0)
        margin = 0.1 * ((high - low) or 1)
        axes.set_ylim(low - margin * (signed or not from_zero), high + margin)
        linear_ticks(axes.yaxis, share)
    if signed:
        axes.axhline(0, color=MUTED, linewidth=1)
    axes.grid(axis="y")
    axes.set_ylabel(fitted(label, 2.2))


def mark(axes: Axes, lines: Lines) -> None:
    """Draw points with bars of two Monte Carlo errors. One off the scale becomes an arrow."""
    low, high = axes.get_ylim()
    for key, points in (line for line in lines if line[1]):
        x, y, mcse, _ = np.array(points, float).T
        outside = (y < low) | (y > high)
        axes.plot(x, y, **look(key), markevery=list(~outside))
        bars = np.where(outside, np.nan, [y - 2 * mcse, y + 2 * mcse, np.full(len(x), np.nan)])
        axes.plot(np.repeat(x, 3), bars.T.ravel(), color=key.colour, linewidth=1.1)
        for spot, is_high in zip(x[outside], y[outside] > high, strict=True):
            edge, arrow, va = (high, "↑", "top") if is_high else (low, "↓", "bottom")
            axes.text(spot, edge, arrow, c=key.colour, ha="center", va=va, size=15, weight="bold")
