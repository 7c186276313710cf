"""Any scikit-learn scorer or metric function, on predictions that are already made."""

import inspect
import re
import warnings
from collections.abc import Sequence
from copy import copy
from functools import cached_property, wraps
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from simlib.core.datasets import Shape
from simlib.core.kind import BOTH_TASKS, Task, bracket
from simlib.core.predictions import Predictions
from simlib.errors import suggest, tolerating_failure
from simlib.metrics.metric import Metric
from simlib.metrics.positive import positive_among
from simlib.metrics.sklearn_functions import built_in_equal_to, range_of
from simlib.scikit.answers import Answers, ForGivenRows, NoFeatures
from simlib.scikit.routing import for_scoring
from simlib.scikit.specs import resolve

# What a metric function takes, by a part of the name of its second argument.
_RESPONSES = {
    "prob": "predict_proba",
    "decision": "decision_function",
    "score": ("decision_function", "predict_proba"),
}
_PREDICTIONS = "pred|hat|label|class"


class SklearnMetric(Metric):
    """A scikit-learn scorer or metric function. As in `cross_val_score`, folds are averaged."""

    kind = "sklearn"
    yields_name = True

    scorer: Any = None
    """A scorer's name, such as `f1_macro`. In Python, also a scorer."""
    function: Any = None
    """Instead of `scorer`, a metric's import path, such as `sklearn.metrics.f1_score`. In Python,
    also a function."""
    params: dict[str, Any] = Field(default_factory=dict)
    """The function's further arguments."""
    response: Literal["predict", "predict_proba", "decision_function"] | None = None
    """The output that the function gets. If left out, the name of its second argument decides."""
    better: Literal["higher", "lower"] | None = None
    """Which direction is better. If left out, it is lower for a function named as a loss, an error
    or a deviance, and otherwise higher."""
    positive: Any = None
    """The class that counts as positive, for a metric that takes a `pos_label` and is given
    none."""

    @classmethod
    def from_callable(cls, given: Any) -> Self:
        """Wrap a scorer, which takes (estimator, X, y), or a function of y and predictions."""
        arguments = inspect.signature(given).parameters.values()
        needed = sum(a.default is a.empty and a.kind <= a.POSITIONAL_OR_KEYWORD for a in arguments)
        return cls(scorer=given) if needed == 3 else cls(function=given)

    @staticmethod
    def scorer_names() -> list[str]:
        from sklearn.metrics import get_scorer_names

        return list(get_scorer_names())

    @model_validator(mode="after")
    def _check(self) -> Self:
        has_one = (self.scorer is None) != (self.function is None)
        if not has_one or (self.scorer and (self.params or self.response)):
            raise ValueError("give either scorer, or function and its params")
        if isinstance(self.scorer, str) and self.scorer not in self.scorer_names():
            raise ValueError(f"scorer: {suggest(self.scorer, self.scorer_names())}")
        _ = self._scorer
        return self

    @cached_property
    def _scorer(self) -> Any:
        from sklearn.metrics import get_scorer, make_scorer

        if self.function is None:
            return get_scorer(self.scorer)
        named = [how for part, how in _RESPONSES.items() if part in self._argument]
        response = self.response or (named[0] if named else "predict")
        return make_scorer(self._function, response_method=response, **self.params)

    @cached_property
    def _function(self) -> Any:
        return resolve(self.function) if isinstance(self.function, str) else self.function

    @cached_property
    def _argument(self) -> str:
        """The name of the function's second argument."""
        function = self._function
        if not callable(function) or len(names := list(inspect.signature(function).parameters)) < 2:
            raise ValueError(f"function: {self.function} must take y and its predictions")
        return names[1].lower()

    @cached_property
    def _ambiguity(self) -> str | None:
        """A message, if the function gets classes but would accept probabilities too."""
        if self.function is None or self.response or not self.needs_classes:
            return None
        y, p = np.array([0, 1, 1, 0, 1, 0]), np.array([0.2, 0.9, 0.7, 0.4, 0.6, 0.1])
        with tolerating_failure(), warnings.catch_warnings(action="ignore"):
            good, bad = (self._function(y, each, **self.params) for each in (p, 1 - p))
            if abs(good - bad) > 0:
                return (
                    f"{self.label()} could take classes or probabilities as '{self._argument}'. "
                    "Say which with make_scorer(..., response_method=...), or by naming the "
                    "argument y_pred, y_proba or y_score"
                )
        return None

    def refusal(self, shape: Shape) -> str | None:
        if shape.classes and self._ambiguity and not re.search(_PREDICTIONS, self._argument):
            return self._ambiguity
        return None

    def caveat(self, shape: Shape) -> str | None:
        if shape.classes and self._ambiguity:
            return f"{self.label()} got predicted classes; for probabilities, use make_scorer"
        return None

    @cached_property
    def _options(self) -> dict[str, Any]:
        """The further arguments that the scorer gives its function, or leaves at their defaults."""
        if not hasattr(self._scorer, "_score_func"):
            return {}
        declared = inspect.signature(self._scorer._score_func).parameters
        defaults = {name: a.default for name, a in declared.items() if a.default is not a.empty}
        return defaults | dict(self._scorer._kwargs)

    @cached_property
    def _pos_label(self) -> Any:
        """The scorer's `pos_label`, or its function's default, or None if it takes none."""
        options = self._options
        # F1, precision and recall ignore `pos_label` unless their average is binary.
        ignored = "zero_division" in options and options.get("average", "binary") != "binary"
        return None if ignored else options.get("pos_label")

    def positive_class(self, labels: Sequence[Any]) -> Any:
        if self._pos_label is None or len(labels) != 2:
            return None
        is_set = self._pos_label != 1 or "pos_label" in self._scorer._kwargs
        return positive_among(labels, self._pos_label if is_set else self.positive)

    def with_positive(self, label: Any) -> Self:
        return self.changed(positive=label) if self.positive is None else self

    def for_numbers(self) -> Self:
        """This metric for regression, where a function's `y_score` is the predicted number."""
        is_open = self.function is not None and not self.response and self.needs_ranking
        return self.changed(response="predict") if is_open else self

    def _scorer_for(self, labels: Sequence[Any]) -> Any:
        """The scorer, with its positive class set from these labels.

        One that reads probabilities also gets all the labels, or it fails on a fold that lacks one.
        """
        extra = {}
        if (positive := self.positive_class(labels)) is not None:
            extra["pos_label"] = positive
        if labels and not self.needs_classes and self._options.get("labels", 0) is None:
            extra["labels"] = np.sort(labels)
            if len(labels) == 2 and self._options.get("pos_label", 0) is None:
                extra["pos_label"] = max(labels)  # the Brier score is the same for either
        if not extra:
            return self._scorer
        scorer = copy(self._scorer)
        scorer._kwargs = scorer._kwargs | extra
        return scorer

    def label(self) -> str:
        given, shown = self.scorer or self.function, bracket(self._settings)
        if isinstance(given, str):
            return given.rpartition(".")[2] + shown
        given = getattr(given, "func", given)  # of a partial
        return str(getattr(given, "__name__", None) or repr(given)) + shown

    @property
    def _settings(self) -> dict[str, Any]:
        own = {"response": self.response, "positive": self.positive}
        return self.params | {name: value for name, value in own.items() if value is not None}

    def identity(self) -> dict[str, Any]:
        given = {"kind": self.kind, "scorer": self.scorer, "function": self.function}
        return given | self._settings

    def runs_outside_code(self) -> bool:
        return True

    def outside_modules(self) -> list[str]:
        return ["sklearn", self.function] if isinstance(self.function, str) else ["sklearn"]

    @property
    def higher_is_better(self) -> bool:  # type: ignore[override]
        if self.better or self.function is None:
            return self.better != "lower"
        name = self.label().partition("(")[0]
        return name.startswith("d2_") or not re.search(r"loss|error|deviance|\br?m[sa]e\b", name)

    @property
    def value_range(self) -> tuple[float, float]:  # type: ignore[override]
        return range_of(self._scorer)

    @cached_property
    def _probe(self) -> tuple[list[str], str]:
        """The methods that the scorer calls on a classifier, and its answer or error on numbers."""
        y, probabilities = np.array([0, 1, 1, 0]), np.full((4, 2), 0.5)
        # A scorer with a positive class asks nothing of a classifier that lacks it.
        positive = 1 if self._pos_label is None else self._pos_label
        negative = f"not {positive}" if isinstance(positive, str) else positive - 1
        labels = np.array([negative, positive])
        classifier = Answers(Predictions(y, probabilities), labels)
        _try_scorer(self._scorer, classifier, labels[y])
        y = np.array([0.5, 1.25, 2.5, 3.75])
        return classifier.asked, _try_scorer(self._scorer, Answers(Predictions(y), None), y)

    @property
    def needs_probabilities(self) -> bool:  # type: ignore[override]
        return "predict_proba" in self._probe[0]

    @property
    def needs_ranking(self) -> bool:  # type: ignore[override]
        return "decision_function" in self._probe[0]

    @property
    def needs_classes(self) -> bool:  # type: ignore[override]
        """Whether it may call `predict`. A user's own scorer may call anything."""
        return not (hasattr(self._scorer, "_score_func") and self._probe[0])

    @property
    def tasks(self) -> tuple[Task, ...]:  # type: ignore[override]
        asked, complaint = self._probe
        return ("classification",) if asked or "continuous" in complaint else BOTH_TASKS

    def averages_folds(self, single_rows: bool) -> bool:
        """Average folds, but pool single rows, which have no F1. Rankings are never pooled."""
        return self.needs_ranking or not single_rows

    def for_classes(self, labels: NDArray[Any]) -> Self:
        bound = self.model_copy()
        vars(bound)["_bound"] = self._scorer_for(labels.tolist()), labels
        return bound

    @cached_property
    def _bound(self) -> tuple[Any, NDArray[Any]]:
        """The scorer to call and the user's class labels, which `for_classes` sets."""
        return self._scorer, np.zeros(0)

    def as_built_in(self) -> tuple[Metric, float]:
        return built_in_equal_to(self._bound[0]) or (self, 1)

    def score(self, y: NDArray[Any], predictions: Predictions) -> float:
        (scorer, labels), params = self._bound, {}
        seen = labels[y] if len(labels) else y.copy()
        match predictions:
            case ForGivenRows(given=given, rows=rows) if given and rows is not None:
                if self.function is None and given.has_index:  # which a scorer may look up
                    seen = given.outcomes(rows, seen)
                params = for_scoring(scorer, given.params_of(rows))
        answers = Answers(predictions.copy(), labels if len(labels) else None)
        with warnings.catch_warnings(action="ignore"):
            try:
                return self.one_number(scorer(answers, NoFeatures(), seen, **params))
            except TypeError:
                # make_scorer multiplies the answer by a sign, which hides that it is no number.
                if function := getattr(scorer := copy(scorer), "_score_func", None):
                    check = wraps(function)(lambda *a, **k: self.one_number(function(*a, **k)))
                    scorer._score_func = check
                    scorer(answers, NoFeatures(), seen, **params)
                raise
            except ValueError:
                has_both = predictions.decision is not None and predictions.probability is not None
                if self.function is None or not has_both:
                    raise
        # Some functions of `y_score`, such as AUC over many classes, take only probabilities.
        return self.score(y, Predictions(predictions.value, predictions.probability))


def _try_scorer(scorer: Any, answers: Answers, y: NDArray[Any]) -> str:
    with warnings.catch_warnings(action="ignore"):
        try:
            return str(scorer(answers, NoFeatures(), y))
        except Exception as error:
            return str(error)
