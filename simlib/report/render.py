"""Writes a report's pages. Each chapter can be written by a process of its own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simlib.core.kind import Trait
from simlib.files.result_files import ATLAS, CORE, METHODS, PRIMER, REPLICATIONS, REPORT, Page
from simlib.report.blocks import Block, Bullets, Heading, Paragraph, Plot, Section
from simlib.report.chapter import chapter
from simlib.report.closing import limits, references
from simlib.report.evidence import Evidence
from simlib.report.figures.choose import plots
from simlib.report.methods import methods
from simlib.report.navigation import Site, pages_of
from simlib.report.page_files import write_page
from simlib.report.primer import primer
from simlib.report.prose import verdict
from simlib.report.sweeps import widest_sweep
from simlib.results.result import Result, load, read_record

_LEAD = (
    "The true error is that of the model fitted to all the rows, on new data. RMSE is an "
    "estimate's typical distance from it. A ± in brackets is one Monte Carlo standard error."
)
Chapters = dict[Page, Evidence]


def write_chapter(
    folders: Sequence[Path], index: int, out: Path, atlas: Page | None = None
) -> None:
    """Write the page, figures and tables of the scenario whose results are in `folders[index]`.

    Of the other scenarios it reads only the records. `atlas` is the atlas's page, if there is one.
    """
    records = list(map(read_record, folders))
    evidence = Evidence(load(folders[index]), in_report=_schemes(records))
    section = Section("chapter", "", chapter(evidence))
    write_page(out, pages_of(records)[index], _LEAD, [section], Site.of(records, atlas))


def write_front(
    results: Sequence[Result],
    out: Path,
    *,
    core: Sequence[Path] = (),
    large: Path | None = None,
    beside: Path | None = None,
) -> None:
    """Write the front page, the primer and the methods. A lone chapter is on the front page.

    The answer comes from the `large` atlas's stored table, or else from the `core`'s folders.
    `beside` is the folder in which the pages will stand, perhaps with the replications.
    """
    records = [each.record for each in results]
    every = [Evidence(each, in_report=_schemes(records)) for each in results]
    chapters = dict(zip(pages_of(records), every, strict=True))
    atlas = ATLAS if large else CORE if core else None
    forms = REPLICATIONS.html, REPLICATIONS.markdown
    site = Site.of(records, atlas, [n for n in forms if not (beside and (beside / n).is_file())])

    sections, folder = [], ""
    if atlas:  # its code is slow to import
        from simlib.report.atlas.opening import opening
        from simlib.report.atlas.stored import atlas_of, read_atlas

        sections += opening(read_atlas(large) if large else atlas_of(list(map(load, core))), atlas)
    if briefs := _briefs(chapters, site):
        title = "When to do something else" if atlas else "In brief"
        sections.append(Section("cases", title, [Bullets(briefs, "findings")]))
    if site.parts:
        sections.append(Section("questions", "The questions", _questions(chapters, site)))
    else:
        [(page, evidence)] = chapters.items()
        folder = page.name
        sections.append(Section("chapter", page.title, chapter(evidence)))
    write_page(out, REPORT, "" if atlas else _LEAD, sections, site, folder)

    lessons = primer(_u_curve(chapters))
    write_page(out, PRIMER, "", lessons, site)
    closing = [methods(every, atlas), limits(every, atlas)]
    write_page(out, METHODS, "", [*closing, references([*lessons, *closing], every)], site)


def _schemes(records: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [entry for each in records for entry in each["entries"]["scheme"]]


def _briefs(chapters: Chapters, site: Site) -> list[Paragraph]:
    return [
        Paragraph(claim.text, claim.topic or page.title, link=page if site.parts else "chapter")
        for page in site.chapters or chapters
        for claim in chapters[page].holding("brief")
    ]


def _questions(chapters: Chapters, site: Site) -> list[Block]:
    blocks: list[Block] = []
    for part, pages in site.parts.items():
        answers = [Paragraph(verdict(chapters[page]), page.title, link=page) for page in pages]
        blocks += [Heading(part)] if len(site.parts) > 1 else []
        blocks.append(Bullets(answers, "findings contents"))
    return blocks


def _u_curve(chapters: Chapters) -> list[Plot]:
    """Return the first chapter's figure of the training error against flexibility, if any."""
    return [
        replace(plot, borrowed_from=page.name)
        for page, evidence in chapters.items()
        if evidence.schemes_with(Trait.IN_SAMPLE) and widest_sweep(evidence, "learner")
        for plot in plots(evidence)
        if plot.name == "against-flexibility"
    ][:1]
