"""scikit-learn code that repeats the recommended estimate."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simlib.ingest.table import Table
from simlib.kinds.learners.base import Learner
from simlib.kinds.learners.sklearn_estimator import Sklearn
from simlib.kinds.metrics.base import Metric
from simlib.kinds.schemes.base import PlainScheme
from simlib.kinds.wrappers.on_table import is_pipeline

ROWS_FILE = "rows.parquet"
_MODELS: dict[str, Callable[[Any, str], str]] = {
    "baseline": lambda each, role: f"dummy.Dummy{role}()",
    "ols": lambda each, _: f"linear_model.LinearRegression(fit_intercept={each.intercept})",
    "ridge": lambda each, _: f"linear_model.Ridge({each.alpha}, fit_intercept={each.intercept})",
    "lasso": lambda each, _: (
        f"linear_model.Lasso({each.alpha}, fit_intercept={each.intercept}, max_iter=100_000)"
    ),
    "polynomial": lambda each, _: (
        f"preprocessing.PolynomialFeatures({each.degree}, include_bias=False), "
        f"linear_model.LinearRegression(fit_intercept={each.intercept})"
    ),
    "logistic": lambda each, _: (
        f"linear_model.LogisticRegression(C={1 / each.alpha if each.alpha else 'np.inf'}, "
        "max_iter=10_000)"
    ),
    "lda": lambda each, _: "discriminant_analysis.LinearDiscriminantAnalysis()",
    "knn": lambda each, role: f"neighbors.KNeighbors{role}({each.neighbors})",
    "tree": lambda each, role: (
        f"tree.DecisionTree{role}(min_samples_leaf={each.min_leaf}, max_depth={each.max_depth})"
    ),
    "forest": lambda each, role: (
        f"ensemble.RandomForest{role}({each.trees}, min_samples_leaf={each.min_leaf}, "
        f"max_depth={each.max_depth}"
        + f", max_features={each.max_features}" * bool(each.max_features)
        + ")"
    ),
}
_POOLED = {
    "mse": "metrics.mean_squared_error(seen, predicted)",
    "rmse": "metrics.root_mean_squared_error(seen, predicted)",
    "mae": "metrics.mean_absolute_error(seen, predicted)",
    "r2": "metrics.r2_score(seen, predicted)",
    "error_rate": "metrics.zero_one_loss(seen, predicted)",
    "brier": "metrics.brier_score_loss(seen, predicted, labels=classes)",
    "log_loss": "metrics.log_loss(seen, predicted.clip(1e-15), labels=classes)",
}
_LOOP = """\
seen, predicted = [], []
for train, test in splits:
    fitted = base.clone(model).fit(X.iloc[train], y[train])
    seen.append(y[test])
{predict}
"""
_PROBABILITIES = """\
    predicted.append(np.zeros((len(test), len(classes))))
    predicted[-1][:, fitted.classes_] = fitted.predict_proba(X.iloc[test])"""
_AUC = """\
scores = [
    np.mean([metrics.roc_auc_score(a == c, b[:, c]) for c in np.unique(a)])
    for a, b in zip(seen, predicted)
    if len(np.unique(a)) > 1
]
estimate = np.mean(scores)"""


def has_equivalent(learner: Learner) -> bool:
    return isinstance(learner, Sklearn) or learner.kind in _MODELS


def snippet(
    table: Table, learner: Learner, scheme: PlainScheme, metric: Metric, rows: Path | None
) -> str:
    """It reads the cleaned rows that `advise` saves; without those, it expects them as `table`."""
    lines = [f"table = pd.read_parquet({str(rows)!r})" if rows else "# table = advice.table"]
    lines.append(f"X = table[{list(map(str, table.features))!r}].copy()")
    if table.data.classes:
        lines += [
            f"y = pd.factorize(table[{str(table.target)!r}], sort=True)[0]",
            "classes = np.unique(y)",
        ]
    else:
        lines.append(f"y = table[{str(table.target)!r}].to_numpy(float)")
    lines += ["", *_model(table, learner), *_splits(table, scheme), ""]
    plain = "    predicted.append(fitted.predict(X.iloc[test]))"
    lines += _LOOP.format(
        predict=_PROBABILITIES if metric.needs_probabilities else plain
    ).splitlines()
    if metric.kind == "auc":
        lines.append(_AUC)
    else:
        lines += [
            "seen, predicted = np.concatenate(seen), np.concatenate(predicted)",
            f"estimate = {_POOLED[metric.kind]}",
        ]
    body = "\n".join([*lines, "print(estimate)", ""])
    modules = (
        "base compose discriminant_analysis dummy ensemble impute linear_model metrics "
        "model_selection neighbors pipeline preprocessing tree"
    )
    used = [name for name in modules.split() if re.search(rf"(?<![\w.]){name}\.\w+\(", body)]
    return "".join(
        [
            "import numpy as np\nimport pandas as pd\n",
            f"from sklearn import {', '.join(used)}\n",
            "\n",
            body,
        ]
    )


def _model(table: Table, learner: Learner) -> list[str]:
    if is_pipeline(learner):
        return ["# model = your pipeline"]
    words = [
        str(name)
        for name, levels in zip(table.features, table.encoding.levels, strict=True)
        if levels is not None
    ]
    dates = [str(name) for name in table.features if table.frame[name].dtype.kind == "M"]
    lines = [
        f"X[{name!r}] = (X[{name!r}] - X[{name!r}].min()) / pd.Timedelta(days=1)" for name in dates
    ]
    if isinstance(learner, Sklearn):
        owner, changed = type(learner.template), repr(learner.template)
        lines.append(f"from {owner.__module__.partition('._')[0]} import {owner.__name__}")
        last = " ".join(changed.split())
    else:
        last = _MODELS[learner.kind](learner, "Classifier" if table.data.classes else "Regressor")
    return [
        *lines,
        'one_hot = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)',
        "encode = compose.make_column_transformer(",
        f"    (one_hot, {words!r}),",
        "    remainder=impute.SimpleImputer(keep_empty_features=True),",
        ")",
        "model = pipeline.make_pipeline(",
        f"    encode, preprocessing.StandardScaler(), {last}",
        ")",
    ]


def _splits(table: Table, scheme: Any) -> list[str]:
    if scheme.kind in ("forward_chain", "last_block"):
        tested = (
            f"{scheme.folds}, test_size=(day.max() + 1) // {scheme.folds + 1}"
            if scheme.kind == "forward_chain"
            else "2, test_size=-(-(day.max() + 1) // 5)"
        )
        return [
            f"day = pd.factorize(table[{str(table.time)!r}], sort=True)[0]  # one time is never on "
            "both sides",
            f"chain = model_selection.TimeSeriesSplit({tested}).split(np.unique(day))",
            "splits = [[np.flatnonzero(np.isin(day, side)) for side in each] for each in "
            f"chain]{'[-1:]' * (scheme.kind == 'last_block')}",
        ]
    groups = f", table[{str(table.group)!r}]" if table.group is not None else ""
    if scheme.kind == "group_kfold":
        return [
            f"folds = [model_selection.GroupKFold({scheme.folds}, shuffle=True, random_state=r) "
            f"for r in range({scheme.repeats})]",
            f"splits = [split for each in folds for split in each.split(X, y{groups})]",
        ]
    if scheme.kind == "kfold":
        splitter = (
            f"Repeated{'Stratified' * scheme.stratified}KFold(n_splits={scheme.folds}, "
            f"n_repeats={scheme.repeats}, random_state=0)"
        )
    else:
        splitter = {
            "loo": "LeaveOneOut()",
            "leave_group_out": "LeaveOneGroupOut()",
            "holdout": "ShuffleSplit(1, test_size=0.2, random_state=0)",
            "group_holdout": "GroupShuffleSplit(1, test_size=0.2, random_state=0)",
        }[scheme.kind]
    return [f"splits = model_selection.{splitter}.split(X, y{groups})"]
