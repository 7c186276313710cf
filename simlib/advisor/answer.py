"""What `advise` found, and the answer in words."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib.advisor.evidence import FEWEST_TO_RANK, MOST_DRAWS, Study
from simlib.advisor.snippet import snippet
from simlib.core.arrays import Floats
from simlib.core.words import count
from simlib.ingest.table import Table
from simlib.kinds.learners.base import Learner
from simlib.kinds.metrics.base import Metric
from simlib.kinds.schemes.base import PlainScheme
from simlib.report.evidence import Measured
from simlib.report.wording import decimals, digits, listing, number, percent


class Comparison(NamedTuple):
    """The learner's score minus a rival's, with a corrected t interval."""

    rival: str
    metric: Metric
    difference: float
    lower: float
    upper: float

    @property
    def verdict(self) -> str:
        if not (self.lower > 0 or self.upper < 0):
            return "is not clearly different from"
        return "beats" if (self.lower > 0) == self.metric.higher_is_better else "is worse than"


@dataclass(frozen=True, repr=False)
class Answer:
    estimate: float
    lower: float
    upper: float
    level: float
    interval: str  # how the ends were found
    scheme: PlainScheme
    learner: Learner
    metric: Metric
    single_splits: Floats  # 80/20 scores from different seeds
    comparisons: list[Comparison]
    doubts: list[str]
    source: Table
    study: Study
    as_given: bool  # whether the learner gets the table's own columns

    @property
    def table(self) -> pd.DataFrame:
        """The rows and columns that were used, typed."""
        return self.source.frame.rename(columns=str).reset_index(drop=True)

    @property
    def evidence(self) -> pd.DataFrame:
        return self.study.table()

    @property
    def code(self) -> str:
        return self.code_reading(None)

    def code_reading(self, rows: Path | None) -> str:
        return snippet(self.source, self.learner, self.scheme, self.metric, rows, self.as_given)

    def __repr__(self) -> str:
        return "\n".join(f"{lead} {text}" for lead, text in self.answer())

    def shown(self, value: float) -> str:
        """With the digits that the interval's width supports."""
        return digits(value, decimals((self.upper - self.lower) / 20, self.estimate))

    def answer(self) -> list[tuple[str, str]]:
        ends = (
            f"{100 * self.level:g}% interval {self.shown(self.lower)} to {self.shown(self.upper)}, "
            f"{self.interval}"
        )
        lines = [
            ("Scheme.", f"Use {self.scheme.name()}. {self._why()}"),
            (
                "Estimate.",
                f"The {self.metric.describe()} of {self.learner.describe()} is "
                f"{self.shown(self.estimate)} ({ends}).",
            ),
        ]
        if not self.lower <= self.estimate <= self.upper:
            lines.append(
                (
                    "Bias.",
                    "The interval allows for the scheme's bias on the surrogates, and so lies "
                    "beside the estimate.",
                )
            )
        if len(self.single_splits) > 1:
            low, high = map(self.shown, np.quantile(self.single_splits, [0.05, 0.95]))
            lines.append(
                (
                    "One 80/20 split.",
                    f"Over {len(self.single_splits)} seeds, the middle 90% of its scores run from "
                    f"{low} to {high}.",
                )
            )
        for each in self.comparisons:
            places = decimals((each.upper - each.lower) / 20, each.difference)
            gap, low, high = (digits(value, places) for value in each[2:])
            lines.append(
                (
                    "Compared.",
                    f"It {each.verdict} {each.rival}: the difference in {each.metric.describe()} "
                    f"is {gap} ({low} to {high}).",
                )
            )
        lines += [("Twice the rows.", self._doubling()), ("Evidence.", self._precision())]
        return lines + [("Caution.", doubt) for doubt in self.doubts]

    def _why(self) -> str:
        data = self.source.data
        why = "" if data.time is None else "It never trains on the future. "
        if data.groups is not None:
            why = "It keeps each group on one side. "
        if self.study.draws < FEWEST_TO_RANK:
            return f"{why}It is the usual choice: there was no time to rank the schemes."
        table = self.evidence
        own = table[table.scheme == self.scheme.name()].nlargest(1, "rmse_ratio").iloc[0]
        single = table[table.fits == 1].rmse_ratio
        gap = (
            f"within {percent(Measured(own.rmse_ratio - 1, own.rmse_ratio_mcse))} of the lowest"
            if own.rmse_ratio > 1
            else "the lowest"
        )
        against = (
            f"; one split's is at least {single.min():.1f} times the lowest"
            if single.min() > 1
            else ""
        )
        return (
            f"{why}On data simulated to resemble yours, its RMSE is {gap}, for "
            f"{count(own.fits, 'fit')}{against}."
        )

    def _doubling(self) -> str:
        changes = []
        for name, change in self.study.doubled.items():
            share = not self.metric.higher_is_better and self.study.truths[name] > 0
            size = Measured(*np.abs(change) / (self.study.truths[name] if share else 1))
            verb = (
                f"{'rises' if change.value > 0 else 'falls'} by "
                f"{(percent if share else number)(size)}"
            )
            changes.append(
                f"{verb if change.is_clear() else 'does not clearly change'} on the {name} "
                "surrogate"
            )
        return f"The true {self.metric.describe()} {listing(changes)}."

    def _precision(self) -> str:
        text = (
            f"{count(self.study.draws, 'dataset')} from each of two surrogates fitted to your "
            "table. Their truth is not your table's."
        )
        if self.study.draws == MOST_DRAWS:
            return text
        error = (self.evidence.rmse_mcse / self.evidence.rmse).max()
        reached = (
            f"each RMSE is known to about {error:.0%}"
            if self.study.draws >= 5 and error > 0
            else "that is too few to tell their precision"
        )
        return f"{text} The time budget ended the simulation: {reached}. A larger --budget helps."
