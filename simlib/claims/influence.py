"""A cell's measures from the result tables, each with its replicates' influence values."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from simlib.claims.rounding import ROUNDING, rounding_errors
from simlib.claims.selection import KEYS, Place
from simlib.claims.uncertain import UNKNOWN, Influences, Uncertain
from simlib.core.arrays import Floats

if TYPE_CHECKING:  # every job reads a scenario, and most need no pandas
    from pandas import DataFrame

    from simlib.claims.replicates import Replicates

FEWEST = 30  # usable replicates, below which a claim does not trust a Monte Carlo error


class _Draws(NamedTuple):
    """One cell's replicates."""

    estimate: Floats
    truth: Floats
    lower: Floats
    upper: Floats
    p_value: Floats
    estimate_resplit: Floats
    level: float

    @property
    def error(self) -> Floats:
        return self.estimate - self.truth

    @property
    def width(self) -> Floats:
        return self.upper - self.lower

    @property
    def half_gap(self) -> Floats:
        return (self.estimate - self.estimate_resplit) ** 2 / 2

    def misses(self, target: Floats | float) -> Floats:
        return _above(self.lower, target) + _above(target, self.upper)


def _above(first: Floats | float, second: Floats | float) -> Floats:
    return np.asarray(np.heaviside(first - second, 0))


def _centred(values: Floats) -> Floats:
    return values - np.nanmean(values)


def _correlation(draws: _Draws, r: float) -> Floats:
    x, y = (_centred(each) / np.nanstd(each) for each in (draws.estimate, draws.truth))
    return x * y - r * (x * x + y * y) / 2


def _rmse_expected(draws: _Draws, _: float) -> Floats:
    """The influence on the RMSE against the mean truth, which is itself estimated."""
    error = draws.estimate - np.nanmean(draws.truth)
    return error**2 - 2 * np.nanmean(error) * draws.truth


def _variance_data(draws: _Draws, _: float) -> Floats:
    """The influence on the data's part of the variance. Only some datasets are split twice."""
    if (again := np.isfinite(draws.half_gap)).sum() < FEWEST:
        return np.full(len(again), np.nan)
    return _centred(draws.estimate) ** 2 - np.nan_to_num(_centred(draws.half_gap)) / again.mean()


def _width_ideal(draws: _Draws, _: float) -> Floats:
    """The influence on the ideal width, which an error beyond either quantile increases."""
    low, high = np.nanquantile(draws.error, [(1 - draws.level) / 2, (1 + draws.level) / 2])
    return _above(low, draws.error) + _above(draws.error, high)


def _rejected(draws: _Draws, _: float) -> Floats:
    return np.where(
        np.isnan(draws.p_value), draws.misses(0), _above(1 - draws.level, draws.p_value)
    )


# Given the measure's value: the influence, up to a shift and a scale that the table's error fixes.
_INFLUENCES: dict[str, Callable[[_Draws, float], Floats]] = {
    "truth": lambda d, _: d.truth,
    "truth_sd": lambda d, _: _centred(d.truth) ** 2,
    "estimate": lambda d, _: d.estimate,
    "variance": lambda d, _: _centred(d.estimate) ** 2,
    "sd": lambda d, _: _centred(d.estimate) ** 2,
    "bias": lambda d, _: d.error,
    "rmse": lambda d, _: d.error**2,
    "rmse_expected": _rmse_expected,
    "correlation": _correlation,
    "variance_partition": lambda d, _: d.half_gap,
    "variance_data": _variance_data,
    "error_sd": lambda d, _: _centred(d.error) ** 2,
    "error_mean_absolute": lambda d, _: np.abs(d.error),
    **dict.fromkeys(["error_q05", "error_median", "error_q95"], lambda d, q: _above(d.error, q)),
    **dict.fromkeys(["estimate_q05", "estimate_q95"], lambda d, q: _above(d.estimate, q)),
    "coverage": lambda d, _: -d.misses(d.truth),
    "coverage_expected": lambda d, _: -d.misses(float(np.nanmean(d.truth))),
    "miss_above": lambda d, _: _above(d.truth, d.upper),
    "miss_below": lambda d, _: _above(d.lower, d.truth),
    "width": lambda d, _: d.width,
    "width_median": lambda d, median: _above(d.width, median),
    "width_ideal": _width_ideal,
    "rejection_rate": _rejected,
}
OF_CHOICES = ["hit_rate", "regret", "best_truth"]
MEASURES = [*_INFLUENCES, *OF_CHOICES, "fits"]
_RATES = ["coverage", "coverage_expected", "miss_above", "miss_below", "rejection_rate", "hit_rate"]
OF_INTERVALS = [*_RATES[:-1], "width", "width_median", "width_ideal"]


def keys_of(measure: str) -> list[str]:
    return [key for key in KEYS if key != "learner" or measure not in OF_CHOICES]


class Tables:
    """Reads measures from a run's tables. Those of the cells in `unsure` get no known error."""

    def __init__(
        self,
        summary: "DataFrame",
        choices: "DataFrame",
        replicates: "Replicates",
        record: Mapping[str, Any],
        unsure: "DataFrame",
    ) -> None:
        self._rows = _by_cell(summary.assign(rounding=rounding_errors(summary, record["entries"])))
        self._rows |= _by_cell(choices.assign(rounding=ROUNDING * choices.best_truth.abs()))
        self._unsure = _by_cell(unsure) | _by_cell(unsure.drop(columns="learner"))
        self._replicates = replicates
        self._level, self._length = record["level"], int(summary.replicates.max())

    def read(self, measure: str, cell: Place) -> Uncertain:
        row = self._rows.get(cell, {})
        value, mcse = row.get(measure, np.nan), row.get(f"{measure}_mcse", np.nan)
        if np.isnan(value) or measure == "fits":
            return UNKNOWN if np.isnan(value) else Uncertain(value)
        if measure in OF_CHOICES:  # whose replicates are not stored
            usable, influence = row["replicates"], np.zeros(0)
        else:
            with np.errstate(all="ignore"):
                influence = _INFLUENCES[measure](self._draws(row), value)
            usable = np.isfinite(influence).sum()
        if usable < FEWEST or cell in self._unsure:
            mcse = np.nan
        elif measure in _RATES:  # the rule of three: an event never seen may have a rate of 3 / R
            mcse = max(mcse, 1 / usable)
        rounding = _rounding(measure, row)
        if mcse > 0 and influence.size and np.nanmax(influence) > np.nanmin(influence):
            centred = np.where(np.isnan(influence), 0, _centred(influence))
            # One is kept for each cell and measure, and an error needs few digits.
            unit = np.zeros(self._length, np.float32)
            unit[: len(centred)] = centred / np.linalg.norm(centred)
            return Uncertain(value, {(row["data"], row["n"]): unit}, scale=mcse, rounding=rounding)
        own: Influences = {(measure, cell): np.array([mcse])} if mcse else {}
        return Uncertain(value, own, rounding=rounding)

    def _draws(self, row: dict[str, Any]) -> _Draws:
        columns = self._replicates.of(tuple(row[key] for key in KEYS), _Draws._fields[:-1])
        return _Draws._make([*columns, self._level])


def _rounding(measure: str, row: dict[str, Any]) -> float:
    """The bound on a cell's rounding error, in the units of this measure."""
    if measure in (*_RATES, "correlation"):
        return ROUNDING
    bound = float(row["rounding"])
    return bound * (2 * row["sd"] + bound) if measure.startswith("variance") else bound


def _by_cell(table: "DataFrame") -> dict[Place, dict[Any, Any]]:
    keys = [key for key in KEYS if key in table]
    rows = (dict(zip(table.columns, row, strict=True)) for row in table.to_numpy(object))
    return {frozenset((key, row[key]) for key in keys): row for row in rows}
