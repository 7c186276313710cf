"""scikit-learn code that repeats the recommended estimate."""

import re
from pathlib import Path

from simlib.ingest.table import Table
from simlib.kinds.learners.base import Learner
from simlib.kinds.learners.estimator import Estimator
from simlib.kinds.metrics.base import Metric
from simlib.kinds.schemes.base import PlainScheme
from simlib.kinds.scikit.parts import does_its_own_preprocessing, parts

ROWS_FILE = "rows.parquet"
_MODULES = (
    "base compose discriminant_analysis dummy ensemble impute linear_model metrics "
    "model_selection neighbors pipeline preprocessing tree"
)
_LOOP = """\
folds = []
for train, test in splits:
    fitted = base.clone(model).fit(X.iloc[train], y[train])
{predict}
    folds.append(({seen}, predicted))"""
_VALUES = "    predicted = fitted.predict(X.iloc[test])"
_CLASSES = "    predicted = np.searchsorted(classes, fitted.predict(X.iloc[test]))"
_PROBABILITIES = """\
    predicted = np.zeros((len(test), len(classes)))
    predicted[:, np.isin(classes, fitted.classes_)] = fitted.predict_proba(X.iloc[test])"""
_DECISIONS = "    predicted = np.outer(fitted.decision_function(X.iloc[test]), [-1, 1])"


def snippet(
    table: Table,
    learner: Learner,
    scheme: PlainScheme,
    metric: Metric,
    rows: Path | None,
    as_given: bool,
) -> str:
    """It reads the cleaned rows that `advise` saves; without those, it expects them as `table`."""
    lines = [f"table = pd.read_parquet({str(rows)!r})" if rows else "# table = advice.table"]
    lines.append(f"X = table[{list(map(str, table.features))!r}].copy()")
    if table.data.classes:
        lines += [f"y = np.asarray(table[{str(table.target)!r}])", "classes = np.unique(y)"]
    else:
        lines.append(f"y = table[{str(table.target)!r}].to_numpy(float)")
    if table.group is not None:
        lines.append(f"groups = table[{str(table.group)!r}]")
    if table.time is not None:
        lines.append(f"day = pd.factorize(table[{str(table.time)!r}], sort=True)[0]")
    lines += ["", *_model(table, learner, as_given), str(scheme.in_sklearn()), ""]
    lines += [*_scoring(table, learner, metric), "print(estimate)", ""]
    body = "\n".join(lines)
    used = [name for name in _MODULES.split() if re.search(rf"(?<![\w.]){name}\.\w+\(", body)]
    return (
        f"import numpy as np\nimport pandas as pd\nfrom sklearn import {', '.join(used)}\n\n{body}"
    )


def _scoring(table: Table, learner: Learner, metric: Metric) -> list[str]:
    decides = isinstance(learner, Estimator) and hasattr(learner.template, "decision_function")
    predict = _PROBABILITIES if metric.needed_outputs else _CLASSES
    if metric.needs_ranking and decides and table.data.classes == 2:
        predict = _DECISIONS
    loop = _LOOP.format(predict=predict, seen="np.searchsorted(classes, y[test])")
    if not table.data.classes:
        loop = _LOOP.format(predict=_VALUES, seen="y[test]")
    if not metric.within_folds:
        pooled = "seen, predicted = map(np.concatenate, zip(*folds))"
        return [loop, pooled, f"estimate = {metric.in_sklearn()}"]
    return [
        loop,
        "scores = [",
        f"    {metric.in_sklearn()}",
        "    for seen, predicted in folds",
        "    if len(set(seen)) > 1",
        "]",
        "estimate = np.mean(scores)",
    ]


def _model(table: Table, learner: Learner, as_given: bool) -> list[str]:
    lines = []
    if isinstance(learner, Estimator):
        if does_its_own_preprocessing(learner.template):
            return ["# model = your pipeline"]
        owners = dict.fromkeys(map(type, parts(learner.template)))
        lines += [
            f"from {each.__module__.partition('._')[0]} import {each.__name__}" for each in owners
        ]
        last = " ".join(repr(learner.template).split())
        if as_given:
            return [*lines, f"model = {last}"]
    else:
        role = "Classifier" if table.data.classes else "Regressor"
        last = f"preprocessing.StandardScaler(), {learner.in_sklearn(role)}"
    named = zip(table.features, table.encoding.levels, strict=True)
    words = [str(name) for name, levels in named if levels is not None]
    dates = [str(name) for name in table.features if table.frame[name].dtype.kind in "mM"]
    return [
        *lines,
        *(
            f"X[{name!r}] = (X[{name!r}] - X[{name!r}].min()) / pd.Timedelta(days=1)"
            for name in dates
        ),
        'one_hot = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)',
        "encode = compose.make_column_transformer(",
        f"    (one_hot, {words!r}),",
        "    remainder=impute.SimpleImputer(keep_empty_features=True),",
        ")",
        "model = pipeline.make_pipeline(",
        f"    encode, {last}",
        ")",
    ]
