"""The learners and metrics of `advise`: those that the user gives, or defaults for the table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from simlib.advisor.budget import can_fit
from simlib.advisor.table_validation import Validation
from simlib.api.arguments import entries
from simlib.api.prepared import Metrics, with_positive
from simlib.core.datasets import Datasets
from simlib.core.learner import Learner
from simlib.errors import InputError
from simlib.evaluation.pairing import mismatch
from simlib.ingest.prepare import Table
from simlib.learners.estimator import Estimator
from simlib.learners.wrappers.on_table import takes_the_table
from simlib.learners.wrappers.standardised import Standardised
from simlib.learners.wrappers.transformed import Transformed
from simlib.metrics.metric import Metric
from simlib.scikit.parts import does_its_own_preprocessing

_LONGEST_NAME, _USUAL_CLASS = 50, 0.75


def named_learners(written: Any) -> dict[str, Learner]:
    """Return the learners by short names. Built-in ones get imputed, standardised features."""
    listed = entries("learners", written)
    is_named = isinstance(written, Mapping) and all(each.label in written for each in listed)
    names = [each.name if is_named else _short_name(each.kind, each.name) for each in listed]
    names = [e if names.count(e) == 1 else f"{e} ({at})" for at, e in enumerate(names, 1)]
    return {
        name: each.kind if takes_the_table(each.kind) else Standardised(learner=each.kind)
        for name, each in zip(names, listed, strict=True)
    }


def _short_name(learner: Learner, name: str) -> str:
    if not isinstance(learner, Estimator) or len(name) <= _LONGEST_NAME:
        return name
    if steps := getattr(learner.template, "steps", None):
        return f"the {type(steps[-1][1]).__name__} pipeline"
    return type(learner.template).__name__


def with_imputation(validation: Validation) -> Validation:
    """Add mean imputation to each estimator that fails on missing values, except pipelines."""
    if not np.isnan(validation.table.data.X).any():
        return validation
    imputed: dict[str, Learner] = {}
    for name, each in validation.learners.items():
        if _is_bare(each) and not can_fit(replace(validation, learners={name: each})):
            from sklearn.impute import SimpleImputer

            imputed[name] = Transformed(step=SimpleImputer(keep_empty_features=True), learner=each)
    return replace(validation, learners=validation.learners | imputed, imputed=tuple(imputed))


def can_do_without(rest: Validation) -> bool:
    """Whether the learners accept the remaining features. A pipeline may need some by name."""
    pipelines = {name: each for name, each in rest.learners.items() if not _is_bare(each)}
    return can_fit(replace(rest, learners=pipelines))


def _is_bare(learner: Learner) -> bool:
    return isinstance(learner, Estimator) and not does_its_own_preprocessing(learner.template)


def is_imbalanced(table: Table) -> bool:
    """Whether one class is so common that the error rate hardly improves on predicting it."""
    y = table.data.y
    return bool(table.data.classes) and np.bincount(y).max() > _USUAL_CLASS * len(y)


def suited_metrics(
    table: Table, learners: list[Learner], asked: Metrics, positive: Any
) -> list[Metric]:
    """Return the main metric, followed by the others that `evidence` lists."""
    if len(asked) > 1 or not all(each.kind.has_direction for each in asked):
        raise InputError("advise needs one metric, for which higher or lower is better")
    usual = ["error_rate", "auc", "brier"] if table.class_names else ["rmse", "mae", "r2"]
    usual = ["auc", "balanced_accuracy", "error_rate"] if is_imbalanced(table) else usual
    shape, metrics = Datasets.of(table.data).shape, [e.kind for e in entries("metrics", usual)]
    suited = [m for m in metrics if not any(mismatch(shape, each, m) for each in learners)]
    metrics = suited or metrics  # then `compare` says why not
    if positive is not None:
        # The command line has only text.
        given = next((each for each in table.class_names if str(each) == positive), positive)
        asked = with_positive(asked, table.class_names, given)
    main = [each.kind for each in asked]
    return main + [each for each in metrics if each.label() not in [e.label() for e in main]]
