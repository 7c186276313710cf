"""The table that `simlib.estimate` returns."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib.api.given_fits import GivenFits
from simlib.core.datasets import Datasets
from simlib.core.learner import Fits, Learner
from simlib.engine.simulate import NO_DEFINED_FOLD
from simlib.engine.units import Entry
from simlib.errors import FitError
from simlib.evaluation.evaluate import Evaluation
from simlib.learners.fit_counts import models_fitted
from simlib.metrics.metric import Metric
from simlib.metrics.scoring import Estimate
from simlib.schemes.scheme import BaseScheme


class Row(NamedTuple):
    scheme: str
    estimate: float
    lower: float
    upper: float
    p_value: float
    metric: str
    learner: str
    fits: int
    smallest_fold: int
    largest_fold: int
    undefined_folds: int
    failure: str | None
    warning: str | None
    # These come last, since each is left out where no row has one.
    chosen: str | None
    positive: Any


_NAMES, _TYPES = pd.Index(Row._fields[:-2]), list(Row.__annotations__.values())


def rows_of(
    evaluation: Evaluation,
    fits: GivenFits,
    learner: Entry[Learner],
    scheme: Entry[BaseScheme],
    metrics: Sequence[Entry[Metric]],
) -> Iterator[Row]:
    chosen, shape = _chosen(learner.kind, fits), fits.data.shape
    classes = fits.data.class_labels.tolist()
    for metric in metrics:
        failure = scheme.kind.metric_refusal(shape, metric.kind)
        found = Estimate(np.array([np.nan])) if failure else evaluation.estimate(metric.kind)
        value, undefined, lower, upper, p_value = (np.asarray(each).item() for each in found)
        count, smallest, largest = (each.item() for each in evaluation.effort())
        trained = evaluation.train_rows().item() if learner.kind.parts() else 0
        notes = [*fits.notes(), *metric_notes(metric.kind, fits.data)]
        yield Row(
            scheme=scheme.label,
            estimate=value,
            lower=lower,
            upper=upper,
            p_value=p_value if fits.learner.compares else np.nan,
            metric=metric.label,
            learner=learner.label,
            fits=round(models_fitted(learner.kind, shape, count, trained)),
            smallest_fold=smallest,
            largest_fold=largest,
            undefined_folds=undefined,
            failure=NO_DEFINED_FOLD if undefined and math.isnan(value) else failure,
            warning="; ".join(notes) or None,
            chosen=chosen,
            positive=metric.kind.positive_class(classes),
        )


def metric_notes(metric: Metric, data: Datasets) -> list[str]:
    """Return the warnings that apply to this metric on these rows."""
    notes = metric.caveat(data.shape), _assumed(metric, data.class_labels.tolist())
    return [each for each in notes if each]


def _assumed(metric: Metric, classes: list[Any]) -> str | None:
    """A note that names the positive class, if it was assumed and is not an obvious 1."""
    if (positive := metric.positive_class(classes)) is None or classes in ([0, 1], [-1, 1]):
        return None
    other = next(each for each in classes if each != positive)
    if metric.with_positive(other).positive_class(classes) == positive:
        return None
    return f"the positive class is {positive!r}; `positive` sets it"


def _chosen(learner: Learner, fits: Fits) -> str | None:
    """The candidate that a tuned learner picks on all the rows, or None if that fit fails."""
    if labels := learner.candidate_labels():
        with suppress(FitError):
            if (choices := fits.choices()) is not None:
                return labels[int(choices[0])]
    return None


def as_frame(rows: Sequence[Row]) -> pd.DataFrame:
    """Build the table from typed columns, which is twice as fast as `pd.DataFrame(rows)`."""
    *usual, chosen, positive = zip(*rows, strict=True)
    columns = {
        at: np.array(values, _TYPES[at]) if _TYPES[at] in (int, float) else _text(values).copy()
        for at, values in enumerate(usual)
    }
    frame = pd.DataFrame(columns, pd.RangeIndex(len(rows)), copy=False)
    frame.columns = _NAMES.view()  # an index of text is slow to build
    for name, values, dtype in [("chosen", chosen, "str"), ("positive", positive, "object")]:
        if any(each is not None for each in values):
            frame[name] = pd.Series(values, dtype=dtype)
    return frame


@lru_cache(256)
def _text(values: tuple[str | None, ...]) -> Any:
    return pd.array(values, "str") if any(values) else np.array(values, object)
