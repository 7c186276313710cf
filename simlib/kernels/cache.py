"""Machine code on disk: one checked file for each kernel, signature and processor.

Numba's own cache misses edits to helpers in other files, lets two writers mix up its index, and
raises where it cannot write. Here any trouble only means compiling again.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from simlib.atomic import atomically
from simlib.sources import code_digest, digest

_CHECK_BYTES = 32


class KernelCache(NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._module, self._name = function.__module__, function.__name__

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._path(signature, context).read_bytes()
        except OSError:
            return None
        check, code = stored[:_CHECK_BYTES], stored[_CHECK_BYTES:]
        if check != hashlib.sha256(code).digest():
            return None
        rtsys.initialize(context)  # all that running needs; the compiler takes far longer to load
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        code, path = dumps(compiled._reduce()), self._path(signature, compiled.target_context)
        with suppress(OSError), atomically(path) as partial:
            partial.write_bytes(hashlib.sha256(code).digest() + code)

    def _path(self, signature: Any, context: Any) -> Path:
        root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path()) / "simlib-kernels"
        target = context.codegen().magic_tuple(), numba.__version__, sys.version
        name = digest(code_digest(self._module), str(signature), target, numba.config.BOUNDSCHECK)
        return root / f"{self._module.rpartition('.')[2]}.{self._name}-{name}"
