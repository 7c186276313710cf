"""What several test files need."""

import numpy as np
import pytest

from simlib.core.datasets import Dataset, Datasets
from simlib.core.learner import Fits
from simlib.core.splits import pack
from simlib.engine.simulate import Simulation
from simlib.pipeline.costs import trusted_seconds
from simlib.pipeline.raw_store import Store
from simlib.pipeline.unit_names import Digests
from simlib.results.write import write_outcomes
from simlib.sampling.streams import Streams
from simlib.scenario.catalog import built_in_catalog
from simlib.scenario.entries import expand

STREAMS = Streams("abc", range(1))


def slow(*values):
    """Mark a costly case of a test whose other cases run in `make test`."""
    return pytest.param(*values, marks=pytest.mark.slow)


def dealt(cases, settings):
    """Pair each case with each setting. For each case, one setting in turn is quick."""
    return [
        (pytest.param if (i - j) % len(settings) == 0 else slow)(case, setting)
        for i, case in enumerate(cases)
        for j, setting in enumerate(settings)
    ]


def kind(family, written):
    return expand(family, written, built_in_catalog())[0].kind


def batch(X, y, classes=0):
    X = np.array(X, float, order="C").reshape(len(y), -1)
    return Datasets.of(Dataset(X, np.array(y, np.int64 if classes else float), classes))


def random_data(rng, n, p, classes=0):
    X = rng.normal(size=(n, p))
    if not classes:
        return batch(X, X[:, 0] + rng.normal(size=n))
    scores = X @ rng.normal(size=(p, classes)) / np.sqrt(p) + rng.gumbel(size=(n, classes))
    return batch(X, scores.argmax(axis=1), classes)


def every_kind_of_split(data, rng):
    """Our schemes' splits, and the shapes that plug-ins may make: weights, gaps, chains."""
    n, every = data.n, np.arange(data.n)
    schemes = ["resubstitution", "loo", {"kind": "holdout", "test_fraction": 0.3, "repeats": 2}]
    schemes += [{"kind": "kfold", "folds": folds, "repeats": 2} for folds in (2, min(5, n))]
    if data.classes:
        schemes += [{"kind": "kfold", "folds": 3, "stratified": True}]
        schemes += [{"kind": "holdout", "stratified": True}]
    for scheme in schemes:
        yield kind("schemes", scheme).splits(data, STREAMS)
    resamples = [(rng.integers(n, size=n + extra), every) for extra in (0, 0, 3)]
    yield pack([[*resamples, (every[: n // 2 + 1], every[-1:]), (np.r_[every, 0], every)]], n)


def store(scenario, folder):
    folder.mkdir(parents=True)
    every = range(scenario.replicates)
    write_outcomes(scenario, (Simulation(unit).run(every) for unit in scenario.units), folder)


def raw_store(folder, *units):
    return Store(folder, Digests(units), trusted_seconds)


def numbers(predictions):
    return predictions.value if predictions.probability is None else predictions.probability


def assert_close(found, expected, tolerance):
    """Relative to each value, or to the typical value where one is near zero."""
    scale = np.abs(expected).mean() or 1
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance * scale)


def a_few(splits, n):
    """Return the first splits and a few later ones, and their places among all the predictions."""
    chosen = np.union1d(np.arange(splits.total)[:4], np.linspace(0, splits.total - 1, 4, dtype=int))
    listed = [(splits.train(s, n), splits.test(s)) for s in chosen]
    return pack([listed], n), splits.test_slots(chosen)


def assert_equals_refits(learner, data, rng, tolerance, *, all_splits=True):
    """Without `all_splits`, the shortcut still answers them all, but only a few are refitted."""
    fast, plain = learner.share(data), Fits(learner, data)
    for splits in every_kind_of_split(data, rng):
        refitted, slots = (splits, slice(None)) if all_splits else a_few(splits, data.n)
        found, expected = fast.held_out(splits).take(slots), plain.held_out(refitted)
        assert_close(numbers(found), numbers(expected), tolerance)
        if data.classes:
            np.testing.assert_array_equal(found.value, expected.value)
    assert fast.warnings == plain.warnings
    fresh = data.X + data.X.std(axis=1, keepdims=True) * rng.normal(size=data.X.shape)
    found, expected = fast.predict(slice(None), fresh), plain.predict(slice(None), fresh)
    assert_close(numbers(found), numbers(expected), max(tolerance, 1e-7))


def reference_predictions(predict, data, splits):
    """`predict(X, y, X_test)` for every split, end to end."""
    X, y = data.X[0], data.y[0]
    trains = [splits.train(s, data.n) for s in range(splits.total)]
    return np.concatenate([predict(X[t], y[t], X[splits.test(s)]) for s, t in enumerate(trains)])
