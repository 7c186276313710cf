"""Which combinations of data, size, learner, scheme and metric can run."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

from simlib.core.datasets import Shape
from simlib.core.kind import Task
from simlib.engine.units import Entry, Unit
from simlib.errors import InputError, describe
from simlib.kinds.learners.base import Learner
from simlib.kinds.metrics.base import Metric
from simlib.kinds.schemes.base import Scheme

DEFAULT_METRICS = {"regression": "mse", "classification": "error_rate"}
MOST_VALUES = 200_000_000  # in one array of one replicate
_RESPLIT_EVERY = 10


class Skipped(NamedTuple):
    data: str
    n: int
    learner: str
    scheme: str
    metric: str
    reason: str


def mismatch(task: Task, learner: Learner, metric: Metric) -> str | None:
    if not learner.supports(task):
        return f"the learner is not for {task}"
    if task not in metric.tasks:
        return f"{metric.kind} is not a metric for {task}"
    if "compares" in learner.traits() and type(metric).finish is not Metric.finish:
        return f"a difference in {metric.kind} is not a mean over rows"
    if metric.needs_probabilities and not learner.gives_probabilities():
        return f"{metric.kind} needs class probabilities, which the learner does not give"
    return None


def plan_units(
    entries: dict[str, list[Entry[Any]]],
    sizes: Sequence[int],
    seed: int,
    level: float,
    resplit_every: int | None,
) -> tuple[list[Unit], list[Skipped]]:
    """With both tasks in one scenario, learners and metrics go with the data that they suit."""
    _check_tasks(entries)
    units, skipped = [], []
    for data in entries["data"]:
        task, (features, classes) = data.kind.task, _probe(data)
        metrics = [metric for metric in entries["metric"] if task in metric.kind.tasks]
        learners = [learner for learner in entries["learner"] if learner.kind.supports(task)]
        for n in sizes:
            shape = Shape(n, features, classes, *data.kind.structure(n))
            by_scheme = [
                [_scheme_refusal(s.kind, shape, m.kind) for s in entries["scheme"]] for m in metrics
            ]
            for learner in learners:
                # Metrics that the same schemes can estimate are simulated together.
                sharing = defaultdict(list)
                refusal = data.kind.size_refusal(n) or learner.kind.refusal(shape)
                for metric, scheme_reasons in zip(metrics, by_scheme, strict=True):
                    general = refusal or mismatch(task, learner.kind, metric.kind)
                    reasons = [
                        reason or general or pairing_refusal(scheme.kind, learner.kind)
                        for scheme, reason in zip(entries["scheme"], scheme_reasons, strict=True)
                    ]
                    skipped += [
                        Skipped(data.label, n, learner.label, scheme.label, metric.label, reason)
                        for scheme, reason in zip(entries["scheme"], reasons, strict=True)
                        if reason
                    ]
                    sharing[tuple(not reason for reason in reasons)].append(metric)
                default = _RESPLIT_EVERY if learner.kind.has_fast_path() else 0
                every = default if resplit_every is None else resplit_every
                for allowed, scored in sharing.items():
                    if schemes := tuple(compress(entries["scheme"], allowed)):
                        unit = Unit(
                            seed, data, shape, learner, schemes, tuple(scored), every, level
                        )
                        units.append(_within_limit(unit))
    if not units:
        cell = skipped[0]
        raise InputError(
            f"no cell can run. {cell.learner}, {cell.scheme}, n = {cell.n}: {cell.reason}"
        )
    return units, skipped


def _scheme_refusal(scheme: Scheme, shape: Shape, metric: Metric) -> str | None:
    return scheme.refusal(shape) or scheme.metric_refusal(shape, metric)


def pairing_refusal(scheme: Scheme, learner: Learner) -> str | None:
    if scheme.reads_own_score and not learner.scores_itself():
        return "only a tuned or stacked learner has an inner score"
    if "compares" in learner.traits():
        return None if scheme.takes_difference() else "the scheme is not defined for a difference"
    if scheme.needs_difference():
        return "the scheme tests a `difference` of two learners"
    return None


def _probe(data: Entry[Any]) -> tuple[int, int]:
    try:
        return data.kind.feature_count(), data.kind.class_count()
    except Exception as error:
        raise InputError(f"data: {data.label} cannot be drawn: {describe(error)}") from error


def _within_limit(unit: Unit) -> Unit:
    if unit.values > MOST_VALUES:
        raise InputError(
            f"n: at {unit.shape.n:,} rows, one replicate of {unit.learner.label} on "
            f"{unit.data.label} needs {unit.values:,} numbers at once; the limit is {MOST_VALUES:,}"
        )
    return unit


def _check_tasks(entries: dict[str, list[Entry[Any]]]) -> None:
    tasks = {data.kind.task: data.label for data in entries["data"]}
    suited = {
        "learners": {e.label: {t for t in tasks if e.kind.supports(t)} for e in entries["learner"]},
        "metrics": {e.label: set(e.kind.tasks) & set(tasks) for e in entries["metric"]},
    }
    for family, by_label in suited.items():
        for task, data in tasks.items():
            for label, its_tasks in by_label.items():
                if not its_tasks:
                    other = "classification" if task == "regression" else "regression"
                    raise InputError(
                        f"{family}: '{label}' is for {other}, but '{data}' is {task} data"
                    )
            if not any(task in its_tasks for its_tasks in by_label.values()):
                raise InputError(f"{family}: none suits '{data}', which is {task} data")
