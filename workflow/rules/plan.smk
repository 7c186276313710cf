import gc
import sys
from pathlib import Path

gc.set_threshold(100_000)  # imports make many objects and no garbage

from simlib.errors import InputError
from simlib.pipeline.lock import lock_folder
from simlib.pipeline.plan import plan_replications, plan_study
from simlib.pipeline.steps import COMMAND

WORKFLOW = Path(workflow.basedir, "workflow")
# Snakemake reads this file before its targets. A job on a cluster names its rule or its folder.
REPLICATING = any(word == "replicate" or "replications" in word for word in sys.argv)

try:
    STUDY = plan_study(config, WORKFLOW)
    REPLICATIONS = plan_replications(config, WORKFLOW, REPLICATING)
except InputError as error:
    sys.exit(f"Error: {error}")

STUDY.revoke_damaged()
REPLICATIONS.revoke_damaged()
PLANS = {str(plan.folder): plan for plan in STUDY.scenarios + REPLICATIONS.scenarios}


onstart:
    lock_folder()
