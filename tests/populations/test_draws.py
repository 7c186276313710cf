"""Populations draw what their settings say."""

import numpy as np
import pytest
from scipy import stats

from simlib.sampling.sources import SobolSource
from simlib.sampling.streams import Streams
from tests.support import kind

ROWS = 200_000
MARGIN = 4 / np.sqrt(ROWS)


def draw(**written):
    return kind("data", written).datasets(ROWS, Streams("1", range(1)))[0]


@pytest.mark.parametrize("law", ["normal", "uniform"])
def test_signal_and_correlation(law):
    data = draw(kind="linear", features=4, signal=3, correlation=0.5, noise_sd=0, feature_law=law)
    assert data.y.std() == pytest.approx(3, rel=MARGIN)
    assert np.corrcoef(data.X.T)[np.triu_indices(4, 1)] == pytest.approx(0.5, abs=MARGIN)


def test_coefficients_are_padded_with_zeros():
    data = draw(kind="linear", features=4, coefficients=[2, -1], noise_sd=0)
    np.testing.assert_allclose(data.y, data.X @ [2, -1, 0, 0])


def test_heavy_tailed_noise_is_students_t_with_the_stated_sd():
    y = draw(kind="linear", signal=0, noise_sd=2, noise_df=4).y
    assert stats.kstest(y, stats.t(4, scale=2 * np.sqrt(2 / 4)).cdf).pvalue > 1e-3


def test_outliers_are_a_scale_mixture():
    y = draw(kind="linear", signal=0, outlier_fraction=0.1).y
    assert (
        stats.kstest(y, lambda v: 0.9 * stats.norm.cdf(v) + 0.1 * stats.norm.cdf(v / 10)).pvalue
        > 1e-3
    )


def test_gaussian_classes():
    data = draw(kind="gaussian_classes", features=3, shift=0.4, prevalence=0.25)
    assert data.y.mean() == pytest.approx(0.25, abs=MARGIN / 2)
    for label, mean in enumerate([-0.4, 0.4]):
        assert data.X[data.y == label].mean(axis=0) == pytest.approx(mean, abs=2 * MARGIN)
        assert data.X[data.y == label].std(axis=0) == pytest.approx(1, abs=2 * MARGIN)


def test_friedman1_is_the_published_function():
    data = draw(kind="friedman1", noise_sd=0)
    a, b, c, d, e = data.X.T[:5]
    np.testing.assert_allclose(
        data.y, 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    )


def test_scrambling_keeps_the_net_and_is_fresh_each_time(rng):
    nets = SobolSource([rng], 2, 256, 30).uniform(30).reshape(2, 256, 30)
    assert (np.sort((nets * 256).astype(int), axis=1) == np.arange(256)[:, None]).all()
    assert len(np.unique((nets[0, :, :2] * 16).astype(int), axis=0)) == 256
    assert not np.isin(nets[0, :, 5], nets[1, :, 5]).any()
