"""Each goal's measure against the number of rows, with the size at which the goal is met."""

from functools import partial

from matplotlib.axes import Axes

from simlib.report.blocks import Panel, Plot
from simlib.report.evidence import Evidence
from simlib.report.figures.axes import Point, mark, x_axis, y_axis
from simlib.report.goal_text import by_goal, curve_name, distinct_curves
from simlib.report.palette import DASHES, INK, Key, learner_keys
from simlib.report.wording import capitalised, left_out
from simlib.results.needed import Curve

_MOST_PANELS, _MOST_LINES = 9, 8


def against_goals(evidence: Evidence) -> list[Plot]:
    """Return a plot with a panel for each goal, or none if the scenario has no goals."""
    if not (curves := distinct_curves(evidence)):
        return []
    goals = by_goal(evidence, curves)
    names = list(dict.fromkeys(curve_name(evidence, each, curves) for each in curves))
    keys = learner_keys({"label": name, "name": name, "traits": []} for name in names[:_MOST_LINES])

    def draw(own: list[Curve], axes: Axes) -> None:
        goal, metric = own[0].goal, evidence.name("metric", own[0].keys["metric"])
        shown = [(keys[n], c) for c in own if (n := curve_name(evidence, c, curves)) in keys]
        lines = [(key, list(map(Point, c.sizes, c.value, c.mcse))) for key, c in shown]
        scale = [*lines, (Key("the goal", INK), [Point(0, goal.target, 0)])]
        label = "Power" if goal.power else f"{'Error in' if goal.within else 'True'} {metric}"
        x_axis(axes, evidence.record["n"], "Rows, n")
        y_axis(axes, scale, label, bool(goal.power), from_zero=goal.truth is None)
        axes.axhline(goal.target, color=INK, linewidth=1, dashes=DASHES[1])
        mark(axes, lines)
        for key, curve in shown:
            axes.plot([curve.crossing.n] * 2, [axes.get_ylim()[0], goal.target], ":", c=key.colour)

    panels = [
        Panel(capitalised(name), partial(draw, own), f"The curve for {name}")
        for name, own in list(goals.items())[:_MOST_PANELS]
    ]
    caption = (
        "Each goal against the sample size. The stated share of datasets do at least as well as "
        "the error or true score shown. Bars span two Monte Carlo errors either way."
        + left_out(len(panels), len(goals), "goals")
        + left_out(len(keys), len(names), "settings")
    )
    lesson = "A goal is met where its curve crosses the dashed line."
    legend = [key for key in keys.values() if key.text]
    return [Plot("goals", caption, panels, legend, lesson=lesson)]
