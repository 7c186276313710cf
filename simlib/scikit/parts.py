"""The estimators and splitters inside an estimator, and what they ask for."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

_FIXED_BY_DEFAULT = ("lightgbm", "xgboost")  # where no random_state means one fixed seed


def parts(value: Any) -> Iterator[Any]:
    """Yield every estimator and splitter in `value`, including itself and a search's grid."""
    if isinstance(value, type | str):
        return
    if hasattr(value, "get_params"):
        yield value
        yield from parts(value.get_params(deep=False))
    elif is_splitter(value):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from parts(item)


def is_splitter(value: Any) -> bool:
    return hasattr(value, "split") and not isinstance(value, str | bytes)


def package_of(part: Any) -> str:
    return type(part).__module__.partition(".")[0]


def is_from(part: Any, package: str) -> bool:
    return any(each.__module__.partition(".")[0] == package for each in type(part).__mro__)


def seed_in_place(model: Any, seed: int) -> None:
    """Set every `random_state` in the model that is None to this seed."""
    for part in parts(model):
        if not hasattr(part, "get_params"):
            if getattr(part, "random_state", 0) is None:
                part.random_state = seed
        elif (
            part.get_params(deep=False).get("random_state", 0) is None
            and package_of(part) not in _FIXED_BY_DEFAULT
        ):
            part.set_params(random_state=seed)


@contextmanager
def global_seed(seed: int | dict[str, Any]) -> Iterator[None]:
    """Set NumPy's global generator to a seed or a saved state, and restore it afterwards.

    It is for parts with no `random_state`, such as `SelectKBest(mutual_info_classif)`. The
    generator stays NumPy's own, so that a model which seeds it draws what it would anywhere else.
    """
    before = global_state()
    if isinstance(seed, dict):
        np.random.set_state(seed)
    else:
        np.random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(before)


def global_state() -> dict[str, Any]:
    state: Any = np.random.get_state(legacy=False)
    if "key" in state["state"]:  # NumPy reads a list back several times as fast as an array
        state["state"]["key"] = state["state"]["key"].tolist()
    return state


def tags(model: Any) -> Any:
    """The estimator's scikit-learn tags, or None if it declares none."""
    from sklearn.utils import get_tags

    return get_tags(model) if hasattr(model, "__sklearn_tags__") else None


def may_offer(model: Any, method: str) -> bool:
    """Whether the model has this method, or may have it once it has picked its inner model."""
    if hasattr(model, method):
        return True
    undecided = any(
        getattr(part, "final_estimator", 0) is None
        or hasattr(part, "param_grid")
        or hasattr(part, "param_distributions")
        for part in parts(model)
    )
    return undecided and hasattr(type(model), method)


def does_its_own_preprocessing(model: Any) -> bool:
    return any(hasattr(part, "steps") for part in parts(model))


def follows_time(splitter: Any) -> bool:
    from sklearn.model_selection import TimeSeriesSplit

    return isinstance(splitter, TimeSeriesSplit)


def asks_for_groups(splitter: Any) -> bool:
    from sklearn.utils.metadata_routing import get_routing_for_object

    return is_splitter(splitter) and bool(
        get_routing_for_object(splitter).consumes("split", ["groups"])
    )


def fit_with_groups(model: Any, X: Any, y: Any, groups: Any, /, **params: Any) -> None:
    """Fit a model whose inner splitters may need the rows' groups.

    A splitter that sees all these rows is run here, since stacking hands on no groups.
    scikit-learn's metadata routing serves any deeper ones.
    """
    from sklearn import config_context
    from sklearn.pipeline import Pipeline

    last = model
    while type(last) is Pipeline:
        last = last.steps[-1][1]
    splitter = getattr(last, "cv", None)
    foreign = last is model and is_splitter(splitter) and package_of(splitter) != "sklearn"
    if splitter is not None and (foreign or asks_for_groups(splitter)):
        last.set_params(cv=list(splitter.split(X, y, groups)))
    if any(map(asks_for_groups, parts(model))):
        with config_context(enable_metadata_routing=True):
            model.fit(X, y, groups=groups, **params)
    else:
        model.fit(X, y, **params)
