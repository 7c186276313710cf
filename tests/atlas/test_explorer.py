"""The data that the explorer's page holds. `tests/drills/explorer.py` tries the page itself."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from ruamel.yaml import YAML

import simlib
from simlib.report.atlas.classroom import spreads
from simlib.report.atlas.explorer import write_explorer
from simlib.report.atlas.stored import atlas_of

CLASSROOM = Path(__file__).parents[2] / "workflow/atlas/core/classroom.yaml"
LABEL = "</script><b>mine"


@pytest.fixture(scope="module")
def survey():
    scenario = {"n": [30, 60], "data": {"kind": "linear", "features": [2, 3, 4]}, "learners": "ols"}
    schemes = [{"kind": "kfold", "folds": [3, 10]}, "loo", {"kind": "holdout", "label": LABEL}]
    return simlib.run(scenario | {"schemes": schemes}, 20)


def held(survey, folder, classroom=None):
    """Return the page, and its tables of schemes and of histograms."""
    lessons = spreads(classroom) if classroom else pd.DataFrame()
    write_explorer(atlas_of([survey]), lessons, folder / "page.html")
    page = (folder / "page.html").read_text()
    data = json.loads(re.search(r"const data = (.*);", page)[1])
    return page, pd.DataFrame(**data["schemes"]), pd.DataFrame(**data["lessons"])


def test_the_matching_settings_are_pooled(survey, tmp_path):
    table = held(survey, tmp_path)[1].set_index(["task", "learner", "rows", "scheme"])
    cells = survey.summary.query("scheme == 'loo' and n == 30")
    row = table.loc["regression", "ols", "30", "leave-one-out"]
    assert (row.settings, row.K, row.fits) == (3, "n", 30)
    assert row.rmse_median == pytest.approx((cells.rmse / cells.truth).median(), abs=1e-5)
    assert table.loc["all", "all", "all", "10-fold"].settings == 6


def test_the_page_is_one_file_in_which_labels_stay_text(survey, tmp_path):
    page, schemes, _ = held(survey, tmp_path)
    assert LABEL in set(schemes.scheme)
    assert LABEL not in page
    assert not re.search(r"src=|@import|fetch\(", page)
    assert 'type="range"' not in page  # there is no classroom


def test_the_histograms_reach_leave_one_out_and_give_their_own_sd(survey, tmp_path):
    result = simlib.run(YAML(typ="safe").load(CLASSROOM) | {"n": 20}, 200)
    page, _, lessons = held(survey, tmp_path, result)
    assert 'type="range"' in page
    assert (lessons.K.iloc[0], lessons.K.iloc[-1]) == ("2", "n")
    assert set(lessons.counts.map(sum)) == {200}
    assert lessons.counts[0][-1] > 0  # two folds overshoot the axis
    for shown, stored in {"bias": "bias", "sd": "error_sd", "rmse": "rmse"}.items():
        expected = result.summary[stored] / result.summary.truth
        assert lessons[shown].tolist() == pytest.approx(expected.tolist(), abs=1e-5)
