"""The templates for HTML and Markdown. Users' text stays text in each."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from simlib.report.tabulation import excerpt


def markdown_text(text: str) -> str:
    text = " ".join(text.split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"([\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", text)
    return re.sub(r"^(\d*)([-+.)](?= |$))", r"\1\\\2", text)  # or it would open a list


def _unbroken(text: str) -> Markup:
    """Keep `n = 40` and `3% (±1)` each on one line."""
    whole = r"n = [\d,]*\d|[−+\d.,%]+ \(±[\d.,]+\)"
    return Markup(re.sub(whole, r"<span class=whole>\g<0></span>", str(escape(text))))


@cache
def templates_in(folder: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=lambda name: name is not None and name.endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "md": markdown_text,
        "unbroken": _unbroken,
        "excerpt": excerpt,
        "block_type": lambda block: type(block).__name__,
    }
    return environment


def fill(template: str, **content: Any) -> str:
    templates = templates_in(Path(__file__).with_name("templates"))
    return templates.get_template(template).render(content)
