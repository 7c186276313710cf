"""What an atlas is asked to confirm. A statement is printed only where its number bears it out."""

import math
from typing import NamedTuple

import pandas as pd

from simlib.claims.uncertain import Status
from simlib.report.atlas import coverage, design
from simlib.report.atlas.design import CORRECTED, FIVE, RECOMMENDED, SHRUNK, TEN
from simlib.report.atlas.pooled import Atlas, has_infinite_variance, of
from simlib.report.atlas.standing import OVER_TEN, Standing, against, geometric_mean, mean
from simlib.report.measured import SAME, SMALL_BIAS, Measured

STEEP = 1.3  # 2-fold's estimate over 10-fold's
_OPTIMISM = "optimism, as a share of the true error"
# The bounds on a ratio of RMSEs that the report's words stand for.
_CLOSER, _NO_CLOSER = {"below": 1 - SAME}, {"above": 1 - SAME}
_FURTHER, _THE_SAME = {"above": 1 + SAME}, {"above": 1 - SAME, "below": 1 + SAME}


class Verdict(NamedTuple):
    """A statement, which holds if a measure's value is clearly between two bounds."""

    statement: str
    measure: str
    value: Measured
    above: float = -math.inf
    below: float = math.inf

    @property
    def status(self) -> Status:
        return Status(min(self.value.side(self.above), -self.value.side(self.below)))

    @property
    def holds(self) -> bool:
        return self.status == Status.HOLDS

    @property
    def condition(self) -> str:
        ends = [("above", self.above), ("below", self.below)]
        return " and ".join(f"{side} {end:g}" for side, end in ends if math.isfinite(end))


class Verdicts(dict[str, Verdict]):
    """An atlas's verdicts, by name."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas, main, contest = atlas, atlas.main, atlas.contest
        ten, picked = of(main, TEN), of(contest, RECOMMENDED)
        winners = atlas.of_scenario("winner")
        seen, fair = (winners[winners.corrected == each] for each in (False, True))
        noise = of(atlas.of_scenario("noise"), RECOMMENDED).nsmallest(1, "bias")

        def over_ten(text: str, scheme: str, cells: pd.DataFrame, **bounds: float) -> Verdict:
            return Verdict(text, OVER_TEN, Standing.of(cells, scheme).ratio, **bounds)

        text = "On average the recommended scheme is at least as close to the truth as 10-fold."
        self["rule"] = over_ten(text, RECOMMENDED, main, below=1)

        text = "For an error rate it is closer than 10-fold."
        self["classes"] = over_ten(text, RECOMMENDED, main[main.metric == "error_rate"], **_CLOSER)

        text = "For squared error it is about the same as 10-fold."
        self["numbers"] = over_ten(text, RECOMMENDED, main[main.metric == "mse"], **_THE_SAME)

        text = "It is at least as close as 10-fold on the real tables."
        self["real"] = over_ten(text, RECOMMENDED, main[main.real], below=1)

        text = "Where the variance is finite, the scheme is still at least as close as 10-fold."
        self["finite"] = over_ten(text, RECOMMENDED, main[~has_infinite_variance(main)], below=1)

        text = "On average the recommended 95% interval has adequate coverage."
        value = coverage.Coverage(coverage.recommended(atlas)).mean
        self["interval"] = Verdict(text, "coverage", value, above=coverage.ADEQUATE)

        text, value = "The usual 95% interval covers too rarely.", mean(ten.coverage, ten.data)
        self["coverage"] = Verdict(text, "coverage", value, below=coverage.ADEQUATE)

        text = "The best of five models looks better than it is."
        self["seen"] = Verdict(text, _OPTIMISM, mean(-seen.bias, seen.data), above=SMALL_BIAS)

        text = "Scoring each fold by the model that won on the other folds leaves a small bias."
        value = mean(-fair.bias, fair.data)
        self["winner"] = Verdict(text, _OPTIMISM, value, -SMALL_BIAS, SMALL_BIAS)

        text = "Correcting for the smaller training sets does about the same as shrinking."
        what = f"RMSE of {CORRECTED} over that of {SHRUNK}"
        self["correction"] = Verdict(text, what, against(contest, CORRECTED, SHRUNK), **_THE_SAME)

        text = "At the same cost, the .632+ bootstrap comes no closer."
        value = against(contest, design.BOOTSTRAP, RECOMMENDED)
        self["bootstrap"] = Verdict(text, "RMSE over the recommended scheme's", value, **_NO_CLOSER)

        text = f"Even the best scheme for each setting would lower the RMSE by under {SAME:.0%}."
        what = "RMSE of the best, on other replicates, over the recommended scheme's"
        value = geometric_mean(picked.best_unseen, picked.data)
        self["picking"] = Verdict(text, what, value, **_NO_CLOSER)

        text = "Two folds are further off than ten."
        self["two"] = over_ten(text, design.TWO, main, **_FURTHER)

        text = "Five folds are about the same as ten."
        self["five"] = over_ten(text, FIVE, main, **_THE_SAME)

        text = "On average leave-one-out is about the same as 10-fold."
        self["loo"] = over_ten(text, design.LOO, contest, **_THE_SAME)

        text = "One holdout is further off than 10-fold, even with 1,000 rows."
        self["holdout"] = over_ten(text, design.HOLDOUT, main[main.n >= 1000], **_FURTHER)

        text = "A holdout is further off even if you keep the model fitted to its training rows."
        self["kept"] = over_ten(text, design.KEPT, main, **_FURTHER)

        text = "10-fold's miss is mostly noise: without any bias, it would be about the same."
        value = geometric_mean((1 - (ten.bias / ten.rmse) ** 2) ** 0.5, ten.data)
        self["luck"] = Verdict(text, "RMSE without the bias, over the RMSE", value, **_NO_CLOSER)

        text = "Five folds are further off than ten where the learning curve is steep."
        self["steep"] = over_ten(text, FIVE, main[main.steepness > STEEP], **_FURTHER)

        text = "On pure noise, the recommended scheme's optimism is small for every learner."
        value = Measured(-noise.bias.max(), noise.bias_mcse.max())
        self["noise"] = Verdict(text, f"the greatest {_OPTIMISM}", value, below=SMALL_BIAS)

    def said(self, *names: str) -> str:
        """Return those of these statements that hold."""
        return " ".join(self[name].statement for name in names if self[name].holds)
