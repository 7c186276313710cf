"""Leave-pair-out AUC: a new estimator, from many fits at the engine's speed."""

import numpy as np

import simlib


class LeavePairOut(simlib.Scheme):
    """Each pair of a positive and a negative row is ranked by a fit to all the other rows.

    Pooling leave-one-out's predictions compares different fits, and this does not (Airola et al.
    2011).
    """

    kind = "leave_pair_out"

    def name(self):
        return "leave-pair-out"

    def refusal(self, shape):
        return None if shape.classes == 2 else "a pair needs two classes"

    def metric_refusal(self, shape, metric):
        return None if metric.kind == "auc" else "it estimates only the AUC"

    def assess(self, trial):
        negatives, positives = (np.flatnonzero(trial.data.y == label) for label in (0, 1))
        pairs = np.stack(np.meshgrid(negatives, positives), axis=-1).reshape(-1, 2)
        chances = trial.leave_out(pairs).probability[:, 1].reshape(-1, 2)
        return np.mean((1 + np.sign(chances[:, 1] - chances[:, 0])) / 2)
