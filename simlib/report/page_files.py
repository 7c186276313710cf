"""Writes one page in every form, with its tables and figures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from simlib.files.csv_files import write_csv
from simlib.files.result_files import REPORT, WRITTEN_BY, Page
from simlib.report.blocks import Plot, Section, Table, flattened
from simlib.report.figures.canvas import marker_path, panel_shape, save, styled
from simlib.report.formats import fill
from simlib.report.latex import latex_table
from simlib.report.navigation import Site


@styled()
def write_page(
    out: Path, page: Page, lead: str, sections: Sequence[Section], site: Site, folder: str = ""
) -> None:
    """Write a page as HTML and Markdown, its tables as CSV and LaTeX, and its figures.

    Those go into `tables/` and `figures/`, under `folder`, which defaults to the page's name.
    """
    folder = folder or page.name
    for section in sections:
        for block in flattened(section.blocks):
            if isinstance(block, Plot) and not block.borrowed_from:
                save(block, out / "figures" / folder / block.name)
            if isinstance(block, Table):
                path = out / "tables" / folder / f"{folder}-{block.name}"
                _write_table(block, section.title or page.title, path)
    (out / page.folder).mkdir(parents=True, exist_ok=True)
    content = {"page": page, "lead": lead, "sections": sections, "site": site, "folder": folder}
    content |= {"marker_path": marker_path, "panel_shape": panel_shape}
    for form, template in [("html", "report.html"), ("markdown", "report.md")]:
        address = partial(site.address, page, form)
        text = fill(template, **content, address=address, mark="" if page == REPORT else WRITTEN_BY)
        (out / getattr(page, form)).write_text(text, encoding="utf-8")


def _write_table(table: Table, title: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_csv(table.values, path.with_suffix(".csv"))
    caption = f"{title}{'' if title.endswith(('?', '.')) else '.'} {table.caption}"
    path.with_suffix(".tex").write_text(latex_table(replace(table, caption=caption)), "utf-8")
