"""The atlas's measures, against answers known another way, and its pages."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

import simlib
from simlib.claims.uncertain import Status
from simlib.evaluation.pairing import DEFAULT_METRICS
from simlib.files.result_files import ATLAS, CORE
from simlib.pipeline.page_plans import plan_atlas
from simlib.pipeline.places import Request
from simlib.populations.r_tables import USUAL
from simlib.populations.random_table import RandomTable
from simlib.report.atlas import design, snippets
from simlib.report.atlas.coverage import Coverage, recommended, rivals
from simlib.report.atlas.design import HOLDOUT, KEPT, LOO, RECOMMENDED, TWO
from simlib.report.atlas.headline import headline
from simlib.report.atlas.opening import opening
from simlib.report.atlas.pages import write_atlases
from simlib.report.atlas.pooled import Atlas, has_infinite_variance, of
from simlib.report.atlas.sections import section
from simlib.report.atlas.standing import Standing, geometric_mean, mean
from simlib.report.atlas.stored import atlas_of, read_atlas, store_atlas
from simlib.report.atlas.verdicts import Verdict, Verdicts
from simlib.report.blocks import Code, Paragraph
from simlib.report.measured import Measured
from simlib.report.render import write_front
from simlib.scenario.model import load_scenario
from tests.report.pages import check_links, leave_empty, text_of

ROOT = Path(__file__).parents[2]


def written(part):
    files = sorted((ROOT / "workflow/atlas" / part).glob("*.yaml"))
    return {path.stem: YAML(typ="safe").load(path) for path in files}


@pytest.fixture(scope="module")
def survey():
    """The core's schemes, on populations where the truth is exact."""
    changed = written("core")["single-0100"] | {
        "n": [30, 100],
        "replicates": 400,
        "data": {"kind": "linear", "features": [2, 3, 4, 5, 6, 7]},
        "learners": "ridge",
    }
    return simlib.run(changed)


@pytest.fixture(scope="module")
def atlas(survey):
    return atlas_of([survey])


def test_the_names_that_an_atlas_looks_for_are_those_of_its_schemes():
    records = [
        load_scenario(path).design() for path in ROOT.glob("workflow/atlas/core/single*.yaml")
    ]
    ran = {name for each in records for name in design.scheme_names(each).values()}
    names = {value for name, value in vars(design).items() if name.isupper() and type(value) is str}
    assert names - ran == set()
    assert set(design.USUAL_METRICS) == set(DEFAULT_METRICS.values())


def test_ratios_are_those_of_the_replicates(atlas, survey):
    rows = survey.replicates
    rmse = ((rows.estimate - rows.truth) ** 2).groupby([rows.scheme, rows.data, rows.n]).mean()
    [ten] = [name for name in rows.scheme.unique() if "folds=10" in name and "wald" in name]
    for scheme, label in [(RECOMMENDED, "recommended"), (HOLDOUT, "holdout")]:
        ratios, standing = (rmse[label] / rmse[ten]) ** 0.5, Standing.of(atlas.main, scheme)
        assert standing.ratio.value == pytest.approx(np.exp(np.log(ratios).mean()))
        assert standing.closer == (ratios < 1).mean()


def test_a_kept_holdout_is_worth_its_test_rows_and_k_fold_nearly_all_of_them(atlas):
    assert of(atlas.main, KEPT).worth.to_numpy() == pytest.approx(0.2)
    assert 0.75 < Standing.of(atlas.main[atlas.main.n == 100], LOO).worth.value < 1.05


def test_worse_and_optimistic_settings_are_counted(atlas):
    assert len(Standing.of(atlas.main, HOLDOUT).worse) == 12
    holdout = Standing.of(atlas.main, HOLDOUT)
    assert holdout.showing(1.001).empty
    assert len(holdout.showing(2)) == 12
    assert len(Standing(holdout.cells.assign(ratio=1.02, ratio_mcse=0.005)).worse) == 12
    assert Standing(holdout.cells.assign(ratio=1.02, ratio_mcse=0.01)).worse.empty
    two = Standing.of(atlas.main, TWO)
    assert two.optimistic.empty
    assert len(Standing(two.cells.assign(bias=-two.cells.bias)).optimistic) >= 6


def test_a_scheme_picked_with_hindsight_looks_better_than_it_is(atlas):
    picked = of(atlas.contest, RECOMMENDED)
    assert (picked.best_seen <= 1).sum() == 12
    assert picked.best_unseen.mean() > picked.best_seen.mean()


def test_a_populations_settings_count_once_in_the_error(rng):
    values, names = pd.Series(rng.lognormal(size=20)), pd.Series(range(20))
    assert mean(values, names).mcse == pytest.approx(values.sem())
    copies = (pd.concat([each] * 5, ignore_index=True) for each in (values, names))
    assert geometric_mean(*copies) == pytest.approx(geometric_mean(values, names))


@pytest.mark.parametrize(
    ("value", "status"),
    [(0.9, "HOLDS"), (0.98, "UNCLEAR"), (1.1, "FAILS"), (0.4, "FAILS"), (np.nan, "UNCLEAR")],
)
def test_a_verdict_holds_only_beyond_its_error(value, status):
    assert Verdict("", "", Measured(value, 0.01), above=0.5, below=1).status == Status[status]


def test_the_recommendation_is_withdrawn_where_the_run_reverses_it(atlas):
    def advice(factor):
        table = atlas.table
        ratio = table.ratio.mask(table.scheme == RECOMMENDED, table.ratio * factor)
        return opening(Atlas(table.assign(ratio=ratio)), ATLAS)[1].blocks

    gaining, losing = advice(0.9), advice(1.1)
    assert gaining[0].lead.startswith("Use 20 fits")
    assert Code(snippets.CLASSES) in gaining
    assert [each.lead for each in losing] == ["Withdrawn."]


def test_only_the_large_atlas_answers_without_a_caution(atlas):
    for page, cautions in [(ATLAS, 0), (CORE, 1)]:
        blocks = opening(atlas, page)[0].blocks
        assert [getattr(each, "lead", "") for each in blocks].count("A caution.") == cautions


def test_the_headline_is_the_median_settings_miss(atlas, survey):
    found = headline(atlas)
    assert (found.settings, found.populations) == (12, 6)
    for scheme, label in [(RECOMMENDED, "recommended"), (HOLDOUT, "holdout")]:
        cells = survey.summary[(survey.summary.scheme == label) & (survey.summary.n == 30)]
        assert found.misses["mse", scheme, 30] == pytest.approx((cells.rmse / cells.truth).median())
    first = atlas.table.data == atlas.table.data[0]
    lacking = Atlas(atlas.table[~(first & (atlas.table.scheme == HOLDOUT))])
    assert headline(lacking).misses.equals(headline(Atlas(atlas.table[~first])).misses)


def test_accuracy_and_auc_are_off_by_points_and_not_by_a_share():
    scenario = {"replicates": 30, "n": 40, "data": "gaussian_classes", "learners": "lda"}
    more = {"schemes": ["kfold", "holdout", "recommended"], "metrics": ["error_rate", "auc"]}
    result = simlib.run(scenario | more)
    misses = headline(atlas_of([result])).misses
    for cell in result.summary.query("scheme == 'recommended'").itertuples():
        assert misses[cell.metric, RECOMMENDED, 40] == pytest.approx(cell.rmse)


def test_the_stored_table_gives_the_pages(atlas, survey, tmp_path, monkeypatch):
    # The workflow's test draws the figures.
    monkeypatch.setattr("simlib.report.page_files.save", leave_empty)
    store_atlas([survey], tmp_path)
    assert pd.read_csv(tmp_path / "summary.csv").groupby(["data", "n"]).size().tolist() == [2] * 12
    stored, reports = tmp_path / "atlas.parquet", tmp_path / "reports"
    pd.testing.assert_frame_equal(read_atlas(stored).table, atlas.table, rtol=1e-4, atol=0)
    write_atlases([survey], stored, reports)
    (reports / "replications.md").touch()  # as in a fresh clone
    chapter = simlib.run(
        {"replicates": 20, "n": 20, "data": "linear", "learners": "ols", "schemes": "loo"}
    )
    write_front([chapter], reports, large=stored, beside=reports)
    check_links(reports)
    assert "(replications.md)" in (reports / "methods.md").read_text()
    assert "snakemake replicate" in text_of(reports / "methods.html")
    miss = headline(atlas).misses["mse", RECOMMENDED, 100]
    assert re.search(rf"{miss:.0%} with 100\b", text_of(reports / "index.html"))
    for page in ("index.html", "atlas.html"):
        assert f"simulated by simlib {survey.record['versions']['simlib']}" in text_of(
            reports / page
        )
        assert not re.search(r"\b(nan|inf|None)\b", text_of(reports / page))
    stored.write_text("damaged")
    with pytest.raises(simlib.InputError, match=r"atlas\.parquet cannot be read"):
        read_atlas(stored)


def test_infinite_variance_and_duplicate_rows_are_found():
    numbers = list(range(1, 13))
    tables = [{"kind": "random_table", "number": numbers}, {"kind": "table", "name": "randhie"}]
    scenario = {"replicates": 2, "n": 30, "data": tables, "learners": "ridge"}
    cells = of(atlas_of([simlib.run(scenario | {"schemes": ["kfold", "holdout"]})]).cells, HOLDOUT)
    heavy = [(RandomTable(number=each).recipe.noise_df or np.inf) <= 4 for each in numbers]
    assert any(heavy)
    assert has_infinite_variance(cells).tolist() == [*heavy, False]
    from statsmodels.datasets import randhie

    assert cells.duplicates.iloc[-1] == pytest.approx(randhie.load().data.duplicated().mean())


def test_what_did_not_run_is_unclear(atlas):
    verdicts = Verdicts(atlas)
    assert {verdicts[name].status for name in ("real", "noise", "holdout")} == {Status.UNCLEAR}
    assert verdicts.said("real", "kept") == verdicts["kept"].statement


@pytest.mark.parametrize(
    ("schemes", "message"),
    [
        (["loo"], "scenario lacks 10-fold"),
        (["holdout", {"kind": "kfold", "folds": [2, 3, 5, 10]}, "loo"], "lacks recommended$"),
        (["holdout", {"kind": "kfold", "folds": [3, 10]}, "recommended"], "5-fold, leave-one-out$"),
    ],
)
def test_an_atlas_that_lacks_a_scheme_is_refused_when_planned(schemes, message, tmp_path):
    (folder := tmp_path / "atlas/large").mkdir(parents=True)
    scenario = {"n": 20, "data": "linear", "learners": "ols", "schemes": schemes}
    (folder / "scenario.yaml").write_text(json.dumps(scenario))
    with pytest.raises(simlib.InputError, match=message):
        plan_atlas(Request.of({}, tmp_path, tmp_path))


def test_a_paragraph_ends_before_a_sentence_that_lacks_its_number():
    blocks = [
        Paragraph("The .632+ has 1.2 times. Five have – times. That is 3 more.", "Rivals."),
        Paragraph("It is worth – rows. Ours is worth 70.", "In plain terms."),
        Paragraph("It has – times.", "Two are too few.", "answer"),
    ]
    kept = [(each.lead, each.text) for each in section("", "", blocks).blocks]
    assert kept == [("Rivals.", "The .632+ has 1.2 times."), ("Two are too few.", "")]


def test_the_large_atlas_has_fresh_populations():
    def populations(part):
        entries = [
            each for name, s in written(part).items() if name != "noise" for each in s["data"]
        ]
        return {
            (key, value)
            for entry in entries
            for key in ("number", "rdataset", "name")
            for value in np.atleast_1d(entry.get(key, []))
        }

    core, large = populations("core"), populations("large")
    assert not core & large
    assert {name for key, name in large if key == "rdataset"} == set(USUAL)


def test_coverage_and_width_are_those_of_the_replicates(atlas, survey):
    rows = survey.replicates.query("scheme == 'recommended'")
    settings = [each for _, each in rows.groupby(["data", "n"])]
    held = [each.truth.between(each.lower, each.upper).mean() for each in settings]
    widths = [
        (each.upper - each.lower).median()
        / np.ptp(np.quantile(each.estimate - each.truth, [0.025, 0.975], method="median_unbiased"))
        for each in settings
    ]
    ours = Coverage(recommended(atlas))
    assert (ours.mean.value, ours.width) == pytest.approx((np.mean(held), np.median(widths)))
    assert ours.poor == 0
    assert Coverage(ours.cells.assign(coverage=np.linspace(0.5, 1, 12))).poor == 9 / 12
    assert rivals(atlas)["10-fold, Wald"].coverage_ours.mean() == pytest.approx(np.mean(held))


def test_the_starter_notebook_runs():
    cells = json.loads((ROOT / "docs/examples/starter.ipynb").read_text())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    names = {}
    exec(re.sub(r'"replicates": \d+', '"replicates": 300', code), names)
    assert names["result"].claims.status.tolist() == ["holds"]
