"""Scenario files as people write them."""

import pytest
from typer.testing import CliRunner

import simlib
from simlib.cli import app
from simlib.scenario.model import load_scenario

PLAIN = {"replicates": "5", "n": "20", "data": "linear", "learners": "ols", "schemes": "loo"}


def text(**changes):
    return "".join(
        f"{key}: {value}\n" for key, value in (PLAIN | changes).items() if value is not None
    )


@pytest.fixture
def write(tmp_path):
    def save(contents, encoding="utf-8"):
        (tmp_path / "mine.yaml").write_bytes(contents.encode(encoding))
        return tmp_path / "mine.yaml"

    return save


def labels(scenario, key):
    return [entry.label for entry in scenario.entries[key]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_yaml_1_2_byte_order_marks_and_crlf(write, encoding):
    learners = "[{kind: ridge, alpha: 1e-3, label: no}, {kind: ols, label: 1.10}]"
    contents = text(learners=learners, title="<b>A & B</b> {x} $5 é").replace("\n", "\r\n")
    scenario = load_scenario(write(contents, encoding))
    assert scenario.entries["learner"][0].kind.alpha == 0.001
    assert labels(scenario, "learner") == ["no", "1.10"]
    assert scenario.title == "<b>A & B</b> {x} $5 é"


def test_letter_case_does_not_matter(write):
    shouted = load_scenario(
        write(text(schemes=None, Schemes="[{Kind: KFold, Folds: 5, Interval: Wald}, LOO]"))
    )
    assert labels(shouted, "scheme") == ["kfold(interval=wald, folds=5)", "loo"]


@pytest.mark.parametrize(
    ("contents", "parts"),
    [
        (text() + "n: 30\n", ["'n' is given twice", "30", "line 6"]),
        (text(schemes="{kind: kfold, fold: 5}"), ["'fold'", "5", "'folds'"]),
        (text(schemes="{kind: kflod}"), ["'kflod'", "'kfold'"]),
        (
            text(schemes="{kind: holdout, test_fraction: 20}"),
            ["test_fraction", "20", "less than 1"],
        ),
        (text(schemes="{kind: holdout, test_fraction: 0,2}"), ["'2'", "decimals"]),
        (text(learners="[ols, lda]"), ["'lda' is for classification", "'linear'"]),
        (text(metrics="brier"), ["'brier' is for classification"]),
        (text(learners="kfold"), ["belongs under schemes"]),
        (text(learners="{kind: knn, neighbors: true}"), ["neighbors", "true"]),
        (text(learners="[{ridge: {alpha: 2}}]"), ["kind: ridge"]),
        (text(learners="[ols, ols]"), ["'ols' is there twice"]),
        (text(learners="[]"), ["learners", "nothing"]),
        (text(learners=None), ["'learners' is required"]),
        (text(replicate="3"), ["'replicate'", "'replicates'"]),
        (text(n="1,000"), ["n: '1,000'"]),
        (text(n="[20, 20]"), ["twice"]),
        (text(n="10000000", data="{kind: linear, features: 500}"), ["limit"]),
        (
            text(
                n=str(list(range(10, 400))), learners=f"{{kind: ridge, alpha: {list(range(400))}}}"
            ),
            ["156,000 cells"],
        ),
        (text(schemes="{kind: kfold, folds: []}"), ["folds", "empty"]),
        (text(schemes="{kind: kfold, folds: 21}"), ["no cell", "21 folds"]),
        (text(schemes="{kind: kfold, stratified: true}"), ["needs classes"]),
        (text(data="{kind: linear, noise_sd: .nan}"), ["noise_sd", "finite"]),
        (text(data="{kind: linear, features: 1, coefficients: [1, 2]}"), ["2 are given for 1"]),
        (text(data="{kind: linear, signal: 1, coefficients: [1]}"), ["not both"]),
        (text(data="{kind: linear, correlation: -0.5}"), ["too negative"]),
        (text(learners="{kind: sklearn, estimator: sklearn.svm.SVRR}"), ["SVRR", "'SVR'"]),
        (
            text(learners="{kind: sklearn, estimator: sklearn.svm.SVR, params: {gama: 1}}"),
            ["'gamma'"],
        ),
        (
            text(learners="{kind: sklearn, estimator: sklearn.svm.SVR, params: {C: -1}}"),
            ["'C'", "-1"],
        ),
        (text(learners="{kind: sklearn, estimator: os.system}"), ["not a scikit-learn"]),
        (
            text(
                data="logistic",
                metrics="brier",
                learners="{kind: sklearn, estimator: sklearn.svm.LinearSVC}",
            ),
            ["probabilities"],
        ),
        (text(plugins="[gone.py]"), ["gone.py"]),
        (text(title="Folds: how many?"), ["line 6", "quote"]),
        (text(schemes="\n\t- loo"), ["line 6", "tab"]),
        ("", ["mapping"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_bad_scenario_gets_one_line_that_names_the_cause(write, contents, parts):
    outcome = CliRunner().invoke(app, ["check", str(write(contents))])
    assert isinstance(outcome.exception, SystemExit)
    assert outcome.exit_code == 1
    [line] = outcome.stderr.splitlines()
    assert all(part in line for part in ["mine.yaml", *parts]), line


def test_sweeps_multiply_and_become_columns(write):
    data = "{kind: linear, coefficients: [[1], [1, 2]], label: mine}"
    schemes = "[{kind: kfold, folds: [2, 4], repeats: [1, 3]}, {kind: kfold, folds: 5}, loo]"
    summary = simlib.run(write(text(data=data, schemes=schemes))).summary
    assert summary.data.unique().tolist() == ["mine(coefficients=[1])", "mine(coefficients=[1, 2])"]
    assert summary.folds[:6].fillna(0).tolist() == [2, 2, 4, 4, 5, 0]
    assert summary.fits[:6].tolist() == [2, 6, 4, 12, 5, 20]


def test_an_estimators_list_is_a_sweep_unless_it_takes_a_list(write):
    params = "{alpha: [1, 2], hidden_layer_sizes: [3, 3]}"
    learner = f"{{kind: sklearn, estimator: sklearn.neural_network.MLPRegressor, params: {params}}}"
    entries = load_scenario(write(text(learners=learner))).entries["learner"]
    assert [entry.swept for entry in entries] == [{"alpha": 1}, {"alpha": 2}]


def test_too_many_folds_in_part_of_a_sweep_is_listed_and_the_rest_runs(write):
    result = simlib.run(write(text(n="[10, 30]", schemes="{kind: kfold, folds: [5, 20]}")))
    assert result.summary[["n", "folds"]].to_numpy().tolist() == [[10, 5], [30, 5], [30, 20]]
    assert result.not_applicable[["n", "scheme"]].to_numpy().tolist() == [[10, "kfold(folds=20)"]]


def test_both_tasks_in_one_scenario(write):
    summary = simlib.run(write(text(data="[linear, logistic]", learners="[ols, lda, knn]"))).summary
    assert (summary.learner + " " + summary.metric).tolist() == [
        "ols mse",
        "knn mse",
        "lda error_rate",
        "knn error_rate",
    ]
