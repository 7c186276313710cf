"""How often intervals cover, and how often tests reject."""

import math
from typing import NamedTuple

from simlib.report.cells import Cell
from simlib.report.evidence import ENOUGH, Evidence, Measured, Setting
from simlib.report.wording import at, listing, number, percent


class _Rate(NamedTuple):
    rate: Measured
    setting: Setting


def share(cell: Cell, measure: str) -> Measured:
    """A rate from a cell, which may have no such column."""
    mcse = getattr(cell, f"{measure}_mcse", math.nan) if cell.paired_count >= ENOUGH else math.nan
    return Measured(getattr(cell, measure, math.nan), mcse)


def schemes_with(evidence: Evidence, measure: str) -> list[str]:
    return list(_rates(evidence.settings, measure))


def is_null(setting: Setting) -> bool:
    """Whether the two compared learners have no clear difference in expected error."""
    cell = next(iter(setting.cells.values()))
    return not Measured(cell.truth, cell.truth_mcse).is_clear()


def _rates(settings: list[Setting], measure: str) -> dict[str, list[_Rate]]:
    found: dict[str, list[_Rate]] = {}
    for setting in settings:
        for scheme, cell in setting.cells.items():
            if math.isfinite((rate := share(cell, measure)).value):
                found.setdefault(scheme, []).append(_Rate(rate, setting))
    return {
        scheme: sorted(rates, key=lambda each: each.rate.value) for scheme, rates in found.items()
    }


def _beyond(rate: _Rate, scheme: str, promised: float, side: int) -> bool:
    """Clearly past the promised rate, by the error that this rate would have."""
    count = rate.setting.cells[scheme].paired_count
    gap = Measured(rate.rate.value - promised, math.sqrt(promised * (1 - promised) / count))
    return count >= ENOUGH and side * gap.value > 0 and gap.is_clear()


def _span(rates: list[_Rate]) -> str:
    return " to ".join(dict.fromkeys(percent(each.rate) for each in (rates[0], rates[-1])))


def coverage(evidence: Evidence) -> list[str]:
    rates, level = _rates(evidence.settings, "coverage"), evidence.record["level"]
    short = [s for s in rates if any(_beyond(each, s, level, -1) for each in rates[s])]
    sound, nominal, found = [s for s in rates if s not in short], f"{100 * level:g}%", []
    if short:
        worst = min(short, key=lambda s: rates[s][0].rate.value)
        rate, setting = rates[worst][0]
        found.append(
            f"At a nominal {nominal}, {evidence.scheme(worst)} covers the true error in as few as "
            f"{percent(rate)} of datasets{at(setting.name)}."
        )
    if sound:
        found.append(f"Never clearly under {nominal}: {listing(map(evidence.scheme, sound), 8)}.")
    elif rates:
        found.append(f"Every interval is clearly under {nominal} somewhere.")
    for scheme, own in list(rates.items())[:12]:
        widths = sorted(
            evidence.measured(each.setting.cells[scheme], "width_median") for each in own
        )
        show = percent if evidence.relative else number
        width = " to ".join(dict.fromkeys(map(show, (widths[0], widths[-1]))))
        unit = " of the true error" if evidence.relative else ""
        found.append(
            f"The interval of {evidence.scheme(scheme)} covers in {_span(own)}, with a median "
            f"width of {width}{unit}."
        )
    return found


def tests(evidence: Evidence) -> list[str]:
    size, found = 1 - evidence.record["level"], []
    null = _rates([each for each in evidence.settings if is_null(each)], "rejection_rate")
    real = _rates([each for each in evidence.settings if not is_null(each)], "rejection_rate")
    eager = [s for s in null if any(_beyond(each, s, size, 1) for each in null[s])]
    sound, nominal = [s for s in null if s not in eager], f"{100 * size:.3g}%"
    if eager:
        worst = max(eager, key=lambda s: null[s][-1].rate.value)
        rate, setting = null[worst][-1]
        found.append(
            f"Where the two learners are equal, {evidence.scheme(worst)} at {nominal} still finds "
            f"a difference in {percent(rate)} of datasets{at(setting.name)}."
        )
    if sound:
        found.append(
            f"False alarms are never clearly over {nominal} for "
            f"{listing(map(evidence.scheme, sound), 8)}."
        )
    for scheme in list(null | real)[:12]:
        parts = [f"a false-alarm rate of {_span(null[scheme])}"] if scheme in null else []
        parts += [f"a power of {_span(real[scheme])}"] if scheme in real else []
        found.append(f"The test by {evidence.scheme(scheme)} has {', and '.join(parts)}.")
    return found
