"""Whatever happens to the cache, kernels still run."""

import os
import subprocess
import sys

import numpy as np

from simlib.compiling.decorators import kernel
from simlib.sampling.autoregression import autoregress

PROGRAM = """
import numpy as np
from simlib.sampling.autoregression import autoregress as run
assert run(np.full((1, 1), 0.5), np.ones((1, 3)), 0).tolist() == [[1, 1.5, 1.75]]
print("loaded" if run.stats.cache_hits else "compiled")
"""


def in_processes(cache, count, prelude=""):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    commands = [[sys.executable, "-c", prelude + PROGRAM]] * count
    processes = [subprocess.Popen(c, env=environment, stdout=subprocess.PIPE) for c in commands]
    return sorted(each.communicate()[0].decode().strip() for each in processes)


def first_call(number):
    """Call a kernel that has nothing in memory yet, and say where its code came from."""
    run = kernel(autoregress.py_func)
    series = run(np.full((1, 1), 0.5, number), np.ones((1, 3), number), 0)
    assert series.tolist() == [[1, 1.5, 1.75]]
    return "loaded" if run.stats.cache_hits else "compiled"


def test_jobs_compile_each_kernel_once_and_a_damaged_file_is_replaced(tmp_path, monkeypatch):
    assert in_processes(tmp_path, 2) == ["compiled", "loaded"]
    [path] = tmp_path.glob("*/simlib.*")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert list(map(first_call, ["f8", "f4"])) == ["loaded", "compiled"]
    path.write_bytes(path.read_bytes()[:-100])
    assert list(map(first_call, ["f8", "f8", "f4"])) == ["compiled", "loaded", "loaded"]


def test_a_cache_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()  # which stops root too, as permissions would not
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    assert first_call("f8") == "compiled"


def test_kernels_run_without_the_private_parts_of_numba(tmp_path):
    missing = "import sys; sys.modules['simlib.compiling.linked'] = None"
    assert in_processes(tmp_path, 1, prelude=missing) == ["compiled"]
    assert not list(tmp_path.glob("*/simlib.*"))
