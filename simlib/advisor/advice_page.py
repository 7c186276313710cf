"""The page that `advise` writes, as one HTML file and as Markdown."""

import re
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup, escape

from simlib.advisor.answer import Answer
from simlib.advisor.chart import charts
from simlib.advisor.script import FILES, Script
from simlib.files.owned import Owned
from simlib.ingest.prepare import Table
from simlib.report.formats import templates_in

_PAGES = "advice.html", "advice.md"
_MOST_COLUMNS = 100
_TYPES = {"M": "date", "m": "duration", "b": "yes or no"} | dict.fromkeys("fiu", "number")
_INTERVAL = (
    "The confidence interval is for the true score of the model fitted to all these rows. It does "
    "not cover kinds of case that are absent from the table."
)


def check_free(out: Path) -> None:
    Owned(out, "advice").check_free([*_PAGES, *FILES])


def write_page(advice: Answer, out: Path) -> Path:
    templates = templates_in(Path(__file__).with_name("templates"))
    templates.filters["options"] = _with_whole_options
    source = f" in {advice.file}" if advice.file else ""
    with Owned(out, "advice").replacing() as folder:
        content = {
            "advice": advice,
            "title": f"How well can '{advice.source.target}' be predicted{source}?",
            "charts": charts(advice),
            "method": [*advice.method(), ("Interval.", _INTERVAL)],
            "columns": list(_columns(advice.source)),
            "code": Script(advice.validation, advice.name).write(folder),
        }
        for name in _PAGES:
            (folder / name).write_text(templates.get_template(name).render(content), "utf-8")
    return out / _PAGES[0]


def _with_whole_options(text: str) -> Markup:
    """Mark each command-line option as code, so that no line breaks after its hyphens."""
    return Markup(re.sub(r"(?<![\w-])--[a-z-]+", r"<code>\g<0></code>", str(escape(text))))


def _columns(table: Table) -> Iterator[list[str]]:
    """Yield each column's name, role, type, and counts of distinct and missing values."""
    roles = {table.target: "target", table.group: "group", table.time: "time"}
    roles |= {name: "feature" for name in table.features[:_MOST_COLUMNS] if name not in roles}
    for name in (each for each in roles if each is not None):
        column = table.rows[name]
        counts = f"{column.nunique():,}", f"{column.isna().sum():,}"
        yield [str(name), roles[name], _TYPES.get(column.dtype.kind, "category"), *counts]
