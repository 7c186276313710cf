"""Results in every released format open whole. `stored/` has one small run in each."""

import json
import shutil
from pathlib import Path

import pytest

import simlib
from simlib.files.result_files import FILES
from simlib.scenario.model import load_scenario
from tests.support import store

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
    assert result.needed.empty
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


def stored_run(folder, **changes):
    keys = {"replicates": 12, "data": "linear", "learners": ["ols", "baseline"]}
    keys |= {"n": [12, 200], "goals": {"within": 0.5, "assurance": 0.5}}
    claims = [{"verdict": "It is {mean(truth()):.4f}.", "when": "truth() > 0"}]
    store(load_scenario(keys | {"schemes": ["kfold", "loo"], "claims": claims} | changes), folder)
    return folder


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    return [stored_run(tmp_path_factory.mktemp("runs") / "run", seed=seed) for seed in (0, 1)]


@pytest.mark.parametrize("name", FILES.values())
def test_a_file_from_another_run_is_refused(two_runs, tmp_path, name):
    own, other = shutil.copytree(two_runs[0], tmp_path / "own"), two_runs[1]
    simlib.load(own)
    shutil.copy(other / name, own)
    with pytest.raises(simlib.InputError, match=r"not from the same run.*Run the study again"):
        simlib.load(own)


def test_a_summary_from_another_run_is_refused_without_digests_too(tmp_path):
    path = shutil.copytree(STORED / "format-1", tmp_path / "old") / "summary.csv"
    path.write_text(path.read_text().replace("1.8633777722961813", "1.8634"))
    with pytest.raises(simlib.InputError, match=r"summary\.csv is not from the same run"):
        simlib.load(path.parent)


def test_a_loaded_result_never_reads_a_later_runs_replicates(two_runs, tmp_path):
    own, other = shutil.copytree(two_runs[0], tmp_path / "own"), two_runs[1]
    result = simlib.load(own)
    (own / "replicates.parquet").touch()
    assert len(result.replicates_of(learner="ols")) == 48
    shutil.copytree(other, own, dirs_exist_ok=True)
    with pytest.raises(simlib.InputError, match="Load it again"):
        result.replicates_of(learner="ols")


def test_a_loaded_result_can_be_written_over_itself(tmp_path):
    result = simlib.load(stored_run(tmp_path / "results/scenario"))
    result.write(tmp_path)
    assert result.replicates.equals(simlib.load(tmp_path / "results/scenario").replicates)
