"""Groups and time are found where nobody names them, and only there."""

import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import simlib
from tests.advisor.tables import finding, panel, plain, series, untidy


def shuffled_estimate(advice):
    return advice.by_use_case()[-1].estimate


def as_advised(frame, found):
    """With the options that a finding gives."""
    words, options = shlex.split(found.action.partition("use ")[2].split(". ")[0].rstrip(".")), {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        options.setdefault(flag[2:], []).append(value)
    options = {name: each if each[1:] else each[0] for name, each in options.items()}
    return simlib.advise(frame, "y", **options)


def test_a_panel_shows_new_units_later_years_and_both(rng):
    frame = panel(rng)
    advice = simlib.advise(frame, "y")
    assert (advice.group, advice.time) == ("country", None)
    assert advice.lower < np.sqrt(3**2 + 1) < advice.upper
    new, later = "new groups (by 'country') in", "the 3 years after 2011"
    assert {each.label: each.estimate for each in advice.by_use_case()} == {
        f"{new} the same period": pytest.approx(3.2, rel=0.3),
        f"new rows of the same groups in {later}": pytest.approx(1.1, rel=0.3),
        f"{new} {later}": pytest.approx(3.2, rel=0.3),
        "new rows of the same groups in the same period": pytest.approx(1, rel=0.3),
    }
    assert as_advised(frame, finding(advice, "Groups")).estimate == advice.estimate
    assert (
        as_advised(frame, finding(advice, "Time order")).estimate
        == advice.by_use_case()[1].estimate
    )
    mixed_in = simlib.advise(frame, "y", independent=True)
    assert (mixed_in.group, mixed_in.estimate) == (None, shuffled_estimate(advice))


def mice(rng):
    """The features tell 40 mice apart, and say nothing of the class, by which they are sorted."""
    mouse, turn = np.arange(40).repeat(10), np.tile(np.arange(1, 11), 40)
    X = rng.normal(size=(40, 30))[mouse] + 0.3 * rng.normal(size=(400, 30))
    return pd.DataFrame(X).add_prefix("x").assign(y=mouse < 20), mouse + 100, turn


@pytest.fixture(scope="module")
def named():
    """The advice on the shuffled mice, when their groups are named."""
    frame, mouse, _ = mice(np.random.default_rng(0))
    return simlib.advise(frame.assign(v=mouse).sample(frac=1, random_state=0), "y", group="v")


@pytest.mark.parametrize(
    "name",
    [
        "{}_{}".format,
        "rep{1}-S{0}".format,
        "M{}{:02}".format,
        lambda m, t: 100 * m + t,
        lambda m, t: m,
    ],
)
def test_a_unit_is_found_in_an_identifier(rng, name, named):
    frame, mouse, turn = mice(rng)
    mixed = frame.assign(v=list(map(name, mouse, turn))).sample(frac=1, random_state=0)
    advice = simlib.advise(mixed, "y")
    assert advice.table[advice.group].nunique() == 40
    if advice.group != "v":  # a part of it, of which the page gives an example
        assert f"' in '{mixed.v.iloc[0]}'" in finding(advice, "Groups").text
    assert advice.estimate == pytest.approx(named.estimate, abs=0.05)
    assert shuffled_estimate(advice) < 0.15 < advice.lower < 0.5 < advice.upper


def test_a_unit_is_found_in_adjacent_rows(rng):
    frame, mouse, _ = mice(rng)
    advice = simlib.advise(frame, "y")
    assert advice.table[advice.group].groupby(mouse).nunique().max() == 1
    assert advice.lower < 0.5 < advice.upper
    countries = simlib.advise(panel(rng).drop(columns="country"), "y")
    assert countries.table[countries.group].tolist() == np.arange(1, 26).repeat(12).tolist()


@pytest.mark.parametrize("labels", [np.arange(1, 8), np.array(list("ABCDEFG"))])
def test_a_name_makes_no_difference(rng, labels):
    chance = np.array([0.1, 0.95, 0.15, 0.9, 0.2, 0.85, 0.9]).repeat(70)
    frame = pd.DataFrame({"v": labels.repeat(70), "x": rng.normal(size=490)})
    frame["y"] = rng.random(490) < chance
    advice, named = (simlib.advise(frame.rename(columns={"v": e}), "y") for e in ("v", "subject"))
    assert (advice.group, advice.source.features) == ("v", ["x"])
    assert advice.estimate == named.estimate == simlib.advise(frame, "y", group="v").estimate > 0.4


def test_codes_are_known_by_how_they_behave_and_are_no_feature(rng):
    """In uneven groups and shuffled rows, beside a number that is constant within each."""
    frame = panel(rng, 40).drop(columns="year").sample(300, random_state=0)
    frame["v"] = frame.pop("country").str[1:].astype(int)
    frame.insert(0, "age", rng.integers(20, 70, size=40)[frame.v])
    advice = simlib.advise(frame, "y")
    assert (advice.group, advice.source.features) == ("v", ["age", "x"])
    assert advice.estimate == simlib.advise(frame, "y", group="v").estimate


def test_a_pipeline_keeps_a_group_column_that_it_asks_for(rng):
    frame = panel(rng).rename(columns={"country": "site"}).drop(columns="year")
    picker = FunctionTransformer(lambda X: np.c_[X.x, X.site == "c0"])
    advice = simlib.advise(frame, "y", make_pipeline(picker, Ridge()))
    assert (advice.group, "site" in advice.source.features) == ("site", True)


def test_a_series_dates_are_noticed_in_any_order_of_rows(rng):
    frame = series(rng).sample(frac=1, random_state=0)
    advice = simlib.advise(frame, "y")
    assert (advice.time, advice.scheme.kind, advice.level) == ("month", "forward_chain", 0.9)
    assert advice.source.features == ["x"]
    assert as_advised(frame, finding(advice, "Time order")).estimate == advice.estimate
    assert "the 12 months after June 2017" in simlib.advise(frame, "y", horizon=12).headline()


@pytest.mark.parametrize(
    ("step", "parts"),
    [
        ("D", lambda d: {"c": d.day, "a": d.year, "b": d.month}),
        ("MS", lambda d: {"a": d.year, "b": d.month_name()}),
        ("QS", lambda d: {"a": d.year, "b": d.quarter}),
        ("W", lambda d: {"a": d.year, "b": (d.day_of_year + 6) // 7}),
        ("D", lambda d: {"a": d.strftime("%Y%m%d").astype(int)}),
    ],
)
def test_a_date_may_come_in_parts(rng, step, parts):
    dates = pd.date_range("2001", periods=730 if step == "D" else 156, freq=step)
    frame = series(rng, len(dates)).drop(columns="month").assign(true=dates, **parts(dates))
    frame = frame.sample(frac=1, random_state=0)
    advice = simlib.advise(frame, "y", drop="true")
    assert advice.table.y.tolist() == frame.sort_values("true").y.tolist()
    if "b" in frame:
        named = as_advised(frame.drop(columns="true"), finding(advice, "Time order"))
        assert named.estimate == advice.estimate


def test_the_order_of_rows_is_noticed(rng):
    frame = series(rng).drop(columns="month")
    advice = simlib.advise(frame, "y")
    assert "the next 30 rows" in advice.headline()
    assert "--ordered" in finding(advice, "Time order").action
    assert simlib.advise(frame, "y", ordered=True).estimate == advice.estimate


def test_copies_of_rows_stay_on_one_side(rng):
    frame = pd.DataFrame(rng.normal(size=(60, 3)), columns=["a", "b", "y"])
    twice = pd.concat([frame, frame]).sample(frac=1, random_state=0)
    advice = simlib.advise(twice, "y", {"kind": "knn", "neighbors": 1})
    assert shuffled_estimate(advice) < 1 < advice.estimate
    assert "60 rows repeat" in finding(advice, "Duplicate rows").text


def test_a_panel_trains_on_other_groups_earlier_rows(rng):
    advice = simlib.advise(panel(rng), "y", group="country", time="year")
    splits, rows = advice.validation.held.splits, advice.table
    for each in range(splits.total):
        train, test = rows.iloc[splits.train(each, len(rows))], rows.iloc[splits.test(each)]
        assert train.year.max() < test.year.min()
        assert not set(train.country) & set(test.country)


def test_what_is_named_stands_and_nothing_gets_an_all_clear(rng):
    frame = panel(rng)
    advice = simlib.advise(frame, "y", time="year")
    assert (advice.group, advice.time) == (None, "year")
    assert "--group country" in finding(advice, "Groups").action
    assert "time order" not in advice.tested
    done, left = simlib.advise(frame, "y", group="country").tested.split("was not")
    assert "Groups" not in done
    assert "other groups" in left
    assert (
        "not checked for groups, time order" in simlib.advise(frame, "y", independent=True).tested
    )


def with_regions(rng):
    region = rng.integers(8, size=200)
    frame = plain(rng, 200).assign(region=[f"r{each}" for each in region])
    return frame.assign(y=frame.y + 2 * rng.normal(size=8)[region])


def with_ages(rng):
    frame = plain(rng, 300).assign(age=rng.integers(20, 60, size=300))
    return frame.assign(y=frame.y + (frame.age - 40) ** 2 / 30).sort_values("age")


def with_a_count_of_uneven_effect(rng):
    frame = plain(rng, 600).assign(visits=rng.geometric(0.2, size=600))
    return frame.assign(y=frame.y + 2 * rng.normal(size=99)[frame.visits])


def with_doses(rng):
    frame = plain(rng, 240).assign(dose=np.arange(5, 101, 5).repeat(12))
    return frame.assign(y=np.log(frame.dose) + 0.1 * rng.normal(size=240))


def with_an_odometer_and_copies(rng):
    frame = plain(rng, 600).assign(odometer=1000 * rng.integers(1, 100, 600))
    frame["y"] -= frame.odometer / 2e4
    again = frame[:15].assign(odometer=rng.integers(1000, 40000, 15))
    return pd.concat([frame, *[again] * 10]).sample(frac=1, random_state=0)


def rates_by_age(rng):
    cells = pd.MultiIndex.from_product([range(30, 60), [0, 1], range(5)], names=list("ast"))
    frame = cells.to_frame(index=False)
    return frame.assign(y=np.exp(0.08 * frame.a + 0.5 * frame.s + 0.03 * rng.normal(size=300)))


def a_design(rng):
    cells = pd.MultiIndex.from_product([list("abcd"), list("uvw"), range(8)], names=list("tbr"))
    frame = cells.to_frame(index=False).drop(columns="r")
    return frame.assign(y=2 * rng.normal(size=12).repeat(8) + rng.normal(size=96))


def sorted_by_target(rng):
    return plain(rng).sort_values("y")


@pytest.mark.parametrize(
    "draw",
    [
        untidy,
        with_regions,
        with_ages,
        with_a_count_of_uneven_effect,
        with_doses,
        with_an_odometer_and_copies,
        rates_by_age,
        a_design,
        sorted_by_target,
    ],
)
def test_measurements_and_categories_stay_features(rng, draw):
    frame = draw(rng)
    advice = simlib.advise(frame, "y")
    assert advice.group in (None, "copy of")
    assert (advice.time, advice.source.features) == (None, list(frame.columns.drop("y")))
