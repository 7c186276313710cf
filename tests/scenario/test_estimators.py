"""scikit-learn's estimators, pipelines and steps as a scenario writes them."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

import simlib
from simlib.scenario.catalog import Catalog
from simlib.scenario.entries import expand

FOLDS = KFold(4)


def entries(estimator, **params):
    return expand(
        "learners", {"kind": "sklearn", "estimator": estimator, "params": params}, Catalog()
    )


def values(name, estimator, **params):
    return [each.kind.template.get_params()[name] for each in entries(estimator, **params)]


def test_a_list_is_a_sweep_or_a_value_or_a_question():
    kernel, network = "sklearn.kernel_ridge.KernelRidge", "sklearn.neural_network.MLPRegressor"
    assert values("alpha", "sklearn.linear_model.Ridge", alpha=[1, 2]) == [1, 2]
    assert values("alphas", "sklearn.linear_model.RidgeCV", alphas=[1, 2]) == [(1, 2)]
    assert values("hidden_layer_sizes", network, hidden_layer_sizes=[[1], [2, 3]]) == [(1,), (2, 3)]
    assert values("num_leaves", "lightgbm.LGBMRegressor", num_leaves=[4, 8]) == [4, 8]
    assert values("alpha", kernel, alpha=[0.1, 1, 10]) == [0.1, 1, 10]
    either = "sklearn.linear_model.LassoCV"
    assert values("alphas", either, alphas=[0.1, 1]) == [[0.1, 1]]
    with pytest.raises(simlib.InputError, match=r"\{sweep: \[5, 10\]\} for a cell each"):
        entries(either, alphas=[5, 10])
    assert values("alphas", either, alphas={"sweep": [5, 10]}) == [5, 10]
    assert values("alphas", either, alphas={"list": [5, 10]}) == [[5, 10]]
    model = make_pipeline(PCA(), LogisticRegression())
    assert values("logisticregression__C", model, logisticregression__C=[0.1, 1]) == [0.1, 1]


def test_a_pipeline_in_yaml_is_the_one_in_python(rng, tmp_path):
    (path := tmp_path / "s.yaml").write_text("""
n: 30
replicates: 2
data: linear
schemes: holdout
learners:
  kind: pipeline
  steps:
    - {estimator: sklearn.preprocessing.MinMaxScaler, params: {feature_range: [-1, 1]}}
    - estimator: sklearn.feature_selection.SelectKBest
      params: {score_func: {function: sklearn.feature_selection.f_regression}, k: [1, 3]}
    - estimator: sklearn.model_selection.GridSearchCV
      params:
        estimator: {estimator: sklearn.linear_model.Ridge}
        param_grid: {alpha: [0.1, 10]}
        cv: {estimator: sklearn.model_selection.KFold, params: {n_splits: 2}}
""")
    written = simlib.run(path)
    search = GridSearchCV(Ridge(), {"alpha": [0.1, 10]}, cv=KFold(2))
    models = [
        make_pipeline(MinMaxScaler((-1, 1)), SelectKBest(f_regression, k=k), search) for k in (1, 3)
    ]
    made = simlib.run({"n": 30, "data": "linear", "schemes": "holdout", "learners": models}, 2)
    assert written.summary.k.tolist() == [1, 3]
    assert written.replicates.estimate.equals(made.replicates.estimate)


@pytest.mark.parametrize("step", [PCA(2), SMOTE(random_state=0)], ids=str)
def test_a_step_inside_each_split_or_before_splitting(step, rng):
    X = rng.normal(size=(80, 4))
    y, last = np.where(rng.random(80) < 0.25, "rare", "usual"), KNeighborsClassifier()
    rows, labels = (
        step.fit_resample(X, y) if isinstance(step, SMOTE) else (step.fit_transform(X), y)
    )
    expected = [
        np.mean(cross_val_predict(make_pipeline(step, last), X, y, cv=FOLDS) != y),
        np.mean(cross_val_predict(last, rows, labels, cv=FOLDS) != labels),
    ]
    learner = {"kind": "transformed", "step": step, "learner": "knn", "when": ["inside", "before"]}
    assert simlib.estimate(X, y, learner, FOLDS).estimate.tolist() == expected


def test_oversampling_before_splitting_flatters_and_leaves_the_truth_as_it_is():
    step = "imblearn.over_sampling.RandomOverSampler"
    learner = {"kind": "transformed", "step": step, "when": ["inside", "before"]}
    scenario = {
        "n": 60,
        "data": {"kind": "gaussian_classes", "classes": 3},
        "schemes": {"kind": "kfold", "folds": 3},
    }
    result = simlib.run(
        scenario | {"learners": learner | {"learner": {"kind": "knn", "neighbors": 1}}}, 30
    )
    inside, before = result.summary.itertuples()
    assert inside.truth == before.truth
    assert before.train_rows > inside.train_rows == 40
    assert before.estimate < inside.estimate - 0.03


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"kind": "pipeline", "steps": ["sklearn.decomposition.PCA"]}, "neither a regressor"),
        ({"kind": "pipeline", "steps": [{"class": "x"}]}, "must be {estimator"),
        ({"kind": "pipeline", "steps": ["sklearn.svm.SVX"]}, "Did you mean"),
        ({"kind": "transformed", "step": "sklearn.svm.SVC", "learner": "ols"}, "neither a transf"),
    ],
)
def test_bad_input(written, message):
    with pytest.raises(simlib.InputError, match=message):
        expand("learners", written, Catalog())
