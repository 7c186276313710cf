"""How each scheme splits the rows, as a picture."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from simlib.core.kind import Trait
from simlib.report.blocks import Panel, Plot
from simlib.report.evidence import Evidence
from simlib.report.palette import INK, Key

_TRAINS, _PRIMER_ROWS = "#d3d7dd", 15


def split_sketch(evidence: Evidence) -> Plot | None:
    sketches, groups = evidence.record["sketches"], evidence.record.get("sketch_groups", {})

    def look_of(scheme: str) -> tuple[object, ...]:
        kind, settings = (evidence.entries["scheme"][scheme][k] for k in ("kind", "settings"))
        return kind, settings.get("shuffle"), bool(settings.get("window"))

    preferred = [*reversed(evidence.schemes), evidence.usual]
    distinct = {look_of(each): each for each in preferred if each in sketches}.values()
    sound = [each for each in evidence.schemes if not evidence.has("scheme", each, Trait.LEAKS)]
    if not (schemes := [each for each in sound if each in distinct][:6]):
        return None

    caption = (
        "How the schemes split the rows. Each line is one fit, and at most the first five are "
        "shown. Coloured rows are tested, grey rows train, paler coloured rows do both, and "
        "blank rows do neither."
    )
    panels = [_panel(evidence.keys[s], sketches[s], groups.get(s, [])) for s in schemes]
    if groups.keys() & schemes:
        caption += " Black lines separate the groups."
    return Plot("splits", caption, panels, height=0.6, bottom=0.35)


def three_schemes() -> Plot:
    """A diagram for the primer, of rows that have been shuffled."""

    def fits(tested: int, count: int) -> list[str]:
        return [("." * tested * i + "x" * tested).ljust(_PRIMER_ROWS, ".") for i in range(count)]

    fifth = _PRIMER_ROWS // 5
    shown = [
        (Key("Holdout: one fit", "#D55E00"), fits(fifth, 1)),
        (Key("5-fold: five fits", "#56B4E9"), fits(fifth, 5)),
        (Key("Leave-one-out: a fit for each row", "#009E73"), fits(1, _PRIMER_ROWS)),
    ]
    return Plot(
        "schemes",
        "Each line is one fit. It trains on the grey rows, and is tested on the coloured ones.",
        [_panel(key, lines, [], _PRIMER_ROWS, "shuffled rows") for key, lines in shown],
        height=1.3,
        bottom=0.35,
        lesson="A holdout tests some rows, and the other two test every row once.",
    )


def _panel(
    key: Key, lines: list[str], groups: list[int], most: int = 5, rows: str = "rows, in order"
) -> Panel:
    def draw(axes: Axes) -> None:
        tested = np.array(to_rgb(key.colour))
        colours = {".": to_rgb(_TRAINS), "x": tested, "b": (1 + tested) / 2, "_": (1, 1, 1)}
        grid = np.array([[colours[role] for role in line] for line in lines])
        n = grid.shape[1]
        axes.pcolormesh(grid, edgecolors="white" if n <= 60 else "face", linewidth=0.8)
        axes.hlines(range(len(lines) + 1), 0, n, "white", linewidth=1.2)
        axes.vlines(np.flatnonzero(np.diff(groups)) + 1, 0, len(lines), INK, linewidth=1.2)
        axes.set(xticks=[], yticks=[], xlim=(0, n), ylim=(most, 0), frame_on=False)
        axes.set_xlabel(f"{n} {rows}")
        axes.xaxis.set_label_coords(0.5, 0.94 - len(lines) / most)

    return Panel(key.text, draw, f"The splits of {key.text}", left=0.1)
