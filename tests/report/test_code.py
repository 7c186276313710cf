"""The code that the report shows runs as pasted, and on other kinds of outcome."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML
from sklearn import datasets, model_selection

import simlib
from simlib.report.atlas import snippets
from tests.support import slow

SCENARIOS = sorted((Path(__file__).parents[2] / "workflow/scenarios").glob("*.yaml"))
CHAPTERS = {
    path.stem: code for path in SCENARIOS if (code := YAML(typ="safe").load(path).get("code"))
}
FRONT = {
    name: getattr(snippets, name)
    for name in ("CLASSES", "NUMBERS", "PLAIN_CLASSES", "PLAIN_NUMBERS")
}


def table(outcome, n=123):
    """Return a frame with a shuffled index, and an outcome that its first columns predict."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n, 4)), rng.permutation(n) + 7, list("abcd"))
    score = X.a + X.b + rng.normal(size=n)
    return X, {
        "numbers": score,
        "skewed numbers": np.exp(score),
        "two codes": (score > 0).astype(int),
        "text labels": (score > 0).map({True: "ill", False: "well"}),
        "several classes": pd.qcut(score, 4, list("wxyz")).astype(str),
        "a rare class": (score.rank() <= 3).map({True: "ill", False: "well"}),
    }[outcome]


def pasted(code):
    exec(code, names := {})
    return SimpleNamespace(**names)


def cases(blocks):
    """A search within each split takes hundreds of scikit-learn's fits."""
    return [slow(code) if "SearchCV" in code else code for code in blocks.values()]


@pytest.mark.parametrize("code", cases(FRONT | CHAPTERS), ids=FRONT | CHAPTERS)
def test_a_block_runs_as_pasted_and_prints_a_score(code, capsys):
    pasted(code)
    printed = capsys.readouterr().out
    assert re.search(r"\d\.\d", printed)
    assert "nan" not in printed.lower()


@pytest.mark.parametrize("classes", [slow(2), 4])
@pytest.mark.parametrize("code", cases(CHAPTERS), ids=CHAPTERS)
def test_a_chapters_code_runs_on_text_labels(code, classes, capsys):
    """Of code that is written for numbers, only our call takes a classifier in their place."""
    own_data, calls = re.split("(?=# With simlib)", code)
    if "Regressor" in own_data:
        own_data = own_data.replace("Regressor", "Classifier")
        calls = calls.partition("# With scikit-learn")[0].replace('"mae"', '"accuracy"')
    exec(own_data, names := {})
    names["y"] = np.array(pd.qcut(names["X"][:, 0], classes, list("wxyz")[:classes]), str)
    exec(calls, names)
    found = names["found"].iloc[0]
    assert 0 <= found.lower < found.estimate < found.upper <= 1
    assert "nan" not in capsys.readouterr().out.lower()


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize(
    "outcome",
    [
        "skewed numbers",
        "several classes",
        "a rare class",
        *map(slow, ["numbers", "two codes", "text labels"]),
    ],
)
def test_scikit_learn_alone_gives_our_score_and_interval(outcome, monkeypatch):
    X, y = table(outcome)
    for loader in ("load_diabetes", "load_breast_cancer"):
        monkeypatch.setattr(datasets, loader, lambda **_: (X, y))
    task = "NUMBERS" if "numbers" in outcome else "CLASSES"
    ours = pasted(FRONT[task]).found.iloc[0]

    own_folds = pasted(FRONT[f"PLAIN_{task}"])
    assert ours.lower < (own_folds.rmse if task == "NUMBERS" else own_folds.p) < ours.upper
    if task == "CLASSES":
        assert all(set(y.iloc[train]) == set(y) for train, _ in own_folds.folds)

    def our_folds(n_splits, n_repeats, random_state):
        folds = list(simlib.splitter().split(X, y))
        assert (len(folds), len(folds[0][1])) == (
            n_splits * n_repeats,
            pytest.approx(len(y) / n_splits, abs=1),
        )
        return SimpleNamespace(split=lambda *_: folds)

    for splitter in ("RepeatedKFold", "RepeatedStratifiedKFold"):
        monkeypatch.setattr(model_selection, splitter, our_folds)
    plain = pasted(FRONT[f"PLAIN_{task}"])
    found = plain.rmse if task == "NUMBERS" else plain.p, plain.lower, plain.upper
    assert found == pytest.approx((ours.estimate, ours.lower, ours.upper), rel=1e-6)
