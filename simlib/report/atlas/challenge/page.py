"""The challenge's page, and its two tables as CSV."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from simlib.core.words import count, listing
from simlib.files.csv_files import write_csv
from simlib.files.result_files import CHALLENGE, STANDINGS
from simlib.report.atlas.challenge.figure import forest_plot
from simlib.report.atlas.challenge.pairs import Challenger, Pooled, paired
from simlib.report.atlas.pooled import METRICS
from simlib.report.blocks import Block, Paragraph, Section, Table
from simlib.report.measured import SAME
from simlib.report.navigation import Site
from simlib.report.page_files import write_page
from simlib.report.tabulation import FineShare, Share, table_of
from simlib.report.wording import digits, number, rate
from simlib.results.result import Result

_LEAD = (
    "Each challenger meets the recommended scheme on the same datasets, with the same learners. A "
    "setting is one population, learner, number of rows and metric. RMSE is an estimate's typical "
    "distance from the true score; ± is one standard error. Every number comes from this run."
)
_RATIO = (
    "The RMSE ratio is over the recommended scheme's, as a geometric mean over settings. Its error "
    "is for other populations like these. Fits are a median over settings."
)
_INTERVALS = " Coverage is a mean over settings, and the ratio of widths a median."


def render_challenge(results: Sequence[Result], out: Path, tables: Path) -> list[Paragraph]:
    """Write the page into `out` and the CSV files into `tables`, and return the page's answers.

    The results are in pairs, with the recommended scheme's first.
    """
    challengers, level = paired(results[::2], results[1::2]), results[0].record["level"]
    answers = [block for each in challengers for block in _answer(each, level)]
    blocks: list[Block] = [*answers, forest_plot(challengers, level)]
    sections = [Section(CHALLENGE.name, "Which comes closer to the truth?", blocks)]
    sections += [
        Section(f"c{place}", f"Where does {each.name} gain or lose?", [_breakdown(each, place)])
        for place, each in enumerate(challengers, 1)
    ]
    write_page(out, CHALLENGE, _LEAD, sections, Site())
    write_csv(pd.DataFrame(map(_standing, challengers)), tables / STANDINGS[0])
    write_csv(pd.concat([each.cells for each in challengers]), tables / STANDINGS[1])
    return answers


def _standing(challenger: Challenger) -> dict[str, Any]:
    row: dict[str, Any] = {"scheme": challenger.label}
    for name, value in Pooled.of(challenger.main)._asdict().items():
        is_pair = isinstance(value, tuple)
        row |= {name: value[0], f"{name}_se": value[1]} if is_pair else {name: value}
    return row | {"failed": challenger.summary.failed.sum() / challenger.summary.replicates.sum()}


def _verdict(name: str, found: Pooled) -> str:
    ratio = found.rmse_ratio
    if ratio.value < 1 - SAME and ratio.side(1):
        return f"The challenger, {name}, comes closer than the recommended scheme."
    if ratio.value > 1 + SAME and ratio.side(1):
        return f"The recommended scheme comes closer than the challenger, {name}."
    if found.populations < 2:
        return f"One population is too few to judge the challenger, {name}."
    return (
        f"The challenger, {name}, ties with the recommended scheme: their RMSEs are within "
        f"{SAME:.0%}, or do not clearly differ."
    )


def _answer(challenger: Challenger, level: float) -> list[Paragraph]:
    cells, summary = challenger.main, challenger.summary
    found = Pooled.of(cells)
    metrics = listing(METRICS.get(key, key) for key in cells.metric.unique())
    fits, ours = (
        " to ".join(dict.fromkeys(digits(end, 0) for end in (each.min(), each.max())))
        for each in (cells.fits, cells.fits_recommended)
    )
    text = (
        f"For {metrics}, over {count(found.settings, 'setting')} on "
        f"{count(found.populations, 'population')}, the challenger's RMSE is "
        f"{number(found.rmse_ratio, most=3)} times the recommended scheme's. It is closer in "
        f"{rate(found.closer)} of the settings, and makes {fits} fit{'s' * (fits != '1')} against "
        f"{ours}."
    )
    blocks = [Paragraph(text, _verdict(challenger.name, found), "answer")]
    if cells.coverage.notna().any():
        text = (
            f"Its {level:.0%} interval holds the truth {rate(found.coverage.value, 1)} of the "
            f"time, and the recommended one {rate(found.coverage_recommended.value, 1)}. It is "
            f"typically {digits(found.width_ratio, 2)} times as wide."
        )
        blocks.append(Paragraph(text, "Coverage."))
    if challenger.refusals:
        reasons = listing((f"“{each}”" for each in challenger.refusals), most=3)
        text = f"It is compared only where it applies. The other settings are refused: {reasons}."
        blocks.append(Paragraph(text, "Not applicable."))
    if failed := summary.failed.sum():
        text = (
            f"It failed in {failed:,} of {summary.replicates.sum():,} replicates, most often with "
            f"“{challenger.failure}”. Those are left out for both schemes, which may favour it."
        )
        blocks.append(Paragraph(text, "Failures.", "withdrawn"))
    return blocks


def _breakdown(challenger: Challenger, place: int) -> Table:
    main, has_interval = challenger.main, challenger.cells.coverage.notna().any()
    parts = {name: part for by in challenger.breakdowns().values() for name, part in by.items()}
    rows = []
    for name, found in ((name, Pooled.of(part)) for name, part in parts.items()):
        row = {"Settings of": name, "Settings": found.settings, "RMSE ratio": found.rmse_ratio}
        row |= {"Closer in": Share(found.closer), "Fits": round(found.fits)}
        if has_interval:
            row["Coverage"] = FineShare(found.coverage.value)
            row["Recommended's coverage"] = FineShare(found.coverage_recommended.value)
            row["Width ratio"] = found.width_ratio
        rows.append(row)
    caption = _RATIO + _INTERVALS * bool(has_interval)
    if len(main) < len(challenger.cells):
        caption += " Rows that name no metric are for MSE and error rate."
    shown = ["Settings of", "RMSE ratio", "Closer in", "Coverage", "Width ratio"]
    return table_of(f"breakdown-{place}", caption, rows, shown=shown)
