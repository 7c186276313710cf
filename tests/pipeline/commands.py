"""Running the commands as a user does, each in a process of its own.

The processes, and the jobs that Snakemake starts, are forked from one that has already imported
simlib and Snakemake. The imports would otherwise take most of these tests' time.
"""

import atexit
import shlex
import socket
import subprocess
import sys
import tempfile
from functools import cache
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
SNAKEMAKE = ["snakemake", "--snakefile", ROOT / "Snakefile", "--cores", 1]

_DUE = """
import sys, pathlib
from simlib.pipeline.plan import ScenarioPlan

results = pathlib.Path("results")
plan = ScenarioPlan(pathlib.Path(sys.argv[1]), int(sys.argv[2]) or None, results, results)
if not plan.provenance.is_current(and_intact=True):
    print(plan.provenance.digest, "--scenario", *plan.arguments, sep="\\n")
"""


@cache
def _forking_python():
    """Start the fork server, and return a program that stands in for Python."""
    here, folder = Path(__file__).parent, tempfile.TemporaryDirectory()
    address, program = f"{folder.name}/socket", Path(folder.name, "python")
    client = shlex.join([sys.executable, "-IS", str(here / "fork_client.py"), address])
    put(program, f'#!/bin/sh\nexec {client} "$@"').chmod(0o700)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        words = [sys.executable, "-P", here / "fork_server.py", str(listener.fileno()), program]
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        server = subprocess.Popen(words, pass_fds=[listener.fileno()], **pipes)
    atexit.register(folder.cleanup)
    atexit.register(server.communicate)
    return program


def _run(folder, *words):
    words = [_forking_python(), *map(str, words)]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=600)


def python(folder, code, *words):
    """Do as `python -c CODE WORDS` does in a folder, and return the completed process."""
    return _run(folder, "-c", code, *words)


def command(folder, *words):
    """Do as `python -m WORDS` does in a folder."""
    return _run(folder, "-m", *words)


def succeed(folder, *words):
    done = command(folder, *words)
    assert done.returncode == 0, done.stderr
    return done.stderr + done.stdout


def due(folder, *words):
    """Return the outputs of the jobs that Snakemake would run."""
    lines = succeed(folder, *words, "--summary").splitlines()
    return {line.split("\t")[0] for line in lines if line.endswith("update pending")}


def job_due(folder, scenario, replicates=0, first=""):
    """Return the arguments of a scenario's `collect` job, or none if it is not due."""
    planned = python(folder, f"{first}\n{_DUE}", scenario, replicates)
    assert planned.returncode == 0, planned.stderr
    return planned.stdout.splitlines()


def collect(folder, scenario, replicates=0, first=""):
    """Run a scenario's `collect` job if it is due, without the wait for Snakemake.

    The code in `first` runs at the start of each process. Returns the job's process, or None.
    """
    words = job_due(folder, scenario, replicates, first)
    job = f"{first}\nfrom simlib.pipeline.steps import main; main()"
    return python(folder, job, "collect", *words) if words else None


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def put(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def contents(folder):
    """Return every file that a user sees, with its bytes."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    hidden = {".snakemake", "__pycache__", ".git"}
    return {path: path.read_bytes() for path in files if not hidden & set(path.parts)}


def raw_files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("results/*/raw/*/*.npz")}
