"""From scenario files to jobs, and to the digests that tell Snakemake what is out of date."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from simlib.errors import InputError
from simlib.files.digests import PACKAGE, code_digest, digest, file_digest
from simlib.files.result_files import FILES, PAGES
from simlib.pipeline.digests import Digests
from simlib.pipeline.jobs import Block, Needs, needs_of, packed
from simlib.pipeline.stamps import revoke_if_damaged
from simlib.scenario.document import scenario_files
from simlib.scenario.model import Scenario, load_scenario
from simlib.scenario.published import read_published
from simlib.scenario.record import record
from simlib.scenario.validation import named

RESULTS, REPORTS = Path("results"), Path("reports")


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
        """By name: its first learners, for whoever reads of its failure, and then its digest."""
        digests, named = Digests(), {}
        for blocks in packed(self.scenario):
            learners = list({id(b.unit.learner): b.unit.learner.kind for b in blocks}.values())[:3]
            words = re.findall(r"[A-Za-z0-9]+", " ".join(each.label() for each in learners))
            spans = [(digests.unit(unit), span.start, span.stop) for unit, span in blocks]
            named[f"{'-'.join(words)[:60]}.{digest(spans, self.scenario.precision)}"] = blocks
        return named

    def needs(self, job: str) -> Needs:
        return needs_of(self.jobs[job])

    @property
    def collecting(self) -> Needs:
        scenario = self.scenario
        own = 0 if self.receipts else scenario.seconds
        rows = scenario.cells * scenario.replicates
        return Needs(own + 2e-6 * rows + 0.01 * len(scenario.units), scenario.megabytes)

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
    def pages(self) -> list[Path]:
        return [REPORTS / name for name in PAGES[self.page]]

    @property
    def writing(self) -> Needs:
        """For one process."""
        largest = max((plan.scenario.table_megabytes for plan in self.scenarios), default=0)
        cells = sum(plan.scenario.cells for plan in self.scenarios)
        return Needs(5 * len(self.scenarios) + 0.01 * cells, 300 + largest)

    def revoke_damaged(self) -> None:
        for plan in self.scenarios:
            revoke_if_damaged(plan.stamp, plan.tables)
        revoke_if_damaged(self.stamp, self.pages)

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
