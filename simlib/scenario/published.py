"""Published figures, which only the page of replications reads."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from simlib.errors import InputError
from simlib.scenario.document import read_document
from simlib.scenario.validation import validated


class Figures(BaseModel):
    """Figures for one cell."""

    model_config = ConfigDict(extra="forbid")

    cell: dict[str, Any]  # columns of the summary, and the values that pick the cell
    values: dict[str, str]  # by measure; as printed, since the digits tell the rounding
    exact: bool = False  # neither simulated nor rounded
    rough: bool = False  # fixes only a direction or an order


class Published(BaseModel):
    model_config = ConfigDict(extra="forbid")

    source: str
    datasets: int | None = None  # behind each figure, if it was simulated and the source says
    notes: str = ""
    figures: list[Figures]


def read_published(path: Path) -> Published:
    try:
        return validated(Published, dict(read_document(path) or {}))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
