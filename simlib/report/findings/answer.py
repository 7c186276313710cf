"""Which findings a chapter gets, and in what order."""

from collections.abc import Callable

from simlib.report.evidence import Evidence
from simlib.report.findings.bias import bias, bias_in_full
from simlib.report.findings.effects import cost, folds, rivals, variance
from simlib.report.findings.intervals import coverage, tests
from simlib.report.findings.learners import choosing, true_errors
from simlib.report.findings.ranking import accuracy, best, size

_BY_FOCUS: dict[str | None, list[Callable[[Evidence], list[str]]]] = {
    None: [tests, coverage, best, accuracy, folds, size, cost, bias],
    "coverage": [coverage],
    "tests": [tests],
    "folds": [folds, best, accuracy, bias],
    "size": [size, accuracy, best, bias],
    "variance": [variance, best, folds, accuracy, bias],
    "cost": [cost, best, accuracy],
    "bias": [bias_in_full, best],
    "ranking": [best, rivals, bias],
    "learners": [true_errors, bias],
    "choice": [choosing],
}


def findings(evidence: Evidence) -> list[str]:
    """The answer to the scenario's question comes first."""
    if not evidence.settings:
        return ["Every replicate failed, so there is nothing to report."]
    found = [text for finder in _BY_FOCUS[evidence.record["focus"]] for text in finder(evidence)]
    return found or accuracy(evidence)
