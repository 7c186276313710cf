"""One run at a time in a folder. Unlike Snakemake's lock, this one ends with its process."""

import fcntl
import os
import sys
from contextlib import suppress
from pathlib import Path


def lock_folder() -> None:
    descriptor = os.open(Path(".snakemake", "running"), os.O_RDWR | os.O_CREAT, 0o666)
    with suppress(OSError):  # some network file systems have no locks
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit("Error: another run is at work in this folder. Wait for it, or stop it.")
