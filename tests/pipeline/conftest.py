import shutil

import pytest

from tests.pipeline.commands import ROOT, SCENARIO


@pytest.fixture
def checkout(tmp_path):
    shutil.copy(ROOT / "Snakefile", tmp_path)
    for name in ["simlib", "profiles", "workflow/rules"]:
        shutil.copytree(ROOT / name, tmp_path / name)
    scenarios = tmp_path / "workflow" / "scenarios"
    scenarios.mkdir()
    shutil.copy(ROOT / "docs/examples/my_kinds.py", scenarios)
    (scenarios / "it's $mall.yaml").write_text(SCENARIO)
    return tmp_path
