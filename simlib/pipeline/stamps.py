"""A stamp vouches for a step's files. Its name says what made them, and its text their sizes."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from simlib.files.atomic import atomically


@contextmanager
def stamping(stamp: Path, files: Sequence[Path]) -> Iterator[None]:
    """Once the files start to change, no earlier stamp may go on vouching for them."""
    for old in stamp.parent.glob("*"):
        old.unlink(missing_ok=True)
    yield
    with atomically(stamp) as partial:
        partial.write_text(_sizes(files))


def revoke_if_damaged(stamp: Path, files: Sequence[Path]) -> None:
    """Snakemake then runs the step again."""
    with suppress(OSError):  # it sees a missing file by itself
        if stamp.read_bytes() != _sizes(files).encode():
            stamp.unlink()


def _sizes(files: Sequence[Path]) -> str:
    return json.dumps({path.name: path.stat().st_size for path in files})
