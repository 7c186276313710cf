"""What each `focus` makes of a chapter."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from simlib.report.evidence import Evidence
from simlib.report.findings.bias import bias, bias_in_full
from simlib.report.findings.effects import cost, folds, rivals, variance
from simlib.report.findings.flexibility import turning_points
from simlib.report.findings.intervals import coverage, tests
from simlib.report.findings.learners import choosing, true_errors
from simlib.report.findings.ranking import accuracy, best, size


class Focus(NamedTuple):
    findings: Sequence[Callable[[Evidence], list[str]]]  # the answer first
    figures: Sequence[str]  # by their names in `figures/choose.py`, the most telling first
    measure: str = "rmse"  # that the figures put first
    is_contest: bool = False  # of schemes, and not a demonstration of something else
    lists_choices: bool = False


FOCUSES: dict[str | None, Focus] = {
    None: Focus(
        [tests, coverage, best, accuracy, folds, size, cost, bias],
        "overview rejections width zips folds curve fits scatter luck choosers splits".split(),  # noqa: SIM905
        is_contest=True,
    ),
    "folds": Focus(
        [folds, best, accuracy, bias], ["folds", "curve", "scatter", "splits"], is_contest=True
    ),
    "size": Focus([size, accuracy, best, bias], ["sweep", "curve"], is_contest=True),
    "variance": Focus(
        [variance, best, folds, accuracy, bias], ["folds", "scatter"], "sd", is_contest=True
    ),
    "cost": Focus([cost, best, accuracy], ["fits", "luck"]),
    "bias": Focus([bias_in_full, best], ["overview", "dependent splits"], "bias"),
    "ranking": Focus([best, rivals, bias], ["fits"]),
    "learners": Focus([true_errors, bias], ["beside"]),
    "flexibility": Focus([turning_points], ["flexibility"]),
    "choice": Focus([choosing], ["choosers"], lists_choices=True),
    "coverage": Focus([coverage], ["width", "cost", "zips"]),
    "tests": Focus([tests], ["rejections"]),
}


def focus_of(evidence: Evidence) -> Focus:
    return FOCUSES[evidence.record["focus"]]


def findings(evidence: Evidence) -> list[str]:
    """The answer to the scenario's question comes first."""
    if evidence.unsure and not evidence.settings:
        return ["The true errors are too uncertain for any finding."]
    if not evidence.settings:
        return ["Every replicate failed, so there is nothing to report."]
    found = [text for finder in focus_of(evidence).findings for text in finder(evidence)]
    return found or accuracy(evidence)
