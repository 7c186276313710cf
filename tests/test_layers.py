"""Imports run down the table in docs/development.md."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
# A result draws itself in a notebook, by an import inside the method.
UPWARD = {("result", "report")}


def test_no_import_runs_upward_or_in_a_circle():
    table = (
        (ROOT / "docs/development.md").read_text().partition("## Layout")[2].partition("\n## ")[0]
    )
    cells = [line.split("|")[1] for line in table.splitlines() if line.startswith("| `")]
    order = [name for cell in cells for name in re.findall(r"`(\w+)", cell)]
    upward = set()
    for path in (ROOT / "simlib").rglob("[!_]*.py"):
        own = path.relative_to(ROOT / "simlib").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("simlib"):
                names = node.module.split(".")[1:2] or [each.name for each in node.names]
                upward |= {(own, name) for name in names if order.index(name) < order.index(own)}
    assert upward == UPWARD
