"""Telling a sweep from a list that is a parameter's one value."""

import inspect
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from simlib.core.kind import Address, show
from simlib.errors import InputError
from simlib.scikit.specs import Spec, class_at, construct, is_spec, validate, value_of


def sweeps(value: Any, at: Address = ()) -> dict[Address, list[Any]]:
    """Find each `{sweep: [...]}`, and each list in params that its estimator would not take."""
    if _is_sweep(value):
        return {at: value["sweep"]}
    found: dict[Address, list[Any]] = {}
    if is_spec(value) and isinstance(params := value.get("params"), Mapping):
        for name, item in params.items():
            here = (*at, "params", name)
            if isinstance(item, list) and _lists_values(value, name, item):
                found[here] = item
            else:
                found |= sweeps(item, here)
    elif isinstance(value, Mapping | list):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            found |= sweeps(item, (*at, key))
    return found


def _lists_values(spec: Spec, name: str, values: list[Any]) -> bool:
    """Whether a list is a sweep, and not the parameter's one value."""
    owner = construct(_without_sweeps(spec))
    path, _, name = name.rpartition("__")
    owner = owner.get_params().get(path) if path else owner
    if not hasattr(owner, "_parameter_constraints"):  # it checks nothing
        lists = [each for each in values if isinstance(each, list)]
        return not any(isinstance(part, Mapping) for each in lists for part in each)
    default = getattr(inspect.signature(type(owner)).parameters.get(name), "default", None)
    if values and all(isinstance(each, list) for each in values):
        if isinstance(default, int | float | tuple):
            return True
    elif isinstance(default, tuple):
        return False
    # A list of penalties is one for each target, and there is only one target.
    if name == "alpha" or not _accepts(owner, name, values):
        return True
    if len(values) > 1 and all(_accepts(owner, name, each) for each in values):
        if default is inspect.Parameter.empty or any(isinstance(each, list) for each in values):
            return False
        raise InputError(
            f"params: {type(owner).__name__} takes a list or one value for '{name}'. Write "
            f"{{sweep: {show(values)}}} for a cell each, or {{list: {show(values)}}} for one cell."
        )
    return False


def _accepts(owner: Any, name: str, value: Any) -> bool:
    try:
        validate(deepcopy(owner).set_params(**{name: value_of(_first_of_sweeps(value))}))
    except (ValueError, TypeError):
        return False
    return True


def _without_sweeps(spec: Spec) -> Spec:
    """The spec with only its required and nested parameters, each at its first value."""
    estimator, params = spec["estimator"], spec.get("params", {})
    if not isinstance(estimator, str):
        return {"estimator": estimator}
    declared = inspect.signature(class_at(estimator)).parameters
    required = [name for name, each in declared.items() if each.default is each.empty]
    kept = {name: each for name, each in params.items() if name in required or is_spec(each)}
    return {"estimator": estimator, "params": {n: _first_of_sweeps(e) for n, e in kept.items()}}


def _first_of_sweeps(value: Any) -> Any:
    if _is_sweep(value):
        return _first_of_sweeps(value["sweep"][0]) if value["sweep"] else None
    if is_spec(value):
        return _without_sweeps(value)
    return list(map(_first_of_sweeps, value)) if isinstance(value, list) else value


def _is_sweep(value: Any) -> bool:
    has_key = isinstance(value, Mapping) and value.keys() == {"sweep"}
    return has_key and isinstance(value["sweep"], list)
