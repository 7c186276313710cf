"""How replicates are packed into jobs, and into files."""

import tracemalloc
from types import SimpleNamespace

import pytest

from simlib.errors import InputError
from simlib.pipeline.jobs import Block, Progress, needs_of, packed
from simlib.scenario.model import load_scenario
from tests.support import raw_store

BASE = {"n": 20, "data": "linear", "learners": "ols", "schemes": ["loo", "holdout"]}


def test_every_replicate_is_in_one_job_and_a_long_study_has_longer_ones():
    scenario = load_scenario(BASE | {"n": [200, 5000], "learners": ["ols", "tree"]}, 1_000_000)
    jobs = list(packed(scenario))
    assert 100 < len(jobs) < 400
    for unit in scenario.units:
        spans = [block.replicates for job in jobs for block in job if block.unit is unit]
        assert [0, *(span.stop for span in spans)] == [*(span.start for span in spans), 1_000_000]


def test_outside_code_gets_jobs_of_its_own():
    svm = {"kind": "sklearn", "estimator": "sklearn.svm.SVR"}
    learners = ["ols", svm, "ridge", {"kind": "standardised", "learner": svm}]
    jobs = packed(load_scenario(BASE | {"learners": learners}, 2))
    kinds = [[block.unit.learner.kind.kind for block in job] for job in jobs]
    assert kinds == [["ols", "ridge"], ["sklearn"], ["standardised"]]


def test_requests_grow_with_the_cell_and_the_attempt():
    small, large = (
        needs_of(next(packed(load_scenario(BASE | {"n": n, "learners": "tree"}, 1))))
        for n in (20, 10**6)
    )
    for request in ("runtime", "mem_mb"):
        first, second = (getattr(large, request)(attempt) for attempt in (1, 2))
        assert getattr(small, request)(1) < first < second


def test_a_long_job_shows_its_progress_now_and_then(tmp_path, monkeypatch, capsys):
    clock = iter([0, 1, 20, 21, 80])
    monkeypatch.setattr("simlib.pipeline.jobs.time", SimpleNamespace(monotonic=lambda: next(clock)))
    store = raw_store(tmp_path, unit := load_scenario(BASE).units[0])
    store.progress = Progress("Mine", [Block(unit, range(40))])
    for start in range(0, 40, 10):
        store.fill(unit, range(start, start + 10))
    assert capsys.readouterr().err.splitlines() == [
        "Mine: about 50% done after 0 min 20 s",
        "Mine: about 100% done after 1 min 20 s",
    ]


def test_a_jobs_memory_does_not_grow_with_its_replicates(tmp_path, monkeypatch):
    monkeypatch.setattr("simlib.engine.pacing._STEP_ROWS", 2**12)
    unit, peaks = load_scenario(BASE).units[0], []
    for count in (1, 4_400, 17_600):
        tracemalloc.start()
        raw_store(tmp_path / str(count), unit).fill(unit, range(count))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.1 * peaks[1]


def test_a_chain_whose_splits_would_not_fit_is_refused():
    with pytest.raises(InputError, match="the limit is"):
        load_scenario(BASE | {"n": 100_000, "schemes": {"kind": "forward_chain", "folds": 50_000}})
