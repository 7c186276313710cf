"""Goals: the rows that they need against theory, what the report says, and bad input."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import approx_fprime, brentq

import simlib
from simlib.pipeline.jobs import packed
from simlib.pipeline.overview import scenario_as_text
from simlib.pipeline.plan import ScenarioPlan
from simlib.pipeline.steps import planned
from simlib.report.evidence import Evidence
from simlib.report.prose import prose
from simlib.scenario.model import load_scenario
from tests.support import slow

DOCS = Path(__file__).parents[1] / "docs"
EXAMPLE = DOCS / "examples/planned-study.yaml"
WITHIN = {
    "n": [80, 160, 320],
    "data": {"kind": "linear", "features": 1, "signal": 0},
    "learners": "baseline",
    "schemes": "loo",
    "goals": {"within": 0.17, "assurance": 0.9},
}
TRUTH = {
    "n": [40, 80, 160],
    "data": {"kind": "linear", "features": 5},
    "learners": {"kind": "ols", "intercept": False},
    "schemes": "holdout",
    "goals": {"truth": 1.07, "assurance": 0.8},
}
# The outcome's variance is 2, so this is the same goal for a metric of which more is better.
SCORE = TRUTH | {"metrics": "r2", "goals": {"truth": 1 - 1.07 / 2, "assurance": 0.8}}
FIRST, SECOND = ({"kind": "restricted", "learner": "ols", "columns": [each]} for each in (1, 2))
POWER = {
    "n": [200, 400],
    "data": {"kind": "linear", "coefficients": [1, 0.7]},
    "learners": {"kind": "difference", "first": FIRST, "second": SECOND},
    "schemes": {"kind": "kfold", "interval": "wald"},
    "goals": {"power": 0.8},
}


def share_within(n):
    """The estimate is n χ²(n - 1) / (n - 1)², and the truth is an independent 1 + χ²(1) / n."""
    truth = 1 + stats.chi2.ppf((np.arange(500) + 0.5) / 500, 1) / n
    estimate = stats.chi2(n - 1, scale=n / (n - 1) ** 2)
    return np.mean(estimate.cdf(truth + 0.17) - estimate.cdf(truth - 0.17))


def share_good(n):
    """The coefficients' squared error is χ²(p) / χ²(n - p + 1)."""
    return stats.f.cdf(0.07 * (n - 4) / 5, 5, n - 4)


@cache
def powers():
    """Those of a z test on 1 to 300 rows' differences in squared error, by a plain simulation."""
    first, second, noise = np.random.default_rng(0).normal(size=(3, 10_000, 300))
    gaps, n = (0.7 * second + noise) ** 2 - (first + noise) ** 2, np.arange(1, 301)
    mean = gaps.cumsum(axis=1) / n
    variance = (gaps**2).cumsum(axis=1) / n - mean**2
    return np.mean(n * mean**2 > 1.96**2 * variance, axis=0)


KNOWN = {
    "within": (WITHIN, lambda n: share_within(n) - 0.9),
    "truth": (TRUTH, lambda n: share_good(n) - 0.8),
    "score": (SCORE, lambda n: share_good(n) - 0.8),
    "power": (POWER, lambda n: np.interp(n, np.arange(1, 301), powers()) - 0.8),
    "close sizes": (WITHIN | {"n": list(range(150, 231, 20))}, lambda n: share_within(n) - 0.9),
}


def run(scenario, replicates=400, **changes):
    return simlib.run(scenario | {"resplit_every": 0} | changes, replicates)


def words(result):
    return " ".join(getattr(each, "text", "") for each in prose(Evidence(result)))


@pytest.mark.parametrize("name", KNOWN)
def test_n_is_what_another_method_gives(name):
    scenario, gap = KNOWN[name]
    [row] = run(scenario, 4000).needed.itertuples()
    assert row.n_mcse < 0.03 * row.n
    assert row.n == pytest.approx(brentq(gap, 20, 2000), abs=4 * row.n_mcse)


@pytest.mark.parametrize(
    "scenario", [WITHIN, slow(TRUTH), slow(POWER)], ids=["within", "truth", "power"]
)
def test_the_error_of_n_is_its_spread_over_seeds(scenario):
    seeds = 40
    found = pd.concat(run(scenario, 200, seed=seed).needed for seed in range(seeds))
    ratio = found.n.std() / np.sqrt(np.mean(found.n_mcse**2))
    assert abs(np.log(ratio)) < 3 / np.sqrt(2 * seeds)


def test_the_error_of_n_for_a_power_follows_the_delta_method():
    def crossing(power):
        return np.interp(stats.norm.ppf(0.8), stats.norm.ppf(power), np.sqrt([100, 400])) ** 2

    result = run(POWER, n=[100, 400])
    rows = result.replicates
    power = ((rows.p_value < 0.05).groupby(rows.n).sum().to_numpy() + 0.5) / 401
    errors = approx_fprime(power, crossing) * np.sqrt(power * (1 - power) / 400)
    assert result.needed.n_mcse.item() == pytest.approx(np.linalg.norm(errors), rel=1e-3)


@pytest.mark.parametrize(("sizes", "status"), [([20, 40], "above"), ([600, 900], "below")])
def test_the_size_to_add_brackets_the_goal(sizes, status):
    result = run(WITHIN, n=sizes)
    [row] = result.needed.itertuples()
    assert (row.status, np.isnan(row.n)) == (status, True)
    assert f"add {row.add:.0f} to n" in words(result)
    assert run(WITHIN, n=[*sizes, int(row.add)]).needed.status.item() == "found"


def test_one_size_or_a_wide_bracket_asks_for_another_size():
    assert run(WITHIN, n=50).needed["add"].item() > 50
    assert 120 < run(WITHIN, n=[20, 1000]).needed["add"].item() < 300


def test_few_replicates_give_no_error():
    result = run(WITHIN, 30, n=[40, 800])
    assert np.isnan(result.needed.n_mcse.item())
    assert "you need roughly" in words(result)


def test_a_replicate_that_fails_misses_the_goal():
    """AUC is undefined on a test set without an event. Any other estimate is within 1."""
    rare = {"kind": "logistic", "features": 1, "auc": 0.5, "prevalence": 0.1}
    goal = {"within": 1, "assurance": 0.8}
    result = run(TRUTH, n=[50, 100], data=rare, learners="baseline", metrics="auc", goals=goal)
    [row] = result.needed.itertuples()
    assert row.n == pytest.approx(5 * np.log(0.2) / np.log(0.9), abs=4 * row.n_mcse)


def test_no_size_beats_the_best_auc():
    data, goal = {"kind": "logistic", "auc": 0.7}, {"truth": 0.75, "assurance": 0.8}
    result = run(TRUTH, 40, data=data, learners="lda", metrics="auc", goals=goal)
    assert result.needed.status.item() == "unreachable"
    assert "Sizes to add" not in result._repr_html_()


def test_a_goal_has_a_row_for_each_curve_that_it_suits():
    goals = [{"power": 0.8}, {"truth": 1.5, "assurance": 0.5, "metric": "mse"}]
    learners, schemes = [POWER["learners"], "ols"], ["kfold", "recommended"]
    result = run(POWER, 20, goals=goals, learners=learners, schemes=schemes, metrics=["mse", "mae"])
    assert result.needed[["goal", "scheme", "metric"]].to_numpy().tolist() == [
        [1, "recommended", "mse"],
        [1, "recommended", "mae"],
        [2, "kfold", "mse"],
        [2, "recommended", "mse"],
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"goals": [0.05]}, "goal 1: write it as a mapping"),
        ({"goals": {"withn": 0.1}}, "unknown key 'withn'.*within"),
        ({"goals": {"within": 0.1, "truth": 1, "assurance": 0.9}}, "exactly one"),
        ({"goals": {"within": 0.1}}, "add `assurance`"),
        ({"goals": {"within": 0, "assurance": 0.9}}, "within: 0 is not valid"),
        ({"goals": {"within": 0.1, "assurance": 90}}, "assurance: 90 is not valid"),
        ({"goals": {"within": 0.1, "assurance": 0.9, "metric": "auc"}}, "no metric is 'auc'"),
        ({"goals": {"power": 0.8, "assurance": 0.9}}, "takes no `assurance`"),
        ({"learners": "ols"}, "`power` needs a learner of the kind `difference`"),
        ({"schemes": ["kfold", "bootstrap"]}, "needs a scheme with an interval"),
        ({"goals": {"truth": 1, "assurance": 0.9}}, "not for a `difference`"),
        (TRUTH | {"goals": {"truth": -1, "assurance": 0.9}}, "not inside the range of mse"),
        ({"replicates": [100]}, "one for each size"),
        ({"replicates": {200: 100, 300: 100}}, "one for each size"),
        ({"replicates": [100, 0]}, "replicates: 0 is not valid"),
    ],
)
def test_bad_input_is_refused_before_any_work(changes, message):
    with pytest.raises(simlib.InputError, match=message):
        load_scenario(POWER | changes)


@pytest.mark.parametrize("counts", [[30, 20, 10], {320: 10, 80: 30, 160: 20}], ids=str)
def test_replicates_may_differ_by_size(counts):
    scenario = WITHIN | {"replicates": counts}
    found, whole = simlib.run(scenario), simlib.run(scenario, 30)
    assert found.summary.replicates.tolist() == [30, 20, 10]
    rows = whole.replicates
    kept = rows[rows.replicate < rows.n.map({80: 30, 160: 20, 320: 10})]
    assert found.replicates.estimate.tolist() == kept.estimate.tolist()


def test_jobs_and_check_follow_the_replicates_of_each_size(tmp_path, monkeypatch):
    monkeypatch.setattr("simlib.files.reads.watch", lambda: None)  # its hooks cannot be removed
    path = tmp_path / "sizes.yaml"
    path.write_text(
        "{n: [20, 21], replicates: [900, 100], data: sine, learners: ols, schemes: loo}"
    )
    plan, _ = planned(*ScenarioPlan(path, None, tmp_path, tmp_path).arguments)
    assert [len(block.replicates) for job in packed(plan.scenario) for block in job] == [900, 100]
    shown = scenario_as_text(plan.scenario)
    assert "100 to 900 replicates, 20,100 fits" in shown
    assert "time by n: 90% for 20; 10% for 21" in shown


def test_the_example_of_the_docs_is_valid():
    assert EXAMPLE.read_text() in (DOCS / "goals.md").read_text()
    assert load_scenario(EXAMPLE).goals


@pytest.mark.slow  # 200 replicates of cross-validated logistic regression at each size
def test_the_docs_quote_the_rows_that_their_example_needs():
    needed = simlib.run(EXAMPLE, 200).needed
    quoted = [int(n) for n in re.findall(r"you need (\d+)", (DOCS / "goals.md").read_text())]
    assert (abs(needed.n - quoted) < 4 * needed.n_mcse).all()


def test_the_report_and_the_stored_tables_have_the_answer(tmp_path):
    result = run(WITHIN)
    report = result.write(tmp_path).with_name("README.md").read_text()
    answer = re.search(r"^> For an estimate of .* within 0.17 .*? you need (\d+)", report, re.M)
    assert int(answer[1]) == pytest.approx(result.needed.n[0], abs=result.needed.n_mcse[0])
    assert re.search(r"figures/\S+", report)[0].endswith("goals.png)")
    folder = tmp_path / "results/scenario"
    assert pd.read_csv(folder / "needed.csv").n.equals(result.needed.n)
    assert simlib.load(folder).needed.equals(result.needed)
