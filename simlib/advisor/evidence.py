"""The study behind a piece of advice: candidate schemes on surrogates, within a time budget."""

import time
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from simlib.calibration.calibrated import Calibrated, draws_of, simulation
from simlib.calibration.pivot import Draws
from simlib.calibration.surrogates import Surrogate
from simlib.core.datasets import Shape
from simlib.core.progress import progress_bar
from simlib.engine.measures import mean_and_error, measures, paired_differences
from simlib.engine.outcomes import Outcomes
from simlib.errors import InputError
from simlib.kinds.learners.base import Learner
from simlib.kinds.metrics.base import Metric
from simlib.kinds.schemes.base import PlainScheme
from simlib.kinds.schemes.groups import GroupKFold
from simlib.kinds.schemes.kfold import KFold
from simlib.kinds.schemes.time import ForwardChain
from simlib.kinds.schemes.usual import exhaustive, single_split
from simlib.report.evidence import Measured
from simlib.report.findings.ranking import cheapest_near_best

MOST_DRAWS, FEWEST_TO_RANK = 500, 30  # from each surrogate
_LARGEST_FOR_SINGLES = 1000  # rows or groups, left out one at a time


def candidates(shape: Shape, metric: Metric, affordable_fits: float) -> list[PlainScheme]:
    """The usual scheme, and as many of the cheapest others as can be afforded."""
    others: list[PlainScheme] = [single_split(shape)]
    if shape.groups:
        others += [
            GroupKFold(folds=5),
            GroupKFold(folds=5, repeats=5),
            GroupKFold(folds=10),
        ]
    elif shape.times:
        others += [ForwardChain(folds=2), ForwardChain(folds=10)]
    else:
        stratified = shape.classes > 0
        others += [
            KFold(folds=k, repeats=r, stratified=stratified) for k, r in [(5, 1), (10, 1), (5, 10)]
        ]
    if not shape.times and (shape.groups or shape.n) <= _LARGEST_FOR_SINGLES:
        others.append(exhaustive(shape))
    chosen = [Calibrated(repeats=3 if affordable_fits >= 60 else 1).plain(shape)]
    if reason := chosen[0].refusal(shape) or chosen[0].metric_refusal(shape, metric):
        raise InputError(f"the table cannot be validated: {reason}")
    for scheme in sorted(others, key=lambda each: each.workload(shape).fits):
        fits = sum(each.workload(shape).fits for each in [*chosen, scheme])
        usable = not (scheme.refusal(shape) or scheme.metric_refusal(shape, metric))
        if (
            usable
            and scheme.name() != chosen[0].name()
            and (fits <= affordable_fits or len(chosen) == 1)
        ):
            chosen.append(scheme.changed(interval="wald"))
    return chosen


@dataclass(frozen=True)
class Study:
    schemes: list[PlainScheme]
    runs: dict[str, Outcomes]  # by surrogate
    doubled: dict[str, Measured]  # the change in the truth with twice the rows, by surrogate
    truths: dict[str, float]

    @property
    def draws(self) -> int:
        return min(each.estimate.shape[2] for each in self.runs.values())

    def calibration(self, scheme: PlainScheme) -> Draws:
        return draws_of(list(self.runs.values()), self.schemes.index(scheme))

    def table(self) -> pd.DataFrame:
        parts = []
        for name, run in self.runs.items():
            estimate, truth = run.estimate[:, 0], run.truth[:, 0]
            found, paired = measures(estimate, truth), paired_differences(estimate, truth)
            best = np.argmin(np.nan_to_num(found["rmse"], nan=np.inf))
            columns = {
                "surrogate": name,
                "scheme": [each.name() for each in self.schemes],
                "fits": run.fits[:, 0, 0],
            }
            columns |= {
                key + end: found[key + end] for key in ("bias", "rmse") for end in ("", "_mcse")
            }
            parts.append(
                pd.DataFrame(
                    columns
                    | {key: paired[key][:, best] for key in ("rmse_ratio", "rmse_ratio_mcse")}
                )
            )
        return pd.concat(parts, ignore_index=True)

    def recommended(self) -> PlainScheme:
        """The fewest fits among those near the lowest RMSE on every surrogate."""
        if self.draws < FEWEST_TO_RANK:
            return self.schemes[0]
        worst = (
            self.table()
            .fillna({"rmse_ratio": np.inf})
            .groupby("scheme", sort=False)[["rmse_ratio", "fits"]]
            .max()
        )
        name = cheapest_near_best(dict(worst.rmse_ratio), dict(worst.fits))
        return next(each for each in self.schemes if each.name() == name)


def run_study(
    surrogates: list[Surrogate],
    shape: Shape,
    learner: Learner,
    schemes: list[PlainScheme],
    metric: Metric,
    level: float,
    seconds: float,
) -> Study:
    """Rounds grow until the draws are enough or the time is spent. The first always runs."""
    twice = replace(shape, n=2 * shape.n, groups=2 * shape.groups, times=2 * shape.times)
    pairs = {
        each.name: (
            simulation(each, shape, learner, schemes, metric, level),
            simulation(each, twice, learner, [single_split(shape)], metric, level),
        )
        for each in surrogates
    }
    parts: dict[str, list[tuple[Outcomes, Outcomes]]] = {name: [] for name in pairs}
    start, done, step = time.monotonic(), 0, 1
    with progress_bar(MOST_DRAWS, delay=2, desc="Simulating", unit=" datasets") as bar:
        while step > 0:
            began = time.monotonic()
            for name, (own, larger) in pairs.items():  # a truth varies little, so needs fewer draws
                parts[name].append(
                    (
                        own.run(range(done, done + step)),
                        larger.run(range(done, done + 1 + step // 4)),
                    )
                )
            done, now = done + step, time.monotonic()
            bar.update(step)
            each = (now - began) / step
            step = int(
                min(2 * step, max(1, 3 / each), MOST_DRAWS - done, (seconds - (now - start)) / each)
            )
    runs, doubled, truths = {}, {}, {}
    for name, rounds in parts.items():
        runs[name], larger_run = (Outcomes.join(each) for each in zip(*rounds, strict=True))
        if np.isnan(runs[name].estimate[0] + runs[name].truth[0]).all():
            raise InputError(f"the learner fails on simulated rows: {runs[name].failure[0, 0, 0]}")
        (now_mean, now_error), (then_mean, then_error) = (
            mean_and_error(each.truth[0, 0]) for each in (runs[name], larger_run)
        )
        doubled[name] = Measured(
            float(then_mean - now_mean), float(np.hypot(now_error, then_error))
        )
        truths[name] = float(now_mean)
    return Study(schemes, runs, doubled, truths)
