"""The number of rows that meets each goal, found between the simulated sizes.

Each goal has a measure that is nearly a straight line in some function of n, so the line through
the nearest sizes gives the crossing, and the delta method gives its Monte Carlo error.

    goal     measure                       against    because
    within   log of a quantile of |error|  log n      errors shrink as a power of n
    truth    a quantile of the true score  1 / n      so does the gap to the best score
    power    probit of the power           sqrt(n)    a test statistic's mean grows as sqrt(n)
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy  # which loads `special` on first use, so that results without goals open faster

from simlib.claims.replicates import Replicates
from simlib.core.arrays import Floats
from simlib.core.quadrature import normal_density
from simlib.engine.measures import quantiles
from simlib.scenario.goals import Goal, direction

CURVE = ["data", "learner", "scheme", "metric"]
_FEWEST_BEYOND = 5  # replicates on either side of a quantile, for its error to mean anything
_NEAR, _WIDE = 2, 3  # ratios of sizes: those that share a line, and a bracket that is too coarse


class Crossing(NamedTuple):
    """Where a curve meets its goal. `add` is a size to simulate next, if one would help."""

    status: str  # found, below or above the sizes, or unreachable
    n: float = math.nan
    n_mcse: float = math.nan
    add: float = math.nan


class Curve(NamedTuple):
    """One goal's measure at each size, for one population, learner, scheme and metric."""

    number: int  # of the goal, from 1
    goal: Goal
    keys: dict[str, str]
    sizes: Floats
    value: Floats  # in the units of the goal's target
    mcse: Floats
    crossing: Crossing


def needed_table(curves: list[Curve]) -> pd.DataFrame:
    """Return the table `needed.csv`, which has a row for each curve."""
    rows = [
        {"goal": c.number} | c.goal.model_dump() | c.keys | c.crossing._asdict() for c in curves
    ]
    asked, found = ["within", "truth", "power", "assurance"], ["n", "n_mcse", "add"]
    table = pd.DataFrame(rows, columns=["goal", *asked, *CURVE, *found, "status"])
    return table.astype(dict.fromkeys([*asked, *found], float))


def goal_curves(
    record: Mapping[str, Any], summary: pd.DataFrame, replicates: Replicates
) -> Iterator[Curve]:
    """Yield a curve for each goal and each run of cells that differ only in n."""
    entries = {key: {each["label"]: each for each in record["entries"][key]} for key in CURVE}
    for number, written in enumerate(record["goals"], 1):
        goal = Goal(**written)
        for labels, cells in summary.groupby(CURVE, sort=False):
            keys = dict(zip(CURVE, map(str, labels), strict=True))
            data, learner, scheme, metric = (entries[key][keys[key]] for key in CURVE)
            if goal.refusal(learner, scheme, metric):
                continue
            sizes, sign = np.sort(cells.n.to_numpy()), direction(metric)
            columns = ("estimate", "truth", "p_value")
            draws = (replicates.of((labels[0], n, *labels[1:]), columns) for n in sizes)
            points = np.array([_measure(goal, sign, record["level"], *each) for each in draws]).T
            best = data["settings"].get("auc") if data["kind"] == "logistic" else None
            hopeless = metric["kind"] == "auc" and (goal.truth or 0) >= (best or 1)
            found = Crossing("unreachable") if hopeless else _crossing(goal, sign, sizes, *points)
            yield Curve(number, goal, keys, sizes, points[0], points[1], found)


def _measure(
    goal: Goal, sign: int, level: float, estimate: Floats, truth: Floats, p_value: Floats
) -> tuple[float, float, float, int]:
    """Return the measure, its error, the share that meets the goal, and the replicates' count.

    A replicate that failed counts as one that missed the goal.
    """
    count = len(truth)
    if goal.power:
        power = float(np.mean(p_value < 1 - level))
        return power, math.sqrt(power * (1 - power) / count), power, count
    to_loss = 1 if goal.within else -sign
    loss = np.abs(estimate - truth) if goal.within else to_loss * truth
    with np.errstate(invalid="ignore"):
        value, mcse = quantiles(np.where(np.isnan(loss), np.inf, loss), {"": goal.share})[""]
    return to_loss * float(value), float(mcse), float(np.mean(loss <= to_loss * goal.target)), count


def _crossing(
    goal: Goal, sign: int, sizes: Floats, value: Floats, mcse: Floats, share: Floats, count: Floats
) -> Crossing:
    """Find the size from which on the goal is met, or else the size to simulate next."""
    missed = np.flatnonzero(share < goal.share)
    last = missed[-1] if missed.size else -1
    pair = np.unique(np.clip(np.clip(last, 0, len(sizes) - 2) + np.arange(2), 0, len(sizes) - 1))
    with np.errstate(all="ignore"):
        if goal.within:
            margin, error, exponent = np.log(goal.within / value), mcse / value, 0.0
        else:
            margin, error, exponent = sign * (value - goal.target), mcse, -1.0
        # Where too many replicates fail for the quantile to exist, the share still does.
        if goal.power or not np.isfinite((margin + error)[pair]).all():
            p = (share * count + 0.5) / (count + 1)
            margin, exponent = scipy.special.ndtri(p) - scipy.special.ndtri(goal.share), 0.5
            error = np.sqrt(p * (1 - p) / count) / normal_density(scipy.special.ndtri(p))
        n, n_mcse = _root(sizes[pair], margin[pair], error[pair], exponent)
        if last == -1:
            below = np.clip(n / 1.5, sizes[0] / 8, sizes[0] / 2) if n > 0 else sizes[0] / 4
            return Crossing("below", add=_rounded(max(2, below)))
        if last == len(sizes) - 1:
            above = np.clip(n * 1.5, sizes[-1] * 2, sizes[-1] * 16) if n > 0 else sizes[-1] * 4
            return Crossing("above", add=_rounded(above))
        # Sizes that lie close together differ mostly by noise, so all those nearby share the line.
        near = (n / _NEAR < sizes) & (sizes < n * _NEAR) & np.isfinite(margin + error)
        near[pair] = True
        pooled = _root(sizes[near], margin[near], error[near], exponent)
    n, n_mcse = pooled if pooled[0] > 0 else (n if n > 0 else sizes[last + 1], n_mcse)
    n = math.ceil(np.clip(n, sizes[near].min(), sizes[near].max()))
    if count[pair].min() * min(goal.share, 1 - goal.share) < _FEWEST_BEYOND - 1e-9:
        n_mcse = math.nan
    # A power of all or nothing says that the goal is passed, but not by how much.
    coarse = sizes[last + 1] > _WIDE * sizes[last] or (exponent > 0 and share[last + 1] == 1)
    between = _rounded(n)
    return Crossing("found", n, n_mcse, between if coarse and between not in sizes else math.nan)


def _root(sizes: Floats, margin: Floats, error: Floats, exponent: float) -> tuple[float, float]:
    """Return where the least-squares line in n ** exponent rises through zero, and its error."""
    x = scipy.special.boxcox(sizes.astype(float), exponent)
    centred = x - x.mean()
    slope = centred @ margin / (centred @ centred)
    if not slope > 0:
        return math.nan, math.nan
    offset = -margin.mean() / slope
    weights = 1 / len(x) + offset * centred / (centred @ centred)
    n = scipy.special.inv_boxcox(x.mean() + offset, exponent)
    return float(n), float(np.linalg.norm(weights * error) / slope * n ** (1 - exponent))


def _rounded(n: float) -> float:
    return float(round(float(f"{n:.2g}")))
