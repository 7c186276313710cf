import sys
from pathlib import Path

from simlib.errors import InputError
from simlib.pipeline.plan import plan_replications, plan_study
from simlib.pipeline.steps import COMMAND

WORKFLOW = Path(workflow.basedir, "workflow")
TARGETS = workflow.dag_settings.targets if workflow.dag_settings else []

try:
    STUDY = plan_study(config, WORKFLOW)
    REPLICATIONS = plan_replications(
        config, WORKFLOW, any("replicat" in str(target) for target in TARGETS)
    )
except InputError as error:
    sys.exit(f"Error: {error}")

PLANS = {str(plan.folder): plan for plan in STUDY.scenarios + REPLICATIONS.scenarios}
