"""What learners that refit a scikit-learn estimator share."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from simlib.core.arrays import Floats, Ints
from simlib.core.datasets import Dataset
from simlib.core.kind import Task
from simlib.core.learner import Learner, checked
from simlib.core.predictions import Outputs, Predictions
from simlib.errors import FitError
from simlib.scikit import parts, routing

_ROLES = {"regression": "regressor", "classification": "classifier"}


class View(NamedTuple):
    """How a dataset's rows are handed to an estimator. By default they are unchanged."""

    features: Callable[[Floats, Floats], Any] = lambda rows, train: rows
    encoded: Sequence[Any] = ()  # the names of the columns that `features` turns into numbers
    outcomes: Callable[[Floats, NDArray[Any]], Any] = lambda rows, y: y
    fit_params: Callable[[Floats], routing.Params] = lambda rows: {}


class Fitted(NamedTuple):
    model: Any
    labels: NDArray[Any]  # what it calls each class
    train: Dataset
    random_state: dict[str, Any] | None  # of NumPy's global generator, as the fit left it


class Estimator(Learner):
    takes_gaps = True  # an estimator that cannot take NaN raises its own error
    follows_row_order = True

    @cached_property
    def template(self) -> Any:
        raise NotImplementedError

    def view(self) -> View:
        return View()

    def needs_predict(self) -> bool:
        """Whether to call `predict` even where scores are wanted, which can double the cost."""
        return True

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.supports("regression") or self.supports("classification")):
            raise ValueError(f"{self.label()} is neither a regressor nor a classifier")
        return self

    def runs_outside_code(self) -> bool:
        return True

    def outside_modules(self) -> list[str]:
        return ["sklearn", *(type(part).__module__ for part in self._parts)]

    def supports(self, task: Task) -> bool:
        """Whether it is for this task. An estimator without tags may be for either."""
        if self.role is None:
            return parts.may_offer(self.template, "predict")
        return self.role == _ROLES[task]

    def gives_probabilities(self) -> bool:
        return parts.may_offer(self.template, "predict_proba")

    def gives_ranking(self) -> bool:
        return self.gives_probabilities() or parts.may_offer(self.template, "decision_function")

    @cached_property
    def role(self) -> str | None:
        """The estimator's type in scikit-learn's tags, such as "classifier", if it has one."""
        return getattr(parts.tags(self.template), "estimator_type", None)

    @cached_property
    def _parts(self) -> list[Any]:
        return list(parts.parts(self.template))

    @cached_property
    def _splitters(self) -> list[Any]:
        return list(filter(parts.is_splitter, self._parts))

    @cached_property
    def _needs_codes(self) -> bool:
        """Whether classes must be coded from 0, as XGBoost demands."""
        return any(parts.is_from(part, "xgboost") for part in self._parts)

    @cached_property
    def _is_flat(self) -> bool:
        """Whether it holds nothing that a fit could change in place, or that draws unseeded."""
        values = vars(self.template).values()
        plain = all(isinstance(each, int | float | str | None) for each in values)
        return plain and parts.package_of(self.template) == "sklearn"

    @cached_property
    def _seeded(self) -> dict[int, Any]:
        """A cache of the latest seed's template, once a fit has validated its parameters."""
        return {}

    def _seeding(self, seed: int | dict[str, Any] | None) -> AbstractContextManager[None]:
        return nullcontext() if self._is_flat or seed is None else parts.global_seed(seed)

    @cached_property
    def _copy(self) -> Callable[[Any], Any]:
        """The quickest safe way to copy the template. A user's class may draw when it is made."""
        from sklearn import clone

        if self._is_flat:
            return copy
        return deepcopy if set(map(parts.package_of, self._parts)) == {"sklearn"} else clone

    def fit(self, train: Dataset) -> Fitted:
        from sklearn import config_context

        if train.time is not None and any(map(parts.follows_time, self._splitters)):
            train = train.take(np.argsort(train.time, kind="stable"))
        labels = np.arange(train.classes) if self._needs_codes else train.class_labels
        view = self.view()
        X = view.features(train.X, train.X)
        y = view.outcomes(train.X, labels[train.y] if train.classes else train.y)
        # Cloning and checking parameters can take as long as a small fit, so each is done once.
        if (ready := self._seeded.get(train.seed)) is None:
            parts.seed_in_place(ready := deepcopy(self.template), train.seed)
        params = routing.for_fitting(ready, given) if (given := view.fit_params(train.X)) else {}
        checks = config_context(skip_parameter_validation=self._is_flat and bool(self._seeded))
        with checks, self._seeding(train.seed):
            model = self._copy(ready)
            if self._splitters and train.groups is not None:
                parts.fit_with_groups(model, X, y, train.groups, **params)
            else:
                model.fit(X, y, **params)
            random_state = None if self._is_flat else parts.global_state()
        self._seeded.clear()
        self._seeded[train.seed] = ready
        return Fitted(model, labels, train, random_state)

    def predictions(self, model: Fitted, X: Floats, classes: int, wanted: Outputs) -> Predictions:
        estimator, labels, train, random_state = model
        with self._seeding(random_state):
            rows = self.view().features(X, train.X)
            if not classes:
                return checked(estimator.predict(rows), len(X), 0)
            if wanted and not self.needs_predict():
                scores = _scores(estimator, rows, len(X), labels, wanted)
                return replace(scores, value=_most_likely(scores))
            # Its own classes count, and they need not be its most probable ones.
            value = checked(_codes(estimator.predict(rows), labels), len(X), classes).value
            if not wanted:
                return Predictions(value)
            return replace(_scores(estimator, rows, len(X), labels, wanted), value=value)


def _most_likely(scores: Predictions) -> Ints:
    if scores.probability is not None:
        return scores.probability.argmax(axis=1)
    if (decision := scores.decision) is None:
        raise FitError("the fitted estimator gives neither probabilities nor scores")
    return decision.argmax(axis=1) if decision.ndim == 2 else (decision > 0) * 1


def _scores(
    estimator: Any, rows: Any, count: int, labels: NDArray[Any], wanted: Outputs
) -> Predictions:
    """A classifier's scores. As in scikit-learn, `decision_function` ranks rows if it exists."""
    value = np.zeros(count, np.int64)
    present = _codes(getattr(estimator, "classes_", labels), labels)
    probability = decision = None
    if Outputs.RANKING in wanted and hasattr(estimator, "decision_function"):
        decision = np.array(estimator.decision_function(rows), float)
        if not np.isfinite(decision).all():
            raise FitError("the learner predicted NaN or infinity")
    enough = decision is not None and len(labels) == 2 and Outputs.PROBABILITY not in wanted
    if not enough and hasattr(estimator, "predict_proba"):
        probability = checked(estimator.predict_proba(rows), count, len(present)).probability
    found = Predictions(value, probability, decision)
    if len(present) < len(labels) or (present[1:] < present[:-1]).any():
        found = found.among(present, len(labels))
        if found.decision is not None and len(labels) == 2:
            found = Predictions(value, found.probability, found.decision[:, 1])
    return Predictions(value, found.probability, found.ranking())


def _codes(answers: Any, labels: NDArray[Any]) -> Ints:
    matches = np.asarray(answers)[..., None] == labels
    if not matches.any(axis=-1).all():
        raise FitError("the estimator predicted something that is not among the classes")
    return matches.argmax(axis=-1)
