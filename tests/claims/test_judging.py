"""A claim is printed only where the run bears it out."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import simlib
from simlib.claims.claim import ROLES, Figure
from simlib.claims.influence import MEASURES, OF_CHOICES, Tables
from simlib.claims.replicates import Replicates
from simlib.claims.selection import KEYS
from simlib.claims.uncertain import Uncertain
from simlib.pipeline.plan import ScenarioPlan
from simlib.report.blocks import Paragraph, flattened
from simlib.report.evidence import Evidence
from simlib.report.figures.choose import LESSONS, plots
from simlib.report.prose import prose
from tests.report.pages import leave_empty
from tests.report.planted import planted

HIGH = "bias(folds=2) > 0.1"
CLAIMS = [
    {"verdict": "Halving is too gloomy, by {relative_bias(folds=2):%}.", "when": HIGH},
    {"caption": "Halving sits high.", "figure": "against-folds", "when": HIGH},
    {"why": "It trains on half.", "when": "fits(folds=2) < 3 and rmse(folds=2) > 0"},
]


def words(result):
    blocks = flattened(prose(Evidence(result)))
    return " ".join(f"{each.lead} {each.text}" for each in blocks if isinstance(each, Paragraph))


def lesson(result):
    return plots(Evidence(result))[0].lesson


def statuses(conditions, *design, **changes):
    claims = [{"why": "So.", "when": each} for each in conditions]
    return planted(*design, claims=claims, **changes).claims.status.tolist()


@lru_cache(1)
def tables_of(result):
    rows = Replicates(result._rows)
    return Tables(result.summary, result.choices, rows, result.record, result.summary[:0])


def read(result, measure, row):
    return tables_of(result).read(measure, frozenset((key, row[key]) for key in KEYS if key in row))


@pytest.mark.parametrize("bias", [0.3, 0.2])
def test_one_that_holds_opens_the_chapter_with_the_numbers_of_its_run(bias):
    result = planted([0.1] * 3, (bias, 0, 0), claims=CLAIMS)
    assert result.claims.status.tolist() == ["holds"] * 3
    assert words(result).startswith(f"Halving is too gloomy, by {bias:.0%}.")
    assert "Withdrawn" not in words(result)
    assert lesson(result) == "Halving sits high."


@pytest.mark.parametrize(
    ("bias", "replicates", "status", "reason"),
    [
        (0, 4000, "fails", "2 contradicted by this run"),
        (-0.3, 4000, "fails", "2 contradicted by this run"),
        (0.1, 4000, "unclear", "2 not clear at this many replicates"),
        (0.3, 20, "unclear", "3 not clear at this many replicates"),
    ],
    ids=["removed", "reversed", "on the line", "20 replicates"],
)
def test_one_that_does_not_is_withdrawn(bias, replicates, status, reason):
    result = planted([0.1] * 3, (bias, 0, 0), replicates, claims=CLAIMS, focus="bias")
    assert result.claims.status[0] == status
    unclaimed = replace(result, record=result.record | {"claims": []})
    text = words(result)
    assert text.startswith(words(unclaimed)[:60])
    assert f"the page leaves out {reason}. The answer above is computed" in text
    assert "Halving" not in text
    assert lesson(result) == LESSONS["against-folds"]


def test_a_chapter_on_bias_can_ask_for_the_figure_of_folds_with_many_cases():
    data = {"kind": "linear", "features": list(range(1, 8))}
    sds = [[0.1, 0.1, 0.1]] * 6 + [[0.1, 0.1, 0.3]]
    result = planted(sds, replicates=50, n=50, data=data, focus="bias", claims=CLAIMS[1])
    assert "7" in plots(Evidence(result))[0].panels[0].title  # where many folds do worst


def test_the_pages_and_the_stored_table_tell_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr("simlib.report.page_files.save", leave_empty)
    brief = {"brief": "Halving misleads.", "topic": "Folds", "when": HIGH}
    result = planted([0.1] * 3, (-0.3, 0, 0), 100, claims=[*CLAIMS, brief], focus="tests")
    reports = result.write(tmp_path).parent
    for page in ("index.html", "README.md"):
        text = (reports / page).read_text()
        assert "Halving" not in text
        assert "It trains on half." in text
        assert "Withdrawn." in text
    stored = simlib.load(tmp_path / "results/scenario").claims
    assert stored.to_dict() == result.claims.to_dict()
    assert stored.status.tolist() == ["fails", "fails", "holds", "fails"]


def test_and_or_not_and_any_keep_unclear_apart():
    yes, no, unclear = "bias(folds=2) > 0", "bias(folds=2) < 0", "bias(scheme=loo) > 0"
    expected = {
        f"{yes} and {unclear}": "unclear",
        f"{no} and {unclear}": "fails",
        f"{yes} or {unclear}": "holds",
        f"{no} or {unclear}": "unclear",
        f"not {unclear}": "unclear",
        f"not {no}": "holds",
        "bias(scheme=loo) <= 0": "unclear",
        "bias() > 0.1": "fails",
        "any(bias() > 0.1)": "holds",
        "0.2 < bias(folds=2) < 0.4": "holds",
        "0.2 < bias(folds=2) < 0.25": "fails",
        "abs(bias(scheme=loo)) < 0.02": "holds",
        "bias(folds=2) / abs(bias(scheme=loo)) > 2": "unclear",  # over what may be zero
        "mean(bias()) > 0.08 > median(bias())": "holds",
    }
    assert dict(zip(expected, statuses(expected, [0.1] * 3, (0.3, 0, 0)), strict=True)) == expected


def test_cells_are_paired_on_the_keys_that_both_sides_leave_open():
    sds = [[0.4, 0.3, 0.3], [0.2, 0.1, 0.1]]
    conditions = ["rmse(folds=2) > rmse(folds=10)", "rmse(n=100, folds=2) > rmse(folds=10)"]
    assert statuses(conditions, sds) == ["holds", "fails"]


def test_schemes_on_the_same_datasets_are_compared_as_pairs():
    conditions = ["bias(n=50, folds=2) > bias(n=50, folds=10)", "bias(n=50, folds=2) > 0"]
    found = statuses(conditions, [0.01] * 3, (0.005, 0, 0), shared=1)
    assert found == ["holds", "unclear"]


def test_a_derived_number_varies_between_runs_as_its_error_says():
    sizes, found = list(range(50, 110)), []  # each is a run of its own, with the same errors
    result = planted([[0.3, 0.2, 0.1]] * 60, (0.2, 0.1, 0), 200, shared=0.3, n=sizes)
    rows = result.summary.to_dict("records")
    for two, ten in zip(rows[::3], rows[1::3], strict=True):
        ratio = read(result, "rmse", two) / read(result, "sd", ten)
        found.append((ratio * ratio - read(result, "bias", two)).sqrt() + Uncertain(1))
    spread = np.std([each.value for each in found], ddof=1)
    assert np.mean([each.mcse for each in found]) == pytest.approx(spread, rel=3 / 120**0.5)


def test_every_measure_has_the_value_and_the_error_of_the_tables():
    schemes = [{"kind": "kfold", "folds": [2, 5], "interval": "wald"}]
    learners = ["ols", "knn", {"kind": "difference", "first": "ols", "second": "knn"}]
    written = {"n": 30, "data": "linear", "learners": learners, "schemes": schemes}
    result = simlib.run(written | {"resplit_every": 1}, 200)
    two, five = result.summary.to_dict("records")[-2:]
    assert {name[:-5] for name in result.summary if name.endswith("_mcse")} <= set(MEASURES)
    for measure in set(MEASURES) - {"fits"}:
        row = result.choices.to_dict("records")[0] if measure in OF_CHOICES else two
        found = read(result, measure, row)
        assert found.value == row[measure]
        assert found.mcse == pytest.approx(max(row[f"{measure}_mcse"], 1e-9), abs=1 / 200), measure
    pair = result.comparisons.iloc[-1]
    for measure in ("rmse", "sd", "error_mean_absolute"):
        ratio = read(result, measure, two) / read(result, measure, five)
        assert ratio.mcse == pytest.approx(pair[f"{measure}_ratio_mcse"], rel=0.02)


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("{bias(folds=2)}", "0.30"),
        ("{bias(folds=2):.3f}", "0.300"),
        ("{bias(scheme=kfold):%}", "−1.2 to 30%"),
        ("{bias(folds=2):.1%}", "30.0%"),
        ("{fits(scheme=loo) * 100} fits", "5,000 fits"),
        ("{level:%} {{as typed}}", "95% {as typed}"),
    ],
)
def test_how_numbers_are_written(text, filled):
    result = planted([1e-6] * 3, (0.3, -0.012, 0), 50, claims={"why": text, "when": HIGH})
    assert result.claims.text[0] == filled


def test_one_with_a_number_that_cannot_be_had_is_withdrawn():
    claim = {"why": "By {bias(folds=2) / bias(scheme=loo)}.", "when": HIGH}
    assert planted([0.1] * 3, (0.3, 0, 0), claims=claim).claims.status[0] == "unclear"


def test_editing_one_renews_the_tables_and_no_simulation(tmp_path):
    def plan(text):
        (tmp_path / "mine.yaml").write_text(re.sub("CLAIMS", text, design))
        return ScenarioPlan(tmp_path / "mine.yaml", None, tmp_path, tmp_path)

    design = "{n: 20, data: linear, learners: ols, schemes: loo, CLAIMS}"
    plans = [
        plan("title: None yet"),
        plan("claims: [{why: So., when: bias() > 0}]"),
        plan("claims: [{why: Thus., when: bias() > 0}]"),
        plan("claims: [{why: Thus., when: lean > 0}], let: {lean: bias()}"),
    ]
    assert len({each.digests.unit(each.scenario.units[0]) for each in plans}) == 1
    assert len({each.provenance.digest for each in plans}) == 4


def test_the_manual_lists_the_whole_language_and_its_example_holds(tmp_path):
    page = (Path(__file__).parents[2] / "docs/claims.md").read_text()
    assert {*MEASURES, *ROLES, *get_args(Figure)} <= set(re.findall(r"`([\w-]+)`", page))
    assert set(get_args(Figure)) == set(LESSONS)
    (tmp_path / "mine.yaml").write_text(re.search(r"```yaml(.*?)```", page, re.S)[1])
    assert set(simlib.run(tmp_path / "mine.yaml").claims.status) == {"holds"}
