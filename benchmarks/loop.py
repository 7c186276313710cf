"""The scikit-learn loop that a user would write, timed on a few splits and scaled to them all."""

import warnings

import numpy as np
from scipy.stats import rankdata
from sklearn.model_selection import ShuffleSplit

from benchmarks.timing import seconds

TEST_ROWS_PER_ROW = 45  # plain test rows that give a truth within 15% of an estimate's SD
_SAMPLED_SPLITS, _SAMPLED_ROWS, _ENOUGH_SECONDS = 3, 10_000, 0.02


def _score(model, X, y, metric):
    """In NumPy where that is a line, since scikit-learn's metrics would only flatter us."""
    if metric in ("mse", "rmse", "r2", "mae"):
        return np.mean((y - model.predict(X)) ** 2)
    if metric == "error_rate":
        return np.mean(y != model.predict(X))
    probability, labels = model.predict_proba(X), y[:, None] == model.classes_
    if metric == "auc":
        scored = labels.T[1:] if labels.shape[1] == 2 else labels.T
        ranks = rankdata(probability.T[-len(scored) :], axis=1)
        return (ranks * scored).sum(axis=1) / scored.sum(axis=1)  # AUC, but for constants
    return np.mean((probability - labels) ** 2)


def split_seconds(twins, data, splits, metric, shuffles):
    def fit_and_score(train, test):
        for twin in twins:
            _score(twin.fit(data.X[train], data.y[train]), data.X[test], data.y[test], metric)

    times = []
    # From the middle outwards, as a forward chain's splits grow.
    for split in np.argsort(abs(np.arange(splits.total) - splits.total // 2))[:_SAMPLED_SPLITS]:
        sides = splits.train(split, len(data.y)), splits.test(split)
        times.append(_best(lambda sides=sides: fit_and_score(*sides)))
        if sum(times) > _ENOUGH_SECONDS:
            break
    shuffling = _best(lambda: next(ShuffleSplit(1, random_state=0).split(data.X))) * shuffles
    return shuffling + np.mean(times) * splits.total


def truth_seconds(twins, draw, n, metric):
    """Drawing a dataset, fitting it whole, and scoring that fit on fresh rows."""
    rows, rng, models = min(TEST_ROWS_PER_ROW * n, _SAMPLED_ROWS), np.random.default_rng(0), []
    data, new = draw(n), draw(rows)

    def fit():
        rng.standard_normal(data.X.shape)  # what drawing costs in NumPy
        models[:] = [twin.fit(data.X, data.y) for twin in twins]

    def test():
        rng.standard_normal(new.X.shape)
        for model in models:
            _score(model, new.X, new.y, metric)

    return _best(fit) + _best(test) * TEST_ROWS_PER_ROW * n / rows


def _best(work):
    with warnings.catch_warnings(action="ignore"):
        first = seconds(work)
        return first if first > _ENOUGH_SECONDS else min(first, seconds(work))
