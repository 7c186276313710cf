"""The true error and its estimates along a number: the U-curve, and the learning curve."""

from matplotlib.axes import Axes

from simlib.core.kind import Trait
from simlib.report.blocks import Plot
from simlib.report.evidence import Evidence
from simlib.report.figures.axes import Lines, Point, mark, x_axis, y_axis
from simlib.report.figures.canvas import panels_of
from simlib.report.palette import INK, MUTED, Key
from simlib.report.setting import Cell, Setting
from simlib.report.sweeps import Sweep, widest_sweep
from simlib.report.wording import capitalised, left_out

_MOST_PANELS = 6


def _estimate(cell: Cell, x: float) -> Point:
    return Point(x, *cell.measured("estimate"), cell.is_heavy)


def _metric(evidence: Evidence, run: list[Setting]) -> str:
    return capitalised(evidence.name("metric", run[0].first.metric))


def against_flexibility(evidence: Evidence) -> Plot | None:
    """Plot the truth and each scheme's estimate along a setting of the learner."""
    if not (sweep := widest_sweep(evidence, "learner")):
        return None
    keys = {scheme: evidence.keys[scheme] for scheme in evidence.schemes[:5]}
    truth, runs, spots = Key(evidence.truth_name, INK, "*", ()), sweep.runs(), sweep.positions

    def draw(run: list[Setting], axes: Axes) -> None:
        lines = [
            (key, [_estimate(each.cells[s], spots[each]) for each in run if s in each.cells])
            for s, key in keys.items()
        ]
        lines.append((truth, [Point(spots[each], *each.first.measured("truth")) for each in run]))
        x_axis(axes, [spots[each] for each in run], sweep.words.capitalize())
        y_axis(axes, lines, _metric(evidence, run))
        mark(axes, lines)

    against = f"against the {sweep.words}"
    panels = panels_of(runs.items(), draw, f"True and estimated error {against}")[:_MOST_PANELS]
    caption = f"The mean {evidence.truth_name} and each scheme's mean estimate {against}."
    caption += left_out(len(panels), len(runs), "cases")
    return Plot("against-flexibility", caption, panels, [*keys.values(), truth])


def learning_curve(evidence: Evidence) -> Plot | None:
    """Plot each mean estimate at its training size: with independent rows, the expected error."""
    schemes = [s for s in evidence.validators() if evidence.has("scheme", s, Trait.HELD_OUT)]
    independent = not evidence.any_has("data", Trait.DEPENDENT, Trait.SHIFTED)
    if len(schemes) < 3 or not independent or evidence.truth_name != "true error":
        return None
    keys = {scheme: evidence.keys[scheme]._replace(dashes=None) for scheme in schemes[:10]}
    many_sizes = len({each.first.n for each in evidence.settings}) >= 4
    runs = Sweep(evidence).runs() if many_sizes else {s.name: [s] for s in evidence.settings}
    truth = Key("true error at n", INK, "*", () if many_sizes else None)

    def cells(run: list[Setting]) -> list[Cell]:
        return [cell for each in run for scheme, cell in each.cells.items() if scheme in keys]

    def draw(run: list[Setting], axes: Axes) -> None:
        lines: Lines = [
            (key, [_estimate(c, c.train_rows) for c in cells(run[:4]) if c.scheme == scheme])
            for scheme, key in keys.items()
        ]
        truths = [Point(each.first.n, *each.first.measured("truth")) for each in run[:4]]
        lines.append((truth, truths))
        curve = sorted(point for _, line in lines for point in line)
        ticked = [curve[0], *truths] if many_sizes else curve
        x_axis(axes, [round(point.x) for point in ticked], "Training rows")
        y_axis(axes, lines, _metric(evidence, run), from_zero=False)
        if not many_sizes:
            axes.plot([p.x for p in curve], [p.y for p in curve], color=MUTED, linewidth=1)
        mark(axes, lines)

    def bias(run: list[Setting]) -> float:
        return max((evidence.measured(cell, "bias").value for cell in cells(run)), default=0)

    worst = sorted(runs.items(), key=lambda each: -bias(each[1]))[:3]
    caption = (
        "Learning curves for the cases with the most bias. A scheme's mean estimate is placed at "
        "the number of rows that it trains on. Its bias is its height above the true error at n."
    )
    panels = panels_of(worst, draw, "Learning curve")
    return Plot("learning-curve", caption, panels, [*keys.values(), truth])
