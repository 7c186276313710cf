"""One look for each scheme, throughout a report.

Colours are Okabe and Ito's and Paul Tol's, which stay apart for colour-blind readers. Holdouts are
warm, k-folds are blue and darken with K, and the marker repeats what the colour says.
"""

from collections.abc import Collection, Iterable
from itertools import cycle
from typing import Any, NamedTuple

from simlib.core.kind import Trait

Entries = Collection[dict[str, Any]]
INK, MUTED, FAINT = "#1b1f24", "#6b7280", "#e5e7eb"
DASHES: list[tuple[float, ...]] = [(), (4, 2), (1, 1.5), (5, 1.5, 1, 1.5), (8, 2), (2, 3)]
RULE = "#882255", "*"  # the recommended scheme
# Each look is for up to so many folds, or for a holdout of up to this share.
_BY_FOLDS = {
    2: ("#8fcbf0", "v"),
    3: ("#7fc3ec", "<"),
    4: ("#6fbbe8", "p"),
    5: ("#56B4E9", "s"),
    9: ("#2f8fcb", "h"),
    10: ("#0072B2", "o"),
    20: ("#08306b", "d"),
    float("inf"): ("#08306b", ">"),
}
_BY_FRACTION = {0.15: ("#8c3b00", "v"), 0.25: ("#D55E00", "^"), 1: ("#E69F00", ">")}
_FIXED = {Trait.ONE_AT_A_TIME: ("#009E73", "D"), Trait.IN_SAMPLE: ("#AA3377", "X")}
_OTHERS = ["#332288", "#999933", "#CC79A7", "#117733", "#44AA99", "#DDAA33", "#661100"]
_MARKERS = "P<>dphso^vDX"


class Key(NamedTuple):
    """One item of a legend."""

    text: str
    colour: str
    marker: str = ""
    dashes: tuple[float, ...] | None = None  # () is a solid line
    hollow: bool = False


def scheme_keys(own: Entries, in_report: Entries) -> dict[str, Key]:
    """Return the keys of a chapter's `own` schemes by label, as they look throughout the report."""
    looks: dict[str, tuple[str, str]] = {}
    spare = zip(cycle(_OTHERS), cycle(_MARKERS))
    for entry in [*in_report, *own]:
        if entry["kind"] != "recommended" and _identity(entry) not in looks:
            usual = _usual_look(entry)
            looks[_identity(entry)] = next(spare) if not usual or usual in looks.values() else usual
    # The recommended scheme keeps its colour at any settings. A chapter's second has another mark.
    keys, markers = {}, cycle(RULE[1] + _MARKERS)
    for entry in own:
        settings, look = entry["settings"], looks.get(_identity(entry)) or (RULE[0], next(markers))
        repeats, hollow = settings.get("repeats", 1), settings.get("stratified") is True
        dashes = DASHES[0 if repeats == 1 else 1 if repeats <= 10 else 2]
        keys[entry["label"]] = Key(entry["name"], *look, dashes, hollow)
    return keys


def learner_keys(entries: Iterable[dict[str, Any]]) -> dict[str, Key]:
    """Return keys by label, for a figure with one scheme. A learner that leaks is dashed."""
    return {
        entry["label"]: Key(entry["name"], colour, marker, DASHES[Trait.LEAKS in entry["traits"]])
        for entry, colour, marker in zip(entries, cycle(_OTHERS), cycle("osD^vP<>"))
    }


def _identity(entry: dict[str, Any]) -> str:
    """Repeats and stratification show in the line and the fill, not in the colour."""
    settings = entry["settings"]
    # What repeating does to an interval is a story of its own.
    repeats = settings.get("repeats") if settings.get("interval") else 1
    return f"{entry['kind']} {settings | {'repeats': repeats, 'stratified': False}}"


def _usual_look(entry: dict[str, Any]) -> tuple[str, str] | None:
    kind, settings = entry["kind"], entry["settings"]
    if kind == "kfold":
        return next(look for most, look in _BY_FOLDS.items() if settings["folds"] <= most)
    if kind == "holdout":
        return next(
            look for most, look in _BY_FRACTION.items() if settings["test_fraction"] <= most
        )
    return next((look for trait, look in _FIXED.items() if trait in entry["traits"]), None)
