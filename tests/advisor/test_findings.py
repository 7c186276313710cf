"""Leaks, outliers and the like are named, and measured."""

import numpy as np
import pandas as pd
import pytest

import simlib
from tests.advisor.tables import finding, plain, series


def test_an_outlier_is_named_and_the_estimate_lies_in_its_interval(rng, tmp_path):
    frame = plain(rng, 40)
    frame.loc[5, "x"] = 2000
    frame.to_csv(tmp_path / "t.csv", index=False)
    advice = simlib.advise(tmp_path / "t.csv", "y")
    assert advice.lower < advice.estimate < advice.upper
    text, rest = finding(advice, "An outlier").text, simlib.advise(frame.drop(5), "y")
    assert "2000 at line 7, column 'x'" in text
    assert float(text.split()[-1][:-1]) == pytest.approx(rest.estimate, rel=0.01)


@pytest.mark.parametrize(
    ("classes", "recode"),
    [
        (True, lambda y: y.map({True: "ill", False: "well"})),
        (True, lambda y: 2 - y),
        (False, lambda y: 32 + 1.8 * y),
        (False, np.exp),
    ],
)
def test_a_recoded_target_is_named_and_left_out(rng, classes, recode):
    frame = plain(rng)
    frame["y"] = frame.y > 0 if classes else frame.y
    advice = simlib.advise(frame.assign(twin=recode(frame.y)), "y")
    assert "'twin' is 'y' written another way" in finding(advice, "A copy of the target").text
    assert list(advice.table) == ["x", "site", "y"]


def test_a_recoded_target_can_be_kept(rng):
    assert "twin" in simlib.advise(plain(rng).eval("twin = 2 * y"), "y", keep="twin").table


@pytest.mark.parametrize(
    "tell", [lambda y, rng: y * rng.uniform(1, 9, 80), lambda y, rng: y.where(y) * rng.random(80)]
)
def test_a_column_that_is_known_only_afterwards_is_named(rng, tell):
    frame = plain(rng).eval("y = y > 0")
    advice = simlib.advise(frame.assign(refund=tell(frame.y, rng).astype(float)), "y")
    found = finding(advice, "A possible leak")
    assert "--drop refund" in found.action
    assert f"Without it, the error rate is {simlib.advise(frame, 'y').estimate:.1%}" in found.text


def test_a_few_copies_are_counted(rng):
    frame = plain(rng)
    advice = simlib.advise(pd.concat([frame, frame[:3]]), "y")
    assert "3 duplicate rows" in finding(advice, "Duplicate rows").text
    assert len(advice.table) == 83


def test_heavy_tails_are_reported_and_raise_the_upper_end(rng):
    frame = plain(rng)
    usual = simlib.advise(frame, "y")
    assert usual.findings == []
    advice = simlib.advise(frame.assign(y=frame.y + 15 * (frame.index == 0)), "y")
    assert "from 1 of 80 rows" in finding(advice, "Heavy tails").text
    assert advice.upper / advice.estimate > 1.2 * usual.upper / usual.estimate


def a_sum(rng):
    frame = pd.DataFrame(rng.integers(100, 900, (400, 3)), columns=list("abc"))
    return frame.assign(y=frame.sum(axis=1))


def a_code(rng):
    y = rng.choice(["yes", "no"], 400)
    tags = [f"{year}{each}" for year, each in zip(rng.integers(1990, 2015, 400), y, strict=True)]
    return pd.DataFrame({"x": rng.normal(size=400), "tag": tags, "y": y})


@pytest.mark.parametrize("draw", [a_sum, a_code])
def test_a_near_perfect_score_is_questioned(rng, draw):
    assert finding(simlib.advise(draw(rng), "y", independent=True), "A near-perfect score").serious


@pytest.mark.parametrize("time", [None, "month"])
def test_a_mistyped_year_is_named_and_does_not_set_the_horizon(rng, tmp_path, time):
    frame = series(rng, 60)
    frame.loc[20, "month"] = pd.Timestamp("2060-09-01")
    frame.to_csv(tmp_path / "t.csv", index=False)
    advice = simlib.advise(tmp_path / "t.csv", "y", time=time)
    assert "September 2060 at line 22, column 'month'" in finding(advice, "An outlier").text
    assert "the 12 months after December 2009" in advice.headline()
