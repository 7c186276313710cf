"""Counts and lists in prose."""

import re
from collections.abc import Iterable


def count(amount: float, noun: str) -> str:
    return f"{amount:,.0f} {noun}{'' if round(amount) == 1 else 's'}"


def listing(items: Iterable[str], most: int = 4) -> str:
    """Join items with "and", and with semicolons if one has a comma that is not in a number."""
    listed = list(items)
    if len(listed) > most:
        listed = [*listed[: most - 1], f"{len(listed) - most + 1} others"]
    comma = "; " if any(re.search(r",(?!\d{3})", item) for item in listed) else ", "
    return " and ".join(filter(None, [comma.join(listed[:-1]), *listed[-1:]]))
