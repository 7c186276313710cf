"""Any scikit-learn scorer or metric function, on predictions that are already made."""

import inspect
import re
import warnings
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from simlib.core.kind import BOTH_TASKS, Task, bracket
from simlib.core.predictions import Predictions
from simlib.errors import FitError, suggest
from simlib.kinds.metrics.base import Metric
from simlib.kinds.scikit.specs import resolve

_RANKING = ("decision_function", "predict_proba")
# What a metric function takes, by the name of its second argument.
_RESPONSES = {
    "y_score": _RANKING,
    "pred_decision": "decision_function",
    **dict.fromkeys(["y_proba", "y_prob", "probas_pred", "proba"], "predict_proba"),
}


class SklearnMetric(Metric):
    """A scikit-learn scorer or metric function. As in `cross_val_score`, folds are averaged."""

    kind = "sklearn"
    yields_name = True

    scorer: Any = None
    """A scorer's name, such as `f1_macro`. In Python, also a scorer."""
    function: Any = None
    """Or a metric's import path, such as `sklearn.metrics.f1_score`. In Python, also a function."""
    params: dict[str, Any] = Field(default_factory=dict)
    """The function's further arguments."""
    better: Literal["higher", "lower"] | None = None
    """If left out: lower for a function named as a loss, an error or a deviance, else higher."""

    @classmethod
    def from_callable(cls, given: Any) -> Self:
        """A scorer takes an estimator, X and y; a function takes only y and its predictions."""
        arguments = inspect.signature(given).parameters.values()
        needed = [
            a for a in arguments if a.default is a.empty and a.kind <= a.POSITIONAL_OR_KEYWORD
        ]
        return cls(scorer=given) if len(needed) == 3 else cls(function=given)

    @staticmethod
    def scorer_names() -> list[str]:
        from sklearn.metrics import get_scorer_names

        return list(get_scorer_names())

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.scorer is None) == (self.function is None) or (self.scorer and self.params):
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
        function = resolve(self.function) if isinstance(self.function, str) else self.function
        if not callable(function) or len(names := list(inspect.signature(function).parameters)) < 2:
            raise ValueError(f"function: {self.function} must take y and its predictions")
        response = _RESPONSES.get(names[1], "predict")
        if names[1] == "y_score" and "multi_class" in self.params:
            response = "predict_proba"
        return make_scorer(function, response_method=response, **self.params)

    def label(self) -> str:
        given = self.scorer or self.function
        if isinstance(given, str):
            return given.rpartition(".")[2] + bracket(self.params)
        given = getattr(given, "func", given)  # of a partial
        return str(getattr(given, "__name__", None) or repr(given)) + bracket(self.params)

    def identity(self) -> dict[str, Any]:
        return {"kind": self.kind, "scorer": self.scorer, "function": self.function, **self.params}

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

    @cached_property
    def _trial(self) -> tuple[list[str], str]:
        """What it asks a classifier for, and what it says of continuous outcomes."""
        asked: list[str] = []
        y, chances = np.array([0, 1, 1, 0]), np.full((4, 2), 0.5)
        # A scorer with a positive class asks nothing of a classifier that lacks it.
        positive = getattr(self._scorer, "_kwargs", {}).get("pos_label")
        positive = 1 if positive is None else positive
        labels = np.array(
            [f"not {positive}" if isinstance(positive, str) else positive - 1, positive]
        )
        _outcome(self._scorer, _Answers(Predictions(y, chances), labels, asked), labels[y])
        numbers = np.array([0.5, 1.25, 2.5, 3.75])
        return asked, _outcome(self._scorer, _Answers(Predictions(numbers), None), numbers)

    @property
    def needs_probabilities(self) -> bool:  # type: ignore[override]
        return "predict_proba" in self._trial[0]

    @property
    def needs_ranking(self) -> bool:  # type: ignore[override]
        return "decision_function" in self._trial[0]

    @property
    def tasks(self) -> tuple[Task, ...]:  # type: ignore[override]
        for_classes = (
            self.needs_probabilities or self.needs_ranking or "continuous" in self._trial[1]
        )
        return ("classification",) if for_classes else BOTH_TASKS

    def averages_folds(self, single_rows: bool) -> bool:
        """Single rows have no F1, so are pooled. Different fits' rankings never are."""
        return self.needs_ranking or not single_rows

    def for_classes(self, labels: NDArray[Any]) -> Metric:
        return _Labelled(metric=self, labels=labels)

    def score(self, y: NDArray[Any], predictions: Predictions) -> float:
        return self.labelled_score(y, predictions, np.zeros(0))

    def labelled_score(self, y: NDArray[Any], said: Predictions, labels: NDArray[Any]) -> float:
        answers = _Answers(said.copy(), labels if len(labels) else None)
        with warnings.catch_warnings(action="ignore"):
            return float(
                self._scorer(answers, _NoFeatures(), labels[y] if len(labels) else y.copy())
            )


class _Labelled(Metric):
    """With the classes as the user calls them, which `pos_label` refers to."""

    kind: ClassVar[str] = "_labelled"

    metric: SklearnMetric
    labels: Any

    def label(self) -> str:
        return self.metric.label()

    @property
    def higher_is_better(self) -> bool:  # type: ignore[override]
        return self.metric.higher_is_better

    def averages_folds(self, single_rows: bool) -> bool:
        return self.metric.averages_folds(single_rows)

    def score(self, y: NDArray[Any], predictions: Predictions) -> float:
        return self.metric.labelled_score(y, predictions, self.labels)


class _NoFeatures:
    """A scorer that reads the features themselves fails, and does not score something else."""

    def __getattr__(self, name: str) -> Any:
        raise FitError("a scorer can use only the predictions, and not the features")


class _Answers:
    """Stands in for the fitted estimator that a scorer asks."""

    def __init__(
        self, said: Predictions, labels: NDArray[Any] | None, asked: list[str] | None = None
    ) -> None:
        self._said, self._labels, self._asked = said, labels, [] if asked is None else asked
        if labels is not None:  # scorers expect the classes in rising order
            self._order = np.argsort(labels)
            self.classes_ = labels[self._order]

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        role = "regressor" if self._labels is None else "classifier"
        return Tags(estimator_type=role, target_tags=TargetTags(required=True))

    def predict(self, X: Any) -> NDArray[Any]:
        return self._said.value if self._labels is None else self._labels[self._said.value]

    def score(self, X: Any, y: Any) -> float:
        raise FitError("a scorer can use only the predictions, and not the estimator's own score")

    def predict_proba(self, X: Any) -> NDArray[Any]:
        self._asked.append("predict_proba")
        if self._said.probability is None:
            raise FitError("the scorer needs class probabilities, and the learner gave none")
        return self._said.probability[:, self._order]

    def decision_function(self, X: Any) -> NDArray[Any]:
        self._asked.append("decision_function")
        if (ranking := self._said.ranking()) is None:
            raise FitError("the scorer needs probabilities or scores, and the learner gave none")
        if ranking.ndim == 2:
            return ranking[:, self._order]
        return ranking if self._order[1] else -ranking


def _outcome(scorer: Any, answers: _Answers, y: NDArray[Any]) -> str:
    with warnings.catch_warnings(action="ignore"):
        try:
            return str(scorer(answers, _NoFeatures(), y))
        except Exception as error:
            return str(error)
