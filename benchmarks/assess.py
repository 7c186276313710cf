"""A plug-in that does 10-fold through `assess`, beside the built-in scheme."""

from functools import partial

import numpy as np

import simlib
from benchmarks.timing import best_times, heading, row

SHAPES = [(40, 5), (200, 10), (1000, 20)]
LEARNERS = {"ols": "linear", "logistic": "logistic", "tree": "linear"}


class TenFold(simlib.Scheme):
    kind = "ten_fold"

    def assess(self, trial):
        folds = trial.folds(10)
        return trial.metric.score(trial.data.y[np.concatenate(folds)], trial.leave_out(folds))


def main():
    title = "The time of 10-fold through `assess`, over that of `kfold`"
    heading(title, ["learner"], [f"{n:,} × {p}" for n, p in SHAPES])
    for learner, data in LEARNERS.items():
        cells = []
        for n, p in SHAPES:
            scenario = {"n": n, "data": {"kind": data, "features": p}, "learners": learner}
            count = 2000 if learner == "ols" else 20_000 // n
            sides = [
                partial(simlib.run, scenario | {"schemes": s}, count) for s in (TenFold(), "kfold")
            ]
            sides[1]()  # loads the kernels
            own, built_in = best_times(*sides, budget=2)
            cells.append(f"{own / built_in:.1f}")
        row(learner, *cells)
