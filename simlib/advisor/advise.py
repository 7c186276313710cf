"""`simlib.advise`: which scheme, what error, and how sure, for one table."""

import time as clock
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlib.advisor.answer import Answer, Comparison
from simlib.advisor.evidence import FEWEST_TO_RANK, Study, candidates, run_study
from simlib.advisor.preparation import prepared
from simlib.calibration.pivot import calibrate
from simlib.calibration.surrogates import fit_surrogates
from simlib.core.arrays import Floats
from simlib.core.datasets import Datasets
from simlib.core.kind import BOTH_TASKS, Task
from simlib.engine.reproducible import reproducible
from simlib.errors import InputError, describe
from simlib.files.digests import digest
from simlib.ingest.table import Roles, Table, load_table
from simlib.kinds.evaluate import BySplits
from simlib.kinds.learners.base import Fits, Learner
from simlib.kinds.learners.baseline import Baseline
from simlib.kinds.learners.estimator import Estimator
from simlib.kinds.metrics.base import Metric
from simlib.kinds.metrics.regression import Mse
from simlib.kinds.pairing import DEFAULT_METRICS, implied_task, mismatch
from simlib.kinds.populations.base import learner_seeds
from simlib.kinds.schemes.base import PlainScheme
from simlib.kinds.schemes.usual import single_split
from simlib.kinds.scoring import HeldOut
from simlib.kinds.wrappers.on_table import AsGiven
from simlib.sampling.streams import Streams
from simlib.scenario.catalog import built_in_catalog
from simlib.scenario.entries import expand

_SEEDS, _FEW, _TOP_HEAVY = 200, 20, 0.25


class Advice(Answer):
    def write(self, out: str | Path) -> Path:
        """Write the page, the code and the cleaned rows into a folder. Returns the page's path."""
        from simlib.advisor.page import write_page

        return write_page(self, Path(out))


def advise(
    data: pd.DataFrame | str | Path,
    target: str,
    learner: Any = None,
    *,
    group: str | None = None,
    time: str | None = None,
    metric: str | None = None,
    task: Task | None = None,
    drop: Sequence[str] = (),
    keep: Sequence[str] = (),
    decimal: str | None = None,
    budget: float = 60,
    level: float = 0.95,
    seed: int = 0,
) -> Advice:
    """Advice for a DataFrame or a file. Nothing is written until you call its `write`.

    `learner` is written as in a scenario, or is a scikit-learn estimator or pipeline; any after
    the first are compared with it. `budget` is the seconds allowed for simulation.
    """
    if not (0 < level < 1 and budget > 0) or task not in (None, *BOTH_TASKS):
        raise InputError(
            "level must be between 0 and 1, budget above 0, and task regression or classification"
        )
    if group is not None and time is not None:
        raise InputError(
            "give a group or a time, not both: no scheme here respects the two at once"
        )
    catalog = built_in_catalog()
    learners = (
        [] if learner is None else [each.kind for each in expand("learners", learner, catalog)]
    )
    scored = None if metric is None else expand("metrics", metric, catalog)[0].kind
    implied = implied_task(learners, [scored] if scored else [])
    lists = [[each] if isinstance(each, str) else each for each in (drop, keep)]
    roles = Roles(
        target,
        group,
        time,
        lists[0],
        lists[1],
        task or implied,
        decimal,
    )
    table = load_table(data, roles)
    found: Task = "classification" if table.data.classes else "regression"
    learners = learners or [
        expand("learners", "logistic" if table.data.classes else "ridge", catalog)[0].kind
    ]
    scored = scored or expand("metrics", DEFAULT_METRICS[found], catalog)[0].kind
    if not (scored.has_direction and scored.in_sklearn()):
        raise InputError(
            f"{scored.label()}: advice needs a built-in metric that tells better from worse"
        )
    for each in learners:
        if reason := mismatch(Datasets.of(table.data).shape, each, scored):
            raise InputError(f"{each.label()}: {reason}")
        if not (isinstance(each, Estimator) or each.in_sklearn("")):
            raise InputError(f"{each.kind}: pass a wrapper as a scikit-learn pipeline, in Python")
    with reproducible():
        return _Adviser(table, scored.for_classes(table.data.class_labels), level, seed).advise(
            learners, budget
        )


class _Adviser:
    def __init__(self, table: Table, metric: Metric, level: float, seed: int) -> None:
        self.table, self.metric, self.level = table, metric, level
        self.streams = Streams(digest(seed), range(1))
        self.data = Datasets.of(replace(table.data, seed=int(learner_seeds(self.streams)[0])))
        self.shape = self.data.shape

    def advise(self, learners: list[Learner], budget: float) -> Advice:
        fits, metric = self._share(learners[0]), self.metric
        notes = fits.learner.notes() if isinstance(fits.learner, AsGiven) else None
        self._held(fits, single_split(self.shape))  # so that loading kernels is not timed
        start = clock.monotonic()
        self._held(fits, single_split(self.shape))
        affordable = budget / (clock.monotonic() - start)  # fits
        # A fast path shares work between fits, so one fit's time overstates the cost of many.
        per_draw = affordable / (4 * FEWEST_TO_RANK) * (10 if learners[0].has_fast_path() else 1)
        schemes = candidates(self.shape, metric, per_draw)
        usual = schemes[0]
        held = self._held(fits, usual)
        surrogates = fit_surrogates(self.data[0], self.table.encoding.one_hot)
        simulated = self._prepared(learners[0], simulated=True)
        study = run_study(
            surrogates,
            self.shape,
            simulated,
            schemes,
            metric,
            self.level,
            budget,
        )
        scheme = study.recommended()
        own = held if scheme == usual else self._held(fits, scheme)
        estimate = float(scheme.estimate(own, metric).value[0])
        if np.isnan(estimate):
            raise InputError(f"{metric.kind} is undefined in every fold of this table")
        # For independent rows, the interval is the one whose coverage has been measured.
        basis = (scheme, own) if self.shape.groups or self.shape.times else (usual, held)
        (lower, upper), how = self._calibrated(*basis, study), "calibrated"
        if np.isnan(lower + upper):
            found = usual.changed(interval="corrected_t").estimate(held, metric)
            lower, upper, how = np.ravel(found.lower)[0], np.ravel(found.upper)[0], "by corrected t"
        repeats = int(np.clip(affordable / 100, 1, 10))
        return Advice(
            estimate=estimate,
            lower=lower,
            upper=upper,
            level=self.level,
            interval=how,
            scheme=scheme,
            learner=learners[0],
            metric=metric,
            single_splits=self._single_splits(fits, int(np.clip(affordable / 10, 5, _SEEDS))),
            comparisons=self._compare(fits, [Baseline(), *learners[1:]], usual, repeats),
            doubts=self._doubts(held)
            + [f"{text}." for text in notes or []]
            + [f"A fit warned: {text}." for text in fits.warnings.values()],
            source=self.table,
            study=study,
            as_given=notes == [],
        )

    def _calibrated(self, scheme: PlainScheme, held: HeldOut, study: Study) -> tuple[float, float]:
        wald = scheme.estimate(held, self.metric)
        spread = float(np.subtract(wald.upper, wald.lower)[0])
        return calibrate(wald.value[0], spread, study.calibration(scheme), self.metric, self.level)

    def _share(self, learner: Learner) -> Fits:
        return self._prepared(learner).share(self.data, self.metric.needed_outputs)

    def _prepared(self, learner: Learner, simulated: bool = False) -> Learner:
        return prepared(learner, self.table.encoding, self.data[0], simulated)

    def _held(self, fits: Fits, scheme: PlainScheme) -> HeldOut:
        try:
            return BySplits(
                scheme, fits, scheme.seeded_splits(self.data, self.streams), self.level
            ).held
        except Exception as error:
            raise InputError(f"{scheme.name()} fails on this table: {describe(error)}") from error

    def _single_splits(self, fits: Fits, seeds: int) -> Floats:
        scheme = single_split(self.shape)
        if not scheme.is_random(self.shape):
            return np.zeros(0)
        held = self._held(fits, scheme.changed(repeats=seeds))
        scores = self.metric.finish(held.scores(self.metric, held.splits.test_start))
        return scores[~np.isnan(scores)]

    def _compare(
        self, fits: Fits, rivals: list[Learner], usual: PlainScheme, repeats: int
    ) -> list[Comparison]:
        changes = {"interval": "corrected_t"} | (
            {"repeats": repeats} if usual.is_random(self.shape) else {}
        )
        scheme = usual.changed(**changes)
        metric = Mse() if self.metric.kind == "rmse" else self.metric
        held, found = self._held(fits, scheme), []
        for rival in rivals:
            theirs = self._held(self._share(rival), scheme).predictions
            both = replace(held, terms=[*held.terms, (-1, theirs)])
            gap = scheme.estimate(both, metric)
            name = "the baseline" if rival == Baseline() else rival.describe()
            found.append(
                Comparison(
                    name,
                    metric,
                    *(float(np.ravel(each)[0]) for each in (gap.value, gap.lower, gap.upper)),
                )
            )
        return found

    def _doubts(self, held: HeldOut) -> list[str]:
        doubts, shape = [], self.shape
        if shape.classes and (rarest := np.bincount(self.table.data.y)).min() < _FEW:
            name = self.table.class_names[rarest.argmin()]
            doubts.append(
                f"Class '{name}' has only {rarest.min()} rows, so any interval is doubtful."
            )
        if self.metric.is_mean_loss:
            rows = held.splits.test_rows  # a row is tested once in each repeat
            tested = np.bincount(rows)
            losses = np.sort(
                np.bincount(rows, held.losses(self.metric))[tested > 0] / tested[tested > 0]
            )[::-1]
            worst = max(1, round(len(losses) / 100))
            normal = 2 * np.log(len(losses)) / len(losses)  # the largest normal square's share
            if self.metric.is_share:
                if (1 - losses if self.metric.higher_is_better else losses).sum() < 5:
                    doubts.append("Under five rows are misclassified, so any interval is doubtful.")
            elif (share := losses[:worst].sum() / losses.sum()) > max(_TOP_HEAVY, 2 * normal):
                doubts.append(
                    f"Heavy tails: the worst {worst} of {len(losses)} rows carry {share:.0%} of "
                    "the loss. Every interval then covers less often than it says."
                )
        if 0 < shape.groups < _FEW:
            doubts.append(f"There are only {shape.groups} groups, so any interval is doubtful.")
        if shape.times:
            doubts.append(
                "The surrogates have no drift. If the relationship changes over time, the error to "
                "come may be higher."
            )
        return doubts
