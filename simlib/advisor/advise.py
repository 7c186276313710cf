"""`simlib.advise`: a model's score on one table, with its interval and what could distort it."""

from __future__ import annotations  # so that `help` shows the types by their short names

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlib.advisor import observations, times
from simlib.advisor.anomalies import leaks
from simlib.advisor.answer import Answer
from simlib.advisor.budget import Budget, can_fit
from simlib.advisor.defaults import named_learners, suited_metrics, with_imputation
from simlib.advisor.groupings import Grouping
from simlib.advisor.structure import Search, UseCase, is_possible, with_its_column
from simlib.advisor.table_validation import LEVEL, Validation
from simlib.api.arguments import check_task, entries
from simlib.core.kind import Task
from simlib.engine.reproducible import reproducible
from simlib.errors import InputError
from simlib.evaluation.pairing import implied_task
from simlib.ingest.file_options import Format
from simlib.ingest.prepare import Roles, Table, column_finder, load_table


class Advice(Answer):
    """The findings of `simlib.advise`. Print it to read them.

    Attributes
    ----------
    estimate, lower, upper : float
        The best model's score, and its confidence interval at `level`.
    best : str
        That model's name.
    metric, scheme
        The metric of the score, and the validation scheme that produced it.
    baseline : float
        The score of the best constant prediction.
    group, time : str or None
        The columns of groups and times, whether named or detected.

    Examples
    --------
    >>> import simlib
    >>> from sklearn.datasets import load_diabetes
    >>> advice = simlib.advise(load_diabetes(as_frame=True).frame, "target")
    >>> round(advice.baseline), advice.group, advice.write("advice").name
    (77, None, 'advice.html')
    """

    def write(self, out: str | Path) -> Path:
        """Write the page, `validate.py` and its data into a folder. Return the page's path."""
        from simlib.advisor.advice_page import write_page

        return write_page(self, Path(out))


def advise(
    data: pd.DataFrame | str | Path,
    target: str,
    learner: Any = None,
    *,
    group: str | None = None,
    time: str | Sequence[str] | None = None,
    horizon: float = 0.2,
    ordered: bool = False,
    independent: bool = False,
    metric: Any = None,
    positive: Any = None,
    task: Task | None = None,
    drop: Sequence[str] = (),
    keep: Sequence[str] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
    header: bool = True,
    encoding: str | None = None,
    sheet: str | None = None,
    budget: float = 60,
    level: float | None = None,
    seed: int = 0,
) -> Advice:
    """Check a table for groups, time and leaks, and estimate a model's score on it.

    The score comes from `simlib.compare`, on folds that respect what was found.

    Parameters
    ----------
    data : pandas or polars frame, or path
        The table, with the target among its columns.
    target : str
        The column to predict.
    learner : estimator, str, dict or list, optional
        A scikit-learn model, or a built-in learner as written in a scenario.
        Given several, it reports on the best. By default ridge or logistic.
    group : str, optional
        The column that names each row's group, such as its patient. The score
        is then for new groups.
    time : str or list of str, optional
        The column of each row's time, or those of its year, month and day.
        The score is then for later times.
    horizon : float, default=0.2
        How far ahead to predict: a share of the distinct times, or a number.
    ordered : bool, default=False
        Whether the rows are in time order.
    independent : bool, default=False
        Whether new rows will come from the same groups and period as these.
        If so, the table is not searched for groups or time.
    metric : str, scorer or function, optional
        The main metric, as in `simlib.estimate`. By default `rmse`; for
        classes `error_rate`, or `auc` where one has over 75% of the rows.
    positive : label, optional
        The positive class, as in `simlib.estimate`.
    task : {"regression", "classification"}, optional
        By default the metric decides, then the learner, then the target.
    drop, keep : list of str, optional
        Columns to leave out, and columns to use as features in any case.
    decimal, day_first, header, encoding, sheet
        The file's format, where it cannot be detected. See docs/tables.md.
    budget : float, default=60
        The seconds allowed.
    level : float, optional
        The confidence level. By default 0.95, and 0.9 for later times.
    seed : int, default=0
        Fixes the folds, and every `random_state` that is None.

    Returns
    -------
    Advice
        `estimate`, `lower` and `upper` are the score and its interval. Print it
        to read the advice, or save it as a page with `write(folder)`.

    Raises
    ------
    simlib.InputError
        If the table or an argument is not valid, or a model fails.

    Examples
    --------
    >>> import simlib
    >>> from sklearn.datasets import load_diabetes
    >>> advice = simlib.advise(load_diabetes(as_frame=True).frame, "target")
    >>> advice.metric.kind, round(advice.estimate), advice.verdict
    ('rmse', 55, 'better')
    """
    if np.ndim(target):
        raise InputError(
            "advise takes one table and its target's name: advise(X.assign(y=y), 'y', model). "
            "For separate X and y, call simlib.estimate(X, y, model) or simlib.compare."
        )
    if not (0 < (LEVEL if level is None else level) < 1 and budget > 0 and horizon > 0):
        raise InputError("level must be between 0 and 1, and budget and horizon above 0")
    check_task(task)
    dropped, kept, parts = (_listed(each) for each in (drop, keep, time))
    if (ordered and parts) or (independent and (ordered or parts or group is not None)):
        raise InputError("time excludes ordered, and independent excludes both of them and group")
    clock, learners = Budget(budget), {} if learner is None else named_learners(learner)
    named = [] if metric is None else entries("metrics", metric)
    task = task or implied_task(list(learners.values()), [each.kind for each in named])
    roles = Roles(target, group, parts[0] if len(parts) == 1 else None, dropped, kept, task)
    table = load_table(data, roles, Format(encoding, header, sheet, decimal, day_first))
    learners = learners or named_learners("logistic" if table.class_names else "ridge")
    metrics = suited_metrics(table, list(learners.values()), named, positive)
    validation = Validation(table, table, learners, metrics, horizon, level, seed)
    with reproducible():
        asked = _as_named(with_imputation(validation), parts, ordered)
        file = Path(data).name if isinstance(data, str | PathLike) else None
        return _advice(asked, clock, not independent, bool(named), file)


def _listed(names: Any) -> list[Any]:
    return [] if names is None else list(names) if np.ndim(names) else [names]


def _as_named(validation: Validation, parts: list[Any], ordered: bool) -> UseCase:
    """The use case that the user's options describe. `parts` are the columns of the time."""
    table, grouping = validation.table, None
    if table.group is not None:
        grouping = Grouping("column", table.group, table.rows[table.group])
        if grouping.labels.is_unique:
            raise InputError(
                f"each value of '{table.group}' has one row, so it makes no groups. Name another "
                "column, or leave out --group to search for groups in parts of its values."
            )
    if table.time is not None:
        time = times.Time("numbers", [table.time], table.rows[table.time])
        return UseCase(validation, grouping, time)
    if not (parts or ordered):
        return UseCase(validation, grouping)
    columns = table.rows[list(map(column_finder(table.rows.columns), parts))]
    time = times.from_parts(columns) if parts else times.row_order(table)
    table, time = with_its_column(table, time)
    return UseCase(replace(validation, table=table, whole=table), grouping).with_time(time)


def _advice(
    asked: UseCase, budget: Budget, look: bool, has_metric: bool, file: str | None
) -> Advice:
    recodings, near = leaks(asked.validation.table)
    table, left_out = _without_recodings(asked.validation, recodings)
    search = Search.of(table) if look else Search(table, [], [], [])
    validation = replace(asked.validation, table=search.table, whole=search.table)
    group = next((each.labels.name for each in search.groupings), table.group)
    validation = budget.planned(validation, search.validations(), group)
    if not has_metric and not is_possible(UseCase(validation)):  # no fold may have both classes
        validation = replace(validation, metrics=validation.metrics[::-1])
    asked = asked._replace(validation=validation)
    advice = Advice(search.use_cases(asked), observations.tested(asked, look), file)
    if validation.horizon >= 1 and advice.time is None:
        raise InputError("a horizon of 1 or more counts time steps: it needs --time or --ordered")
    inspect = observations.Inspection(advice.validation, advice.name, budget)
    advice.findings.extend(observations.structure(advice.use_cases, asked))
    advice.findings.extend(inspect.leaks(left_out, recodings + near))
    advice.findings.extend([*inspect.outliers(), *inspect.copies(), *inspect.small_samples()])
    return advice


def _without_recodings(validation: Validation, recodings: list[Any]) -> tuple[Table, list[Any]]:
    """Drop the columns that recode the target, unless the user or a model asks for them."""
    table = validation.table
    if unwanted := [name for name in recodings if name not in table.kept]:
        rest = replace(table.without(unwanted), rows=table.rows.drop(columns=unwanted))
        if can_fit(validation.on(rest)):
            return rest, unwanted
    return table, []
