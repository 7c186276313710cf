"""The files that the user's code reads as it runs, which its source need not name."""

import os
import sys
from collections.abc import Mapping
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from simlib.files.digests import PACKAGE
from simlib.files.outside import fingerprint, is_installed

_SYSTEM = ("/proc/", "/sys/", "/dev/")
_read: dict[str, str] = {}
_written: set[str] = set()


def watch() -> None:
    """For the rest of this process."""
    sys.addaudithook(_note)


def so_far() -> dict[str, str]:
    """Each path with its fingerprint. What the code writes itself, such as a log, is no input."""
    return {path: found for path, found in _read.items() if path not in _written}


def unchanged(reads: Mapping[str, str]) -> bool:
    return all(_fingerprint(path) == found for path, found in reads.items())


@cache
def _fingerprint(path: str) -> str:
    return fingerprint(Path(path))


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int):
        return
    caller = sys._getframe().f_back
    importing = caller is not None and caller.f_code.co_filename.startswith("<frozen importlib")
    if not _is_for_the_user(caller) or (importing and event != "open"):
        return
    path = Path(os.fsdecode(arguments[0] or ".")).resolve()
    if path.parent.name == "__pycache__":
        if path.suffix != ".pyc":
            return
        path = Path(source_from_cache(str(path)))
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _written.add(str(path))
    elif not (str(path).startswith(_SYSTEM) or is_installed(path) or path.is_relative_to(PACKAGE)):
        _read.setdefault(str(path), _fingerprint(str(path)))


def _is_for_the_user(frame: FrameType | None) -> bool:
    """Whether the nearest caller that is not a library is the user's code, and not ours."""
    while frame:
        if (owner := _owner(frame.f_code.co_filename)) != "library":
            return owner == "user"
        frame = frame.f_back
    return False


@cache
def _owner(file: str) -> str:
    if Path(file).is_relative_to(PACKAGE):
        return "simlib"
    return "library" if file.startswith("<") or is_installed(Path(file)) else "user"
