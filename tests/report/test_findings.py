"""Computed sentences, from tables with planted effects."""

import re
from typing import get_args

import numpy as np
import pytest

import simlib
from simlib.report import focus
from simlib.report.caveats import caveats
from simlib.report.chapter import cell_table
from simlib.report.evidence import Evidence
from simlib.report.findings.best_learner import true_errors
from simlib.report.findings.best_scheme import closest
from simlib.report.findings.differences import better_learners
from simlib.report.focus import FOCUSES
from simlib.report.measured import Measured
from simlib.report.prose import prose
from simlib.report.wording import number
from simlib.scenario.model import Focus
from tests.report.planted import planted


def findings(result):
    return focus.findings(Evidence(result))


def plain(text):
    """Drop the Monte Carlo errors."""
    return re.sub(r" \(±.*?\)", "", text)


@pytest.mark.parametrize("order", [1, -1])
def test_the_largest_gap_leads_and_the_winner_follows(order):
    worst, best = ["2-fold", "leave-one-out"][::order]
    assert re.fullmatch(
        rf"The least accurate scheme is {worst}. By RMSE, it is (3.9|4.0|4.1)\d times as far from "
        rf"the truth as {best}. The most accurate is {best}.",
        plain(findings(planted([0.4, 0.2, 0.1][::order]))[0]),
    )


def test_a_clear_gain_under_five_percent_is_a_tie():
    result = planted([0.8, 0.1, 0.01], shared=0.4)
    ratio = Evidence(result).settings[0].ratio("kfold(folds=10)", "loo")
    assert 1 + 3 * ratio.mcse < ratio.value < 1.05
    assert findings(result)[0].endswith(
        "The most accurate are leave-one-out and 10-fold, whose RMSEs are about the same "
        "(within 5%)."
    )
    assert "matters little" in findings(planted([0.01] * 3, shared=0.4))[0]


def test_a_setting_in_which_the_winner_loses_is_named():
    first = findings(planted([[0.4, 0.2, 0.1], [0.4, 0.2, 0.1], [0.4, 0.2, 0.3]]))[0]
    assert first.endswith(
        "overall is leave-one-out. But 10-fold is closer than leave-one-out at n = 200."
    )


@pytest.mark.parametrize(
    ("loo", "phrase"),
    [(0.1, "closer to the truth"), (0.2, "about as close"), (0.3, "farther from the truth")],
)
def test_the_effect_of_more_folds(loo, phrase):
    first = findings(planted([0.4, 0.2, loo], focus="folds"))[0]
    assert first.startswith(f"Compared with 10-fold, leave-one-out is {phrase}. Its RMSE divided")


def test_the_same_gap_is_neither_a_finding_nor_a_tie_with_few_replicates():
    assert "most accurate is leave-one-out" in findings(planted([0.4, 0.22, 0.2]))[0]
    assert "cannot tell which of" in findings(planted([0.4, 0.22, 0.2], replicates=30))[0]


def test_a_bias_that_all_schemes_share_leads():
    first = findings(planted([0.01] * 3, (-0.4,) * 3, shared=0.1))[0]
    assert re.match(r"On average, \S+ understates the true error by (39|40)", first)


@pytest.mark.parametrize("failing", [0, 96])
def test_four_usable_replicates_are_too_few_to_tell(failing):
    result = planted([0.01] * 3, (0.3, 0, 0), replicates=4 + failing, failing=failing)
    for name in FOCUSES:
        result.record["focus"] = name
        [text] = findings(result)
        assert "too few usable replicates to tell" in text


def test_many_settings_are_counted_and_their_range_is_named():
    sds = [[1, 0.2, loo] for loo in (0.15, 0.1, 0.4, 0.17, 0.16)]
    assert re.fullmatch(
        r"Compared with 10-fold, leave-one-out is less variable in 4 of 5 settings, and more "
        r"variable in 1. Its SD .* ranges from 0.(49|5)\d* at n = 100 to (1.9|2.0)\d at n = 200.",
        plain(findings(planted(sds, focus="variance"))[0]),
    )


def test_each_of_a_few_settings_is_named():
    result = planted([[0.5, 0.4, 0.8], [0.5, 0.1, 0.05]], (0.2, 0, 0), focus="folds")
    text = plain(" ".join(findings(result)))
    for pattern in [
        r"that of 10-fold is (1.9|2.0)\d at n = 50, and 0.(49|5)\d* at n = 100",
        r"the truth is (39|40)\S*% at n = 50, and (9|10)\S*% at n = 100",
        r"2-fold overstates the true error in both settings",
    ]:
        assert re.search(pattern, text), text


def test_a_sweep_of_n_with_a_test_leads_with_the_trend_of_its_power():
    learner = {"kind": "difference", "first": "ols", "second": "baseline"}
    scenario = {"n": [20, 30, 50, 80, 200], "data": {"kind": "linear", "noise_sd": 2}}
    result = simlib.run(scenario | {"learners": learner, "schemes": "recommended"}, 200)
    first = plain(findings(result)[0])
    ends = re.search(r"power .* rises from (\S+)% at n = 20 to (\S+)% at n = 200", first).groups()
    rates = 100 * result.summary.rejection_rate.iloc[[0, -1]]
    assert list(map(float, ends)) == pytest.approx(rates.tolist(), abs=0.51)


@pytest.mark.parametrize(
    ("rate", "count", "verdict"),
    [(0.93, 10**5, "is adequate"), (0.92, 10**5, "is too low"), (0.92, 100, "More replicates")],
)
def test_coverage_is_judged_by_the_yardstick(rate, count, verdict):
    result = planted([0.1] * 3, replicates=20, focus="coverage")
    result.summary[["coverage", "coverage_mcse", "paired_count"]] = rate, 0.01, count
    first, second, *_ = findings(result)
    assert verdict in first
    assert second.endswith(f"intervals that contain the truth is {100 * rate:.0f}% (±1).")


def test_the_settings_and_the_default_positive_class_are_named(tmp_path):
    rows = [f"{i % 7},{'sick' if i % 3 else 'healthy'}" for i in range(300)]
    (tmp_path / "own.csv").write_text("\n".join(["x,y", *rows]))
    data = {"kind": "table", "file": str(tmp_path / "own.csv"), "target": "y", "label": "ward"}
    metrics = ["recall", {"kind": "f1", "positive": "healthy"}, "error_rate"]
    scenario = {"n": 30, "data": data, "learners": "lda", "schemes": "holdout", "metrics": metrics}
    evidence = Evidence(simlib.run(scenario, 10))
    assert "The learner is LDA. The population is ward." in prose(evidence)[1].text
    [note] = [each for each in caveats(evidence) if "the positive class is" in each]
    assert note.startswith("For recall on ward, the positive class is “sick”.")


@pytest.mark.parametrize("noise_sd", [1e-4, 1, 1e7])
def test_rounding_error_is_no_finding_in_any_units(noise_sd):
    same = ["ols", {"kind": "ridge", "alpha": 1e-12}]
    data = {"kind": "linear", "noise_sd": noise_sd}
    scenario = {"n": 40, "data": data, "schemes": ["loo", {"kind": "kfold", "folds": 40}]}
    learners = [*same, {"kind": "difference", "first": same[0], "second": same[1]}]
    evidence = Evidence(simlib.run(scenario | {"learners": learners}, 500))
    assert "does not clearly differ" in true_errors(evidence)[0]
    assert "neither is clearly better" in better_learners(evidence)[0]
    assert not re.search("least accurate|closer", closest(evidence)[0])
    assert not evidence.measured(evidence.settings[-1].first, "bias").side()


def test_a_real_difference_in_small_units_is_a_finding():
    data = {"kind": "linear", "noise_sd": 1e-5}
    scenario = {"n": 20, "data": data, "learners": "ols", "schemes": "resubstitution"}
    assert "understates" in findings(simlib.run(scenario | {"focus": "bias"}, 200))[0]


@pytest.mark.parametrize("order", [("baseline", "lda"), ("lda", "baseline")])
@pytest.mark.parametrize("metric", ["auc", "brier"])
def test_a_difference_names_the_better_learner(metric, order):
    learner = {"kind": "difference", "first": order[0], "second": order[1]}
    scenario = {"n": 100, "data": "logistic", "learners": learner, "schemes": "holdout"}
    claim = {"verdict": "They differ.", "when": "abs(truth()) > 0"}
    result = simlib.run(scenario | {"metrics": metric, "claims": claim}, 40)
    assert (result.summary.truth[0] > 0) == ((order[0] == "lda") == (metric == "auc"))
    text = " ".join(each.text for each in prose(Evidence(result)))
    assert "On new data, LDA is better." in text
    assert "loss minus" not in result.record["entries"]["learner"][0]["purpose"]


def test_a_labelled_difference_counts_the_settings_that_each_learner_wins():
    learner = {"kind": "difference", "first": "ols", "second": "baseline", "label": "gain"}
    scenario = {"n": [8, 50, 60, 70, 80], "data": {"kind": "linear", "features": 5}}
    result = simlib.run(scenario | {"learners": learner, "schemes": "resubstitution"}, 2000)
    [text] = better_learners(Evidence(result))
    assert "least squares is better in 4 of 5 settings, and baseline is better in 1." in text


@pytest.mark.parametrize(("bias", "verb"), [(0.3, "overstates"), (-0.3, "understates")])
def test_bias(bias, verb):
    sentence = findings(planted([0.01] * 3, (bias, 0, 0), focus="bias"))[0]
    size, error = re.search(
        rf"2-fold {verb} the true error by (.+?)% \(±(.+?)\)", sentence
    ).groups()
    assert float(size) == pytest.approx(30, abs=4 * float(error))


def test_a_clear_bias_under_five_percent_is_small():
    assert findings(planted([0.01] * 3, (0.04, 0, 0), focus="bias"))[0] == (
        "The bias is small (under 5% of the true error) for 2-fold, 10-fold and leave-one-out."
    )
    assert "no clear bias" in findings(planted([1] * 3, replicates=20, focus="bias"))[0]


def test_the_bias_of_the_training_error_is_not_denied():
    schemes = ["resubstitution", "kfold", "loo"]
    first, second, *_ = findings(planted([0.1] * 3, (-0.2, 0, 0), schemes=schemes, focus="bias"))
    assert first.startswith("On average, the training error understates the true error")
    assert second.endswith("for 10-fold and leave-one-out.")


@pytest.mark.parametrize(
    ("value", "mcse", "text"),
    [
        (0.2134, 0.021, "0.21 (±0.02)"),
        (-1234.5, 40, "−1,234 (±40)"),
        (-1e-4, 0.01, "0.00 (±0.01)"),
        (2 / 3, 0, "0.667"),
        (np.nan, 1, "–"),
    ],
)
def test_a_number_shows_the_digits_that_its_error_supports(value, mcse, text):
    assert number(Measured(value, mcse)) == text


def test_coverage_and_type_i_error_name_the_method_that_fails():
    schemes = [{"kind": "kfold", "folds": 5, "repeats": 20, "interval": "fold_t", "label": "naive"}]
    schemes += [{"kind": "holdout", "test_fraction": 0.5, "interval": "wald", "label": "sound"}]
    scenario = {
        "n": 200,
        "replicates": 300,
        "schemes": schemes,
        "data": {"kind": "gaussian_classes", "features": 2},
    }
    first, second = ({"kind": "restricted", "learner": "lda", "columns": [j]} for j in (1, 2))
    covering = findings(simlib.run(scenario | {"learners": "lda"}))
    assert any(
        re.match(r"The coverage .* is too low \(under 92.5%\) for naive\.", each)
        for each in covering
    )
    versus = {"kind": "difference", "first": first, "second": second}
    testing = findings(simlib.run(scenario | {"learners": versus}))
    assert testing[0].startswith(
        "The type I error of the 5% test is too high (over 7.5%) for naive."
    )


def test_the_u_curve_names_where_the_truth_turns_and_where_training_error_misleads():
    learner = {"kind": "tree", "min_leaf": 1, "max_depth": [1, 3, 12]}
    scenario = {"n": 200, "data": "sine", "learners": learner, "focus": "flexibility"}
    result = simlib.run(scenario | {"schemes": ["resubstitution", "kfold"]}, 40)
    [text] = findings(result)
    assert text.startswith("The best value of max_depth for tree is 3 in this run")
    assert text.endswith("is best at 12 for the training error and 3 for 10-fold.")
    assert list(result.figures()) == ["against-flexibility"]


def test_each_metric_has_the_sentences_that_it_would_have_alone():
    scenario = {"n": [40, 80], "data": "logistic", "learners": "lda", "replicates": 60}
    scenario["schemes"] = ["holdout", {"kind": "kfold", "folds": 3}]
    together = " ".join(findings(simlib.run(scenario | {"metrics": ["auc", "brier"]})))
    for metric, name in [("auc", "AUC"), ("brier", "Brier score")]:
        for text in findings(simlib.run(scenario | {"metrics": metric})):
            assert f"For {name}: {text}" in together
            together = together.replace(f"For {name}: {text}", "")
    assert not together.strip()


def test_learners_are_better_or_worse_by_each_metric():
    scenario = {"n": 100, "data": "logistic", "learners": ["baseline", "lda"], "schemes": "holdout"}
    result = simlib.run(scenario | {"metrics": ["auc", "brier"], "focus": "learners"}, 20)
    loses = r"By the true [^,]+, baseline, with [^,]+, is worse than LDA, with [^,]+"
    assert re.fullmatch(f"For AUC: {loses} For Brier score: {loses}", findings(result)[0])


def test_fits_count_the_models_inside_a_tuned_learner():
    candidates = {"kind": "ridge", "alpha": [0.1, 1, 10]}
    tuned = {"kind": "tuned", "candidates": candidates, "inner": {"kind": "kfold", "folds": 3}}
    scenario = {"n": 30, "data": "linear", "learners": tuned, "replicates": 2}
    table = cell_table(Evidence(simlib.run(scenario | {"schemes": {"kind": "kfold", "folds": 5}})))
    assert table.rows[0][table.header.index("Fits")] == "50"


def test_every_focus_that_a_scenario_may_name_is_known():
    assert set(FOCUSES) == {None, *get_args(Focus)}
