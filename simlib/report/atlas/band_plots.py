"""Medians and bands over an atlas's settings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from simlib.report.atlas.coverage import HEAVY, interval_name
from simlib.report.atlas.design import (
    BOOTSTRAP,
    FIVE,
    HOLDOUT,
    LOO,
    RECOMMENDED,
    REPEATED,
    TEN,
    TWO,
)
from simlib.report.atlas.headline import SCORES, compared
from simlib.report.atlas.pooled import Atlas, by_learner, of, usual_metrics
from simlib.report.atlas.standing import OVER_TEN, Standing, band
from simlib.report.blocks import Panel, Plot
from simlib.report.figures.axes import linear_ticks, x_axis
from simlib.report.figures.canvas import look, panels_of
from simlib.report.figures.rows import ROWS_LEFT, dot, rows_axis
from simlib.report.palette import DASHES, INK, MUTED, RULE, Key
from simlib.report.wording import capitalised

_BAND = "Bands hold the middle 80% of the settings."
_LOO_SPOT = 50  # on the axis of folds, whatever n is
_ORANGE, _SKY = ("#D55E00", "^"), ("#56B4E9", "s")
_BLUE, _GREEN = ("#0072B2", "o"), ("#009E73", "D")
_SCHEMES = {
    HOLDOUT: Key(HOLDOUT, *_ORANGE, ()),
    TWO: Key(TWO, "#8fcbf0", "v", ()),
    FIVE: Key(FIVE, *_SKY, ()),
    TEN: Key(TEN, *_BLUE, ()),
    LOO: Key(LOO, *_GREEN, ()),
    REPEATED: Key(REPEATED, *_SKY, DASHES[1]),
    BOOTSTRAP: Key(BOOTSTRAP, "#999933", "P", ()),
    RECOMMENDED: Key(RECOMMENDED, *RULE, ()),
}


def _trace(axes: Axes, cells: pd.DataFrame, x: str, y: str, key: Key) -> None:
    """Draw the median of the column `y` against the column `x`, in its band."""
    rows = band(cells, y, x)
    axes.fill_between(rows.index, rows.low, rows.high, color=key.colour, alpha=0.13, linewidth=0)
    axes.plot(rows.index, rows["median"], **look(key))


def _y_axis(axes: Axes, label: str, low: float, high: float, share: bool = False) -> None:
    axes.set(ylim=(low, high), ylabel=label)
    linear_ticks(axes.yaxis, share)
    axes.grid(axis="y")


def against_fits(atlas: Atlas) -> Plot:
    cells = atlas.contest
    every = band(cells, "ratio", "scheme").join(cells.groupby("scheme")[["fits", "folds"]].median())
    standings = [Standing.of(cells, scheme) for scheme in every.index]
    every["ratio"] = [each.ratio.value for each in standings]
    every["worth"] = [100 * each.worth.value for each in standings]

    def having(*schemes: str) -> pd.DataFrame:
        return every.loc[[each for each in schemes if each in every.index]]

    def by_fits(axes: Axes) -> None:
        folds = every.dropna(subset="folds").sort_values("fits")
        x_axis(axes, [1, 2, 5, 10, 20, folds.fits.max()], "fits", {folds.fits.max(): "n"})
        for rows, key, name, shift in [
            (having(HOLDOUT), _SCHEMES[HOLDOUT], "one holdout", (7, 8)),
            (folds, _SCHEMES[TEN], "k-fold", (25, 0)),
            (having(RECOMMENDED), _SCHEMES[RECOMMENDED], "recommended", (-30, -24)),
        ]:
            axes.vlines(rows.fits, rows.low, rows.high, color=key.colour, linewidth=1)
            axes.plot(rows.fits, rows.ratio, **look(key))
            for spot in zip(rows.fits[:1], rows.ratio[:1], strict=True):
                axes.annotate(name, spot, shift, textcoords="offset points", color=key.colour)
        _y_axis(axes, OVER_TEN, 0.6, 2.55)

    def closest(axes: Axes) -> None:
        rows = having(FIVE, TEN, LOO, REPEATED, BOOTSTRAP, RECOMMENDED)
        names = [f"{scheme}: {value:.2f}" for scheme, value in rows.ratio.items()]
        rows_axis(axes, names, len(names), [*rows.low, *rows.high], OVER_TEN)
        axes.axvline(1, color=MUTED, linewidth=1, zorder=1)
        for row, scheme in enumerate(rows.index):
            dot(axes, row, _SCHEMES[scheme], *rows[["ratio", "low", "high"]].iloc[row])

    def worth(axes: Axes) -> None:
        rows = having(HOLDOUT, TWO, FIVE, TEN, LOO, RECOMMENDED).worth
        names = [f"{scheme}: {value:.0f}" for scheme, value in rows.items()]
        rows_axis(axes, names, len(names), [0, 100, *rows], "fresh test rows that would do as well")
        axes.set_xlim(left=0)
        axes.barh(range(len(rows)), rows, 0.34, color=[_SCHEMES[s].colour for s in rows.index])

    panels = [
        Panel("More fits help, up to a point", by_fits, "RMSE against fits spent", 0.72),
        Panel("The closest schemes", closest, "RMSE of the best schemes", ROWS_LEFT),
    ]
    if cells.worth.notna().any():  # it needs a holdout that keeps its model
        panels += [Panel("What 100 rows are worth", worth, "Worth in fresh test rows", ROWS_LEFT)]
    caption = (
        f"Each scheme's distance from the true error, in {len(of(cells, TEN)):,} settings where "
        "all of them ran. Marks are geometric means, and lines span the middle 80% of settings."
    )
    return Plot("against-fits", caption, panels, height=2.0)


def against_folds(atlas: Atlas, lesson: str) -> Plot:
    cells = usual_metrics(atlas.curves).dropna(subset="folds")
    cells["folds"] = cells.folds.mask(cells.scheme == LOO, _LOO_SPOT)
    cells[["bias", "sd"]] = cells[["bias", "sd"]].mul(cells.ratio / cells.rmse, axis=0)
    keys = [Key("bias", *_ORANGE, ()), Key("SD", *_SKY, DASHES[1]), Key("RMSE", INK, ".", ())]

    def draw(rows: pd.DataFrame, axes: Axes) -> None:
        x_axis(axes, cells.folds, "folds", {_LOO_SPOT: "n"})
        for measure, key in zip(["bias", "sd", "ratio"], keys, strict=True):
            _trace(axes, rows, "folds", measure, key)
        _y_axis(axes, "over 10-fold's RMSE", -0.2, 2)

    caption = (
        "Median bias, SD and RMSE against the number of folds, each over 10-fold's RMSE in the "
        f"same setting. {_BAND} Forests and boosting are not run with n folds."
    )
    cases = {"all learners": cells} | by_learner(cells)
    panels = panels_of(cases.items(), draw, "Bias, SD and RMSE against folds")
    return Plot("against-folds", caption, panels, keys, height=1.5, lesson=lesson)


def how_far_off(atlas: Atlas) -> Plot:
    cells = compared(atlas).assign(miss=lambda each: 100 * each.rmse)

    def draw(metric: str, axes: Axes) -> None:
        rows = cells[cells.metric == metric]
        x_axis(axes, rows.n, "rows")
        for scheme, own in rows.groupby("scheme"):
            _trace(axes, own, "n", "miss", _SCHEMES[str(scheme)])
        top = 1.05 * band(rows, "miss", "scheme", "n").high.max()
        _y_axis(axes, f"typical miss, in {SCORES[metric][1]}", 0, top)

    cases = [(capitalised(SCORES[each][0]), each) for each in cells.metric.unique() if each != "r2"]
    caption = f"The RMSE of the estimated score in the median setting, by number of rows. {_BAND}"
    legend = _SCHEMES[RECOMMENDED], _SCHEMES[HOLDOUT]
    return Plot("how-far-off", caption, panels_of(cases, draw, "Miss against rows"), legend, 1.6)


def steepness(atlas: Atlas, lesson: str) -> Plot:
    cells, keys = atlas.main[atlas.main.steepness > 0], [_SCHEMES[FIVE], _SCHEMES[RECOMMENDED]]

    def draw(axes: Axes) -> None:
        edges = of(cells, TEN).steepness.quantile([0.2, 0.4, 0.6, 0.8, 0.9, 0.96])
        bins = np.searchsorted(edges.to_numpy(), cells.steepness)
        rows = cells.assign(spot=cells.steepness.groupby(bins).transform("median"))
        for key in keys:
            _trace(axes, of(rows, key.text), "spot", "ratio", key)
        axes.set_xlabel("2-fold's estimate over 10-fold's")
        linear_ticks(axes.xaxis)
        axes.axhline(1, color=MUTED, linewidth=1)
        _y_axis(axes, OVER_TEN, 0.7, 1.4)

    caption = f"Median RMSE over 10-fold's, by the steepness of the learning curve. {_BAND}"
    panel = Panel("", draw, "RMSE against the learning curve's steepness")
    return Plot("steepness", caption, [panel], keys, lesson=lesson)


def coverage(atlas: Atlas, lesson: str) -> Plot:
    cells = usual_metrics(atlas.cells).dropna(subset="coverage")
    is_mse, is_heavy = cells.metric == "mse", cells.tail_weight > HEAVY
    kinds = {
        Key("error rate", *_GREEN, ()): ~is_mse,
        Key("MSE, light tails", *_BLUE, ()): is_mse & ~is_heavy,
        Key("MSE, heavy tails", *_ORANGE, ()): is_mse & is_heavy,
    }

    def draw(rows: pd.DataFrame, axes: Axes) -> None:
        x_axis(axes, atlas.main.n, "rows")
        for key, chosen in reversed(kinds.items()):
            _trace(axes, rows.loc[chosen], "n", "coverage", key)
        axes.axhline(0.95, color=INK, linewidth=1, linestyle=":")
        _y_axis(axes, "coverage", 0.4, 1.02, share=True)

    shown = (of(cells, scheme) for scheme in (RECOMMENDED, TEN, REPEATED))
    cases = [(interval_name(rows), rows) for rows in shown if len(rows)]
    caption = (
        f"How often a 95% interval holds the true error, as a median over settings. {_BAND} Tails "
        f"count as heavy where 10-fold's relative variance is over {HEAVY / 2:g} times what normal "
        "errors give."
    )
    panels = panels_of(cases, draw, "Coverage against rows")
    return Plot("coverage", caption, panels, list(kinds), height=1.6, lesson=lesson)
