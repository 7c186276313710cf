"""The truth on normal features counts their tails."""

import math

import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import factorial2, ndtri

from simlib.engine.truth.oracle import Oracle
from simlib.sampling import sobol
from simlib.sampling.hermite import normal_rule
from simlib.sampling.sources import SobolSource, _normal_quantiles
from simlib.sampling.streams import Streams
from tests.support import kind

OUTLIERS = {"outlier_fraction": 0.05, "outlier_noise_scale": 4, "outlier_feature_scale": 3}
CUBIC = {"kind": "polynomial", "degree": 3}


def test_the_outermost_words_get_their_own_quantiles():
    low = np.array([0, 1, 1000, 2**16, 2**19 - 1], np.uint32)
    words = np.r_[low, ~low]
    unmoved = np.zeros((1, len(words)), np.uint32)
    found = sobol.points(unmoved, np.array([[words, words]]), _normal_quantiles())[0, 0]
    np.testing.assert_allclose(found, ndtri((words + 0.5) / 2**32), rtol=1e-9)


def test_high_moments_are_unbiased(rng):
    def moments(z):
        """Those of order 2, 8 and 12."""
        fourth = np.square(np.square(z))
        return np.array([z @ z, fourth @ fourth, np.square(fourth) @ fourth]) / len(z)

    means = np.array(
        [moments(SobolSource([rng], 1, 2**18, 1).normal(1).ravel()) for _ in range(200)]
    )
    errors = means.std(axis=0) / np.sqrt(len(means))
    assert (np.abs(means.mean(axis=0) - factorial2([1, 7, 11])) < 4 * errors).all()


@pytest.mark.parametrize(("features", "degree"), [(1, 5), (2, 8), (5, 2), (6, 4), (30, 2)])
def test_a_rule_is_exact_to_twice_its_degree(features, degree, rng):
    nodes, weights = normal_rule(features, degree)
    direction = rng.normal(size=features)
    z = nodes @ direction / np.linalg.norm(direction)
    for half in range(degree + 1):
        assert weights @ z ** (2 * half) == pytest.approx(math.prod(range(1, 2 * half, 2)))
        assert weights @ z ** (2 * half + 1) == pytest.approx(0, abs=1e-7)


def dense_grid_error(population, fits):
    """With more nodes than the degree needs, and another root of the correlations."""
    p, (line, mass) = population.feature_count(), hermegauss(11)
    grid = np.indices([11] * p).reshape(p, -1).T
    root = np.linalg.cholesky(np.where(np.eye(p), 1, population.correlation))
    weights, share, total = (mass / mass.sum())[grid].prod(axis=1), population.outlier_fraction, 0
    for part, scale, sd in [(1 - share, 1, 1), (share, 3, 4)]:
        X = scale * line[grid] @ root.T
        found = fits.predict(slice(None), np.array([X] * len(fits.data))).value.reshape(-1, len(X))
        total += part * (sd**2 + (found - X @ population.beta) ** 2 @ weights)
    return total


@pytest.mark.parametrize(
    ("settings", "learner"),
    [
        ({"features": 2}, {"kind": "polynomial", "degree": 8}),
        ({"features": 3, "correlation": -0.3, **OUTLIERS}, CUBIC | {"intercept": False}),
        ({"features": 5, "correlation": 0.6, "noise_df": 5}, CUBIC),
        ({"features": 2}, {"kind": "tuned", "candidates": [CUBIC, CUBIC | {"degree": 5}]}),
        ({"features": 3}, {"kind": "standardised", "learner": CUBIC}),
        ({"features": 3}, {"kind": "screened", "keep": 2, "learner": CUBIC}),
        ({"features": 2}, {"kind": "stacked", "learners": ["ols", CUBIC], "final": "polynomial"}),
    ],
    ids=str,
)
def test_a_polynomials_squared_error_is_exact(settings, learner):
    population, learner = kind("data", {"kind": "linear", **settings}), kind("learners", learner)
    streams = Streams("1", range(3))
    fits = learner.share(population.datasets(500, streams))
    metrics = [kind("metrics", "mse"), kind("metrics", "r2")]
    truth, error = Oracle(population, 500, learner, "2").truths(fits, metrics, streams)
    np.testing.assert_allclose(truth[0], dense_grid_error(population, fits), rtol=1e-9)
    assert not error.any()
