"""The page's bar charts. Positions are in per cent of the axis, and the style sheet draws them."""

from typing import NamedTuple

import numpy as np

from simlib.advisor.answer import Answer, Score

_FURTHEST = 2.5  # times the longest bar; an interval that goes on ends in an arrow
_MEANINGS = {
    "rmse": "The typical error, in the target's units. Large errors count more.",
    "mae": "The average size of an error, in the target's units.",
    "r2": "The share of the target's variance that is explained.",
    "error_rate": "The share of cases given the wrong class.",
    "auc": "How well the model ranks cases: 0.5 is chance, and 1 is perfect.",
    "brier": "The mean squared error of the predicted probabilities.",
    "balanced_accuracy": "The share of each class that is predicted correctly, averaged.",
}


class Bar(NamedTuple):
    score: Score
    value: str
    ends: str
    bar: tuple[float, float]  # where it starts, and its length
    whisker: tuple[float, float] | None
    is_cut: bool


def charts(advice: Answer) -> list[tuple[str, str, list[Bar]]]:
    """Return the title, caption and bars of the charts by model and by use case, on one scale."""
    metric, name, shown = advice.metric, advice.name, advice.shown
    way = f"{'Higher' if metric.higher_is_better else 'Lower'} is better."
    meaning = f"{_MEANINGS.get(metric.kind, '')} {way}".strip()
    parts = [(name[0].upper() + name[1:], meaning, advice.by_learner())]
    if advice.use_cases[1:]:
        meaning = f"The {name} depends on which rows the model will have to predict."
        parts.append(("By intended use", meaning, advice.by_use_case()))
    values = np.array([each[2:5] for _, _, scores in parts for each in scores], float)
    longest = np.fmax.reduce(np.abs(values[:, 0]), initial=0) or 1
    top = metric.value_range[1] if metric.higher_is_better else np.inf
    if not np.isfinite(top):
        top = min(np.fmax.reduce(values.ravel(), initial=longest), _FURTHEST * longest)
    bottom = max(np.fmin.reduce(values.ravel(), initial=0), -_FURTHEST * longest)

    def span(*ends: float) -> tuple[float, float]:
        places = (np.sort(np.nan_to_num(ends)) - bottom) / (top - bottom or 1)
        start, stop = 100 * np.clip(places, 0, 1)
        return round(start, 1), round(stop - start, 1)

    def bar(score: Score) -> Bar:
        ends, whisker = "", None
        if not np.isnan(score.lower):
            ends, whisker = f"{shown(score.lower)} to {shown(score.upper)}", span(*score[3:5])
            ends += "" if score.level == advice.level else f" ({100 * score.level:g}%)"
        length, is_cut = span(0, score.estimate), score.upper > top
        return Bar(score, shown(score.estimate), ends, length, whisker, is_cut)

    return [(title, meaning, list(map(bar, scores))) for title, meaning, scores in parts]
