"""The front page's first two sections: the answer, and what to do."""

from dataclasses import replace

from simlib.core.words import count, listing
from simlib.files.result_files import ATLAS, EXPLORERS, Page
from simlib.report.atlas import band_plots, snippets, tables
from simlib.report.atlas.design import RECOMMENDED
from simlib.report.atlas.headline import SCORES, Headline, headline
from simlib.report.atlas.pooled import Atlas
from simlib.report.atlas.sections import answer, provenance, scope, section
from simlib.report.atlas.verdicts import Verdicts
from simlib.report.blocks import Block, Code, Heading, Paragraph, Section
from simlib.report.wording import digits, points, rate

_FALLBACK = (
    "The large atlas's stored table is missing, so these figures come from the smaller core atlas. "
    "The recommended scheme was chosen on some of its populations, so the figures may favour it. "
    "The command “snakemake atlas” tests it on others."
)
_CODE: list[Block] = [
    Heading("With simlib"),
    Paragraph("Put in your own X, y and model. For classes:"),
    Code(snippets.CLASSES),
    Paragraph("For numbers:"),
    Code(snippets.NUMBERS),
    Heading("With scikit-learn alone"),
    Paragraph(
        "On the same folds, these give the same score and interval as simlib. They assume "
        "independent rows. With at least three features for every four rows, simlib uses twice as "
        "many folds and half the repeats, which this code does not. For classes:"
    ),
    Code(snippets.PLAIN_CLASSES),
    Paragraph("For numbers:"),
    Code(snippets.PLAIN_NUMBERS),
]


def opening(atlas: Atlas, page: Page) -> list[Section]:
    """Return the sections. `page` is the atlas's own page, whose job draws their figure."""
    found, verdicts = headline(atlas), Verdicts(atlas)
    first, *others = [_miss(found, m) for m in ("error_rate", "mse") if m in found.misses.index]
    holdout = (
        "These figures are for the repeated k-fold that is recommended below. One 80/20 holdout is "
        f"{digits(found.holdout_ratio, 1)} times as far off as even a single 10-fold."
    )
    source = (
        f"The figures are from {scope(found)}, with {count(atlas.main.family.nunique(), 'kind')} "
        "of learner. A setting is one population, learner and number of rows. The true score is "
        "that of the model fitted to all the rows, on new data. "
    )
    if page == ATLAS:
        source += (
            "The scheme was chosen on other populations, apart from one detail of its rule for "
            f"very wide tables. {provenance(atlas)}"
        )
    blocks: list[Block] = [
        Paragraph(" ".join([*others, holdout]), first, "answer"),
        *([] if page == ATLAS else [Paragraph(_FALLBACK, "A caution.", "withdrawn")]),
        tables.how_far_off(found.misses),
        replace(band_plots.how_far_off(atlas), borrowed_from=page.name),
        Paragraph(source, f"{page.title}.", link=page),
        Paragraph(
            "Choose a task, a learner and a size, and compare the schemes yourself. A run of the "
            "study writes this page, and it works offline.",
            "The explorer.",
            link=EXPLORERS[page],
        ),
    ]
    advice = _advice(found) if verdicts["rule"].holds else answer(verdicts, "", "rule")[1:]
    return [section("answer", "The answer", blocks), section("advice", "What to do", advice)]


def _miss(found: Headline, metric: str) -> str:
    name, unit = SCORES[metric]
    misses = found.misses[metric][RECOMMENDED].iloc[:4]  # the table has any larger sizes
    unit = unit if unit == "%" else f" {unit}"
    first, *others = (f"{points(miss)}{unit} with {n:,}" for n, miss in misses.items())
    return f"A cross-validated {name} is typically off by {listing([f'{first} rows', *others])}."


def _advice(found: Headline) -> list[Block]:
    text = (
        "This recommended scheme is 5-fold four times for classes, and 10-fold twice for numbers. "
        f"Its 95% interval contains the true score {rate(found.coverage)} of the time. The usual "
        "interval, from the standard error of the rows' losses, does so "
        f"{rate(found.usual_coverage)} of the time. The scheme's typical miss is "
        f"{digits(found.ratio_classes, 2)} times that of a single 10-fold for accuracy, and "
        f"{digits(found.ratio_numbers, 2)} times for squared error."
    )
    lead = "Use 20 fits of repeated k-fold, and report the score with its interval."
    return [Paragraph(text, lead, "answer"), *_CODE]
