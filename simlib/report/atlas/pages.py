"""Writes the pages of the core atlas and of the large one, and their explorers."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from simlib.files.result_files import ATLAS, CORE, EXPLORERS
from simlib.report.atlas.classroom import spreads
from simlib.report.atlas.explorer import write_explorer
from simlib.report.atlas.sections import Writer, provenance
from simlib.report.atlas.stored import atlas_of, read_atlas
from simlib.report.atlas.verdicts import Verdicts
from simlib.report.navigation import Site
from simlib.report.page_files import write_page
from simlib.results.result import Result

_TERMS = (
    "A setting is one population, learner and number of rows. RMSE is an estimate's typical "
    "distance from the true error. A ± in brackets is one standard error."
)
_CHOSEN_HERE = (
    "The recommended scheme and its interval were chosen on populations that include these, so "
    "this page may favour them."
)


def write_atlases(core: Sequence[Result], large: Path | None, out: Path) -> None:
    """Write the core's pages from its results, and the large atlas's from its stored table."""
    chosen_on = Verdicts(atlas_of(core))
    writers = [(Writer(chosen_on, CORE), _CHOSEN_HERE)]
    if large:
        atlas = read_atlas(large)
        writers.append((Writer(Verdicts(atlas), ATLAS, chosen_on), provenance(atlas)))
    classroom = (spreads(each) for each in core if each.record["name"] == "classroom")
    lessons, site = next(classroom, pd.DataFrame()), Site.of([], ATLAS if large else CORE)
    for writer, note in writers:
        write_page(out, writer.page, f"{note} {_TERMS}", writer.sections(), site)
        write_explorer(writer.atlas, lessons, out / EXPLORERS[writer.page])
