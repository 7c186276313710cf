"""Bias, SD and RMSE along a number: K, n or any other swept setting, and the fits spent."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from matplotlib.axes import Axes

from simlib.core.kind import Trait
from simlib.report.blocks import Key
from simlib.report.cells import Cell
from simlib.report.evidence import Evidence, Setting, Sweep, is_heavy
from simlib.report.figures.axes import Point, mark, x_axis, y_axis
from simlib.report.figures.canvas import Panel, Plot, look
from simlib.report.figures.palette import DASHES, INK, MUTED, Palette
from simlib.report.wording import at

MEASURES = {"bias": "Bias", "sd": "SD", "rmse": "RMSE"}
_MOST_PANELS, _MOST_LINES = 15, 10
_BARS = "Bars span two Monte Carlo errors either way, and an arrow is a point off the scale."
Draw = Callable[[Sequence[Setting], str, Axes], None]


def scheme_key(evidence: Evidence, palette: Palette, scheme: str) -> Key:
    return palette.key(evidence.entries["scheme"][scheme])


def left_out(shown: int, total: int, what: str) -> str:
    return f" Shown are {shown} of {total} {what}; the table has all." if shown < total else ""


def _point(evidence: Evidence, cell: Cell, measure: str, x: float) -> Point:
    return Point(x, *evidence.measured(cell, measure), is_heavy(cell))


def _scale(
    evidence: Evidence, axes: Axes, points: Sequence[Point], measure: str, from_zero: bool = True
) -> None:
    label = MEASURES[measure] + (" / true error" if evidence.relative else "")
    y_axis(axes, points, label, evidence.relative, measure == "bias", from_zero)


def _grid(name: str, against: str, runs: dict[str, list[Setting]], draw: Draw, first: str) -> Plot:
    """All three measures for a few runs of settings; for many, only the `first` measure."""
    measures = list(MEASURES) if len(runs) <= 4 and first != "bias" else [first]
    panels = [
        Panel(
            ": ".join(filter(None, [MEASURES[measure] if len(measures) > 1 else "", title])),
            partial(draw, run, measure),
            f"{MEASURES[measure]} against {against}{at(title)}",
        )
        for title, run in list(runs.items())[:_MOST_PANELS]
        for measure in measures
    ]
    shown = "Bias, SD and RMSE" if measures[1:] else MEASURES[first]
    caption = f"{shown} of the estimate against {against}. {_BARS}"
    return Plot(name, caption + left_out(_MOST_PANELS, len(runs), "cases"), panels)


def against_folds(evidence: Evidence, palette: Palette, first: str = "rmse") -> Plot | None:
    series = evidence.fold_series
    runs = {
        title: kept
        for title, run in evidence.along(Sweep("n", "n")).items()
        if (kept := [each for each in run if any(scheme in each.cells for scheme in series)])
    }
    if len(series) < 3:
        return None
    sizes = sorted({each.n for run in runs.values() for each in run})
    shown = sizes if len(sizes) <= 3 else [sizes[0], sizes[len(sizes) // 2], sizes[-1]]
    lines = {
        n: Key(f"n = {n:,}", MUTED, dashes=dashes) for n, dashes in zip(shown, DASHES, strict=False)
    }
    spots = {s: evidence.entries["scheme"][s]["settings"].get("folds") for s in series}
    last = 2.5 * max(filter(None, spots.values()))  # leave-one-out stands at one place for every n
    spots = {scheme: folds or last for scheme, folds in spots.items()}

    def draw(run: Sequence[Setting], measure: str, axes: Axes) -> None:
        points = {
            each.n: {
                s: _point(evidence, each.cells[s], measure, spots[s])
                for s in series
                if s in each.cells
            }
            for each in run
            if each.n in lines
        }
        x_axis(axes, spots.values(), "Folds, K", {last: "n"})
        _scale(evidence, axes, [p for line in points.values() for p in line.values()], measure)
        for n, line in points.items():
            axes.plot([p.x for p in line.values()], [p.y for p in line.values()], **look(lines[n]))
        for scheme in series:
            key = replace(scheme_key(evidence, palette, scheme), dashes=None)
            mark(axes, [line[scheme] for line in points.values() if scheme in line], key)

    plot = _grid("against-folds", "the number of folds", runs, draw, first)
    caption = plot.caption + (" K = n is leave-one-out." if last in spots.values() else "")
    return replace(
        plot,
        caption=caption + left_out(len(shown), len(sizes), "sizes"),
        legend=list(lines.values()),
    )


def against_sweep(evidence: Evidence, palette: Palette, first: str = "rmse") -> Plot | None:
    sweep = evidence.sweep
    if sweep is None:
        return None
    every = evidence.estimators()
    keys = {scheme: scheme_key(evidence, palette, scheme) for scheme in every[:_MOST_LINES]}

    def draw(run: Sequence[Setting], measure: str, axes: Axes) -> None:
        spots = [(each, evidence.position(each, sweep) or 0) for each in run]
        points = {
            scheme: [
                _point(evidence, each.cells[scheme], measure, x)
                for each, x in spots
                if scheme in each.cells
            ]
            for scheme in keys
        }
        x_axis(
            axes,
            [x for _, x in spots],
            "Rows, n" if sweep.key == "n" else sweep.name.replace("_", " "),
        )
        scaled = [point for line in points.values() for point in line]
        if len(keys) == 1 and evidence.relative:  # then it is the panels that are compared
            cells = [each.cells[every[0]] for each in evidence.settings if every[0] in each.cells]
            scaled = [_point(evidence, cell, measure, 0) for cell in cells]
        _scale(evidence, axes, scaled, measure)
        for scheme, line in points.items():
            mark(axes, line, keys[scheme])

    against = "the sample size" if sweep.key == "n" else sweep.name
    plot = _grid(
        "against-size" if sweep.key == "n" else "against-setting",
        against,
        evidence.along(sweep),
        draw,
        first,
    )
    return replace(
        plot,
        caption=plot.caption + left_out(len(keys), len(every), "schemes"),
        legend=list(keys.values()),
    )


def against_fits(evidence: Evidence, palette: Palette, settings: Sequence[Setting]) -> Plot | None:
    if len(evidence.validators()) < 3:
        return None
    families: dict[Key, list[str]] = defaultdict(list)
    for scheme in evidence.validators():
        families[replace(scheme_key(evidence, palette, scheme), text="", dashes=None)].append(
            scheme
        )
    lines = {
        replace(key, text=evidence.scheme(schemes[0]), dashes=() if schemes[1:] else None): schemes
        for key, schemes in list(families.items())[: 2 * _MOST_LINES]
    }

    def draw(setting: Setting, axes: Axes) -> None:
        cells = {
            key: [setting.cells[s] for s in schemes if s in setting.cells]
            for key, schemes in lines.items()
        }
        points = {
            key: sorted(_point(evidence, c, "rmse", round(c.fits)) for c in some)
            for key, some in cells.items()
        }
        every = [point for line in points.values() for point in line]
        x_axis(axes, [point.x for point in every] or [1], "Fits")
        _scale(evidence, axes, every, "rmse", from_zero=False)
        for key, line in points.items():
            mark(axes, line, key)

    joined = (
        " A line joins a scheme to its repeated forms."
        if any(s[1:] for s in lines.values())
        else ""
    )
    panels = [Panel(s.name, partial(draw, s), f"RMSE against fits{at(s.name)}") for s in settings]
    return Plot(
        "against-fits", f"RMSE against the fits spent.{joined} {_BARS}", panels, list(lines), 2.3
    )


def learning_curve(evidence: Evidence, palette: Palette) -> Plot | None:
    """With independent rows, a mean estimate is the expected error at the training size."""
    schemes = [s for s in evidence.validators() if evidence.has("scheme", s, Trait.HELD_OUT)][
        :_MOST_LINES
    ]
    independent = not evidence.any_has("data", Trait.DEPENDENT, Trait.SHIFTED)
    if len(schemes) < 3 or not independent or evidence.has_scores:
        return None
    keys = {
        scheme: replace(scheme_key(evidence, palette, scheme), dashes=None) for scheme in schemes
    }
    runs = evidence.along(Sweep("n", "n"))
    many_sizes = len({each.n for each in evidence.settings}) >= 4
    runs = runs if many_sizes else {each.name: [each] for each in evidence.settings}
    truth_key = Key("true error at n", INK, "*", () if many_sizes else None)

    def draw(run: Sequence[Setting], axes: Axes) -> None:
        cells = [cell for each in run[:4] for scheme, cell in each.cells.items() if scheme in keys]
        firsts = [each.first for each in run[:4]]
        truths = [Point(cell.n, cell.truth, cell.truth_mcse) for cell in firsts]
        points = [Point(c.train_rows, c.estimate, c.estimate_mcse, is_heavy(c)) for c in cells]
        ends = [point.x for point in truths] + [
            round(point.x) for point in points if not many_sizes
        ]
        x_axis(axes, [*ends, round(min(point.x for point in points + truths))], "Training rows")
        y_axis(axes, points + truths, "Mean error", False, False, from_zero=False)
        if not many_sizes:
            curve = sorted(points + truths)
            axes.plot([p.x for p in curve], [p.y for p in curve], color=MUTED, linewidth=1)
        for scheme, key in keys.items():
            mark(
                axes,
                [p for p, cell in zip(points, cells, strict=True) if cell.scheme == scheme],
                key,
            )
        mark(axes, truths, truth_key)

    panels = [
        Panel(title, partial(draw, run), f"Learning curve{at(title)}")
        for title, run in list(runs.items())[:4]
    ]
    caption = (
        "The learning curve, which explains the bias. Each scheme's mean estimate stands at the "
        "number of rows that its fits train on. Its bias is its height above the true error at n."
    )
    return Plot("learning-curve", caption, panels, [*keys.values(), truth_key])
