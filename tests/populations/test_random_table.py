"""A random table is what its recipe says, and R's tables serve as populations."""

import numpy as np
import pytest
from scipy import stats

import simlib
from simlib.populations import r_tables
from simlib.sampling.streams import Streams
from tests.support import kind, slow

ROWS = 20_000


def table(number, outcome="regression"):
    return kind("data", {"kind": "random_table", "number": number, "outcome": outcome})


def draw(population, key="rows"):
    data = population.datasets(ROWS, Streams(key, range(1)))
    return data.X[0], data.y[0]


def test_a_number_gives_one_population_and_another_number_another():
    first, again, other = (draw(table(number)) for number in (3, 3, 4))
    assert np.array_equal(first[0], again[0])
    assert np.array_equal(first[1], again[1])
    assert not np.allclose(first[1], other[1])


@pytest.mark.parametrize("number", range(1, 9))
def test_features_are_standardised_and_indicators_take_two_values(number):
    population = table(number)
    X, _ = draw(population)
    recipe = population.recipe
    assert X.shape[1] == recipe.features
    assert np.abs(X.mean(axis=0)).max() < 5 / ROWS**0.5
    assert 0.75 < X.std(axis=0).min() < X.std(axis=0).max() < 1.15
    indicators = sum(len(np.unique(column)) == 2 for column in X.T)
    assert indicators == min(round(recipe.indicators * recipe.features), recipe.features - 1)


@pytest.mark.parametrize("number", range(1, 9))
def test_classes_have_the_recipes_balance(number):
    population = table(number, "classification")
    shares = np.geomspace(1, population.recipe.balance, population.recipe.classes)
    seen = np.bincount(draw(population)[1]) / ROWS
    # The intercepts were set on 4,000 other rows.
    assert seen == pytest.approx(shares / shares.sum(), abs=4 * (0.25 / 4000 + 0.25 / ROWS) ** 0.5)


def test_recipes_span_what_the_docs_say():
    recipes = [table(number, "classification").recipe for number in range(100)]
    assert max(each.features for each in recipes) > 100
    assert {each.classes for each in recipes} == {2, 3, 4, 5, 6}
    assert 60 < sum(each.noise_df is not None for each in recipes) < 90


@pytest.mark.parametrize("outcome", [slow("regression"), "classification"])
def test_a_kept_holdout_has_no_bias_where_a_refitted_one_has(outcome):
    """So the sampled truth agrees with drawn rows, too."""
    half = {"kind": "holdout", "test_fraction": 0.5}
    summary = simlib.run(
        {
            "n": 40,
            "replicates": 600,
            "data": {"kind": "random_table", "number": 6, "outcome": outcome},
            "learners": "knn",
            "schemes": [half, half | {"refit": False}],
        }
    ).summary
    refitted, kept = summary.to_dict("records")
    assert abs(kept["bias"]) < 3 * kept["bias_mcse"]
    assert kept["truth"] - refitted["truth"] > 3 * kept["truth_mcse"]


def test_an_r_table_has_its_usual_target_rescaled():
    rows = kind("data", {"kind": "table", "rdataset": "crch/RainIbk", "target_sd": 2}).rows
    rain = r_tables.load("crch/RainIbk").rain
    assert rows.y.std() == pytest.approx(2)
    assert stats.pearsonr(rows.y, rain).statistic == pytest.approx(1)


def test_an_unknown_r_table_is_named():
    with pytest.raises(simlib.InputError, match="no table 'MASS/Bostn'"):
        kind("data", {"kind": "table", "rdataset": "MASS/Bostn", "target": "medv"})
