"""Starting the workflow from any folder."""

import subprocess
import sys
from pathlib import Path

from simlib.errors import InputError
from simlib.sources import PACKAGE


def workflow_root() -> Path:
    """The checkout, or the copy of its workflow that a wheel carries."""
    return PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


def _profile(name: str) -> Path:
    for folder in (workflow_root() / "profiles" / name, Path(name)):
        if (folder / "config.yaml").is_file():
            return folder.absolute()
    raise InputError(f"--profile: '{name}' is neither slurm nor a folder with a config.yaml")


def launch(
    source: Path | None, out: Path, replicates: int | None, cores: int | None, profile: str | None
) -> int:
    """Run Snakemake, and return its exit code."""
    root = workflow_root()
    if source is not None and not source.exists():
        raise InputError(f"{source}: there is no such file or folder")
    if out.exists() and not out.is_dir():
        raise InputError(f"--out: {out} is a file, not a folder")
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(root / "Snakefile")]
    command += ["--directory", str(out), "--workflow-profile", str(_profile(profile or "default"))]
    command += ["--cores", str(cores)] if cores else []
    settings = {"scenarios": source and source.absolute(), "replicates": replicates}
    if given := [f"{key}={value}" for key, value in settings.items() if value is not None]:
        command += ["--config", *given]
    return subprocess.run(command, check=False).returncode
