"""`validate.py` prints the very number of the page."""

import runpy
import subprocess
import sys

import numpy as np
import pytest
from sklearn import ensemble, linear_model, svm, tree
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import fbeta_score, make_scorer
from sklearn.model_selection import GridSearchCV, GroupKFold

import simlib
from tests.advisor.tables import pipeline, untidy

GROUP, TIME, NEITHER = {"group": "who"}, {"time": "day"}, {"independent": True}
SEARCH = GridSearchCV(linear_model.Ridge(), {"alpha": [1, 99]}, cv=GroupKFold(2))
TUNED = {"kind": "tuned", "candidates": {"kind": "ridge", "alpha": [1, 99]}}
FOR_NUMBERS = [
    ("ridge", None, NEITHER),
    (TUNED, "r2", GROUP),
    (["knn", {"kind": "forest", "trees": 3}], "mse", GROUP | TIME),
    ({"kind": "sklearn", "estimator": "sklearn.svm.SVR", "params": {"C": 2}}, "mse", TIME),
    ({'a "b"\n': linear_model.Lasso(), "c": tree.DecisionTreeRegressor()}, "mae", TIME),
    (pipeline(linear_model.SGDRegressor()), "neg_mean_absolute_error", TIME | {"horizon": 20}),
    (SEARCH, "mse", {"group": "site2", "drop": "day"}),
]


class OnlyCodes(ClassifierMixin, BaseEstimator):
    """As XGBoost does, it refuses any other labels."""

    __module__ = "xgboost.sklearn"

    def fit(self, X, y):
        assert set(y) <= {0, 1}
        self.classes_ = np.arange(2)
        return self

    def predict(self, X):
        return (X.x.to_numpy() > 0) * 1


FOR_CLASSES = [
    ("lda", "f1", NEITHER | {"positive": "it's high"}),
    ("knn", "f1_macro", TIME),
    ("knn", make_scorer(fbeta_score, beta=2, pos_label="low"), TIME),
    (svm.SVC(), "auc", TIME),
    (ensemble.RandomForestClassifier(2), "roc_auc", TIME),
    (OnlyCodes(), None, TIME),
]


@pytest.mark.parametrize(
    ("learner", "metric", "roles"),
    FOR_NUMBERS + FOR_CLASSES,
    ids=lambda each: each if isinstance(each, str) else type(each).__name__,
)
def test_the_code_prints_the_headlines_score(rng, tmp_path, capsys, learner, metric, roles):
    frame = untidy(rng).assign(site2=np.arange(80) % 3)
    if any(learner is each[0] and metric is each[1] for each in FOR_CLASSES):
        frame["y"] = np.where(frame.y > 0, "it's high", "low")
    advice = simlib.advise(frame, "y", learner, metric=metric, seed=2, **roles)
    advice.write(tmp_path)
    assert runpy.run_path(tmp_path / "validate.py")["estimate"] == pytest.approx(advice.estimate)
    ends = f"{advice.level:.0%} interval {advice.lower:.6g} to {advice.upper:.6g}"
    assert capsys.readouterr().out == f"{advice.name}: {advice.estimate:.6g} ({ends})\n"


def test_the_scripts_splitter_gives_the_folds_on_file(rng, tmp_path):
    simlib.advise(untidy(rng), "y", **GROUP).write(tmp_path)
    names = runpy.run_path(tmp_path / "validate.py")
    tested = [
        e[1].tolist() for e in names["folds"].split(names["X"], names["y"], names["table"].who)
    ]
    lines = (tmp_path / "folds.txt").read_text().split()
    assert list(map(sorted, tested)) == [
        [at for at, e in enumerate(line) if e == "v"] for line in lines
    ]


def test_the_code_runs_without_files(rng):
    advice = simlib.advise(untidy(rng), "y", pipeline(linear_model.Ridge()), **TIME)
    exec(advice.code, names := {"table": advice.table})
    assert names["estimate"] == pytest.approx(advice.estimate, rel=1e-9)


@pytest.mark.slow  # starts another Python
def test_a_model_of_the_users_own_runs_from_any_folder(rng, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    (home / "my_own_model.py").write_text(
        "from sklearn.linear_model import Ridge\n"
        "class Timid(Ridge):\n"
        "    def predict(self, X): return super().predict(X) / 2\n"
    )
    monkeypatch.syspath_prepend(home)
    model = pipeline(__import__("my_own_model").Timid())
    advice = simlib.advise(untidy(rng), "y", model, **TIME)
    advice.write(tmp_path / "advice")
    del sys.modules["my_own_model"]
    script = (tmp_path / "advice").rename(tmp_path / "moved") / "validate.py"
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path)
    assert f": {advice.estimate:.6g} (" in printed.decode()
