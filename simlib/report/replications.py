"""The page that sets each published figure beside ours."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from simlib.claims.uncertain import CLEAR
from simlib.core.words import count
from simlib.errors import InputError
from simlib.files.result_files import REPLICATIONS, section_name
from simlib.report.blocks import Block, Bullets, Paragraph, Section, Table
from simlib.report.evidence import Evidence
from simlib.report.measured import Measured
from simlib.report.navigation import Site
from simlib.report.page_files import write_page
from simlib.report.setting import Cell, rows_of
from simlib.report.wording import MISSING, digits, number
from simlib.results.result import load
from simlib.scenario.published import Figures, Published, read_published

_MEASURES = {
    "truth": "mean true error",
    "estimate": "mean estimate",
    "sd": "SD",
    "error_sd": "SD of estimate minus truth",
    "error_mean_absolute": "mean absolute gap to the truth",
    "width": "mean width",
    "width_median": "median width",
}
_LEAD = (
    "This page runs published designs through our code, and sets each published figure beside "
    "ours. The simulation never sees the published figures. A ± in brackets is one standard error. "
    "For a published figure it combines rounding with our own Monte Carlo error, rescaled to the "
    "paper's number of datasets where that is known. The gap is ours minus theirs, in combined "
    "standard errors. Every gap is printed, but two kinds are not counted: rough figures, whose "
    "design we cannot match exactly, and figures that agree by construction."
)


def render_replications(folders: Sequence[Path], published: Path, out: Path) -> None:
    sections, summaries = [], []
    for folder in folders:
        evidence, source = Evidence(load(folder)), read_published(published / f"{folder.name}.yaml")
        rows = pd.DataFrame(row for f in source.figures for row in compare(evidence, source, f))
        name, title = f"replication-{folder.name}", evidence.record["title"]
        verdict, cited = _verdict(rows), Paragraph(f"{source.source}.", "Source.")
        blocks: list[Block] = [cited, Paragraph(verdict, style="answer"), _table(rows, evidence)]
        blocks += [Paragraph(source.notes, "Note.")] if source.notes else []
        sections.append(Section(name, title, blocks))
        summaries.append(Paragraph(verdict, title, link=name))
    overview = Section("replications", "In brief", [Bullets(summaries)])
    write_page(out, REPLICATIONS, _LEAD, [overview, *sections], Site())


def compare(evidence: Evidence, source: Published, figures: Figures) -> Iterator[dict[str, Any]]:
    cells = [each for each in evidence.all_cells if figures.cell.items() <= vars(each).items()]
    if len(cells) != 1:
        picked = count(len(cells), "cell")
        raise InputError(f"{evidence.record['name']}: {figures.cell} picks {picked}")
    [cell] = cells
    scheme = evidence.scheme(cell.scheme) if len(evidence.schemes) > 1 else ""
    for measure, printed in figures.values.items():
        ours, error = getattr(cell, measure), getattr(cell, f"{measure}_mcse")
        error = 0.0 if math.isnan(error) else error
        rounding = 10.0 ** -len(printed.partition(".")[2]) / math.sqrt(12)
        simulation = error * math.sqrt(cell.replicates / source.datasets) if source.datasets else 0
        theirs = 0.0 if figures.exact else math.hypot(rounding, simulation)
        parts = [evidence.where(cell), "" if measure == "truth" else scheme]
        gap = (ours - float(printed)) / max(math.hypot(error, theirs), 1e-12)
        yield {
            "cell": ", ".join(filter(None, parts)) or MISSING,
            "measure": _MEASURES.get(measure, measure),
            "published": printed,
            "published_error": theirs,
            "ours": ours,
            "our_error": error,
            "gap": gap,
            "verdict": _judged(gap, figures.rough, cell.replicates > 1 and error == 0),
        }


def _judged(gap: float, rough: bool, constant: bool) -> str:
    """A number that is the same in every replicate, such as chance's true error, tests nothing."""
    if rough:
        return "rough"
    if not abs(gap) <= CLEAR:
        return "DISAGREES"
    return "by construction" if constant else "agrees"


def _verdict(rows: pd.DataFrame) -> str:
    def gaps(verdict: str) -> str:
        own = rows_of(rows[rows.verdict == verdict])
        texts = (f"{row.cell}, {row.measure} (gap {digits(row.gap, 1)})" for row in own)
        return "; ".join(text.removeprefix(f"{MISSING}, ") for text in texts)

    agreeing, apart = ((rows.verdict == each).sum() for each in ("agrees", "DISAGREES"))
    sentences = [
        f"Within {CLEAR:g} standard errors: {agreeing} of {count(agreeing + apart, 'figure')}."
        if agreeing + apart
        else "No figure can be compared firmly."
    ]
    sentences += [f"Not within: {gaps('DISAGREES')}."] if apart else []
    sentences += [f"Only rough: {gaps('rough')}."] if gaps("rough") else []
    return " ".join(sentences)


def _table(rows: pd.DataFrame, evidence: Evidence) -> Table:
    def shown(row: Cell) -> list[str]:
        places = len(row.published.partition(".")[2])
        visible = row.published_error >= 0.5 * 10**-places
        error = f" (±{digits(row.published_error, places)})" if visible else ""
        ours = Measured(row.ours, row.our_error)
        text = number(ours) if ours.mcse else digits(ours.value, places)
        published = row.published.replace("-", "−") + error
        cell = "" if row.cell == MISSING else row.cell
        return [cell, row.measure, published, text, digits(row.gap, 1), row.verdict]

    header = ["Setting", "Measure", "Published", "Ours", "Gap", "Verdict"]
    caption = (
        f"Ours are from {count(evidence.record['replicates'], 'dataset')}, with seed "
        f"{evidence.record['seed']}."
    )
    name, texts = section_name(evidence.record["name"]), list(map(shown, rows_of(rows)))
    return Table(name, caption, header, texts, rows, 2, most_rows=len(texts))
