"""What a user's model needs besides its rows: groups, times, seeds, kernels, and wrappers."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn import model_selection as ms
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingRegressor, StackingClassifier, StackingRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

import simlib
from simlib.scikit.parts import seed_in_place

FOLDS = ms.KFold(4)
NEIGHBOURS = {"n_neighbors": [3, 5, 8, 13]}


def ours(X, y, model, scheme=FOLDS, *more, **options):
    return simlib.estimate(X, y, model, scheme, *more, **options).estimate[0]


def mse(model, X, y, **options):
    return pytest.approx(
        np.mean((ms.cross_val_predict(model, X, y, **{"cv": FOLDS} | options) - y) ** 2)
    )


@pytest.fixture
def panel(rng):
    groups = np.arange(96) // 6
    X = rng.normal(size=(16, 2))[groups] + 0.1 * rng.normal(size=(96, 2))
    return X, rng.normal(size=16)[groups] + 0.1 * rng.normal(size=96), groups


@pytest.fixture
def shops(rng):
    X = pd.DataFrame({"shop": rng.choice(list("pqr"), 80), "x": rng.normal(size=80)})
    return X, 2 * X.x + (X.shop == "p") + rng.normal(size=80)


def picking(last):
    """A pipeline that needs the frame's own columns and types."""
    return make_pipeline(FunctionTransformer(lambda X: np.c_[X.shop == "p", X.x]), last)


def test_weights_stay_with_their_classes_when_training_lacks_one(rng):
    X = rng.normal(size=(200, 2))
    y = 1 + (X[:, 0] + rng.normal(size=200) > 1)
    y[-1], model = 0, LogisticRegression(class_weight={0: 1, 1: 1, 2: 20})
    expected = np.mean(clone(model).fit(X[:100], y[:100]).predict(X[100:]) != y[100:])
    assert ours(X, y, model, ms.PredefinedSplit([-1] * 100 + [0] * 100)) == expected


def test_labels_reach_a_model_inside_our_wrappers_and_in_advice(rng):
    X = rng.normal(size=(120, 2))
    y = 1 + (X[:, 0] + rng.normal(size=120) > 1)
    model = LogisticRegression(class_weight={1: 10})
    scaled = make_pipeline(StandardScaler(), model)
    expected = np.mean(ms.cross_val_predict(scaled, X, y, cv=FOLDS) != y)
    assert ours(X, y, {"kind": "standardised", "learner": model}) == expected
    advice = simlib.advise(
        pd.DataFrame(X).assign(y=y), "y", model, metric="error_rate", budget=1e-3
    )
    assert advice.estimate == pytest.approx(np.mean(y == 2), abs=0.03)  # it nearly always says 1


def test_a_frame_reaches_a_pipeline_inside_our_wrappers(shops):
    (X, y), model = shops, picking(Ridge())
    tuned = {"kind": "tuned", "candidates": [model, "baseline"], "inner": "holdout"}
    assert ours(X, y, tuned) == (expected := mse(model, X, y))
    gap = ours(X, y, {"kind": "difference", "first": model, "second": "ols"})
    assert gap + ours(X, y, "ols") == expected


def test_a_calibrated_interval_simulates_frames(shops):
    scheme = {"kind": "calibrated", "folds": 2, "repeats": 1, "draws": 10}
    [row] = simlib.estimate(*shops, picking(Ridge()), scheme).itertuples()
    assert 0.3 < row.lower < row.upper < 3


def test_only_the_columns_that_a_model_cannot_take_are_encoded(shops, rng):
    X, y = shops
    X["level"] = pd.Categorical(rng.integers(20, size=80))
    y, model = y + X.level.cat.codes % 3, HistGradientBoostingRegressor(max_iter=5)
    X["when"] = pd.Timestamp(0) + pd.to_timedelta(np.arange(80) % 7, "D")
    X = X.drop(columns="shop")
    [row] = simlib.estimate(X, y, model, FOLDS).itertuples()
    assert row.estimate == mse(model, X.assign(when=np.arange(80) % 7.0), y)
    assert "cannot take 'when', so" in row.warning
    [row] = simlib.estimate(shops[0][["shop", "x"]], y, Ridge(), FOLDS).itertuples()
    assert row.estimate == mse(Ridge(), pd.get_dummies(shops[0][["shop", "x"]]), y)


def test_a_pipeline_that_fails_is_not_run_on_other_columns(shops):
    with pytest.raises(simlib.InputError, match="could not convert string"):
        ours(*shops, make_pipeline(StandardScaler(), Ridge()))


@pytest.mark.parametrize(
    "held",
    [
        lambda day: Decimal(day),
        lambda day: datetime.date(1970, 1, 1) + datetime.timedelta(day),
        datetime.timedelta,
        lambda day: pd.Period("1970-01-01", "D") + day,
    ],
)
@pytest.mark.parametrize("model", ["ols", Ridge(1e-9)], ids=str)
def test_decimals_dates_and_durations_are_numbers(held, model, rng):
    days = rng.permutation(60)
    y = days / 20 + rng.normal(size=60)
    X = pd.DataFrame({"x": pd.Series(map(held, days.tolist()), dtype=object), "z": 0.0})
    assert ours(X, y, model) == pytest.approx(ours(days, y, "ols"))


def test_with_no_scheme_named_groups_and_time_are_respected(panel):
    X, y, groups = panel
    model = KNeighborsRegressor(2)
    by_group = ours(X, y, model, None, groups=groups)
    scores = ms.cross_val_score(
        model, X, y, cv=simlib.splitter(), groups=groups, scoring="neg_mean_squared_error"
    )
    sizes = [len(test) for _, test in simlib.splitter().split(X, y, groups)]
    assert by_group == pytest.approx(-np.average(scores, weights=sizes))
    assert by_group > 2 * ours(X, y, model, None)
    windows = ms.TimeSeriesSplit(3, test_size=20)
    chain = ms.cross_val_score(model, X, y, cv=windows, scoring="neg_mean_squared_error")
    assert ours(X[::-1], y[::-1], model, None, time=-np.arange(96)) == pytest.approx(-chain.mean())
    assert ours(X, y, model, None, groups=groups, time=np.arange(96) % 6) > by_group / 2


def test_time_series_splitters_follow_the_times_inside_and_out(rng):
    time, y, mixed = np.arange(100.0), rng.normal(size=100).cumsum(), rng.permutation(100)
    model = ms.GridSearchCV(
        KNeighborsRegressor(), {"n_neighbors": [1, 5]}, cv=ms.TimeSeriesSplit(2)
    )
    X, chain = time[:, None], ms.TimeSeriesSplit(4)
    expected = -ms.cross_val_score(model, X, y, cv=chain, scoring="neg_mean_squared_error").mean()
    for scheme in (chain, {"kind": "forward_chain", "folds": 4}):
        assert ours(X[mixed], y[mixed], model, scheme, time=time[mixed]) == pytest.approx(expected)


def test_a_splitter_of_the_users_gets_their_own_frame_and_groups(shops):
    class ByYear:
        def split(self, X, y, groups):
            yield np.flatnonzero(groups < 2020), np.flatnonzero((groups >= 2020) & (X.shop == "p"))

    (X, y), years = shops, 2016 + np.arange(80) % 6
    found = simlib.estimate(X, y, "ols", ByYear(), groups=years)
    assert found.largest_fold[0] == sum((years >= 2020) & (X.shop == "p"))
    with pytest.raises(simlib.InputError, match="not in time order"):
        simlib.estimate(X, y, "ols", ByYear(), groups=years, time=years)


def test_groups_reach_inner_splitters_at_any_depth(panel):
    X, y, groups = panel
    search = ms.GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 8]}, cv=ms.GroupKFold(2))
    outer = ms.GroupKFold(2)
    deep = ms.GridSearchCV(make_pipeline(search), {}, cv=ms.GroupKFold(2))
    for model in (search, make_pipeline(StandardScaler(), search), deep):
        with config_context(enable_metadata_routing=True):
            expected = mse(model, X, y, cv=outer, params={"groups": groups})
        assert ours(X, y, model, outer, groups=groups) == expected
    with pytest.raises(simlib.InputError, match="groups"):
        ours(X, y, search)


@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_groups_reach_a_stacks_splitter(panel):
    X, y, groups = panel
    train, test = np.arange(72), np.arange(72, 96)
    inner = list(ms.GroupKFold(3).split(X[train], groups=groups[train]))
    stack = StackingRegressor([("a", KNeighborsRegressor())], cv=inner).fit(X[train], y[train])
    found = ours(
        X,
        y,
        clone(stack).set_params(cv=ms.GroupKFold(3)),
        ms.PredefinedSplit([-1] * 72 + [0] * 24),
        groups=groups,
    )
    assert found == pytest.approx(np.mean((stack.predict(X[test]) - y[test]) ** 2))


@pytest.mark.parametrize(
    "model",
    [
        ms.GridSearchCV(KNeighborsRegressor(), NEIGHBOURS, cv=ms.KFold(2, shuffle=True)),
        make_pipeline(SelectKBest(lambda X, y: np.random.rand(X.shape[1]), k=1), Ridge()),
    ],
    ids=["splitter", "global"],
)
def test_a_seed_fixes_all_that_is_random(model, rng):
    X, y = rng.integers(3, size=(60, 6)), rng.normal(size=60)
    found = [ours(X, y, model, 2, seed=seed) for seed in (0, 0, 0, 1, 2)]
    assert len(set(found[:3])) == 1 < len(set(found))


def test_only_a_random_state_of_none_gets_the_seed():
    steps = [("a", Ridge()), ("b", Ridge(random_state=1))]
    seed_in_place(model := StackingRegressor(steps, cv=ms.KFold(shuffle=True)), 7)
    assert [each.random_state for each in (model.cv, *dict(steps).values())] == [7, 7, 1]


def test_precomputed_kernels_and_text(rng):
    X = rng.normal(size=(60, 2))
    y = X[:, 0] + rng.normal(size=60) > 0
    texts = [f"{'good' if row[0] > 0 else 'bad'} {'big' if row[1] > 0 else 'small'}" for row in X]
    for rows, model in [
        (X @ X.T, SVC(kernel="precomputed")),
        (X @ X.T, ms.GridSearchCV(SVC(kernel="precomputed"), {"C": [0.1, 1]}, cv=2)),
        (texts, make_pipeline(TfidfVectorizer(), SVC())),
    ]:
        expected = ms.cross_val_score(model, rows, y, cv=FOLDS, scoring="roc_auc").mean()
        assert ours(rows, y, model, FOLDS, "auc") == pytest.approx(expected)
    with pytest.raises(simlib.InputError, match="square"):
        ours(X, y, SVC(kernel="precomputed"))


def test_log_loss_of_a_stack_that_makes_its_own_last_step(rng):
    X = rng.normal(size=(60, 2))
    y, model = X[:, 0] + rng.normal(size=60) > 0, StackingClassifier([("a", SVC())], cv=2)
    expected = -ms.cross_val_score(model, X, y, cv=FOLDS, scoring="neg_log_loss").mean()
    assert ours(X, y, model, FOLDS, "log_loss") == pytest.approx(expected)
    with pytest.raises(simlib.InputError, match="needs class probabilities"):
        ours(X, y, SVC(), FOLDS, "log_loss")


def test_our_learners_take_a_sparse_table_that_fits_in_memory(rng):
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    assert ours(sparse.csr_array(X), y, "ridge") == mse(Ridge(), X, y)
    with pytest.raises(simlib.InputError, match="sparse"):
        ours(sparse.csr_array((40, 10**7)), y, "ridge")
