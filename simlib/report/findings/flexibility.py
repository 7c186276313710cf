"""Where along a learner's setting the true error is lowest, and where each scheme says it is."""

from collections.abc import Sequence

from simlib.core.kind import Trait
from simlib.report.evidence import Evidence, Measured, Setting, Sweep
from simlib.report.wording import at, listing, number

_MOST_SENTENCES = 3


def turning_points(evidence: Evidence) -> list[str]:
    if (sweep := evidence.learner_sweep) is None:
        return []
    runs = [(title, run) for title, run in evidence.along(sweep).items() if len(run) > 1]
    return [_turning_point(evidence, sweep, title, run) for title, run in runs[:_MOST_SENTENCES]]


def _turning_point(evidence: Evidence, sweep: Sweep, title: str, run: Sequence[Setting]) -> str:
    higher = evidence.has("metric", run[0].keys["metric"], Trait.HIGHER_IS_BETTER)
    pick, word, truth = (max, "highest", "true score") if higher else (min, "lowest", "true error")

    def place(setting: Setting) -> str:
        return f"{evidence.position(setting, sweep):g}"

    def value(setting: Setting) -> str:
        return number(Measured(setting.first.truth, setting.first.truth_mcse))

    best, agreeing, others = pick(run, key=lambda each: each.first.truth), [], []
    for scheme in [s for s in evidence.schemes if all(s in each.cells for each in run)]:
        own = pick(run, key=lambda each: each.cells[scheme].estimate)
        if own is best:
            agreeing.append(evidence.scheme(scheme))
        else:
            others.append(
                f" By {evidence.scheme(scheme)} it looks {word} at {place(own)}, where it is "
                f"really {value(own)}."
            )
    same = f", and so is the mean estimate of {listing(agreeing)}" if agreeing else ""
    name = sweep.name.replace("_", " ")
    return (
        f"The {truth}{at(title)} is {word} at {name} {place(best)}, {value(best)}{same}."
        + "".join(others)
    )
