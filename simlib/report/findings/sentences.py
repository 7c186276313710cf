"""The parts of a sentence that sum up a measure, or a verdict, over several settings."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from simlib.report.evidence import Evidence
from simlib.report.measured import Measured
from simlib.report.setting import Setting
from simlib.report.sweeps import widest_sweep
from simlib.report.wording import FEW, at, in_turn, number, percent

MOST_SCHEMES = 6  # that get a sentence each
_MOST_TRENDS = 3
Cases = Mapping[Setting, Measured]
Show = Callable[[Measured], str]


class Major(str):
    """A sentence about a large effect. It comes first in a chapter that has no focus."""


def tally(verdicts: Sequence[str]) -> str:
    """Count the settings with each verdict, as in `closer in 4 of 6 settings, and farther in 2`."""
    (first, most), *others = Counter(verdicts).most_common()
    if not others:
        return first + {1: "", 2: " in both settings"}.get(most, f" in all {most} settings")
    leading = f"{first} in {most} of {len(verdicts)} settings"
    return in_turn([leading, *(f"{verdict} in {amount}" for verdict, amount in others)])


def size_of(evidence: Evidence, found: Measured) -> str:
    """Format the size of what `Evidence.measured` gives."""
    return percent(found) if evidence.relative else number(Measured(abs(found.value), found.mcse))


def across(evidence: Evidence, cases: Cases, show: Show) -> str:
    """Return a predicate with each of a few values, or else their trends, or else their range."""

    def placed(setting: Setting) -> str:
        return show(cases[setting]) + evidence.place(setting.first)

    if len(cases) <= FEW:
        return f"is {in_turn(map(placed, cases))}"
    low, *_, high = sorted(cases, key=lambda setting: cases[setting].value)
    return _trends(evidence, cases, show) or f"ranges from {placed(low)} to {placed(high)}"


def _trends(evidence: Evidence, cases: Cases, show: Show) -> str:
    """Describe each run along the widest sweep, if they are few and all rise or fall steadily."""
    if not (sweep := widest_sweep(evidence)) or not cases.keys() <= sweep.positions.keys():
        return ""
    phrases, spots = [], sweep.positions
    for title, whole in sweep.runs().items():
        if not (run := [each for each in whole if each in cases]):
            continue
        own = [cases[each] for each in run]
        direction = _direction(own[0], own[-1])
        if not direction or any(_direction(*step) == -direction for step in pairwise(own)):
            return ""
        first, last = (f"{show(own[i])} at {sweep.name} = {spots[run[i]]:,g}" for i in (0, -1))
        phrases.append(f"{'rises' if direction > 0 else 'falls'} from {first} to {last}{at(title)}")
    return "; it ".join(phrases) if len(phrases) <= _MOST_TRENDS else ""


def _direction(before: Measured, after: Measured) -> int:
    return Measured(after.value, math.hypot(before.mcse, after.mcse)).side(before.value)
