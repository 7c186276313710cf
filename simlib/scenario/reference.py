"""The reference list of kinds and their settings, generated from their declarations."""

import ast
import inspect
import textwrap
from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise

from simlib.core.kind import Kind, show
from simlib.scenario.catalog import Catalog
from simlib.scenario.described import purpose
from simlib.scenario.papers import PAPERS, cited_in, source_of


def kinds_as_text(catalog: Catalog) -> str:
    lines = []
    for family, kinds in catalog.kinds.items():
        lines.append(family)
        for name, kind in sorted(kinds.items()):
            lines.append(wrapped(f"  {name:<18} ", _about(name, kind)))
            lines += [
                wrapped(f"{'':<23}{key}: {value}  ", text) for key, value, text in _settings(kind)
            ]
        lines.append("")
    return "\n".join(lines)


def kinds_as_markdown(catalog: Catalog) -> str:
    lines = ["# Kinds", "", "`simlib list --markdown` writes this page from the declarations."]
    for family, kinds in catalog.kinds.items():
        lines += ["", f"## {family}"]
        for name, kind in sorted(kinds.items()):
            lines += ["", f"### `{name}`", "", _about(name, kind)]
            if settings := list(_settings(kind)):
                lines += ["", "| setting | default | meaning |", "|---|---|---|"]
                lines += [f"| `{key}` | `{value}` | {text} |" for key, value, text in settings]
    cited = cited_in("\n".join(lines))
    return "\n".join(
        [*lines, "", "## Papers", "", *(f"- {name}. {PAPERS[name]}" for name in cited)]
    )


def _about(name: str, kind: type[Kind]) -> str:
    text = purpose(kind)
    return text if kind.is_plug_in() else f"{text} {source_of(name)}".strip()


def _settings(kind: type[Kind]) -> Iterator[tuple[str, str, str]]:
    meanings = ChainMap(*(_docstrings(each) for each in kind.__mro__ if issubclass(each, Kind)))
    for name, field in kind.model_fields.items():
        default = (
            "required"
            if field.is_required()
            else show(field.get_default(call_default_factory=True))
        )
        yield name, default, " ".join((field.description or meanings.get(name, "")).split())


@cache
def _docstrings(owner: type[Kind]) -> dict[str, str]:
    """Read each setting's docstring. pydantic could, but it would then do so in every job."""
    found = {}
    with suppress(OSError, SyntaxError):  # a class that was made without a source of its own
        for pair in pairwise(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(owner))))):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = text
    return found


def wrapped(start: str, text: str) -> str:
    indent = " " * min(len(start), 27)
    return (
        textwrap.fill(text, 100, initial_indent=start, subsequent_indent=indent) or start.rstrip()
    )
