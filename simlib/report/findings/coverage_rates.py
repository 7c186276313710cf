"""How often intervals cover, and how often tests reject."""

import math

from simlib.core.words import listing
from simlib.report.evidence import Evidence
from simlib.report.findings.sentences import MOST_SCHEMES, Major, across
from simlib.report.measured import Measured, adequate_coverage, adequate_size
from simlib.report.setting import Rates, rates_in
from simlib.report.wording import percent


def _verdict(evidence: Evidence, rates: Rates, name: str, nominal: float, limit: float) -> str:
    """A rate fails if it is past the limit, and clearly past the nominal rate."""
    side, spread = math.copysign(1, limit - nominal), math.sqrt(nominal * (1 - nominal))
    failing, adequate, unclear = list[str](), list[str](), list[str]()
    for scheme, cases in rates.items():
        past = [
            Measured(rate.value, spread / each.cells[scheme].paired_count ** 0.5).side(nominal)
            for each, rate in cases.items()
            if side * (rate.value - limit) > 1e-9
        ]
        (failing if any(past) else unclear if past else adequate).append(evidence.called(scheme))
    bad, good = ("high (over", "at most") if side > 0 else ("low (under", "at least")
    bound, several = f"{100 * limit:.4g}%", any(len(cases) > 1 for cases in rates.values())
    some, every = (" in at least one setting", " in every setting") if several else ("", "")
    parts = [
        (failing, f"The {name} is too {bad} {bound}){some} for"),
        (adequate, f"{'It' if failing else f'The {name}'} is adequate ({good} {bound}){every} for"),
        (unclear, f"More replicates are needed to judge the {name} for"),
    ]
    text = " ".join(f"{words} {listing(names, 8)}." for names, words in parts if names)
    return Major(text) if failing else text


def _each_scheme(evidence: Evidence, rates: Rates, subject: str) -> list[str]:
    return [
        f"With {evidence.called(scheme)}, {subject} {across(evidence, cases, percent)}."
        for scheme, cases in list(rates.items())[:MOST_SCHEMES]
    ]


def coverage(evidence: Evidence) -> list[str]:
    if not (rates := rates_in(evidence.settings, "coverage")):
        return []
    level = evidence.record["level"]
    name = f"coverage of the {100 * level:g}% interval"
    return [
        _verdict(evidence, rates, name, level, adequate_coverage(level)),
        *_each_scheme(evidence, rates, "the share of intervals that contain the truth"),
    ]


def tests(evidence: Evidence) -> list[str]:
    """Give the type I error where the learners are equal, and the power where they differ."""
    null = rates_in([each for each in evidence.settings if each.is_null], "rejection_rate")
    real = rates_in([each for each in evidence.settings if not each.is_null], "rejection_rate")
    level = evidence.record["level"]
    name = f"type I error of the {100 * (1 - level):.4g}% test"
    found = [_verdict(evidence, null, name, 1 - level, adequate_size(level))] if null else []
    found += _each_scheme(evidence, real, "the test's power (how often it detects the difference)")
    found += _each_scheme(
        evidence, null, "the type I error (how often the test separates two equal learners)"
    )
    return [*map(Major, found[:1]), *found[1:]]
