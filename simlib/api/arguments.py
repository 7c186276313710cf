"""Checking the arguments of a Python call, and converting them to scenario entries."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from simlib.core.kind import BOTH_TASKS
from simlib.core.learner import Learner
from simlib.engine.units import Entry
from simlib.errors import InputError
from simlib.ingest.file_options import plain
from simlib.learners.estimator import Estimator
from simlib.metrics.sklearn_metric import SklearnMetric
from simlib.scenario.catalog import built_in_catalog
from simlib.scenario.entries import expand
from simlib.schemes.scheme import BaseScheme
from simlib.schemes.sklearn_splitter import GivenFolds
from simlib.scikit.parts import is_splitter

_EXPANDED: dict[tuple[str, str], list[Entry[Any]]] = {}


def check_task(task: str | None) -> None:
    if task not in (None, *BOTH_TASKS):
        raise InputError(f"task: '{task}' is neither regression nor classification")


def check_cores(cores: int | None) -> None:
    if cores is not None and not (type(cores) is int and cores > 0):
        raise InputError(f"cores: {cores} is not valid. Give a positive integer, or None for all.")


def entries(family: str, written: Any) -> list[Entry[Any]]:
    """Expand entries written as in a scenario, or a dict whose keys are their labels."""
    if isinstance(written, set | frozenset):
        written = sorted(written, key=str)
    if not (isinstance(written, Mapping) and written) or "kind" in map(plain, written):
        return _expanded(family, written)
    found = []
    for name, item in written.items():
        if family == "metrics" and isinstance(item, str) and item in SklearnMetric.scorer_names():
            item = {"kind": "sklearn", "scorer": item}  # as `cross_validate` reads such a dict
        first, *others = _expanded(family, item)
        if others:
            raise InputError(f"{family}: '{name}' is several entries. Give each its own name.")
        found.append(replace(first, label=str(name), name=str(name)))
    return found


def scheme_entries(written: Any, learners: list[Learner], classes: bool) -> list[Entry[BaseScheme]]:
    """Expand schemes written as in a scenario, or as scikit-learn's `cv` argument."""

    def scheme(item: Any) -> Any:
        if isinstance(item, Integral) and not isinstance(item, bool):
            # scikit-learn stratifies only for an estimator that is tagged as a classifier.
            roles = {each.role for each in learners if isinstance(each, Estimator)}
            return _splitter(int(item), classes and roles <= {"classifier"})
        if not _is_listing(item):
            return item
        if not (listed := list(item)):
            raise InputError("schemes: nothing is listed. A generator can be used only once.")
        if all(map(_is_fold, listed)):
            return GivenFolds(splitter=listed)
        return list(map(scheme, listed)) if item is written else item

    return _expanded("schemes", scheme(written))


def _splitter(folds: int, stratified: bool) -> Any:
    from sklearn.model_selection import KFold, StratifiedKFold

    if folds < 2:
        raise InputError(f"schemes: {folds} is too few folds. Use at least 2.")
    return StratifiedKFold(folds) if stratified else KFold(folds)


def _is_listing(item: Any) -> bool:
    return isinstance(item, Iterable) and not (isinstance(item, str | Mapping) or is_splitter(item))


def _is_fold(item: Any) -> bool:
    """Whether this is a (train, test) pair of sequences. The scheme checks their values."""
    if not (isinstance(item, list | tuple | np.ndarray) and len(item) == 2):
        return False
    return all(_is_listing(side) and np.isscalar(next(iter(side), 0)) for side in item)


def _expanded(family: str, written: Any) -> list[Entry[Any]]:
    """`expand`, cached for plain values, since validation takes longer than a small estimate."""
    if not _is_plain(written):
        return expand(family, written, built_in_catalog())
    if (key := (family, repr(written))) not in _EXPANDED:
        if len(_EXPANDED) > 1000:
            _EXPANDED.clear()
        _EXPANDED[key] = expand(family, copy.deepcopy(written), built_in_catalog())
    return _EXPANDED[key]


def _is_plain(written: Any) -> bool:
    if type(written) in (dict, list, tuple):
        return all(map(_is_plain, written.values() if type(written) is dict else written))
    return type(written) in (str, int, float, bool, type(None))
