"""Any scikit-learn estimator or pipeline, by plain refitting."""

from functools import cached_property
from typing import Any

from pydantic import Field

from simlib.core.kind import Address
from simlib.learners.estimator import Estimator
from simlib.scikit import specs
from simlib.scikit.sweeps import sweeps


class Sklearn(Estimator):
    """Any scikit-learn estimator, refitted for every split."""

    kind = "sklearn"

    estimator: Any
    """The class's import path, such as `sklearn.svm.LinearSVC`. In Python, also an instance."""
    params: dict[str, Any] = Field(default_factory=dict)
    """The estimator's arguments. A list is a sweep, unless the estimator accepts the list
    itself."""

    @property
    def _spec(self) -> specs.Spec:
        return {"estimator": self.estimator, "params": self.params}

    @cached_property
    def template(self) -> Any:
        return specs.build(self._spec)

    @classmethod
    def inner_sweeps(cls, settings: dict[str, Any]) -> dict[Address, list[Any]]:
        if (estimator := settings.get("estimator")) is None:
            return {}
        first = estimator[0] if isinstance(estimator, list) and estimator else estimator
        return sweeps({"estimator": first, "params": settings.get("params")})

    def label(self) -> str:
        return self._label

    @cached_property
    def _label(self) -> str:
        if isinstance(self.estimator, str):
            return specs.label(self._spec)
        return " ".join(repr(self.template).split())

    def identity(self) -> dict[str, Any]:
        if isinstance(self.estimator, str):
            return super().identity()
        params = {name: repr(value) for name, value in self.template.get_params().items()}
        return {"kind": self.kind, "estimator": type(self.template).__name__, "params": params}

    def outside_modules(self) -> list[str]:
        return [*super().outside_modules(), *specs.modules(self._spec)]


class Pipeline(Estimator):
    """A chain of scikit-learn transformers or imbalanced-learn samplers that ends in an estimator.
    All are refitted for every split."""

    kind = "pipeline"
    yields_name = True

    steps: list[Any] = Field(min_length=1)
    """The steps in order. Each is an import path, or `{estimator: PATH, params: {...}}` as for
    `sklearn`."""

    @cached_property
    def template(self) -> Any:
        steps = [specs.build(specs.as_spec(step)) for step in self.steps]
        samples = any(hasattr(step, "fit_resample") for step in steps)
        package = "imblearn" if samples else "sklearn"
        return specs.resolve(f"{package}.pipeline.make_pipeline")(*steps)

    @classmethod
    def inner_sweeps(cls, settings: dict[str, Any]) -> dict[Address, list[Any]]:
        steps = settings.get("steps")
        several = isinstance(steps, list) and any(isinstance(step, list) for step in steps)
        return {} if several else sweeps(steps, ("steps",))

    def label(self) -> str:
        return " > ".join(specs.label(specs.as_spec(step)) for step in self.steps)

    def outside_modules(self) -> list[str]:
        return [*super().outside_modules(), *specs.modules(list(map(specs.as_spec, self.steps)))]
