"""Any scikit-learn estimator, by plain refitting. scikit-learn is slow to import, so it is late."""

import inspect
import pkgutil
import sys
from copy import copy, deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from simlib.core.arrays import Floats
from simlib.core.datasets import Dataset
from simlib.core.kind import Task, bracket
from simlib.core.predictions import Predictions
from simlib.errors import describe, suggest
from simlib.files.digests import file_digest
from simlib.kinds.learners.base import Learner, checked


class Sklearn(Learner):
    """Any scikit-learn estimator, refitted for every split."""

    kind = "sklearn"

    estimator: Any
    """The class's import path, such as `sklearn.svm.LinearSVC`. In Python, also an instance."""
    params: dict[str, Any] = Field(default_factory=dict)
    """Its arguments. A list is a sweep unless the estimator accepts the list itself."""

    @cached_property
    def template(self) -> Any:
        return _build(self.estimator, self.params)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.supports("regression") or self.supports("classification")):
            raise ValueError(f"estimator: {self.estimator} is neither a regressor nor a classifier")
        return self

    @classmethod
    def inner_sweeps(cls, settings: dict[str, Any]) -> list[tuple[str, str]]:
        params = settings.get("params")
        if not isinstance(params, dict):
            return []
        lists = {name: value for name, value in params.items() if isinstance(value, list)}
        return [("params", name) for name in lists if _rejects(settings, name, lists[name])]

    def label(self) -> str:
        if isinstance(self.estimator, str):
            return self.estimator.rpartition(".")[2] + bracket(self.params)
        return self._shown

    @cached_property
    def _shown(self) -> str:
        return " ".join(repr(self.template).split())

    def identity(self) -> dict[str, Any]:
        if isinstance(self.estimator, str):
            return super().identity()
        params = {name: repr(value) for name, value in self.template.get_params().items()}
        return {"kind": self.kind, "estimator": type(self.template).__name__, "params": params}

    def outside_code(self) -> list[str]:
        import sklearn

        owner = type(self.template)
        package = sys.modules[owner.__module__.partition(".")[0]]
        version = getattr(package, "__version__", "")
        return [sklearn.__version__, version, file_digest(Path(inspect.getfile(owner)))]

    @cached_property
    def _kind_of_estimator(self) -> str | None:
        from sklearn.utils import get_tags

        return get_tags(self.template).estimator_type

    def supports(self, task: Task) -> bool:
        return self._kind_of_estimator == (
            "classifier" if task == "classification" else "regressor"
        )

    def takes_gaps(self) -> bool:
        return True  # one that does not says so itself

    def gives_probabilities(self) -> bool:
        return hasattr(self.template, "predict_proba")

    @cached_property
    def _is_flat(self) -> bool:
        """Whether it holds nothing that a fit could change in place."""
        return all(
            isinstance(each, int | float | str | None) for each in vars(self.template).values()
        )

    @cached_property
    def _unseeded(self) -> list[str]:
        return [
            name
            for name, value in self.template.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]

    @cached_property
    def _seeded(self) -> dict[int, Any]:
        """The latest seed's template, once a fit has shown that its parameters are valid."""
        return {}

    def fit(self, train: Dataset) -> Any:
        from sklearn import config_context

        # Cloning and checking parameters can take as long as a small fit, so each is done once.
        if (ready := self._seeded.get(train.seed)) is None:
            ready = deepcopy(self.template).set_params(**dict.fromkeys(self._unseeded, train.seed))
        model = copy(ready) if self._is_flat else deepcopy(ready)
        with config_context(skip_parameter_validation=bool(self._seeded)):
            model.fit(train.X, train.y)
        self._seeded.clear()
        self._seeded[train.seed] = ready
        return model

    def predict(self, model: Any, X: Floats) -> Floats:
        return np.asarray(model.predict(X))

    def predictions(self, model: Any, X: Floats, classes: int, probabilities: bool) -> Predictions:
        # The estimator's own classes count, and they need not be its most probable ones.
        plain = super().predictions(model, X, classes, probabilities)
        if not (classes and probabilities and self.gives_probabilities()):
            return plain
        return Predictions(
            plain.value, checked(model.predict_proba(X), len(X), classes).probability
        )


def _build(estimator: Any, params: dict[str, Any]) -> Any:
    from sklearn.base import clone

    if not isinstance(estimator, str):
        if not hasattr(estimator, "get_params") or isinstance(estimator, type):
            raise ValueError(f"estimator: {estimator!r} is not an import path or an estimator")
        built = clone(estimator).set_params(**params)
    else:
        maker = _resolve(estimator)
        accepted = inspect.signature(maker).parameters
        open_ended = any(each.kind is each.VAR_KEYWORD for each in accepted.values())
        for name in params:
            if name not in accepted and not open_ended:
                raise ValueError(f"params: {estimator} has no '{name}'. {suggest(name, accepted)}")
        try:
            built = maker(**params)
        except TypeError as error:
            raise ValueError(f"params: {error}") from error
    if hasattr(built, "_parameter_constraints"):
        built._validate_params()
    return built


def _resolve(path: str) -> type:
    try:
        found = pkgutil.resolve_name(path)
    except AttributeError as error:
        names = [name for name in dir(error.obj) if name[0].isupper()]
        raise ValueError(f"estimator: no {path}. {suggest(error.name, names)}") from error
    except (ImportError, ValueError) as error:
        raise ValueError(f"estimator: cannot import {path} ({describe(error)})") from error
    if not (isinstance(found, type) and hasattr(found, "fit") and hasattr(found, "get_params")):
        raise ValueError(f"estimator: {path} is not a scikit-learn estimator class")
    return found


def _rejects(settings: dict[str, Any], name: str, value: list[Any]) -> bool:
    try:
        built = _build(settings.get("estimator"), {name: value})
    except ValueError:
        return True
    # Estimators from other packages may check nothing, and then a list of numbers is a sweep.
    return not hasattr(built, "_parameter_constraints")
