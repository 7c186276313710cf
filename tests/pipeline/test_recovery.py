"""After each mishap the same command goes on. `tests/drills/` has longer trials."""

import os
import resource
import signal
import subprocess
import time
from contextlib import suppress

import pandas as pd
import psutil

import simlib
from tests.drills.support import DEADLY, KILLER, command, raw_files, run

WAITING = """
import pathlib, time, simlib

class Waiting(simlib.Learner):
    kind = "waiting"
    def fit(self, train):
        while pathlib.Path(__file__).with_name("wait").exists(): time.sleep(0.05)
    def predict(self, model, X): return X[:, 0]
"""
STUDY = """
plugins: mine.py
focus: ranking
replicates: 40
n: 9
data: sine
learners: [ols, waiting]
schemes: loo
"""


def test_a_full_disk_a_kill_and_a_truncated_table(tmp_path):
    scenario, out = tmp_path / "study.yaml", tmp_path / "out"
    scenario.write_text(STUDY)
    (tmp_path / "mine.py").write_text(WAITING)
    expected = simlib.run(scenario)

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    full = subprocess.run(command(scenario, out), preexec_fn=no_room, capture_output=True)
    assert b"Error: [Errno 27] File too large" in full.stderr
    assert not raw_files(out)

    (tmp_path / "wait").touch()
    with subprocess.Popen(command(scenario, out, "--cores", "2"), start_new_session=True) as first:
        try:
            while not raw_files(out):
                assert first.poll() is None
                time.sleep(0.1)
            assert "another run is at work" in run(scenario, out, succeeds=False)
        finally:
            os.killpg(first.pid, signal.SIGKILL)
    (tmp_path / "wait").unlink()
    finished = raw_files(out)
    run(scenario, out)
    assert raw_files(out).items() > finished.items()

    summary = out / "results/study/summary.csv"
    written = summary.stat()
    os.truncate(summary, written.st_size // 2)
    os.utime(summary, ns=(written.st_atime_ns, written.st_mtime_ns))
    run(scenario, out)
    for table in ("summary", "replicates"):
        found = getattr(simlib.load(summary.parent), table)
        pd.testing.assert_frame_equal(found, getattr(expected, table), check_exact=True)


def test_a_plugin_that_kills_its_job_spares_the_others(tmp_path):
    (tmp_path / "killer.py").write_text(KILLER)
    (scenario := tmp_path / "deadly.yaml").write_text(DEADLY)
    log = run(scenario, tmp_path, succeeds=False)
    assert "jobs/killer." in log.partition("Error in rule")[2]
    assert len(raw_files(tmp_path)) == 1


def test_no_job_outlives_its_run_and_the_old_tables_stay(tmp_path):
    scenario, wait = tmp_path / "study.yaml", tmp_path / "wait"
    scenario.write_text(STUDY.replace("[ols, waiting]", "ols"))
    (tmp_path / "mine.py").write_text(WAITING)
    run(scenario, tmp_path)
    old = simlib.load(tmp_path / "results/study").summary
    scenario.write_text(STUDY.replace("[ols, waiting]", "waiting"))
    wait.touch()
    with subprocess.Popen(command(scenario, tmp_path), start_new_session=True) as main:
        try:
            while not (
                jobs := [
                    each
                    for each in psutil.Process(main.pid).children(True)
                    if each.num_threads() > 1
                ]
            ):
                time.sleep(0.1)
            main.kill()
            assert not psutil.wait_procs(jobs, timeout=60)[1]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(main.pid, signal.SIGKILL)
    assert simlib.load(tmp_path / "results/study").summary.equals(old)


def test_a_typo_that_fails_every_replicate_is_told_on_every_run(tmp_path):
    (tmp_path / "mine.py").write_text(WAITING.replace("X[:, 0]", "Y[:, 0]"))
    (scenario := tmp_path / "study.yaml").write_text(STUDY)
    for _ in range(2):
        assert "NameError: name 'Y' is not defined" in run(scenario, tmp_path, succeeds=False)
    assert simlib.load(tmp_path / "results/study").summary.failed.tolist() == [0, 40]
