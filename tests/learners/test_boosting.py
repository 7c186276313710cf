"""Boosting equals scikit-learn's, its own refits, and plain loops that stop early."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import ensemble

import simlib
from simlib.core.datasets import Datasets
from simlib.core.kind import Trait
from simlib.core.predictions import Outputs
from simlib.core.splits import pack
from simlib.learners import boosting
from simlib.learners.wrappers.wrapper import inner_splits
from tests.support import (
    STREAMS,
    assert_close,
    assert_equals_refits,
    batch,
    kind,
    numbers,
    random_data,
    reference_predictions,
)

EVERY = slice(None)
TASKS = pytest.mark.parametrize("classes", [0, 2, 3])
STOPPING = pytest.mark.parametrize("stopping", ["off", "inner", "test_fold"])


def booster(**settings):
    return kind("learners", {"kind": "boosting", **settings})


def folds_of(data, folds=3):
    return kind("schemes", {"kind": "kfold", "folds": folds}).splits(data, STREAMS)


def twin(learner, classes):
    model = ensemble.GradientBoostingClassifier if classes else ensemble.GradientBoostingRegressor
    return model(
        n_estimators=learner.rounds,
        learning_rate=learner.rate,
        max_depth=learner.max_depth,
        min_samples_leaf=learner.min_leaf,
        random_state=0,
    )


def stages(learner, classes, X, y, queries):
    """scikit-learn's predictions after each round."""
    model = twin(learner, classes).fit(X, y)
    return np.array([*(model.staged_predict_proba if classes else model.staged_predict)(queries)])


def by_sklearn(learner, classes, X, y, queries):
    model = twin(learner, classes).fit(X, y)
    return model.predict_proba(queries) if classes else model.predict(queries)


def untied_data(rng, n, classes):
    """Labels give residuals few values, and so tied cuts, among which scikit-learn draws lots.

    Copies of few rows, in unequal numbers, make the gains differ. They are shuffled.
    """
    if not classes:
        return random_data(rng, n, 3)
    X = rng.integers(6, size=(4 * n, 3))
    scores = X @ rng.normal(size=(3, classes)) / 4 + rng.gumbel(size=(len(X), classes))
    return batch(X, (scores - scores.mean(axis=0)).argmax(axis=1), classes)


@TASKS
@pytest.mark.parametrize("settings", [{}, {"max_depth": 1, "rate": 1}, {"max_depth": 6}], ids=str)
def test_held_out_and_new_rows_equal_scikit_learns(rng, classes, settings):
    data = untied_data(rng, 400, classes)
    learner = booster(rounds=10, min_leaf=data.n // 16, **settings)
    fits, splits = learner.share(data), folds_of(data, 2)
    theirs = partial(by_sklearn, learner, classes)
    assert_close(numbers(fits.held_out(splits)), reference_predictions(theirs, data, splits), 1e-9)
    new = data.X[0, :150] + rng.normal(size=(150, 3))
    assert_close(numbers(fits.predict(EVERY, new[None])), theirs(data.X[0], data.y[0], new), 1e-9)


@pytest.mark.parametrize("min_leaf", [1, 5])
def test_training_rows_equal_scikit_learns_in_small_nodes(rng, min_leaf):
    """Features that tie there cut the training rows alike."""
    data, learner = random_data(rng, 60, 5), booster(min_leaf=min_leaf)
    expected = by_sklearn(learner, 0, data.X[0], data.y[0], data.X[0])
    assert_close(learner.share(data).predict(EVERY, data.X).value, expected, 1e-9)


def test_a_row_between_two_decimals_takes_scikit_learns_side(rng):
    """0.2 is the midpoint of 0.1 and 0.3 only until the three are rounded to single precision."""
    x, y = np.arange(1, 60, 2) / 10, rng.normal(size=30)
    between, learner = np.arange(2, 59, 2)[:, None] / 10, booster(rounds=30, min_leaf=1)
    expected = by_sklearn(learner, 0, x[:, None], y, between)
    assert_close(learner.share(batch(x, y)).predict(EVERY, between[None]).value, expected, 1e-9)
    tested = pack([[(np.arange(30), np.arange(30, 59))]], 59)
    both = batch(np.r_[x, between[:, 0]], np.r_[y, y[1:]])
    assert_close(learner.share(both).held_out(tested).value, expected, 1e-9)


def of_single_trees(learner, classes, X, y, queries):
    """Friedman's algorithm over the `tree` learner, which has the same rule for ties."""
    tree = kind("learners", {"kind": "tree", "max_depth": 3, "min_leaf": learner.min_leaf})
    targets = np.eye(classes)[y][:, classes == 2 :] if classes else y[:, None]
    mean, n = targets.mean(axis=0), len(y)
    both = np.vstack([X, queries]).astype(np.float32).astype(float)
    link = {0: lambda s: s, 2: expit}.get(classes, partial(softmax, axis=1))
    start = mean if not classes else np.log(mean / (1 - mean if classes == 2 else 1))
    scores = np.tile(start, (len(both), 1))
    for _ in range(learner.rounds):
        fitted = link(scores)[:n].copy()
        for k, residual in enumerate((targets - fitted).T):
            step = tree.share(batch(both[:n], residual)).predict(EVERY, both[None]).value
            if classes:
                leaf = np.unique(step, return_inverse=True)[1]
                curvature = np.bincount(leaf[:n], fitted[:, k] * (1 - fitted[:, k]))
                step = (np.bincount(leaf[:n], residual) / curvature)[leaf]
            scores[:, k] += learner.rate * step * (1 - 1 / classes if classes > 2 else 1)
    said = link(scores)[n:]
    return np.hstack([1 - said, said]) if classes == 2 else said if classes else said[:, 0]


@TASKS
@pytest.mark.parametrize(("n", "sparse"), [(45, False), (150, True)])
def test_ties_in_small_nodes_and_sparse_columns_are_settled_as_in_a_tree(rng, classes, n, sparse):
    data, learner = random_data(rng, n, 6, classes), booster(rounds=20, min_leaf=2)
    if sparse:
        data = data.with_features(rng.choice(3, data.X.shape, p=[0.85, 0.1, 0.05]).astype(float))
    splits, plain = folds_of(data), partial(of_single_trees, learner, classes)
    found = numbers(learner.share(data).held_out(splits))
    assert_close(found, reference_predictions(plain, data, splits), 1e-9)


def test_of_tied_features_the_first_is_cut():
    x = np.arange(10.0)
    fits = booster(rounds=1, rate=1).share(batch(np.c_[x, x], x > 4))
    assert fits.predict(EVERY, np.array([[[0.0, 9], [9, 0], [4.5, 9]]])).value.tolist() == [0, 1, 0]


def awkward(rng, name, classes):
    data = random_data(rng, 26, 4, classes)
    X, y = data.X[0], data.y[0]
    if name == "ties":
        X = np.c_[X.round(), X[:, 0].round(), np.ones(len(X))]
    elif name == "rare" and classes:
        y = np.r_[0, np.maximum(y[1:], 1)]
    elif name == "absent" and classes:
        y = np.maximum(y, 1)
    else:
        X, y = (X * 1e-20, y * 1e-12) if name == "rare" else (X + 1e4, y + 1e8)
    return batch(X, y, classes)


@pytest.mark.parametrize(
    ("name", "classes"),
    # Without one of four classes, a refit still has a score for each.
    [*product(["ties", "rare", "absent"], [0, 2, 3]), ("rare", 4)],
)
@pytest.mark.parametrize(
    "settings",
    [
        {"rounds": 20, "min_leaf": 3, "rate": 0.5},
        {"rounds": 10, "min_leaf": 1, "max_depth": 30, "rate": 0.5},
        {"min_leaf": 2, "early_stopping": "inner", "validation_fraction": 0.3, "patience": 3},
    ],
    ids=str,
)
def test_the_shortcut_equals_refits(rng, classes, name, settings):
    assert_equals_refits(booster(**settings), awkward(rng, name, classes), rng, 1e-8)


def test_rounding_of_a_nodes_mean_settles_no_tie(rng):
    """Mirrored features tie in every node, also where residuals differ only in late digits."""
    x = np.arange(40.0)
    y, learner = 1e9 * (x > 17) + rng.normal(size=40), booster(rounds=20, min_leaf=2)
    new = np.c_[x, rng.permutation(-x)]
    both = learner.share(batch(np.c_[x, -x], y)).predict(EVERY, new[None])
    first = learner.share(batch(x, y)).predict(EVERY, new[None, :, :1])
    np.testing.assert_array_equal(both.value, first.value)


@pytest.mark.parametrize("present", [2, 4])
def test_a_missing_class_has_no_effect_even_where_the_steps_explode(rng, present):
    learner, splits = booster(rate=2, min_leaf=2), pack([[(np.arange(15), np.arange(15))]], 16)
    for _ in range(30):
        X, y = rng.normal(size=(16, 2)), np.r_[np.arange(15) % present, present]
        found = learner.share(batch(X, y, present + 1)).held_out(splits).probability
        expected = learner.share(batch(X[:15], y[:15], present)).predict(EVERY, X[None, :15])
        assert_close(found[:, :-1], expected.probability, 1e-12)
        assert not found[:, -1].any()


def several(rng, classes, n=40, **columns):
    parts = [random_data(rng, n, 3, classes) for _ in range(3)]
    X, y = (np.concatenate([getattr(each, name) for each in parts]) for name in "Xy")
    columns = {name: np.tile(values, (3, 1)) for name, values in columns.items()}
    return Datasets(X, y, classes, np.array([5, 6, 7]), columns=columns)


@TASKS
@STOPPING
def test_no_number_depends_on_the_batch_or_the_other_lanes(rng, classes, stopping, monkeypatch):
    data, learner = several(rng, classes), booster(rounds=20, early_stopping=stopping)
    listed = [(rng.integers(40, size=35), rng.choice(40, 6)) for _ in range(11)]
    monkeypatch.setattr(boosting, "_WEIGHTS_AT_ONCE", 1)
    together = learner.share(data)
    held = numbers(together.held_out(pack([listed] * 3, 40))).reshape(3, 11, -1)
    new = numbers(together.predict(np.array([2, 0, 1]), data.X[[2, 0, 1]])).reshape(3, -1)
    for b in range(3):
        alone = together.alone(b)
        assert (numbers(alone.predict(EVERY, data.X[[b]])).ravel() == new[(b + 1) % 3]).all()
        for s, split in enumerate(listed):
            assert (numbers(alone.held_out(pack([[split]], 40))).ravel() == held[b, s]).all()


@TASKS
@STOPPING
def test_a_path_equals_its_learners_and_costs_one_fit(rng, classes, stopping, monkeypatch):
    data, calls, boost = several(rng, classes), [], boosting.boost
    learners = [booster(rounds=each, early_stopping=stopping) for each in (30, 1, 4, 30, 12)]
    learners.insert(2, booster(rounds=4, rate=0.5, early_stopping=stopping))
    splits = [pack([[(np.arange(k, 40), np.arange(k))]] * 3, 40) for k in (10, 15)]

    def answers(every):
        held = [fits.held_out(each) for each in splits for fits in every]
        return [numbers(each) for each in held + [fits.predict(EVERY, data.X) for fits in every]]

    monkeypatch.setattr(boosting, "boost", lambda *given: calls.append(boost(*given)))
    apart = answers([each.share(data) for each in learners])
    for_each = len(calls) // len(learners)
    calls.clear()
    np.testing.assert_equal(
        answers(boosting.Boosting.share_path(learners, data, Outputs.ALL)), apart
    )
    assert len(calls) == 2 * for_each  # there are two rates


def best_round(staged, y, patience):
    """Counted from 0."""
    losses = [
        np.mean((said - y) ** 2 if said.ndim == 1 else -np.log(said[np.arange(len(y)), y]))
        for said in staged
    ]
    best = 0
    for done, loss in enumerate(losses):
        if loss < losses[best]:
            best = done
        elif done - best >= patience:
            break
    return best


def stoppers(data, stopping):
    """An impatient learner and a patient one, which grow the same trees."""
    settings = {"rounds": 15, "rate": 0.6, "min_leaf": data.n // 16, "validation_fraction": 0.25}
    return [booster(early_stopping=stopping, patience=each, **settings) for each in (1, 15)]


@TASKS
def test_inner_stopping_equals_a_plain_loop(rng, classes):
    data = untied_data(rng, 400, classes)
    learners, splits, X, y = stoppers(data, "inner"), folds_of(data), data.X[0], data.y[0]
    holdout = kind("schemes", {"kind": "holdout", "test_fraction": 0.25})

    def plain(X, y, queries):
        """The predictions of both learners, as queries x learners."""
        inner = inner_splits(holdout, batch(X, y, classes))
        train, aside = inner.train(0, len(y)), inner.test(0)
        staged = stages(learners[0], classes, X[train], y[train], np.vstack([X[aside], queries]))
        best = [best_round(staged[:, : len(aside)], y[aside], each.patience) for each in learners]
        chosen.append(best)
        return staged[best, len(aside) :].swapaxes(0, 1)

    chosen = []
    held, new = reference_predictions(plain, data, splits), plain(X, y, X)
    for k, learner in enumerate(learners):
        fits = learner.share(data)
        assert_close(numbers(fits.held_out(splits)), held[:, k], 1e-9)
        assert_close(numbers(fits.predict(EVERY, data.X)), new[:, k], 1e-9)
        assert min(best[k] for best in chosen) < learner.rounds - 1


@TASKS
def test_stopping_on_the_test_fold_equals_a_plain_loop(rng, classes):
    data = untied_data(rng, 400, classes)
    learners, X, y = stoppers(data, "test_fold"), data.X[0], data.y[0]
    splits = inner_splits(kind("schemes", {"kind": "kfold", "folds": 5}), data)  # the learner's own
    folds = [(splits.train(s, data.n), splits.test(s)) for s in range(splits.total)]
    staged = [stages(learners[0], classes, X[train], y[train], X[test]) for train, test in folds]
    shipped = stages(learners[0], classes, X, y, X)
    for learner in learners:
        best = [
            best_round(staged[s], y[test], learner.patience) for s, (_, test) in enumerate(folds)
        ]
        fits, rounds = learner.share(data), round(np.mean(best) + 1)
        expected = np.concatenate([staged[s][done] for s, done in enumerate(best)])
        assert_close(numbers(fits.held_out(splits)), expected, 1e-9)
        assert rounds < learner.rounds
        assert_close(numbers(fits.predict(EVERY, data.X)), shipped[rounds - 1], 1e-9)


@STOPPING
def test_only_stopping_on_the_test_fold_reads_its_labels(rng, stopping):
    data, learner = random_data(rng, 60, 3), booster(early_stopping=stopping)
    splits, y = pack([[(np.arange(40), np.arange(40, 60))]], 60), data.y[0]
    flipped = batch(data.X[0], np.r_[y[:40], -y[40:]])
    before, after = (learner.share(each).held_out(splits).value for each in (data, flipped))
    leaks = stopping == "test_fold"
    assert (before != after).any() == leaks
    assert (Trait.LEAKS in learner.traits()) == ("wrong" in learner.describe()) == leaks


@pytest.mark.parametrize("column", ["groups", "time"])
def test_the_inner_split_sets_aside_whole_groups_or_the_latest_times(rng, column):
    """With no cut possible, a model predicts the mean of its rows, which names their codes."""
    codes = rng.permutation(40) // 4
    data = several(rng, 0, **{column: codes})
    data.y[:] = 2.0**codes
    learner = booster(min_leaf=40, early_stopping="inner", validation_fraction=0.2)
    sums = 8 * learner.share(data).predict(EVERY, data.X[:, :1]).value
    assert_close(sums, sums.round(), 1e-12)
    assert [round(each).bit_count() for each in sums] == [8] * 3
    assert len(set(sums)) > 1 if column == "groups" else set(sums.round()) == {255}
    grown = learner.changed(min_leaf=2)
    assert_equals_refits(grown, several(rng, 0, **{column: codes}).subset(slice(1, 2)), rng, 1e-8)


def test_too_few_rows_to_stop_on_are_refused(rng):
    data, settings = random_data(rng, 4, 2), {"kind": "boosting", "early_stopping": "test_fold"}
    with pytest.raises(simlib.InputError, match="early stopping"):
        simlib.estimate(data.X[0], data.y[0], settings, "loo")
