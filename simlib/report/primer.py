"""For a newcomer: why validate at all, and what the report's words mean."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from simlib.core.kind import Trait
from simlib.report.blocks import Block, Paragraph, Picture
from simlib.report.evidence import Evidence, Measured, Setting, is_heavy
from simlib.report.wording import number


class Example(NamedTuple):
    """Two learners on the same datasets, whose training errors flatter them most and least."""

    evidence: Evidence
    training: str  # the scheme's label
    flattered: Setting
    plain: Setting


def find_example(chapters: Sequence[Evidence]) -> Example | None:
    found = []
    for evidence in chapters:
        training = next(iter(evidence.schemes_with(Trait.IN_SAMPLE)), "")
        rivals = defaultdict(list)
        for each in evidence.settings if evidence.relative else []:
            if training in each.cells and not is_heavy(cell := each.cells[training]):
                rivals[cell.data, cell.n, cell.metric].append((cell.estimate / cell.truth, each))
        for group in rivals.values():
            (low, flattered), *_, (high, plain) = sorted(group * 2, key=lambda each: each[0])
            if low < high:
                found.append((high - low, Example(evidence, training, flattered, plain)))
    return max(found, key=lambda each: each[0])[1] if found else None


def primer(example: Example | None, pictures: Sequence[Picture]) -> list[Block]:
    misleads = (
        "A model is fitted to make its errors on the training rows small, so those errors say "
        "little about new rows. A model that memorises its rows can score perfectly on them and "
        "have learnt nothing. A validation scheme hides some rows from the fit and tests on those."
    )
    return [
        Paragraph(misleads + (_shown(example) if example else ""), "Why training error misleads."),
        *pictures,
        Paragraph(
            "Your model, fitted to your rows, has one true error on new data. Another draw of "
            "the rows would give another model and another true error. Their average is the "
            "expected error at that sample size. A simulation knows both. Here “the truth” is "
            "the first, since it is the one you want to know.",
            "Two truths.",
        ),
        Paragraph(
            "Here they describe the estimate, not the model. A scheme is biased if on average it "
            "overstates or understates the true error, as one does whose fits see fewer rows "
            "than the final model. Its SD is how much it moves from one dataset to the next. "
            "Its RMSE is its typical distance from the truth, and is the one number to compare "
            "schemes by.",
            "Bias and variance.",
        ),
    ]


def _shown(example: Example) -> str:
    evidence, training, *settings = example
    parts = []
    for setting in settings:
        cell = setting.cells[training]
        seen = Measured(cell.estimate, cell.estimate_mcse)
        true = Measured(cell.truth, cell.truth_mcse)
        name = evidence.name("learner", cell.learner)
        parts.append(
            f"{name} has a training error of {number(seen)} and a true error of {number(true)}"
        )
    return f" In this run, on the same datasets of {settings[0].n:,} rows, {'; '.join(parts)}."
