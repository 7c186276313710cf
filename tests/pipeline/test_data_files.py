"""A stored result depends on the data that outside code reads, whichever library opens them."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib.files import data_files
from tests.pipeline.commands import SNAKEMAKE, collect, due, edit, job_due, succeed

PLUGIN = """
import ctypes, os, pathlib, sqlite3, subprocess
import numpy as np, pandas as pd, pyarrow as pa, simlib

HERE = pathlib.Path(__file__).parent
UP = os.path.dirname(os.path.dirname(__file__))

def by_c(name):
    libc, value = ctypes.CDLL(None), ctypes.c_double()
    libc.read(file := libc.open(name.encode(), 0), ctypes.byref(value), 8)
    libc.close(file)
    return value.value

class Reader(simlib.Learner):
    kind = "reader"
    source: str = ""
    def fit(self, train):
        with open(HERE / "fits.csv", "a") as log: log.write("1")
        return float({})
    def predict(self, model, X): return np.full(len(X), model)
"""
SCENARIO = """
title: First
plugins: plugin.py
n: 6
replicates: 2
data: sine
learners: {{kind: reader, source: "{}/far/x.bin"}}
schemes: holdout
"""
# The file, from the folder above the study, and an expression that reads it.
READERS = {
    "parquet": ("study/x.parquet", "pd.read_parquet(HERE / 'x.parquet').x[0]"),
    "parquet outside": ("a/x.parquet", "pd.read_parquet(f'{UP}/a/x.parquet').x[0]"),
    "a dataset outside": ("b/parts/0.parquet", "pd.read_parquet(f'{UP}/b/parts').x[0]"),
    "a memory map": ("c/x.bin", "np.memmap(f'{UP}/c/x.bin', float)[0]"),
    "sqlite": (
        "d/x.db",
        "sqlite3.connect(f'file:{UP}/d/x.db?mode=ro', uri=True).execute('select x from t')"
        ".fetchone()[0]",
    ),
    "C, in a subfolder": ("study/i/j/7.bin", "by_c(f'{UP}/study/i/j/{3 + 4}.bin')"),
    "C, by a setting": ("far/x.bin", "by_c(self.source)"),
    "C, by a literal": ("e/x.bin", "by_c('../../e/x.bin')"),
    "C, by pathlib": ("f/x.bin", "by_c(str(HERE.parent / 'f' / 'x.bin'))"),
    "C, by os.path": ("g/7.bin", "by_c(os.path.join(UP, 'g', f'{3 + 4}.bin'))"),
    "C, from beside": ("h/x.bin", "by_c(f'{os.path.dirname(__file__)}/../h/x.bin')"),
    "a program": ("k/x.txt", "subprocess.check_output(['cat', f'{UP}/k/x.txt'])"),
}
UNREAD = ["other/x.bin", "study/notes.txt"]


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pd.DataFrame({"x": [value]}).to_parquet(path)
    elif path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            pd.DataFrame({"x": [value]}).to_sql("t", database, if_exists="replace")
    elif path.suffix == ".txt":
        path.write_text(str(value))
    else:
        np.array([value], float).tofile(path)


def new_study(root, expression):
    (study := root / "study").mkdir(exist_ok=True)
    (study / "plugin.py").write_text(PLUGIN.format(expression))
    (study / "s.yaml").write_text(SCENARIO.format(root))
    return study


def prediction(folder, scenario="s.yaml"):
    """Return what the learner predicts, to the nearest hundred, once the tables are up to date."""
    collect(folder, scenario)
    return round(simlib.load(folder / "results/s").summary.truth[0] ** 0.5, -2)


@pytest.fixture(scope="module")
def read_in_every_way(tmp_path_factory):
    """The folder above a finished study, whose learner adds up what all the readers read."""
    root = tmp_path_factory.mktemp("readers")
    study = new_study(root, " + ".join(f"float({each})" for _, each in READERS.values()))
    for file in [*UNREAD, *(file for file, _ in READERS.values())]:
        save(root / file, 100)
    (work := root / "work/here").mkdir(parents=True)
    assert prediction(work, study / "s.yaml") == 100 * len(READERS)
    return root


def is_due_after_editing(root, file):
    before = (root / file).read_bytes()
    save(root / file, 200)
    try:
        return bool(job_due(root / "work/here", root / "study/s.yaml"))
    finally:
        (root / file).write_bytes(before)


@pytest.mark.parametrize("reader", READERS)
def test_an_edit_is_seen(read_in_every_way, reader):
    assert is_due_after_editing(read_in_every_way, READERS[reader][0])


@pytest.mark.parametrize("file", UNREAD)
def test_an_edit_to_another_file_is_not(read_in_every_way, file):
    """Otherwise one reader's file could be seen thanks to another reader."""
    assert not is_due_after_editing(read_in_every_way, file)


def test_snakemake_runs_the_job_that_read_an_edited_file(tmp_path):
    study = new_study(tmp_path, "(HERE / 'x.txt').read_text()")
    edit(study / "s.yaml", "learners: {", "learners:\n- ols\n- {")
    save(study / "x.txt", 100)
    words = [*SNAKEMAKE, "results/s/summary.csv", "--config", "scenarios=s.yaml"]
    succeed(study, *words)
    assert not due(study, *words)
    save(study / "x.txt", 200)
    outputs = due(study, *words)
    assert "results/s/summary.csv" in outputs
    [job] = [name for name in outputs if "/jobs/" in name]
    assert "/jobs/reader" in job


def test_a_new_part_of_a_dataset_is_seen(tmp_path):
    study = new_study(tmp_path, "pd.read_parquet(HERE / 'parts').x.sum()")
    for parts in (1, 2):
        save(study / f"parts/{parts}.parquet", 100)
        assert prediction(study) == 100 * parts


@pytest.mark.parametrize("same_results", [False, True])
def test_a_copy_of_the_study_reads_its_own_files(tmp_path, same_results):
    study, copy = new_study(tmp_path, "(HERE / 'x.txt').read_text()"), tmp_path / "copy"
    save(study / "x.txt", 100)
    assert prediction(study) == 100
    subprocess.run(["cp", "-a", study, copy], check=True)
    save(copy / "x.txt", 200)
    assert prediction(study if same_results else copy, copy / "s.yaml") == 200


@pytest.mark.parametrize(
    ("target", "path"), [("{}/x.txt", "{}"), ("{}", "({}.resolve() / 'x.txt')")]
)
def test_a_link_may_be_pointed_elsewhere(tmp_path, target, path):
    study = new_study(tmp_path, path.format("pathlib.Path(UP, 'to')") + ".read_text()")
    for value in (100, 200):
        save(tmp_path / f"{value}/x.txt", value)
        (tmp_path / "to").unlink(missing_ok=True)
        (tmp_path / "to").symlink_to(target.format(value))
        assert prediction(study) == value


def test_what_is_no_data_simulates_nothing(tmp_path):
    study = new_study(tmp_path, "pd.read_parquet(max(HERE.rglob('x.parquet'))).x[0]")
    save(study / "x.parquet", 100), save(study / "notes.txt", 1), (study / "fits.csv").touch()
    collect(study, "s.yaml")
    fits = (study / "fits.csv").read_text()
    assert not collect(study, "s.yaml")
    edit(study / "s.yaml", "First", "Second")
    save(study / "notes.txt", 2), save(study / "x.parquet", 100)
    shutil.copytree(study / "results", study / "elsewhere/results")
    (study / "elsewhere/.snakemake").mkdir()
    collect(study, "s.yaml")
    assert simlib.load(study / "results/s").record["title"] == "Second"
    assert (study / "fits.csv").read_text() == fits != ""


def test_a_big_folder_is_not_read_through(tmp_path, monkeypatch):
    for place in range(6000):
        (tmp_path / f"{place}.csv").touch()
    assert len(data_files.data_in(tmp_path, False)) == 500

    monkeypatch.delattr(data_files, "file_digest")
    (large := tmp_path / "large.bin").write_bytes(bytes(2_000_000))
    before = data_files.state(str(large))
    large.write_bytes(bytes(2_000_001))
    assert data_files.state(str(large)) != before
