"""Raw results are reused wherever they can be, and never trusted when damaged."""

import numpy as np
import pytest

from simlib.engine.simulate import Simulation
from simlib.files.atomic import atomically
from simlib.pipeline.digests import Digests
from simlib.scenario.model import load_scenario
from tests.support import raw_store

SCHEMES = ["loo", "holdout", {"kind": "kfold", "folds": 2}]
BASE = {"n": 8, "data": "linear", "learners": "knn", "schemes": SCHEMES, "metrics": ["mse", "mae"]}


def unit(**changes):
    return load_scenario(BASE | changes).units[0]


def stored(folder, unit, replicates):
    return raw_store(folder, unit).outcomes(unit, replicates)


def assert_same(found, expected):
    for name, array in expected.arrays().items():
        np.testing.assert_array_equal(found.arrays()[name], array)


def names(folder):
    return sorted(path.name for path in folder.glob("*/*"))


def test_only_what_is_new_is_computed(tmp_path):
    for span in [range(4, 9), range(20), range(12)]:
        assert_same(stored(tmp_path, unit(), span), Simulation(unit()).run(span))
    assert names(tmp_path) == ["0-4.npz", "4-9.npz", "9-20.npz"]


def test_order_and_labels_do_not_matter(tmp_path):
    other = unit(
        schemes=[*SCHEMES[1:], {"kind": "loo", "label": "x"}], metrics=["mae", "mse"], title="y"
    )
    stored(tmp_path, unit(), range(5))
    assert_same(stored(tmp_path, other, range(5)), Simulation(other).run(range(5)))
    assert names(tmp_path) == ["0-5.npz"]


@pytest.mark.parametrize(
    "changes",
    [{"seed": 1}, {"n": 9}, {"learners": "tree"}, {"metrics": "mse"}, {"resplit_every": 3}],
)
def test_what_changes_the_numbers_changes_the_name(changes):
    assert Digests([first := unit()]).unit(first) != Digests([other := unit(**changes)]).unit(other)


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_truncated_file_is_computed_again(tmp_path, kept):
    expected = stored(tmp_path, unit(), range(5))
    [path] = tmp_path.glob("*/*")
    whole = path.read_bytes()
    path.write_bytes(whole[: int(kept * len(whole))])
    assert_same(stored(tmp_path, unit(), range(5)), expected)
    assert path.stat().st_size == len(whole)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def fail():
        with atomically(tmp_path / "a") as partial:
            partial.write_text("half")
            raise OSError("disk full")

    (tmp_path / "a").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        fail()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
