"""Losses for classes."""

import numpy as np

from simlib.core.arrays import Flags, Floats, Ints
from simlib.core.predictions import LEAST_PROBABILITY, Predictions
from simlib.metrics.base import Metric


class ErrorRate(Metric):
    """The share of rows given the wrong class."""

    kind = "error_rate"
    tasks = ("classification",)
    closed_form = "zero_one"

    def describe(self) -> str:
        return "error rate"

    def loss(self, y: Ints, predictions: Predictions) -> Flags:
        return y != predictions.value


class Brier(Metric):
    """Squared error of the probabilities, summed over classes and halved if there are two."""

    kind = "brier"
    tasks = ("classification",)
    needs_probabilities = True

    def describe(self) -> str:
        return "Brier score"

    def loss(self, y: Ints, predictions: Predictions) -> Floats:
        probability = self.probabilities(predictions)
        if probability.shape[1] == 2:
            return (y - probability[:, 1]) ** 2
        miss = probability - np.eye(probability.shape[1])[y]
        return np.einsum("ij,ij->i", miss, miss)


class LogLoss(Metric):
    """Minus the log of the true class's probability, which is first raised to at least 1e-15."""

    kind = "log_loss"
    tasks = ("classification",)
    needs_probabilities = True

    def describe(self) -> str:
        return "log loss"

    def loss(self, y: Ints, predictions: Predictions) -> Floats:
        chance = self.probabilities(predictions)[np.arange(len(y)), y]
        return -np.log(np.maximum(chance, LEAST_PROBABILITY))
