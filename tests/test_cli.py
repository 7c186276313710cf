import re
from pathlib import Path

from typer.testing import CliRunner

from simlib.cli import app

ROOT = Path(__file__).parents[1]


def invoke(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def test_a_new_scenario_is_valid_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert invoke("new", "mine").exit_code == 0
    shown = invoke("check", "mine.yaml").output
    assert re.search(r"30 cells .* fits\n  roughly \d+ s on one core, and 0\.\d GB", shown)
    Path("mine.yaml").write_text("my work")
    assert "exists" in invoke("new", "mine").stderr
    assert Path("mine.yaml").read_text() == "my work"


def test_the_default_scenarios_are_valid():
    assert invoke("check", ROOT / "workflow/scenarios").exit_code == 0


def test_list_shows_a_plugins_settings():
    assert (
        "The size of the jump."
        in invoke("list", "--plugin", ROOT / "docs/examples/my_kinds.py").output
    )


def test_the_reference_page_is_current():
    assert invoke("list", "--markdown").output == (ROOT / "docs/kinds.md").read_text()
