"""The Auto data of the StatLib library, as the `vega_datasets` package ships it."""

from functools import cache

import numpy as np
from vega_datasets import local_data

import simlib


@cache
def cars():
    return local_data.cars()[["Horsepower", "Miles_per_Gallon"]].dropna().to_numpy()


class Auto(simlib.Population):
    """Miles per gallon on horsepower. At n = 392 a dataset is the whole table."""

    kind = "auto"

    def draw(self, n, rng):
        rows = np.resize(rng.permutation(len(cars())), n)
        return cars()[rows, :1], cars()[rows, 1]
