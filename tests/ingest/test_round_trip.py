"""One frame, saved in many ways, is read as it was, or is refused with the cause."""

import re

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib.ingest.prepare import Roles, load_table
from tests.support import slow

N = 40
CLEAR = [None, "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%A, %B %d, %Y"]
SHORT = ["%m/%d/%y", "%d/%m/%y", "%y-%m-%d", "%d-%b-%y"]
UNITS = [None, "{} hp", "{}kg", "${}", "{} %", "{} sq ft", "EUR {}"]
INDEXES = [[], ["patient"], ["seen"], ["patient", "seen"]]
SAVERS = {
    "csv": lambda frame, path, index: frame.to_csv(path, index=index),
    "xlsx": lambda frame, path, index: frame.to_excel(path, index=index),
    "parquet": lambda frame, path, index: frame.to_parquet(path, index=index),
}


def drawn(rng):
    first, years = rng.integers(1930, 2025), rng.choice([1, 10, 60])
    days = pd.to_timedelta(rng.integers(365 * years, size=N), "D")
    frame = pd.DataFrame({"patient": np.repeat([f"p{i}" for i in range(N // 4)], 4)})
    frame["seen"] = (pd.Timestamp(f"{first}-01-01") + days).as_unit("us")
    frame["dose"], frame["y"] = rng.normal(50, 40, (2, N)).round(2)
    frame.loc[rng.integers(N), "dose"] = np.nan
    return frame


SLIPS = range(11, 17)  # the seeds that get one cell in another unit
# The quick cases read every layout, unit and index, and refuse a slip in every format.
CASES = [
    (seed, suffix) if seed < 14 and seed % 3 == at else slow(seed, suffix)
    for seed in range(22)
    for at, suffix in enumerate(SAVERS)
]


@pytest.mark.parametrize(("seed", "suffix"), CASES)
def test_a_saved_frame_is_read_as_it_was_or_refused_with_the_cause(tmp_path, seed, suffix):
    rng = np.random.default_rng(seed)
    frame = drawn(rng)
    layout, unit, index = (CLEAR + SHORT)[seed % 11], UNITS[seed % 7], INDEXES[seed % 4]
    written, slip = frame.copy(), unit and seed in SLIPS
    if layout:
        written["seen"] = frame.seen.dt.strftime(layout)
    if unit:
        written["dose"] = frame.dose.map(unit.format, na_action="ignore")
    if slip:
        written.loc[at := rng.integers(N), "dose"] = "7 oz"
    path = tmp_path / f"t.{suffix}"
    SAVERS[suffix](written.set_index(index) if index else written, path, bool(index))
    try:
        found, cause = load_table(path, Roles("y")).rows, ""
    except simlib.InputError as error:
        found, cause = None, str(error)
    if layout in SHORT and re.search(r"\d, column 'seen'.*four digits", cause):
        return
    if slip:
        line = f"row {at}" if suffix == "parquet" else f"line {at + 2}"
        assert f"{line}, column 'dose': '7 oz'" in cause
    else:
        assert not cause
        found = found[frame.columns].reset_index(drop=True)
        pd.testing.assert_frame_equal(found, frame, check_exact=True)
