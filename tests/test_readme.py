"""The README's code runs as pasted, and its figures are those of the committed results."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from simlib.cli import app
from simlib.report.atlas import snippets
from simlib.report.atlas.design import RECOMMENDED
from simlib.report.atlas.headline import SCORES, headline
from simlib.report.atlas.stored import read_atlas
from simlib.report.atlas.verdicts import Verdicts
from simlib.report.wording import points

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)\n```", README, re.DOTALL)


def test_its_python_is_the_front_pages():
    """tests/report/test_code.py runs that, also with text labels and several classes."""
    assert blocks("python") == [snippets.CLASSES]


def test_its_commands_exist(tmp_path, monkeypatch):
    """The slow tests and the drills run the workflow and the installation themselves."""
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line, comments=True) for line in "\n".join(blocks("sh")).splitlines()]
    assert {program for program, *_ in commands} == {"pip", "make", "simlib", "snakemake"}
    for program, *words in commands:
        if program == "simlib":
            assert CliRunner().invoke(app, words).exit_code == 0
        if program == "make" and words:
            assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()


def test_its_figures_are_the_large_atlass():
    atlas = read_atlas(ROOT / "results/atlas/large/atlas.parquet")
    found, verdicts = headline(atlas), Verdicts(atlas)
    miss = found.misses[:, RECOMMENDED]
    expected = [
        "With 100 rows, a cross-validated accuracy is typically off by "
        f"{points(miss['error_rate', 100])} points",
        f"{found.settings:,} settings on {found.populations} populations, "
        f"of which {found.real_tables} are",
        f"holdout is {found.holdout_ratio:.1f} times as far off",
        f"true score {found.coverage:.0%} of the time, "
        f"and the usual interval {found.usual_coverage:.0%}",
        f"{found.ratio_classes:.2f} times that of one 10-fold for accuracy, "
        f"and {found.ratio_numbers:.2f} times",
        f"understates its true error by {verdicts['seen'].value.value:.1%}",
    ]
    for metric in ("error_rate", "auc", "mse"):
        cells = [points(miss[metric, n]) for n in (30, 100, 300, 1000)]
        expected.append("| {}, in {} | ".format(*SCORES[metric]) + " | ".join(cells) + " |")
    assert [each for each in expected if each not in " ".join(README.split())] == []
    assert all(verdicts[name].holds for name in ("loo", "holdout", "seen", "winner"))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!http|#)([^)#\s]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
