"""Writes `reports/`: the two pages, and every figure and table as a file."""

import re
import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from simlib.files.result_files import PAGES
from simlib.report.advice import advice
from simlib.report.blocks import Block, Bullets, Paragraph, Picture, Section
from simlib.report.chapter import chapter
from simlib.report.evidence import Evidence
from simlib.report.figures.canvas import Plot, save
from simlib.report.figures.choose import plots
from simlib.report.figures.palette import Palette
from simlib.report.figures.rows import beside_truth
from simlib.report.findings.answer import findings
from simlib.report.formats import write_pages
from simlib.report.methods import methods
from simlib.report.primer import find_example, primer
from simlib.results.result import load

TITLE = "How far can you trust a cross-validation estimate?"
_LEAD = (
    "RMSE is an estimate's typical distance from the true error; ± is one Monte Carlo error. "
    "Every number comes from this run."
)
_FIRST_SCREEN = 6  # findings
_FOLDERS = ["figures", "panels", "tables"]
_OWN_SECTIONS = ["overview", "primer", "methods"]


def render(folders: Sequence[Path], out: Path, processes: int = 1) -> None:
    chapters = [Evidence(load(folder)) for folder in folders]
    palette = Palette(entry for each in chapters for entry in each.entries["scheme"].values())
    names = _section_names(each.record["name"] for each in chapters)
    _clear_previous(out, names)
    write = partial(_chapter, palette, out)
    if min(processes, len(folders)) > 1:
        with ProcessPoolExecutor(min(processes, len(folders))) as pool:
            written = list(pool.map(write, folders, names))
    else:
        written = list(map(write, folders, names))
    sections = [
        _overview(chapters, names),
        _primer(chapters, palette, out),
        *written,
        Section("methods", "Methods", methods(chapters)),
    ]
    write_pages(out, *PAGES["index"], TITLE, _LEAD, sections)


def _section_names(scenarios: Iterable[str]) -> list[str]:
    """Safe as anchors and folders, and all different."""
    names = list(_OWN_SECTIONS)
    for scenario in scenarios:
        name = re.sub(r"[^a-z0-9_]+", "-", scenario.lower()).strip("-") or "scenario"
        names.append(name if name not in names else f"{name}--{len(names)}")
    return names[len(_OWN_SECTIONS) :]


def _clear_previous(out: Path, names: list[str]) -> None:
    """Remove the folders that the last report made, and nothing that a user keeps beside them."""
    manifest = _made(out / "figures") / ".sections"
    previous = manifest.read_text().split() if manifest.exists() else []
    for name in filter(re.compile(r"[\w-]+").fullmatch, [*_OWN_SECTIONS, *previous]):
        for folder in _FOLDERS:
            shutil.rmtree(out / folder / name, ignore_errors=True)
    manifest.write_text("".join(f"{name}\n" for name in names))


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _saved(drawn: Iterable[Plot], out: Path, name: str) -> list[Picture]:
    return [
        save(plot, _made(out / "figures" / name), _made(out / "panels" / name)) for plot in drawn
    ]


def _chapter(palette: Palette, out: Path, folder: Path, name: str) -> Section:
    evidence = Evidence(load(folder))
    pictures = _saved(plots(evidence, palette), out, name)
    return Section(name, evidence.record["title"], chapter(evidence, pictures))


def _overview(chapters: Sequence[Evidence], names: Sequence[str]) -> Section:
    answers = [
        Paragraph(findings(each)[0], each.record["title"], link=name)
        for each, name in zip(chapters, names, strict=True)
    ]
    table = advice(chapters)
    first, rest = answers[:_FIRST_SCREEN], answers[_FIRST_SCREEN:]
    blocks: list[Block] = [Bullets(first, "findings"), *([table] if table else [])]
    return Section("overview", "Findings", blocks + [Bullets(rest, "findings more")] * bool(rest))


def _primer(chapters: Sequence[Evidence], palette: Palette, out: Path) -> Section:
    example, drawn = find_example(chapters), []
    if example:
        evidence, training, *settings = example
        plot = beside_truth(
            evidence, palette, settings, list(dict.fromkeys([training, evidence.usual]))
        )
        drawn = [replace(plot, name="training-error")]
    return Section(
        "primer", "New to this? A short primer", primer(example, _saved(drawn, out, "primer"))
    )
