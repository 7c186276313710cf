"""How kernels are compiled and cached."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

from simlib.sources import code_digest

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
# Sums may be reordered so that they vectorise. NaN and infinity keep their meaning.
_REORDER = {"reassoc", "contract", "nsz"}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    # Numba's cache misses edits to helpers in other files, so the folder is named after them all.
    chosen = numba.config.CACHE_DIR
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path()) / "simlib-kernels"
    numba.config.CACHE_DIR = str(root / code_digest(function.__module__))
    try:
        return cast(Function, numba.njit(function, cache=True, fastmath=_REORDER, **_OPTIONS))
    finally:
        numba.config.CACHE_DIR = chosen


def helper(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return cast(Function, numba.njit(function, fastmath=_REORDER, **_OPTIONS))


def leaf(function: Function) -> Function:
    """A helper that allocates nothing, and so can do without reference counts on its arrays."""
    return cast(Function, numba.njit(function, fastmath=_REORDER, _nrt=False, **_OPTIONS))


def ordered_leaf(function: Function) -> Function:
    """A leaf whose arithmetic must happen in the order written."""
    return cast(Function, numba.njit(function, fastmath={"contract"}, _nrt=False, **_OPTIONS))
