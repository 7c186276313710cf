"""Whatever is edited between runs, the workflow gives what a fresh run gives."""

import json
import os
import random
import sys

import pandas as pd
import pytest

import simlib
from tests.pipeline.commands import SNAKEMAKE, TINY, collect, job_due, put, succeed

PLUGIN = """
import importlib, pathlib
import numpy as np, simlib
import beside
from package import inner

HERE = pathlib.Path(__file__).parent
AT_IMPORT = float((HERE / "at_import.txt").read_text())

class Data(simlib.Population):
    kind = "mine"
    file: pathlib.Path
    def draw(self, n, rng):
        return rng.normal(size=n), rng.normal(size=n) + float(self.file.read_text())

class Learner(simlib.Learner):
    kind = "mine"
    def fit(self, train):
        import late
        by_name = importlib.import_module("by_" + "name").VALUE
        listed = sum(float(path.read_text()) for path in (HERE / "folder").iterdir())
        return {} + beside.VALUE + inner.VALUE + AT_IMPORT + late.VALUE + by_name + listed
    def predict(self, model, X): return np.full(len(X), model)
"""
MODEL = """
import numpy as np
from parent import Parent

class Model(Parent):
    def fit(self, X, y): return self
    def predict(self, X): return np.full(len(X), self.level + {})
"""
PARENT = """
from sklearn.base import BaseEstimator, RegressorMixin
class Parent(RegressorMixin, BaseEstimator): level = {}
"""
SCENARIO = """
plugins: plugin.py
focus: learners
n: 6
replicates: {}
data: {{kind: mine, file: setting.txt}}
learners: [mine, {{kind: sklearn, estimator: model.Model}}]
schemes: holdout
"""
FILES = {
    "study.yaml": SCENARIO,
    "plugin.py": PLUGIN,
    "model.py": MODEL,
    "parent.py": PARENT,
    "package/inner.py": "from .deep import DEEP\nVALUE = DEEP + {}",
    "package/deep.py": "DEEP = {}",
    **dict.fromkeys(["beside.py", "late.py", "by_name.py"], "VALUE = {}"),
    **dict.fromkeys(["setting.txt", "at_import.txt", "folder/a.txt"], "{}"),
}


def write(folder, name, value):
    """An edit keeps the size and the time, by which Python and Snakemake would tell it."""
    (path := folder / name).parent.mkdir(exist_ok=True)
    path.write_text(FILES.get(name, "{}").format(value))
    os.utime(path, (1e9, 1e9))


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in FILES:
        write(tmp_path, name, 2)
    return tmp_path


def truths_after_a_run(study):
    """Bring the tables up to date, check them against a fresh run, and return their truths."""
    collect(study, "study.yaml")
    stored, fresh = simlib.load(study / "results/study"), simlib.run(study / "study.yaml")
    pd.testing.assert_frame_equal(stored.replicates, fresh.replicates, check_exact=True)
    assert not stored.summary.failed.any()
    return stored.summary.truth


def test_each_edit_makes_the_job_due_until_it_is_taken_back(study):
    before = truths_after_a_run(study)
    for name in FILES:
        write(study, name, 3)
        assert job_due(study, "study.yaml"), name
        write(study, name, 2)
    assert not job_due(study, "study.yaml")
    for name in ["folder/new.txt", "parent.py"]:  # one for each learner
        write(study, name, 3)
    assert (truths_after_a_run(study) != before).all()


@pytest.mark.slow
def test_random_edits(study):
    """Each file is edited once, in a random order, and one edit is taken back."""
    rng, seen, names = random.Random(0), [], [*FILES, "folder/new.txt"]
    edits = [(name, rng.randint(3, 9)) for name in names]
    rng.shuffle(edits)
    for name, value in [("study.yaml", 2), *edits, (rng.choice(names), 2)]:
        write(study, name, value)
        seen.append(tuple(truths_after_a_run(study)))
    assert len(set(seen[:-1])) == len(edits) + 1  # so that every edit mattered


NEEDY = """
import numpy as np, simlib

class Needy(simlib.Learner):
    kind = "needy"
    def fit(self, train):
        import needed
        return needed.VALUE
    def predict(self, model, X): return np.full(len(X), model)
"""


AS_USERS_SITE = """
import site, sys
from simlib.files import outside

site.USER_SITE, sys.dont_write_bytecode = {0!r}, True
sys.path.append({0!r})
outside._installation.cache_clear()
"""


def test_installing_or_upgrading_a_package_is_seen(tmp_path):
    (study := tmp_path / "study").mkdir()
    (study / "needy.py").write_text(NEEDY)
    (study / "s.yaml").write_text(TINY.replace("baseline", "needy, plugins: needy.py"))
    done = collect(study, "s.yaml")
    assert done.returncode == 1
    assert "No module named 'needed'" in done.stderr
    assert not list(study.glob("results/**/*.npz"))
    site = tmp_path / "site-packages"
    put(site / "needed/__init__.py", "from .inner import VALUE")
    for version in (10, 20):
        put(site / "needed/inner.py", f"VALUE = {version}")
        put(site / "needed.dist-info/METADATA", f"Name: needed\nVersion: {version}")
        collect(study, "s.yaml", first=AS_USERS_SITE.format(str(site)))
        truth = simlib.load(study / "results/s").summary.truth[0]
        assert truth == pytest.approx(version**2, rel=0.02)


def test_two_scenarios_may_have_modules_of_one_name(tmp_path):
    for value in (10, 20):
        (folder := tmp_path / str(value)).mkdir()
        (folder / "needed.py").write_text(f"VALUE = {value}")
        (folder / "needy.py").write_text(NEEDY)
        keys = {"n": 5, "data": "sine", "learners": "needy", "schemes": "holdout"}
        (tmp_path / f"{value}.yaml").write_text(json.dumps(keys | {"plugins": f"{value}/needy.py"}))
    tables = ["results/10/summary.csv", "results/20/summary.csv"]
    succeed(tmp_path, *SNAKEMAKE, *tables, "--config", "scenarios=.", "replicates=2")
    for value in (10, 20):
        path = tmp_path / f"{value}.yaml"
        for result in (simlib.load(tmp_path / "results" / path.stem), simlib.run(path, 2)):
            assert result.summary.truth[0] == pytest.approx(value**2, rel=0.02)
