"""What `advise` found, as attributes and as sentences."""

from __future__ import annotations  # so that `help` shows the types by their short names

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from simlib.advisor.observations import Finding
from simlib.advisor.phrases import Format, format_for, how_validated, named, new_cases, quoted
from simlib.advisor.script import Script
from simlib.advisor.structure import UseCase
from simlib.core.words import count, listing
from simlib.engine.reproducible import reproducible
from simlib.errors import tolerating_failure
from simlib.intervals.scale import Scale
from simlib.schemes.recommended import Recommended

Line = tuple[str, str]  # a lead, and its text
_WIDE_SHARE, _WIDE_RATIO = 0.4, 4  # of a bounded score's range; of upper to lower for a loss
_VERDICTS = {"better": "beats", "worse": "is worse than"}
_VERDICTS["unclear"] = "is not clearly different from"


class Score(NamedTuple):
    label: str
    role: str  # answer, other or baseline
    estimate: float
    lower: float = np.nan
    upper: float = np.nan
    level: float = np.nan


class Answer:
    """The base of `Advice`. The first of `use_cases` is the one that the main score is for."""

    def __init__(self, use_cases: list[UseCase], tested: str, file: str | None) -> None:
        self.use_cases, self.tested, self.file = use_cases, tested, file
        self.validation = own = use_cases[0].validation
        self.source, self.group, self.time = own.table, own.table.group, own.table.time
        self.scheme, self.metric, self.best = own.fitted.scheme, own.metrics[0], own.found.best
        self.estimate, self.lower, self.upper = own.found.estimate, own.found.lower, own.found.upper
        self.level, self.findings = own.level, list[Finding]()
        self.baseline, self._constant, guess = own.baseline(self.metric)
        self.name = named(self.metric, own.table.data.class_labels)
        ends = [self.estimate, self.lower, self.upper, self.baseline]
        self.shown = format_for(self.metric, ends)
        self._wins = [] if self.time is None else own.wins_by_window(guess)

    @property
    def table(self) -> pd.DataFrame:
        """The rows and columns that were used, with their types."""
        return self.source.frame

    @cached_property
    def evidence(self) -> pd.DataFrame:
        """Each model's own score and interval in each metric, with the main metric first."""
        rows = []
        for metric in self.validation.metrics:
            # Each test window has its own variance, so that a pooled R² would mislead.
            if metric is self.metric or metric.kind != "r2" or self.time is None:
                with tolerating_failure(), reproducible():  # it may be undefined in every fold
                    own = self.validation.by(metric).table.to_numpy()[:, :4].tolist()
                    own.append(["baseline", self.validation.baseline(metric)[0], np.nan, np.nan])
                    rows += [(name, metric.label(), *numbers) for name, *numbers in own]
        return pd.DataFrame(rows, columns=["learner", "metric", "estimate", "lower", "upper"])

    @property
    def code(self) -> str:
        """The text of `validate.py`, in a form that reads the variable `table` and no file."""
        return Script(self.validation, self.name).in_memory()

    @property
    def verdict(self) -> Literal["better", "worse", "unclear"]:
        """Whether the whole interval is better than the baseline's score, worse, or neither."""
        if not (self.baseline < self.lower or self.baseline > self.upper):
            return "unclear"
        return "better" if (self.baseline < self.lower) == self.metric.higher_is_better else "worse"

    @property
    def is_too_wide(self) -> bool:
        """Whether the interval includes both a good model and one no better than the baseline."""
        scale = Scale.of(self.validation.metric)
        low, high = np.sort(scale.loss(np.array([self.lower, self.upper])))
        if self.verdict != "unclear" or not scale.has_best:
            return not np.isfinite(self.upper - self.lower)
        is_square = self.validation.metric.as_built_in()[0].kind in ("mse", "r2")
        widest = low + _WIDE_SHARE if scale.is_bounded else low * _WIDE_RATIO ** (1 + is_square)
        return not high <= widest

    def __repr__(self) -> str:
        lines = [("Answer.", self.headline()), *self.details()]
        lines += [(f"{each.title}.", each.text) for each in self.findings]
        for each in self.by_use_case()[1:]:
            text = f"For {each.label}, the {self.name} is {_in_words(each, self.shown)}."
            lines.append(("Another use.", text))
        lines += [("Checks.", self.tested), *(("To do.", each) for each in self.actions())]
        return "\n".join(f"{lead} {text}" for lead, text in [*lines, *self.method()])

    def headline(self) -> str:
        """Return the score, its interval and the verdict, in two or three sentences."""
        own, models = self.by_use_case()[0], len(self.validation.learners)
        who = f"{self.best}, the best of {models} models," if models > 1 else self.best
        wide = " The interval is so wide that this table says little about how good the model is."
        return (
            f"When {who} predicts '{self.source.target}' for {own.label}, its {self.name} is "
            f"{_in_words(own, self.shown)}. It {_VERDICTS[self.verdict]} the baseline, which "
            f"always predicts {self._constant} and scores {self.shown(self.baseline)}."
        ) + wide * self.is_too_wide

    def by_learner(self) -> list[Score]:
        """Return the main score, each model's own if there are several, and the baseline's."""
        ranked = self.validation.found.table.to_numpy()
        own = self.by_use_case()[0]._replace(label=self.best)
        scores = [Score(f"{e[0]} by itself", "other", e[1], e[2], e[3], self.level) for e in ranked]
        scores = [own._replace(label=f"{self.best}, corrected for selection"), *scores]
        return [*(scores if scores[2:] else [own]), Score("baseline", "baseline", self.baseline)]

    def by_use_case(self) -> list[Score]:
        """Return the score for each use case, with the main one first."""
        scores = []
        for at, each in enumerate(self.use_cases):
            found, role = each.validation.found, "other" if at else "answer"
            numbers = found.estimate, found.lower, found.upper, found.level
            scores.append(Score(new_cases(each, self.use_cases), role, *numbers))
        return scores

    def details(self) -> list[Line]:
        """Return the sentences on the other models, and on past test windows."""
        text = "The best of several scores is optimistic, so the score above is corrected for that."
        lines = [("Selection.", text)] if len(self.validation.learners) > 1 else []
        for name, *_, gap, lower, upper, _ in self.validation.found.table.to_numpy()[1:]:
            shown = format_for(self.metric, [self.estimate, lower, upper, 0])
            how = _VERDICTS["worse" if lower > 0 or upper < 0 else "unclear"]
            text = _in_words(Score(name, "other", gap, lower, upper, self.level), shown)
            text = f"On the same folds, {name} {how} {self.best}: the difference is {text}."
            lines.append(("Comparison.", text))
        if self._wins:
            text = (
                f"The model did better than the baseline in {sum(self._wins)} of {len(self._wins)} "
                "past test windows. The interval is for the next window, and allows for drift."
            )
            lines.append(("Over time.", text))
        return lines

    def actions(self) -> list[str]:
        """Return what the user should do next, a sentence or two each."""
        found, shape = [each.action for each in self.findings], self.validation.held.data.shape
        if self.verdict != "better":
            found.append(f"Do not count on this model's {self.name} to beat the baseline's.")
        if not shape.times:
            size = count(4 * shape.groups, "group") if shape.groups else count(4 * shape.n, "row")
            text = f"Halving the interval's width would take about {size}, four times as many."
            found.append(text)
        found.append("Report the interval with the score. To try another model, edit validate.py.")
        return list(dict.fromkeys(filter(None, found)))

    def method(self) -> list[Line]:
        """Return the sentences on how the table was read and the model validated."""
        own, table, shape = self.validation, self.source, self.validation.held.data.shape
        lines = [("Validation.", how_validated(self.scheme))]
        read, most = len(own.whole.rows), Recommended().fits
        cuts = [f"{shape.n:,} of the {read:,} rows"] if shape.n < read else []
        if cuts := cuts + ([f"{own.fits} fits in place of {most}"] if own.fits < most else []):
            text = "A larger --budget often gives a slightly lower error and a narrower interval."
            lines.append(("Budget.", f"The time allowed only {listing(cuts)}. {text}"))
        for name, notes in own.fitted.notes.items():
            imputed = ["missing values are replaced by the training mean"] * (name in own.imputed)
            lines += [("Model.", f"{name}: {text}.") for text in [*notes, *imputed]]
        extra = f" in {count(shape.groups, 'group')}" if shape.groups else ""
        extra += f" at {count(shape.times, 'time point')}" if shape.times else ""
        task = f"has the classes {quoted(table.class_names, 12)}" if shape.classes else "is numeric"
        size = (
            f"The score is based on {count(shape.n, 'row')}{extra}, with "
            f"{count(len(table.features), 'feature')}. The target {task}."
        )
        return [*lines, ("Data.", " ".join([size, *table.notes]))]


def _in_words(score: Score, shown: Format) -> str:
    value, lower, upper = map(shown, score[2:5])
    return f"{value} ({100 * score.level:g}% interval {lower} to {upper})"
