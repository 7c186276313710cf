import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from typer.testing import CliRunner

import simlib
from simlib.cli import app


@pytest.fixture
def scenario(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "{n: [20, 30], replicates: 9, data: linear, learners: [ols, ridge], schemes: [kfold, loo]}"
    )
    return path


def test_the_export_is_enough_to_recompute_the_stored_estimate(scenario, tmp_path):
    options = ["--replicate", "7", "--n", "30", "--learner", "ridge", "--out", str(tmp_path)]
    assert CliRunner().invoke(app, ["replay", str(scenario), *options]).exit_code == 0
    data, folds, predictions = (
        pd.read_csv(tmp_path / f"{name}.csv") for name in ("data", "folds", "predictions")
    )
    X = data.filter(regex="^x")
    for (scheme, split), rows in folds.groupby(["scheme", "split"]):
        train = ~data.row.isin(rows.row[rows.train_weight == 0])
        stored = predictions[(predictions.scheme == scheme) & (predictions.split == split)]
        np.testing.assert_allclose(
            stored.prediction, Ridge().fit(X[train], data.y[train]).predict(X.iloc[stored.row])
        )
    losses = ((predictions.y - predictions.prediction) ** 2).groupby(predictions.scheme).mean()
    expected = simlib.run(scenario).replicates_of(n=30, learner="ridge", replicate=7)
    np.testing.assert_allclose(losses, expected.estimate)


def test_an_unknown_label_is_named(scenario):
    assert (
        "Did you mean 'ridge'?"
        in CliRunner().invoke(app, ["replay", str(scenario), "--learner", "rige"]).stderr
    )
