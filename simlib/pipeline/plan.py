"""From scenario files to jobs, and to the digests that tell Snakemake what is out of date."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from simlib.errors import InputError
from simlib.pipeline.store import Digests
from simlib.result_files import FILES
from simlib.scenario.document import scenario_files
from simlib.scenario.model import Scenario, load_scenario
from simlib.scenario.record import record
from simlib.scenario.validation import named
from simlib.sources import PACKAGE, code_digest, digest, file_digest
from simlib.units import Unit

JOB_SECONDS = 12.0  # long enough to hide the second that a job takes to start
RESULTS, REPORTS = Path("results"), Path("reports")


class Block(NamedTuple):
    unit: Unit
    replicates: range

    @property
    def seconds(self) -> float:
        return self.unit.seconds * len(self.replicates)


@dataclass(frozen=True)
class ScenarioPlan:
    path: Path
    scenario: Scenario

    @property
    def folder(self) -> Path:
        return RESULTS / self.scenario.name

    @property
    def arguments(self) -> list[str]:
        """What a job needs in order to make this plan again."""
        return [str(self.path), str(self.scenario.replicates)]

    @cached_property
    def jobs(self) -> dict[str, list[Block]]:
        digests = Digests()
        return {
            digest([(digests.unit(unit), span.start, span.stop) for unit, span in blocks]): blocks
            for blocks in _packed(self.scenario)
        }

    @property
    def receipts(self) -> list[Path]:
        return [self.folder / "raw" / "jobs" / job for job in self.jobs]

    @property
    def tables(self) -> list[Path]:
        return [self.folder / file for file in FILES.values()]

    @cached_property
    def stamp(self) -> Path:
        """Exists only while the tables are those of this very scenario and code."""
        name = digest(
            list(self.jobs), record(self.scenario), code_digest("simlib.pipeline.collect")
        )
        return self.folder / "raw" / "stamp" / name


@dataclass(frozen=True)
class StudyPlan:
    scenarios: dict[str, ScenarioPlan]

    @property
    def stamp(self) -> Path:
        report = sorted(path for path in (PACKAGE / "report").rglob("*.*") if path.suffix != ".pyc")
        stamps = [str(plan.stamp) for plan in self.scenarios.values()]
        return REPORTS / ".stamp" / digest(stamps, list(map(file_digest, report)))


def plan_scenario(path: Path, replicates: int | None) -> ScenarioPlan:
    return ScenarioPlan(path.absolute(), load_scenario(path, replicates))


def plan_study(config: Mapping[str, Any], default_scenarios: Path) -> StudyPlan:
    """Check Snakemake's `--config` and every scenario, before any work starts."""
    try:
        given = named(config, ["scenarios", "replicates"])
        replicates = given.get("replicates")
        if replicates is not None and not (type(replicates) is int and replicates > 0):
            raise InputError(f"replicates: {replicates} is not a positive whole number")
    except InputError as error:
        raise InputError(f"--config: {error}") from None
    source = Path(str(given.get("scenarios", default_scenarios))).expanduser()
    plans = [plan_scenario(path, replicates) for path in scenario_files(source)]
    return StudyPlan({plan.scenario.name: plan for plan in plans})


def _packed(scenario: Scenario) -> Iterator[list[Block]]:
    job: list[Block] = []
    seconds = 0.0
    for unit in scenario.units:
        pieces = math.ceil(unit.seconds * scenario.replicates / JOB_SECONDS)
        size = math.ceil(scenario.replicates / pieces)
        for start in range(0, scenario.replicates, size):
            block = Block(unit, range(scenario.replicates)[start : start + size])
            if job and seconds + block.seconds > JOB_SECONDS:
                yield job
                job, seconds = [], 0.0
            job.append(block)
            seconds += block.seconds + 0.01
    yield job
