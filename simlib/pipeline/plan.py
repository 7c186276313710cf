"""From scenario files to jobs, and to the digests that tell Snakemake what is out of date."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from simlib.errors import InputError
from simlib.pipeline.store import Digests
from simlib.result_files import FILES
from simlib.scenario.document import scenario_files
from simlib.scenario.model import Scenario, load_scenario
from simlib.scenario.published import read_published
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
    folder: Path

    @property
    def arguments(self) -> list[str]:
        """What a job needs in order to make this plan again."""
        return [str(self.path), str(self.scenario.replicates)]

    @cached_property
    def jobs(self) -> dict[str, list[Block]]:
        digests, precision = Digests(), self.scenario.precision
        return {
            digest(
                [(digests.unit(unit), span.start, span.stop) for unit, span in blocks], precision
            ): blocks
            for blocks in _packed(self.scenario)
        }

    @property
    def receipts(self) -> list[Path]:
        """Collecting simulates whatever is missing, so a lone job needs no process of its own."""
        return [self.folder / "raw" / "jobs" / job for job in self.jobs if len(self.jobs) > 1]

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
    """Scenarios, and the page that is written from them."""

    page: str
    scenarios: list[ScenarioPlan]
    other_inputs: Sequence[Path] = ()

    @property
    def folders(self) -> list[str]:
        return [str(plan.folder) for plan in self.scenarios]

    @property
    def inputs(self) -> list[Path]:
        return [path for plan in self.scenarios for path in (plan.stamp, *plan.tables)]

    @cached_property
    def stamp(self) -> Path:
        report = sorted(path for path in (PACKAGE / "report").rglob("*.*") if path.suffix != ".pyc")
        files = [file_digest(path) for path in [*report, *self.other_inputs]]
        return (
            REPORTS
            / ".stamp"
            / self.page
            / digest([str(plan.stamp) for plan in self.scenarios], files)
        )


def plan_scenario(path: Path, replicates: int | None, results: Path) -> ScenarioPlan:
    scenario = load_scenario(path, replicates)
    return ScenarioPlan(path.absolute(), scenario, results / scenario.name)


def plan_study(config: Mapping[str, Any], workflow: Path) -> StudyPlan:
    """Check Snakemake's `--config` and every scenario, before any work starts."""
    source, replicates = _settings(config)
    files = scenario_files(source or workflow / "scenarios")
    return StudyPlan("index", [plan_scenario(path, replicates, RESULTS) for path in files])


def plan_replications(config: Mapping[str, Any], workflow: Path, wanted: bool) -> StudyPlan:
    """Planned only when wanted, because checking their estimators imports scikit-learn."""
    folder, replicates = workflow / "replications", _settings(config)[1]
    files = scenario_files(folder) if wanted else []
    plans = [plan_scenario(path, replicates, RESULTS / "replications") for path in files]
    published = [folder / "published" / path.name for path in files]
    for path in published:
        read_published(path)
    return StudyPlan("replications", plans, published)


def _settings(config: Mapping[str, Any]) -> tuple[Path | None, int | None]:
    try:
        given = named(config, ["scenarios", "replicates"])
        replicates = given.get("replicates")
        if replicates is not None and not (type(replicates) is int and replicates > 0):
            raise InputError(f"replicates: {replicates} is not a positive whole number")
    except InputError as error:
        raise InputError(f"--config: {error}") from None
    return Path(str(given["scenarios"])).expanduser() if "scenarios" in given else None, replicates


def _packed(scenario: Scenario) -> Iterator[list[Block]]:
    job: list[Block] = []
    seconds = 0.0
    for unit in scenario.units:
        # Under a stopping rule, one job must see all of a unit's replicates.
        pieces = (
            1 if scenario.precision else math.ceil(unit.seconds * scenario.replicates / JOB_SECONDS)
        )
        size = math.ceil(scenario.replicates / pieces)
        for start in range(0, scenario.replicates, size):
            block = Block(unit, range(scenario.replicates)[start : start + size])
            if job and seconds + block.seconds > JOB_SECONDS:
                yield job
                job, seconds = [], 0.0
            job.append(block)
            seconds += block.seconds + 0.01
    yield job
