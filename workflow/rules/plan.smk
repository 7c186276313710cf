import sys
from pathlib import Path

from simlib.errors import InputError
from simlib.pipeline.plan import plan_study
from simlib.pipeline.steps import COMMAND

try:
    STUDY = plan_study(config, Path(workflow.basedir, "workflow", "scenarios"))
except InputError as error:
    sys.exit(f"Error: {error}")
