"""The clock here is moved only by fits, so that nothing depends on the machine."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

import simlib
from simlib.advisor import budget
from tests.advisor.tables import panel, plain, series

SPENT = []


class Slow(ClassifierMixin, BaseEstimator):
    def __init__(self, a_fit=0.0, a_row=0.0):
        self.a_fit, self.a_row = a_fit, a_row

    def fit(self, X, y):
        SPENT.append(self.a_fit + self.a_row * len(X))
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return 1 / (1 + np.exp(np.outer(X.x, [2, -2])))

    def predict(self, X):
        return X.x.to_numpy() > 0


@pytest.fixture(autouse=True)
def _clock(monkeypatch):
    SPENT.clear()
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: sum(SPENT)))


@pytest.mark.parametrize(("draw", "a_fit"), [(plain, 0.3), (plain, 3), (panel, 3), (series, 1)])
def test_a_slow_model_keeps_to_the_budget(rng, draw, a_fit):
    advice = simlib.advise(draw(rng).eval("y = y > y.median()"), "y", Slow(a_fit), budget=60)
    assert sum(SPENT) < 1.25 * 60
    assert advice.lower < advice.estimate < advice.upper
    assert ("fits in place of 20" in str(advice)) == (advice.validation.fits < 20)


def test_a_large_table_is_cut_and_says_so(rng):
    advice = simlib.advise(plain(rng, 20_000).eval("y = y > 0"), "y", Slow(0, 1e-3), budget=30)
    assert 15 < sum(SPENT) < 1.25 * 30
    assert f"{len(advice.table):,} of the 20,000 rows" in str(advice)
    assert advice.verdict == "better"


def test_a_cut_series_keeps_its_horizon(rng):
    frame = plain(rng, 5000).eval("y = y > 0").assign(day=pd.date_range("2000", periods=5000))
    advice = simlib.advise(frame, "y", Slow(0, 1e-3), time="day", horizon=730, budget=15)
    held = advice.validation.held.splits
    last = advice.table.day[held.test(held.total - 1)]
    assert len(advice.table) < 2500
    assert (last.max() - last.min()).days == pytest.approx(730, rel=0.2)
    assert "the 24 months after" in advice.headline()


def test_a_wide_table_needs_no_square_of_its_width(rng):
    frame = pd.DataFrame(rng.normal(size=(57, 2500))).assign(y=np.arange(57) % 3 == 0)
    simlib.advise(frame.iloc[:, -100:], "y")  # compiles
    tracemalloc.start()
    advice = simlib.advise(frame, "y", budget=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2500**2
    assert advice.verdict != "better"
