"""The commands that the rules run, as `python -m simlib.pipeline.steps STEP ...`."""

import faulthandler
import gc
import shlex
import sys
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from simlib.errors import InputError
from simlib.files.digests import PACKAGE
from simlib.files.result_files import PAGES
from simlib.pipeline.stamps import stamping

# Jobs import the same simlib that planned them, and nothing from the working folder.
COMMAND = (
    f"PYTHONPATH={shlex.quote(str(PACKAGE.parent))}${{PYTHONPATH:+:$PYTHONPATH}} "
    f"{shlex.quote(sys.executable)} -P -m simlib.pipeline.steps"
)
_EDITED = "the scenario or the code changed during the run. Run it again."


def simulate(receipt: str, path: str, replicates: str) -> None:
    from simlib.engine.reproducible import reproducible
    from simlib.engine.stopping import until_precise
    from simlib.pipeline.plan import plan_scenario
    from simlib.pipeline.store import Store

    plan = plan_scenario(Path(path), int(replicates), Path(receipt).parents[3])
    if Path(receipt) not in plan.receipts:
        raise InputError(f"{path}: {_EDITED}")
    store = Store(plan.folder / "raw")
    with reproducible():
        for unit, span in plan.jobs[Path(receipt).name]:
            if precision := plan.scenario.precision:
                until_precise(partial(store.outcomes, unit), span.stop, precision)
            else:
                store.fill(unit, span)
    Path(receipt).touch()


def collect(stamp: str, path: str, replicates: str) -> None:
    from simlib.pipeline import collect
    from simlib.pipeline.plan import plan_scenario

    plan = plan_scenario(Path(path), int(replicates), Path(stamp).parents[3])
    if Path(stamp) != plan.stamp:
        raise InputError(f"{path}: {_EDITED}")
    with stamping(plan.stamp, plan.tables):
        collect.collect(plan.scenario, plan.folder)


def report(stamp: str, threads: str, *folders: str) -> None:
    from simlib.report.render import render

    with _writing_pages(Path(stamp)):
        render([Path(folder) for folder in folders], Path(stamp).parents[2], int(threads))


def replications(stamp: str, published: str, *folders: str) -> None:
    from simlib.report.replications import render_replications

    with _writing_pages(Path(stamp)):
        render_replications(
            [Path(folder) for folder in folders], Path(published), Path(stamp).parents[2]
        )


def _writing_pages(stamp: Path) -> AbstractContextManager[None]:
    return stamping(stamp, [stamp.parents[2] / name for name in PAGES[stamp.parent.name]])


if __name__ == "__main__":
    faulthandler.enable()  # so that a crash in a plug-in shows where it was
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    try:
        globals()[sys.argv[1]](*sys.argv[2:])
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    gc.freeze()  # or leaving would visit them all once more
