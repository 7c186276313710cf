"""Tables as people save them give the clean file's result, or a message that names the cause."""

import re

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib.ingest.table import Roles, load_table

HEADER = "id,dose,site,seen,y\n"
DOSES = ["" if i == 3 else 1000 + 1.25 * i for i in range(14)]
SITES = ["north", "south"] * 7
ROWS = [f"{i + 1},{DOSES[i]},{SITES[i]},2024-01-{i + 9:02},{i % 5}.5\n" for i in range(14)]
CLEAN = HEADER + "".join(ROWS)


@pytest.fixture
def read(tmp_path):
    def load(text, encoding="utf-8", **roles):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return load_table(tmp_path / "t.csv", Roles(**{"target": "y"} | roles))

    return load


def dates(spelling):
    return re.sub(r"2024-01-(\d\d)", spelling, CLEAN)


VARIANTS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped digits": re.sub(r",1(0\d\d\.\d+)", r',"1,\1"', CLEAN),
    "continental grouped digits": re.sub(
        r";1(0\d\d,)", r";1.\1", CLEAN.replace(",", ";").replace(".", ",")
    ),
    "tabs": CLEAN.replace(",", "\t"),
    "title": "My trial, 2024\n,,,,\n" + CLEAN,
    "empty rows": HEADER + "\n".join(ROWS) + ",,,,\n\n",
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "case and spaces": CLEAN.replace(",y\n", ", Y \n").replace(
        "3,1002.5,north", "3, 1002.5 , NORTH"
    ),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "NA": CLEAN.replace("4,,", "4,NA,"),
    "currency": re.sub(r",(1\d{3}\.)", r",$\1", CLEAN),
    "day first": dates(r"\1.01.2024"),
    "month first": dates(r"1/\1/2024"),
    "month's name": dates(r"\1 Jan 2024"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_the_same_result(read, name):
    clean, found = read(CLEAN).data, read(VARIANTS[name]).data
    assert clean.X[1].tolist() == [1001.25, 1, 19732]
    np.testing.assert_array_equal(found.X, clean.X)
    np.testing.assert_array_equal(found.y, clean.y)


def test_parquet_and_frames(read, tmp_path):
    clean = read(CLEAN).data
    frame = pd.read_csv(tmp_path / "t.csv", parse_dates=["seen"]).astype({"site": "category"})
    frame.to_parquet(tmp_path / "t.parquet")
    for source in (frame, tmp_path / "t.parquet"):
        np.testing.assert_array_equal(load_table(source, Roles("y")).data.X, clean.X)


def with_labels(labels):
    return "x,y\n" + "".join(f"{i / 2},{label}\n" for i, label in enumerate(labels))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace(",y\n", ",yy\n"), "no column 'y'. Did you mean 'yy'"),
        (with_labels([3] * 12), "constant"),
        (with_labels("aaaaaabbbbbc"), r"class 'c' has a single row \(line 13"),
        (CLEAN.replace("1002.5", "<5"), "line 4, column 'dose': '<5' is not a number"),
        (CLEAN.replace("1002.5", "1002,5"), "line 4 has 6 cells"),
        (CLEAN.replace("2024-01-11", "2024-13-11"), "line 4, column 'seen'"),
        (re.sub(r"2024-01-\d(\d)", r"01/1\1/2024", dates("2024-01-12")), "day or the month first"),
        ("x;y\n" + "".join(f"1,{i:03};{i}\n" for i in range(12)), "decimals or thousands"),
        (CLEAN + "Total,9,,,30\n", "summary"),
        (CLEAN + CLEAN, "repeats the header"),
        (CLEAN.replace("site", "Dose"), "two columns"),
        (CLEAN.replace("north", '"north', 1), "line 2"),
        (HEADER + ROWS[0], "only 1 rows"),
        ("", "empty"),
    ],
    ids=range(14),
)
def test_a_message_names_the_cause(read, text, message):
    with pytest.raises(simlib.InputError, match=message):
        read(text)


def test_another_encoding_is_refused(read):
    with pytest.raises(simlib.InputError, match="UTF-8"):
        read(CLEAN.replace("north", "nörth"), "latin-1")


def test_labels_that_look_missing_are_classes(read):
    assert read(with_labels(["None", "NA", "mild"] * 4)).class_names == ["NA", "None", "mild"]


def test_nothing_is_dropped_in_silence(read):
    notes = " ".join(
        read(CLEAN + "15,7,north,2024-02-01,\n" + ROWS[0].replace("1,", "16,", 1)).notes
    )
    for part in ["without a target are left out: 1", "1 rows repeat"]:
        assert part in notes
    assert "'id' looks like an identifier" in notes
    assert "id" in read(CLEAN, keep=["ID"]).features


def test_a_category_seen_only_in_the_test_fold_has_no_effect():
    X, y = pd.DataFrame({"site": list("aabbc")}), [1.0, 1.0, 3.0, 3.0, 7.0]
    assert simlib.estimate(X, y, "ols", "last_block").estimate[0] == pytest.approx((7 - 2) ** 2)
