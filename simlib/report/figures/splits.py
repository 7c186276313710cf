"""How each scheme splits the rows, as a picture."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from simlib.core.kind import Trait
from simlib.report.evidence import Evidence
from simlib.report.figures.canvas import Panel, Plot
from simlib.report.figures.curves import scheme_key
from simlib.report.figures.palette import FAINT, Palette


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
        if s in by_kind.values() and not evidence.has("scheme", s, Trait.LEAKS)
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
