"""The tiles' code for the kind of processor that this machine does not have."""

import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import sys, pytest
from simlib.compiling.simd import tiles

tiles._HAS_AVX512, tiles._STRIP = not tiles._HAS_AVX512, 12 - tiles._STRIP
sys.exit(pytest.main(["-q", sys.argv[1], "-k", "tiles and (single or multiply or sums)"]))
"""


@pytest.mark.slow
def test_strips_of_the_other_height_give_the_same_sums():
    twins = Path(__file__).parent / "checked" / "tiles_twins.py"
    done = subprocess.run([sys.executable, "-c", PROGRAM, twins], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
