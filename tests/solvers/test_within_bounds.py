"""Runs `checked/` in a process of its own, since bounds checks are fixed when Numba starts."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from simlib.compiling.simd import lanes, tiles
from simlib.solvers import linalg

CHECKED = Path(__file__).parent / "checked"


@pytest.mark.slow
def test_the_building_blocks_equal_their_twins_within_bounds():
    command = [sys.executable, "-m", "pytest", "-q", *CHECKED.glob("*_twins.py")]
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("module", [lanes, tiles, linalg], ids=lambda module: module.__name__)
def test_every_public_function_has_a_twin(module):
    short = module.__name__.rpartition(".")[2]
    twins = (CHECKED / f"{short}_twins.py").read_text()
    lines = Path(module.__file__).read_text().splitlines()
    names = [line[4:].partition("(")[0] for line in lines if line.startswith("def ")]
    assert names
    assert not [name for name in names if name[0] != "_" and f"{short}.{name}" not in twins]
