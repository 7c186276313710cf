"""How kernels are compiled and cached. Arithmetic happens in the order written."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

from simlib.sources import code_digest

Function = TypeVar("Function", bound=Callable[..., Any])


def _compiled(function: Function, **options: bool) -> Function:
    return cast(
        Function, numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, **options)
    )


def kernel(function: Function) -> Function:
    """A function that Python calls. Its machine code is kept on disk."""
    # Numba's cache misses edits to helpers in other files, so the folder is named after them all.
    chosen = numba.config.CACHE_DIR
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path()) / "simlib-kernels"
    numba.config.CACHE_DIR = str(root / code_digest(function.__module__))
    try:
        return _compiled(function, cache=True)
    finally:
        numba.config.CACHE_DIR = chosen


def helper(function: Function) -> Function:
    """A function that only compiled code calls."""
    return _compiled(function, no_cpython_wrapper=True)


def routine(function: Function) -> Function:
    """A helper that allocates nothing, and so can do without reference counts on its arrays."""
    return _compiled(function, no_cpython_wrapper=True, _nrt=False)


def leaf(function: Function) -> Function:
    """A routine so short that it is copied into its callers."""
    return _compiled(function, no_cpython_wrapper=True, _nrt=False, forceinline=True)
