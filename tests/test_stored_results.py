"""Results in every released format open whole. `stored/` has one small run in each."""

import json
import shutil
from pathlib import Path

import pytest

import simlib

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("folder", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_they_open_and_can_be_reported(folder):
    result = simlib.load(folder)
    tables = (
        result.summary,
        result.replicates,
        result.comparisons,
        result.choices,
        result.not_applicable,
    )
    assert list(map(len, tables)) == [4, 16, 2, 2, 2]
    means = result.replicates.groupby(["learner", "scheme"], sort=False).estimate.mean()
    assert result.summary.estimate.tolist() == pytest.approx(means.tolist())
    assert "Format" in result._repr_html_()


def test_a_newer_format_is_refused(tmp_path):
    path = shutil.copytree(STORED / "format-1", tmp_path / "new") / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 999}))
    with pytest.raises(simlib.InputError, match="newer"):
        simlib.load(path.parent)


@pytest.mark.parametrize("name", ["run.json", "replicates.parquet", "summary.csv"])
def test_a_truncated_file_is_named(tmp_path, name):
    path = shutil.copytree(STORED / "format-1", tmp_path / "cut") / name
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(simlib.InputError, match=f"{name} is damaged"):
        simlib.load(path.parent)
