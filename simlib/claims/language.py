"""Evaluating a claim's expressions, which are parsed as Python but never run as Python.

Only the forms that `_value` lists have a meaning. None reaches an attribute, a loop or a built-in.
"""

import ast
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial, reduce
from typing import Any, NamedTuple

from simlib.claims.influence import MEASURES, OF_CHOICES, keys_of
from simlib.claims.logic import Outcome, Outcomes, both, either, negated, overall
from simlib.claims.selection import (
    KEYS,
    Cells,
    Place,
    open_keys,
    paired,
    projected,
    unpartnered,
    within,
)
from simlib.claims.syntax import parsed
from simlib.claims.uncertain import (
    CLEAR,
    UNKNOWN,
    Status,
    Uncertain,
    geometric_mean,
    mean,
    ranked,
    share_holding,
)
from simlib.errors import InputError, suggest

_NOWHERE: Place = frozenset()
_ARITHMETIC: dict[type, Callable[[Uncertain, Uncertain], Uncertain]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_COMPARISONS: dict[type, Callable[[Uncertain, Uncertain], Status]] = {
    ast.Gt: lambda a, b: a.exceeds(b),
    ast.Lt: lambda a, b: b.exceeds(a),
    ast.GtE: lambda a, b: Status(-b.exceeds(a)),
    ast.LtE: lambda a, b: Status(-a.exceeds(b)),
}
_ON_EACH: dict[str, Callable[[Uncertain], Uncertain]] = {"abs": abs, "sqrt": Uncertain.sqrt}
_OVER_ALL: dict[str, Callable[[list[Uncertain]], Uncertain]] = {
    "min": partial(ranked, share=0),
    "median": partial(ranked, share=0.5),
    "max": partial(ranked, share=1),
    "mean": mean,
    "geomean": geometric_mean,
}
_RELATIVE = "relative_"


class Numbers(NamedTuple):
    cells: dict[Place, Uncertain]
    listed: frozenset[str] = frozenset()  # the keys whose values were asked for by name
    is_range: bool = False  # whether they come from a share, and so are printed as ranges

    def each(self, change: Callable[[Uncertain], Uncertain]) -> "Numbers":
        return self._replace(cells={place: change(x) for place, x in self.cells.items()})


class Sandbox:
    """Evaluates expressions to a number, or to a condition's outcome, in each of some cells."""

    def __init__(self, cells: Cells, read: Callable[[str, Place], Uncertain], level: float) -> None:
        self._cells, self._read = cells, cache(read)
        self._names: dict[str, Numbers | Outcomes] = {"level": _single(Uncertain(level))}

    def define(self, name: str, source: str) -> None:
        if not name.isidentifier() or name in self._names:
            raise InputError("a name is one new word, of letters, digits and underscores")
        self._names[name] = self._value(parsed(source, self._names))

    def numbers(self, source: str) -> list[Uncertain]:
        """Evaluate an expression to the numbers to print. A share gives both ends of its range."""
        found = self._numbers(parsed(source, self._names))
        if not found.is_range:
            return list(found.cells.values())
        return [
            Uncertain(round(each.value + side * CLEAR * each.mcse, 8))
            for each in found.cells.values()
            for side in (-1, 1)
        ]

    def status(self, source: str) -> Status:
        """Evaluate a condition, which holds only if it does in every cell."""
        return overall(self._outcomes(parsed(source, self._names)).values()).every

    def _value(self, node: ast.expr) -> Numbers | Outcomes:
        match node:
            case ast.Constant(int() | float() as number) if abs(number) < 1e300:
                return _single(Uncertain(float(number)))
            case ast.Name(name) if name in self._names:
                return self._names[name]
            case ast.Name(name):
                call = f"Write {name}(...)." if name in MEASURES else suggest(name, self._names)
                raise InputError(f"unknown name '{name}'. {call}")
            case ast.UnaryOp(ast.USub(), operand):
                return self._numbers(operand).each(operator.neg)
            case ast.UnaryOp(ast.Not(), operand):
                return negated(self._outcomes(operand))
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return _combined(_ARITHMETIC[type(op)], self._numbers(left), self._numbers(right))
            case ast.BoolOp(op, parts):
                return reduce(
                    both if isinstance(op, ast.And) else either, map(self._outcomes, parts)
                )
            case ast.Compare(first, ops, rest) if all(type(op) in _COMPARISONS for op in ops):
                sides = list(map(self._numbers, [first, *rest]))
                return reduce(both, map(_compared, ops, sides, sides[1:]))
            case ast.Compare():
                raise InputError("compare with < or >. A simulation cannot show that two are equal")
            case ast.Call(ast.Name("any" | "all" as name), [argument], []):
                every, some = overall(self._outcomes(argument).values())
                return {_NOWHERE: Outcome(some, some) if name == "any" else Outcome(every, every)}
            case ast.Call(ast.Name(name), [argument], []) if name in _ON_EACH:
                return self._numbers(argument).each(_ON_EACH[name])
            case ast.Call(ast.Name(name), [_, *_] as arguments, over) if name in _OVER_ALL:
                sides = list(map(self._numbers, arguments))
                pooled = _pooled(_OVER_ALL[name], [each.cells for each in sides], over)
                return Numbers(pooled, is_range=any(each.is_range for each in sides))
            case ast.Call(ast.Name("share"), [argument], over):
                statuses = {
                    place: every if every == some else Status.UNCLEAR
                    for place, (every, some) in self._outcomes(argument).items()
                }
                return Numbers(_pooled(share_holding, [statuses], over), is_range=True)
            case ast.Call(ast.Name(name), [], keywords):
                try:
                    return self._measure(name, dict(map(_wanted, keywords)))
                except InputError as error:
                    raise InputError(f"{ast.unparse(node)}: {error}") from None
        raise InputError(f"`{ast.unparse(node)}` is not something that a claim may hold")

    def _measure(self, name: str, wanted: dict[str, list[Any]]) -> Numbers:
        if (measure := name.removeprefix(_RELATIVE)) not in MEASURES:
            raise InputError(f"unknown measure '{measure}'. {suggest(measure, MEASURES)}")
        cells, listed = self._cells.pick(wanted, keys_of(measure))
        found = {place: self._read(measure, cell) for place, cell in cells.items()}
        if name != measure:
            truth = "best_truth" if measure in OF_CHOICES else "truth"
            found = {place: found[place] / self._read(truth, cell) for place, cell in cells.items()}
        return Numbers(found, frozenset(listed))

    def _numbers(self, node: ast.expr) -> Numbers:
        if not isinstance(found := self._value(node), Numbers):
            raise InputError(f"`{ast.unparse(node)}` is not a number")
        return found

    def _outcomes(self, node: ast.expr) -> Outcomes:
        if isinstance(found := self._value(node), Numbers):
            raise InputError(f"`{ast.unparse(node)}` is not a condition, such as `bias() > 0`")
        return found


def _single(number: Uncertain) -> Numbers:
    return Numbers({_NOWHERE: number})


def _pooled(
    pool: Callable[[list[Any]], Uncertain],
    parts: list[Mapping[Place, Any]],
    over: list[ast.keyword],
) -> dict[Place, Uncertain]:
    """Pool the cells that differ only in the keys that `over=` names, or else all of them."""
    given = dict(map(_wanted, over))
    keys = given.pop("over", KEYS)
    if given or not keys or not set(keys) <= set(KEYS):
        raise InputError(f"pooling takes only `over=`, with any of {', '.join(KEYS)}")
    kept, groups = set(KEYS) - set(keys), defaultdict(list)
    if len({frozenset(open_keys(cells) & kept) for cells in parts}) > 1:
        raise InputError("with `over=`, the pooled numbers must leave the same keys open")
    for cells in parts:
        for place, each in cells.items():
            groups[within(place, kept)].append(each)
    return {place: pool(group) for place, group in groups.items()}


def _combined(
    join: Callable[[Uncertain, Uncertain], Uncertain], left: Numbers, right: Numbers
) -> Numbers:
    found = paired(join, left.cells, right.cells) | dict.fromkeys(_unmet(left, right), UNKNOWN)
    return Numbers(found, left.listed | right.listed, left.is_range or right.is_range)


def _compared(comparison: ast.cmpop, left: Numbers, right: Numbers) -> Outcomes:
    found = paired(_COMPARISONS[type(comparison)], left.cells, right.cells)
    found |= dict.fromkeys(_unmet(left, right), Status.UNCLEAR)
    return {place: Outcome(status, status) for place, status in found.items()}


def _unmet(left: Numbers, right: Numbers) -> Iterator[Place]:
    """Yield the places of values that were listed by name, but have no partner on the other
    side."""
    shared = open_keys(left.cells) & open_keys(right.cells)
    for side, other in [(left, right), (right, left)]:
        if side.listed & shared:
            rest = set(KEYS) - side.listed
            met = projected(paired(lambda *_: None, side.cells, other.cells), rest)
            for _, place in unpartnered(side.cells, other.cells):
                if within(place, rest) in met:
                    yield place


def _wanted(keyword: ast.keyword) -> tuple[str, list[Any]]:
    """Read an argument as its name and its values. As in YAML, a plain word needs no quotes."""

    def plain(node: ast.expr) -> Any:
        match node:
            case ast.Constant(value) | ast.Name(value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return -number
        raise InputError(f"`{ast.unparse(node)}` is not a plain value; put a label in quotes")

    listed = keyword.value.elts if isinstance(keyword.value, ast.List) else [keyword.value]
    return keyword.arg or "**", list(map(plain, listed))
