from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from simlib.pipeline.places import Request
from simlib.pipeline.plan import plan_replications
from simlib.report.replications import render_replications
from simlib.scenario.published import read_published
from tests.support import store

WORKFLOW = Path(__file__).parents[2] / "workflow"
REQUEST = Request.of({}, WORKFLOW, Path())
PLANS = {plan.scenario.name: plan for plan in plan_replications(REQUEST).scenarios}


def test_the_page_shows_agreement_and_disagreement(tmp_path):
    name = "least-squares"
    store(replace(PLANS[name].scenario, replicates=400), tmp_path / name)
    text = (WORKFLOW / f"replications/published/{name}.yaml").read_text()
    (tmp_path / f"{name}.yaml").write_text(
        text + '  - {cell: {folds: 2}, values: {bias: "0.10"}}\n'
    )
    render_replications([tmp_path / name], tmp_path, tmp_path / "out")
    assert (
        "6 of 7 figures. Not within: 2-fold, bias."
        in (tmp_path / "out/replications.md").read_text()
    )
    wrong = pd.read_csv(tmp_path / f"out/tables/replication-{name}/figures.csv").iloc[-1]
    assert wrong.gap == pytest.approx(
        (wrong.ours - 0.1) / (wrong.our_error**2 + 0.01**2 / 12) ** 0.5
    )


@pytest.mark.parametrize("name", PLANS)
def test_each_published_figure_picks_one_cell(name):
    cells = [
        {"n": unit.shape.n, "data": unit.data.label, "scheme": scheme.label}
        | unit.learner.swept
        | scheme.swept
        for unit in PLANS[name].scenario.units
        for scheme in unit.schemes
    ]
    for figures in read_published(WORKFLOW / f"replications/published/{name}.yaml").figures:
        assert sum(figures.cell.items() <= cell.items() for cell in cells) == 1
