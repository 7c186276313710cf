"""Every kind that a scenario may name: ours, found by their files, and those of its plug-ins."""

import pkgutil
import sys
import traceback
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from simlib.core.kind import Kind
from simlib.errors import InputError, describe, suggest
from simlib.files.digests import code_digest, digest, file_digest
from simlib.kinds.learners.base import Learner
from simlib.kinds.learners.sklearn_estimator import Sklearn
from simlib.kinds.metrics.base import Metric
from simlib.kinds.populations.base import Population
from simlib.kinds.schemes.base import Scheme

FAMILIES: dict[str, type[Kind]] = {
    "data": Population,
    "learners": Learner,
    "schemes": Scheme,
    "metrics": Metric,
}
_PACKAGES = [
    *(f"kinds.{name}" for name in ("populations", "learners", "schemes", "metrics", "wrappers")),
    "calibration",
]
# A kind must override every method in one of these groups.
_REQUIRED = {
    "data": [["draw"], ["datasets"]],
    "learners": [["fit", "predict"], ["fit", "predictions"]],
    "schemes": [["split"], ["splits"]],
    "metrics": [["loss"], ["row_values"]],
}


class Catalog:
    def __init__(self, plugins: Iterable[Path] = (), folder: Path = Path()) -> None:
        self.folder = folder  # that files named in entries are relative to
        self.kinds: dict[str, dict[str, type[Kind]]] = {family: {} for family in FAMILIES}
        for kind in _built_in():
            self._add(kind)
        for path in dict.fromkeys(plugins):
            found = _declared(_load_plugin(path))
            if not found:
                raise InputError(f"plugins: {path} declares no class with a `kind` name")
            for kind in found:
                self._add(kind)

    def find(self, family: str, name: object) -> type[Kind]:
        kinds = self.kinds[family]
        if (key := _plain(str(name))) in kinds:
            return kinds[key]
        for other, theirs in self.kinds.items():
            if key in theirs:
                raise InputError(f"kind '{name}' belongs under {other}")
        raise InputError(f"unknown kind '{name}'. {suggest(name, kinds)}")

    def _add(self, kind: type[Kind]) -> None:
        family = next(name for name, base in FAMILIES.items() if issubclass(kind, base))
        base, groups = FAMILIES[family], _REQUIRED[family]
        if not any(all(getattr(kind, m) is not getattr(base, m) for m in each) for each in groups):
            raise InputError(f"plugins: {kind.__name__} must define {' and '.join(groups[0])}")
        if self.kinds[family].setdefault(_plain(kind.kind), kind) is not kind:
            raise InputError(f"plugins: the name '{kind.kind}' is already taken among {family}")


def kind_code(kind: Kind) -> list[str]:
    """Digests of all the code that a kind runs, ours and its plug-in's."""
    modules = [each.__module__ for each in type(kind).__mro__ if issubclass(each, Kind)]
    return (
        [_PLUGIN_DIGESTS.get(name) or code_digest(name) for name in modules]
        + kind.outside_code()
        + [code for part in kind.parts() for code in kind_code(part)]
    )


@cache
def built_in_catalog() -> Catalog:
    return Catalog()


def is_built_in(kind: Kind) -> bool:
    """Whether it runs only our own code."""
    ours = type(kind).__module__.startswith("simlib.") and not isinstance(kind, Sklearn)
    return ours and all(map(is_built_in, kind.parts()))


def _plain(name: str) -> str:
    return name.strip().lower()


@cache
def _built_in() -> list[type[Kind]]:
    found = []
    for name in _PACKAGES:
        package = import_module(f"simlib.{name}")
        for module in pkgutil.iter_modules(package.__path__):
            found += _declared(import_module(f"simlib.{name}.{module.name}"))
    return found


def _declared(module: ModuleType) -> list[type[Kind]]:
    return [
        each
        for each in vars(module).values()
        if isinstance(each, type)
        and issubclass(each, Kind)
        and any(base in each.__mro__ for base in FAMILIES.values())
        and each.__module__ == module.__name__
        and not vars(each).get("kind", "_").startswith("_")
    ]


_PLUGIN_DIGESTS: dict[str, str] = {}


def _load_plugin(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"plugins: there is no file {path}")
    contents = file_digest(path)
    name = f"simlib_plugin_{digest(str(path.resolve()), contents)}"
    if name not in _PLUGIN_DIGESTS:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            # From the source each time: cached bytecode can miss a quick edit.
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
            raise InputError(f"plugins: {path}{''.join(lines[-1:])}: {describe(error)}") from error
        _PLUGIN_DIGESTS[name] = contents
    return sys.modules[name]
