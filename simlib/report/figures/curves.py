"""Bias, SD and RMSE along a number: K, n or any other swept setting, and the fits spent."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes

from simlib.core.words import listing
from simlib.report.blocks import Panel, Plot
from simlib.report.evidence import Evidence
from simlib.report.figures.axes import Lines, Point, mark, needs_logs, x_axis, y_axis
from simlib.report.figures.by_scheme import rmse_bars
from simlib.report.figures.canvas import look, panels_of
from simlib.report.focus import focus_of
from simlib.report.palette import DASHES, MUTED, Key
from simlib.report.setting import Cell, Setting
from simlib.report.sweeps import Runs, Sweep
from simlib.report.wording import at, left_out

_MEASURES = {"bias": "Bias", "sd": "SD", "rmse": "RMSE"}
_MOST_PANELS, _MOST_LINES = 6, 10
_BARS = "Bars span two Monte Carlo errors either way, and an arrow is a point off the scale."


def _point(evidence: Evidence, cell: Cell, measure: str, x: float) -> Point:
    return Point(x, *evidence.measured(cell, measure), cell.is_heavy)


def _grid(
    evidence: Evidence,
    against: str,
    runs: Runs,
    lines: Callable[[list[Setting], str], Lines],
    draw: Callable[[list[Setting], Lines, Axes], None],
) -> tuple[str, list[Panel]]:
    """Return a caption, and panels of all three measures for a few runs or of one for many."""
    first = focus_of(evidence).measure
    measures = _MEASURES if len(runs) <= 4 and first != "bias" else {first: _MEASURES[first]}
    shown = dict(list(runs.items())[:_MOST_PANELS])

    def panel(run: list[Setting], measure: str, axes: Axes) -> None:
        signed, own = measure == "bias", lines(run, measure)
        log = not signed and needs_logs(lines(each, measure) for each in shown.values())
        label = evidence.axis_label(measures[measure], run[0])
        y_axis(axes, own, label, evidence.relative, signed=signed, log=log)
        draw(run, own, axes)

    panels = [
        Panel(
            ": ".join(filter(None, [name if len(measures) > 1 else "", title])),
            partial(panel, run, measure),
            f"{name} against {against}{at(title)}",
        )
        for title, run in shown.items()
        for measure, name in measures.items()
    ]
    caption = f"{listing(measures.values())} of the estimate against {against}. {_BARS}"
    return caption + left_out(len(shown), len(runs), "cases"), panels


def against_folds(evidence: Evidence) -> Plot | None:
    if len(series := evidence.fold_series) < 3:
        return None
    runs = {
        title: kept
        for title, run in Sweep(evidence).runs().items()
        if (kept := [each for each in run if each.cells.keys() & series])
    }
    sizes = sorted({each.first.n for run in runs.values() for each in run})
    shown = sizes if len(sizes) <= 3 else [sizes[0], sizes[len(sizes) // 2], sizes[-1]]
    keys = {n: Key(f"n = {n:,}", MUTED, dashes=DASHES[i]) for i, n in enumerate(shown)}
    last = 2.5 * max(map(evidence.folds, series))  # leave-one-out stands here, whatever n is
    spots = {scheme: evidence.folds(scheme) or last for scheme in series}

    def lines(run: list[Setting], measure: str) -> Lines:
        sized = [(keys[each.first.n], each.cells) for each in run if each.first.n in keys]
        return [
            (key, [_point(evidence, cells[s], measure, spots[s]) for s in series if s in cells])
            for key, cells in sized
        ]

    def draw(_: list[Setting], found: Lines, axes: Axes) -> None:
        x_axis(axes, spots.values(), "Folds, K", {last: "n"})
        for key, line in found:
            axes.plot([p.x for p in line], [p.y for p in line], **look(key))
        for scheme, x in spots.items():
            points = [p for _, line in found for p in line if p.x == x]
            mark(axes, [(evidence.keys[scheme]._replace(dashes=None), points)])

    def rise(run: list[Setting]) -> float:
        """Return the most by which the largest K is worse than the usual one."""
        pair = series[-1], evidence.usual
        measure = "sd" if focus_of(evidence).measure == "sd" else "rmse"  # a bias has no ratio
        both = [each for each in run if {*pair} <= each.cells.keys()]
        return max((each.ratio(*pair, measure).value for each in both), default=0)

    notes = " K = n is leave-one-out." if last in spots.values() else ""
    if len(runs) > _MOST_PANELS:
        runs = dict(sorted(runs.items(), key=lambda each: -rise(each[1])))
        notes += " The first panels are those in which many folds do worst."
    caption, panels = _grid(evidence, "the number of folds", runs, lines, draw)
    caption += notes + left_out(len(shown), len(sizes), "sizes")
    return Plot("against-folds", caption, panels, list(keys.values()))


def against_sweep(sweep: Sweep) -> Plot:
    """Plot a line for each scheme or, if there is only one, for each learner."""
    evidence, spots = sweep.evidence, sweep.positions
    schemes = evidence.estimators()
    by, every = evidence.keys_by(schemes, learners=sweep.key != "learner")
    keys = dict(list(every.items())[:_MOST_LINES])
    name, against, label = "against-setting", f"the {sweep.words}", sweep.words.capitalize()
    if sweep.key == "n":
        name, against, label = "against-size", "the sample size", "Rows, n"

    def lines(run: list[Setting], measure: str) -> Lines:
        cells = [(c, spots[each]) for each in run for s, c in each.cells.items() if s in schemes]
        return [
            (key, [_point(evidence, c, measure, x) for c, x in cells if getattr(c, by) == own])
            for own, key in keys.items()
        ]

    def draw(run: list[Setting], found: Lines, axes: Axes) -> None:
        x_axis(axes, [spots[each] for each in run], label)
        mark(axes, found)

    caption, panels = _grid(evidence, against, sweep.runs(but=by), lines, draw)
    caption += left_out(len(keys), len(every), f"{by}s")
    return Plot(name, caption, panels, list(keys.values()))


def against_fits(evidence: Evidence) -> Plot | None:
    settings = [each for each in evidence.settings if each.first.n == evidence.example.first.n][:9]
    schemes, alike = evidence.validators(), defaultdict(list)
    fits = [c.fits for each in settings for s, c in each.cells.items() if s in schemes]
    if len({round(math.log2(max(each, 1))) for each in fits}) < 3:  # 50 fits and 51 are one cost
        return rmse_bars(evidence, settings)
    for scheme in schemes:
        alike[evidence.keys[scheme]._replace(text="", dashes=None)].append(scheme)
    families = {
        key._replace(text=evidence.scheme(own[0]), dashes=() if own[1:] else None): own
        for key, own in list(alike.items())[: 2 * _MOST_LINES]
    }

    def draw(setting: Setting, axes: Axes) -> None:
        at_cost = {s: _point(evidence, c, "rmse", round(c.fits)) for s, c in setting.cells.items()}
        lines = [
            (k, sorted(at_cost[s] for s in own if s in at_cost)) for k, own in families.items()
        ]
        x_axis(axes, [point.x for _, line in lines for point in line] or [1], "Fits")
        label = evidence.axis_label("RMSE", setting)
        y_axis(axes, lines, label, evidence.relative, from_zero=False)
        mark(axes, lines)

    caption = "RMSE against the number of fits."
    if any(own[1:] for own in families.values()):
        caption += " A line joins a scheme to its repeated forms."
    panels = panels_of([(each.name, each) for each in settings], draw, "RMSE against fits")
    return Plot("against-fits", f"{caption} {_BARS}", panels, list(families), height=2.3)
