"""Mallows' Cp against leave-one-out: a new estimator, from one fit."""

import numpy as np

import simlib


class MallowsCp(simlib.Scheme):
    """The training error plus 2 d s² / n, for least squares with d coefficients (Mallows 1973)."""

    kind = "mallows_cp"

    def name(self):
        return "Mallows' Cp"

    def refusal(self, shape):
        if shape.classes or shape.n <= shape.features + 1:
            return "Cp needs numbers, and more rows than coefficients"
        return None

    def assess(self, trial):
        n, features = trial.data.X.shape
        coefficients, rows = features + 1, np.arange(n)
        training_error = trial.score(rows, rows)
        noise_variance = training_error * n / (n - coefficients)
        return training_error + 2 * coefficients * noise_variance / n
