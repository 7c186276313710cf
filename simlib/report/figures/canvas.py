"""Panels of one fixed size on a grid. Each stands alone, so a page may rearrange them."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

from simlib.report.blocks import Panel, Plot
from simlib.report.palette import FAINT, INK, MUTED, Key
from simlib.report.wording import at

WIDTH, DPI, FONT = 3.6, 160, 10  # inches, dots an inch, points
_LINE, _RIGHT = 0.175, 0.2  # inches
_STYLE: Any = {
    "font.size": FONT,
    "text.parse_math": False,  # a label with dollar signs is text
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "lines.linewidth": 1.7,
    "lines.markersize": 6.5,
    "lines.scale_dashes": False,
    "legend.frameon": False,
    "legend.borderaxespad": 0.1,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 2.6,
    "xtick.labelsize": 9.5,
    "ytick.labelsize": 9.5,
}


def panels_of(
    cases: Iterable[tuple[str, Any]], draw: Callable[[Any, Axes], None], what: str
) -> list[Panel]:
    """Return a panel for each title and case. `what` describes them to those who cannot see."""
    return [Panel(title, partial(draw, case), what + at(title)) for title, case in cases]


def look(key: Key) -> dict[str, Any]:
    """Return a legend key as Matplotlib's arguments."""
    line = "none" if key.dashes is None else "-"
    style = (0, [1.7 * each for each in key.dashes]) if key.dashes else line
    face = "white" if key.hollow else key.colour
    return {"color": key.colour, "marker": key.marker, "markerfacecolor": face, "linestyle": style}


def marker_path(marker: str) -> str:
    """Trace a Matplotlib marker as SVG, so that a page's legend matches its panels."""
    style = MarkerStyle(marker)
    path = style.get_path().transformed(style.get_transform() + Affine2D().scale(10, -10))
    outlines: list[Any] = path.to_polygons(closed_only=False) or [path.vertices]
    return " ".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in each) + "Z" for each in outlines)


@cache
def _advance(character: str, bold: bool) -> float:
    font = FontProperties(size=FONT, weight="bold" if bold else "normal")
    widths = [
        text_to_path.get_text_width_height_descent(f"|{each}|", font, False)[0]
        for each in (character, "")
    ]
    return float(widths[0] - widths[1]) / 72


def text_width(text: str, bold: bool = False) -> float:
    return 1.03 * sum(_advance(character, bold) for character in text)


def wrap(text: str, inches: float, most: int, bold: bool = False) -> list[str]:
    """Lines that fit. What is too long loses its middle, as names tend to differ at the end."""
    lines: list[str] = []
    text = text.replace("n = ", "n\xa0=\xa0").replace(" (±", "\xa0(±").replace("\n", " ")
    for word in text.split(" ") if text else []:
        if lines and (len(lines) == most or text_width(f"{lines[-1]} {word}", bold) <= inches):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    for index, line in enumerate(lines):
        kept = min(len(line) // 2, 60)
        while text_width(lines[index], bold) > inches:
            kept -= 1
            lines[index] = f"{line[:kept]}…{line[-kept:]}"
    return lines


def fitted(text: str, inches: float) -> str:
    return wrap(text, inches, 1)[0]


def _layout(plot: Plot) -> tuple[list[list[str]], float]:
    """Return the lines of each panel's title, and the height of a panel in inches."""
    titles = [wrap(panel.title, WIDTH - 0.2, 3, bold=True) for panel in plot.panels]
    return titles, round(plot.bottom + plot.height + 0.2 + _LINE * max(map(len, titles)), 1)


def panel_shape(plot: Plot) -> float:
    """Return a panel's width over its height."""
    return WIDTH / _layout(plot)[1]


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def compose(plot: Plot) -> Figure:
    """The panels, with the legend beneath them. Call it within `styled`."""
    titles, tall = _layout(plot)
    rows, width = math.ceil(len(titles) / plot.columns), plot.columns * WIDTH
    labels = [fitted(key.text, WIDTH - 0.8) for key in plot.legend]
    across = max(1, int(width // (0.8 + max(map(text_width, labels), default=0))))
    below = 0.24 * math.ceil(len(labels) / across) + (0.12 if labels else 0)
    height = rows * tall + below
    figure = Figure((width, height), DPI)
    for index, (panel, title) in enumerate(zip(plot.panels, titles, strict=True)):
        x, top = index % plot.columns * WIDTH, height - index // plot.columns * tall
        box = x + panel.left, top - tall + plot.bottom, WIDTH - panel.left - _RIGHT, plot.height
        axes = figure.add_axes((box[0] / width, box[1] / height, box[2] / width, box[3] / height))
        # Fixed places spare Matplotlib a measuring of every tick label.
        axes.xaxis.set_label_coords(0.5, -0.3 / plot.height)
        axes.yaxis.set_label_coords((0.2 - panel.left) / box[2], 0.5)
        axes.set_title("", y=1)
        corner = (x + 0.1) / width, (top - 0.08) / height
        figure.text(*corner, "\n".join(title), va="top", weight="bold")
        panel.draw(axes)
    if labels:
        handles = [Line2D([], [], **look(key)) for key in plot.legend]
        figure.legend(handles, labels, loc="lower center", ncols=across)
    return figure


def save(plot: Plot, path: Path) -> None:
    """Write the plot as PNG and PDF, with those suffixes. Call it within `styled`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    figure = compose(plot)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    image.quantize(160, Image.Quantize.MAXCOVERAGE).save(path.with_suffix(".png"))
    # Text becomes outlines. Embedding a TrueType font would cost more than all the drawing, and
    # some journals refuse Type 3 fonts.
    for text in figure.findobj(Text):
        text.set_path_effects([Normal()])
    figure.savefig(path.with_suffix(".pdf"), metadata={"CreationDate": None})
