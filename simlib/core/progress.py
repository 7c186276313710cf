"""A progress bar, where someone is watching."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(total: float, **options: Any) -> "tqdm[Any]":
    """A log would fill with its updates."""
    watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    return tqdm(total=total, leave=False, disable=not watched, **options)
