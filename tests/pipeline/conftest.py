import fcntl
import os
import shutil

import pytest

from tests.pipeline.commands import ROOT, SCENARIO, TINY, succeed


def new_checkout(folder):
    for name in ["Snakefile", ".gitignore"]:
        shutil.copy(ROOT / name, folder)
    for name in ["profiles", "workflow/rules"]:
        shutil.copytree(ROOT / name, folder / name)
    (folder / "simlib").mkdir()
    (scenarios := folder / "workflow" / "scenarios").mkdir()
    shutil.copy(ROOT / "docs/examples/my_kinds.py", scenarios)
    (scenarios / "it's $mall.yaml").write_text(SCENARIO)
    return folder


@pytest.fixture
def checkout(tmp_path):
    """A checkout with one small scenario, which has not been run."""
    return new_checkout(tmp_path)


@pytest.fixture
def finished(tmp_path, tmp_path_factory):
    """A checkout with two scenarios, after `snakemake`. All tests get copies of one run."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "finished"
    with shared.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not shared.exists():
            folder = new_checkout(tmp_path_factory.mktemp("run"))
            (folder / "workflow/scenarios/tiny.yaml").write_text(TINY)
            succeed(folder, "snakemake", "--cores", 2)
            folder.rename(shared)
    return shutil.copytree(shared, tmp_path / "checkout")
