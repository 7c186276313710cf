"""Numbers in prose. A number shows only the digits that its error supports."""

import math
from collections.abc import Iterable

from simlib.report.measured import Measured

FEW = 4  # settings, up to which a sentence names each
MISSING = "–"


def decimals(mcse: float, value: float) -> int:
    """Return enough decimals for the error's first digit, or else for three of the value's."""
    if 1e-9 * abs(value) < mcse < math.inf:
        return max(0, -math.floor(math.log10(mcse / 0.95)))
    return max(0, 2 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-12 else 0


def digits(value: float, places: int) -> str:
    if not math.isfinite(value):
        return MISSING
    text = f"{value:.2g}" if abs(value) >= 1e7 or places > 7 else f"{value:z,.{places}f}"
    return text.replace("-", "−", int(value < 0))


def number(measured: Measured, scale: float = 1, unit: str = "", most: int = 99) -> str:
    """Format a number with its error, such as `0.21 (±0.02)`."""
    value, mcse = scale * measured.value, scale * measured.mcse
    if not math.isfinite(value):
        return MISSING
    places = min(decimals(mcse, value), most)
    error = f" (±{digits(mcse, places)})" if mcse >= 0.5 * 10**-places else ""
    return digits(value, places) + unit + error


def percent(measured: Measured) -> str:
    """Format the size of a share, such as `2.1% (±0.4)`."""
    return number(Measured(abs(measured.value), measured.mcse), 100, "%", 2)


def rate(value: float, places: int = 0) -> str:
    """Format a share that needs no error, such as `96%`."""
    return f"{digits(100 * value, places)}%" if math.isfinite(value) else MISSING


def points(value: float) -> str:
    """Format a number in hundredths, such as `4.4` for 0.044 or `23` for 0.23."""
    return digits(100 * value, int(value < 0.0995))


def at(name: str) -> str:
    """Return a setting's name as a phrase that can follow a claim, such as ` at n = 40`."""
    if not name:
        return ""
    return f" at {name}" if name.startswith("n = ") else f" for {name}"


def in_turn(phrases: Iterable[str]) -> str:
    """Join long phrases, such as `9% at n = 30, and 3% at n = 300`."""
    *first, last = phrases
    comma = "; " if any(", " in each for each in (*first, last)) else ", "
    return comma.join([*first, f"and {last}"]) if first else last


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def left_out(shown: int, total: int, what: str) -> str:
    """Return a sentence for the caption of a figure that cannot show everything."""
    return f" The figure shows {shown} of {total} {what}." if shown < total else ""
