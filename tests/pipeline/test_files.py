"""Every command overwrites or deletes only what it wrote itself."""

import os

import pandas as pd
import pytest
from typer.testing import CliRunner

import simlib
from simlib.cli import app
from simlib.files.owned import Owned
from tests.pipeline.commands import (
    ROOT,
    SNAKEMAKE,
    TINY,
    command,
    contents,
    due,
    put,
    python,
    succeed,
)


def write(owned, **files):
    with owned.replacing() as folder:
        for name, text in files.items():
            put(folder / name, text)


def test_only_unchanged_files_of_ours_are_replaced_or_removed(tmp_path):
    owned = Owned(tmp_path, "test")
    write(owned, a="1", b="1", c="1")
    put(tmp_path / "b", "edited"), put(tmp_path / "d")
    write(owned, a="2")
    assert {path.name: path.read_text() for path in tmp_path.glob("?")} == {
        "a": "2",
        "b": "edited",
        "d": "mine",
    }
    put(tmp_path / "a", "edited")
    before = contents(tmp_path)
    for clash, why in [("a", "has been changed"), ("d", "is not simlib's"), ("d/e", "is not")]:
        with pytest.raises(simlib.InputError, match=f"{why}.*--out"):
            write(owned, new="3", **{clash: "3"})
    assert contents(tmp_path) == before


def test_an_edited_page_is_kept_when_it_is_written_again(tmp_path):
    owned = Owned(tmp_path, "test", (("page", "ours"),))
    write(owned, page="ours")
    put(tmp_path / "page", "my notes")
    write(owned, page="ours again")
    assert b"my notes" in contents(tmp_path).values()


def test_a_figure_may_pass_from_one_page_to_another(tmp_path):
    first, second = (Owned(tmp_path, name, ((name, "ours"),)) for name in ("first", "second"))
    write(first, first="ours", figure="1", other="1")
    write(second, second="ours", figure="1")
    write(first, first="ours")
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"first", "second", "figure"}
    second.remove()
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"first"}


@pytest.mark.parametrize(
    "name", ["reports/README.md", "reports/primer.md", "results/mine/summary.csv"]
)
def test_run_refuses_a_clash_before_any_work(tmp_path, name):
    put(tmp_path / "mine.yaml", TINY), put(tmp_path / name)
    before, done = contents(tmp_path), command(tmp_path, "simlib", "run", "mine.yaml")
    assert done.returncode == 1
    assert f"{name} is not simlib's" in done.stderr
    assert "--out" in done.stderr
    assert contents(tmp_path) == before


def test_a_run_among_the_users_files_mends_only_its_own(tmp_path):
    put(tmp_path / "mine #1.yaml", TINY)
    out = tmp_path / "a b"
    for name in ["methods/a.svg", "mine-1/a.svg"]:
        put(out / "reports/figures" / name)
    put(out / "results/mine #1/raw/.notes.partial")
    users = contents(tmp_path)
    run = ["simlib", "run", "mine #1.yaml", "--out", "a b", "--cores", 1]
    assert succeed(tmp_path, *run).splitlines()[-1] == str(out / "reports/index.html")
    stored = simlib.load(out / "results/mine #1").summary
    assert stored.equals(simlib.run(tmp_path / "mine #1.yaml").summary)
    [figure] = out.glob("reports/figures/mine-1/*.png")
    whole = contents(tmp_path)

    os.truncate(table := out / "results/mine #1/summary.csv", 10)
    figure.unlink()
    damaged = contents(tmp_path)
    config = ["--config", "scenarios= '../mine #1.yaml' "]
    assert "collect" in succeed(out, *SNAKEMAKE, "--dry-run", *config)
    assert contents(tmp_path) == damaged
    succeed(tmp_path, *run)
    assert (table.read_bytes(), figure.read_bytes()) == (whole[table], whole[figure])
    assert "Nothing to be done" in succeed(tmp_path, *run)
    assert contents(tmp_path).items() >= users.items()


def test_a_scenario_that_is_taken_out_leaves_the_report(finished):
    users = put(finished / "reports/figures/it-s-mall/a.svg")
    (finished / "workflow/scenarios/it's $mall.yaml").unlink()
    succeed(finished, "snakemake")
    assert not (finished / "reports/chapters").exists()
    assert list(users.parent.iterdir()) == [users]
    assert list(finished.glob("reports/figures/tiny/*.png"))
    assert not due(finished, "snakemake")


def test_replay_and_advise_leave_the_users_files(tmp_path, monkeypatch, rng):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(rng.normal(size=(90, 2)), columns=["x", "y"]).to_csv("data.csv", index=False)
    put(tmp_path / "t.yaml", TINY.replace("sine", "{kind: table, file: data.csv, target: y}"))
    put(tmp_path / "plain.yaml", TINY), put(tmp_path / "validate.py")
    before = contents(tmp_path)
    for words in ["replay t.yaml", "replay plain.yaml", "advise data.csv --target y"]:
        assert "--out" in CliRunner().invoke(app, [*words.split(), "--out", "."]).stderr
    assert contents(tmp_path) == before
    for replicate in "01":
        words = ["replay", "t.yaml", "--out", "again", "--replicate", replicate]
        assert CliRunner().invoke(app, words).exit_code == 0


# Root may write anywhere, unless it gives up all of its capabilities.
WITHOUT_ROOTS_RIGHTS = """
import ctypes, os, runpy, sys

if os.geteuid() == 0:
    version_and_process, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(version_and_process, nothing) == 0
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
"""


@pytest.mark.parametrize(
    ("locked", "folders", "run"),
    [
        (".", [".snakemake/log"], ["simlib", "run", "mine.yaml"]),
        ("results", ["results"], ["simlib", "run", "mine.yaml"]),
        (".", [], ["snakemake", "-s", ROOT / "Snakefile", "--config", "scenarios=mine.yaml"]),
    ],
)
def test_a_read_only_folder_is_refused_in_one_line(tmp_path, locked, folders, run):
    put(tmp_path / "mine.yaml", TINY)
    for name in folders:
        (tmp_path / name).mkdir(parents=True)
    for path in [tmp_path / locked, *(tmp_path / locked).rglob("*")]:
        path.chmod(0o555)
    done = python(tmp_path, WITHOUT_ROOTS_RIGHTS, *run)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith(f"Error: {tmp_path / locked} is read-only.")
