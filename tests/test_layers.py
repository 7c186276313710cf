"""Imports run down the table in docs/development.md, and in no circle at any depth."""

import ast
import re
from collections import defaultdict
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import zip_longest
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A result draws itself, by imports inside its methods.
UPWARD = {("results", "report")}


@cache
def imports(package):
    return list(each_import(package))


def each_import(package):
    """(importer, imported), each as the parts of its name below the package."""
    for path in package.rglob("[!_]*.py"):
        own = path.relative_to(package).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom | ast.Import):
                for alias in node.names:
                    stem = [node.module] if isinstance(node, ast.ImportFrom) else []
                    top, *name = ".".join([*stem, alias.name]).split(".")
                    if top == package.name:
                        is_module = package.joinpath(*name).with_suffix(".py").exists()
                        yield own, tuple(name if is_module else name[:-1])


def check_no_circle(edges):
    """An import counts between the two siblings at which the names part."""
    graph = defaultdict(set)
    for own, other in edges:
        depth = next(i for i, (a, b) in enumerate(zip_longest(own, other), 1) if a != b)
        graph[own[:depth]].add(other[:depth])
    TopologicalSorter(graph).prepare()


def test_no_import_runs_upward():
    page = (ROOT / "docs/development.md").read_text()
    table = page.partition("## Layout")[2].partition("\n## ")[0]
    cells = [line.split("|")[1] for line in table.splitlines() if line.startswith("| `")]
    order = [name for cell in cells for name in re.findall(r"`(\w+)", cell)]
    pairs = {(own[0], other[0]) for own, other in imports(ROOT / "simlib")}
    assert {pair for pair in pairs if order.index(pair[1]) < order.index(pair[0])} == UPWARD


def test_no_import_runs_in_a_circle():
    edges = [(a, b) for a, b in imports(ROOT / "simlib") if (a[0], b[0]) not in UPWARD]
    assert len(edges) > 500
    check_no_circle(edges)


def test_a_circle_between_inner_folders_is_found(tmp_path):
    for own, other in [("a/b/one", "a.c.two"), ("a/c/three", "a.b.four")]:
        path = tmp_path / "pkg" / f"{own}.py"
        path.parent.mkdir(parents=True)
        path.write_text(f"def f():\n    from pkg.{other} import x")
    with pytest.raises(CycleError):
        check_no_circle(imports(tmp_path / "pkg"))


def test_the_top_holds_folders_and_few_files():
    assert len([path for path in (ROOT / "simlib").iterdir() if path.is_file()]) <= 5
