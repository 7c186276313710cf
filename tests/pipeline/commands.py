"""Running the commands as a user does."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCENARIO = """
title: Small
plugins: [my_kinds.py]
replicates: 30
n: 25
data: {kind: sine, label: NA}
learners: [median, baseline]
schemes: [{kind: kfold, folds: 3}, loo]
"""
TINY = "{n: 12, replicates: 5, focus: ranking, data: sine, learners: baseline, schemes: loo}"


def command(folder, *words):
    return subprocess.run(
        [sys.executable, "-m", *map(str, words)],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=600,
    )


def succeed(folder, *words):
    done = command(folder, *words)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def contents(folder):
    """Every file that a user sees, and its bytes."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    hidden = {".snakemake", "__pycache__", ".git"}
    return {path: path.read_bytes() for path in files if not hidden & set(path.parts)}
