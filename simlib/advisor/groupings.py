"""Finding groups of rows, such as a patient's visits, from the values and not the column names."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from simlib.advisor.row_order import is_sorted, runs
from simlib.advisor.similarity import (
    FEWEST_GROUPS,
    MOST_COLUMNS,
    Similarity,
    autocorrelation,
    outcomes_and_residuals,
    ranked,
    within_groups,
)
from simlib.core.arrays import Floats, Ints
from simlib.ingest.encoding import MEASURED, float_columns
from simlib.ingest.prepare import Table

_MANY_GROUPS = 12  # a column with fewer values is a category, unless it is in blocks
_CORRELATED, _CORRELATED_IN_FEATURES = 0.08, 0.3  # intraclass correlations
_ROUGH = 0.35  # the least share of between-group variance that the next label leaves unexplained
_MOST_CANDIDATES = 2
# Between separators: all but the last part, the first, the last, the first two, and the second.
_PARTS = [r"^(.*[^\W_])[\W_]+[^\W_]+$", r"^([^\W_]+)[\W_]", r"[\W_]([^\W_]+)$"]
_PARTS += [r"^([^\W_]+[\W_]+[^\W_]+)[\W_]", r"^[^\W_]+[\W_]+([^\W_]+)[\W_]"]
_JOINED = [r"^(\D*\d+)\D", r"^(\D+)\d", r"^(.*\d)\d$", r"^(.*\d)\d\d$"]  # S12b, ann3, S1203


class Grouping(NamedTuple):
    """One way to divide the rows into groups. A stem is a part of an identifier."""

    kind: Literal["column", "stem", "runs", "copies"]
    source: Any  # the user's column, if any
    labels: pd.Series  # by the table's index
    is_label: bool = True  # if not, the column measures the group, and stays a feature
    is_by_design: bool = False  # whether the table's layout suggests these groups
    example: str = ""  # of a stem in its identifier

    def is_correlated(self, found: Similarity) -> bool:
        """Whether the intraclass correlation is both large enough and significant."""
        return found.correlation > _CORRELATED and found.p_value < self.alpha

    @property
    def alpha(self) -> float:
        return 0.1 if self.is_by_design else 0.005


def likely_groupings(table: Table, times: list[Any]) -> list[Grouping]:
    """Return the groupings within which the target or its linear residuals are correlated.

    The strongest evidence comes first. The columns `times` are not considered.
    """
    copied, index = copies(table), table.rows.index
    # Duplicate rows agree in every column, so that any column would seem to group them.
    rows = np.arange(len(index)) if copied is None else np.unique(copied, return_index=True)[1]
    rows = np.sort(rows)
    values = [each[rows] for each in outcomes_and_residuals(table)]
    features = cache(lambda: ranked(table.data.X[rows, :MOST_COLUMNS]))  # slow, and seldom needed
    judged = partial(_judged, table, rows, values, features)
    found = [each for grouping in _candidates(table, times) for each in judged(grouping)]
    labels = [grouping.labels for _, grouping in found if grouping.is_label]
    # A number that is constant within finer groups measures them, as a patient's age does.
    found = [each for each in found if not any(_measures(each[1].labels, e) for e in labels)]
    is_explained = any(e.is_label and _lie_together(codes_of(e.labels)) for _, e in found)
    if not is_explained and table.time is None and (cut := runs(table)):
        grouping = Grouping("runs", None, pd.Series(cut[0], index), is_by_design=cut[1])
        # Where the rows are sorted by the target, only a refit can judge runs of them.
        found += [(0, grouping)] if is_sorted(table) else judged(grouping)
    found.sort(key=lambda each: (not each[1].is_label, -each[0]))
    best = [grouping for _, grouping in found[:_MOST_CANDIDATES]]
    return best if copied is None else [*best, Grouping("copies", None, pd.Series(copied, index))]


def _judged(
    table: Table,
    rows: Ints,
    values: list[Floats],
    features: Callable[[], Floats],
    grouping: Grouping,
) -> Iterator[tuple[float, Grouping]]:
    """Yield the grouping with its likelihood-ratio statistic, if it passes the tests."""
    codes = codes_of(grouping.labels)[rows]
    sizes, together = (counts := np.bincount(codes))[counts > 0], _lie_together(codes)
    count, shared = np.count_nonzero(sizes > 1), sizes[sizes > 1].sum() / len(codes)
    is_a_category = count < _MANY_GROUPS or sizes.max() > len(codes) / 4
    if count < FEWEST_GROUPS or shared < 0.5 or (is_a_category and not together):
        return
    if grouping.kind != "runs":
        is_even = sizes.var() < 0.3 * sizes.mean()  # random draws would give the mean itself
        is_by_design = (together or is_even or grouping.kind == "stem") and count >= _MANY_GROUPS
        grouping = grouping._replace(is_by_design=bool(is_by_design and shared > 0.9))
    both = [within_groups(each, codes) for each in values]
    if not (correlated := list(filter(grouping.is_correlated, both))):
        return
    if grouping.labels.dtype.kind in MEASURED:
        is_laid_out = together or grouping.is_by_design
        if not is_laid_out and autocorrelation(np.log(sizes)[:, None]) > 0.5:
            return  # how often a measurement occurs changes smoothly with its value
        # A number whose neighbouring values predict each other is a measurement. But subjects may
        # be numbered by their outcome, and then only the other features tell them apart.
        rest = within_groups(outcomes_and_residuals(table, grouping.source)[1][rows], codes)
        own = rest if grouping.is_correlated(rest) else correlated[0]
        is_other = [name != grouping.source for name in table.features[:MOST_COLUMNS]]
        others = within_groups(features()[:, is_other], codes)
        tests = [own, others] if others.correlation > _CORRELATED_IN_FEATURES else [own]
        if not any(e.roughness > _ROUGH and e.roughness_p_value < grouping.alpha for e in tests):
            return
        numbers = grouping.labels.astype(float)
        is_smooth = (1 - own.roughness) * np.sqrt(count) > 2.5
        is_a_count = len(sizes) > 0.9 * (numbers.max() - numbers.min())
        is_label = not (numbers % 1 > 0).any() and (is_a_count or not is_smooth)
        grouping = grouping._replace(is_label=is_label)
    yield sum(each.evidence for each in both), grouping


def _measures(numbers: pd.Series, labels: pd.Series) -> bool:
    """Whether `numbers` is numeric, and constant within each of the finer `labels`."""
    if numbers.dtype.kind not in MEASURED or numbers is labels:
        return False
    is_finer = labels.nunique() > numbers.nunique() - (labels.dtype.kind not in MEASURED)
    return is_finer and bool((numbers.groupby(labels).nunique() <= 1).all())


def _lie_together(codes: Ints) -> bool:
    """Whether nearly every label fills one block of rows."""
    return bool(np.count_nonzero(np.diff(codes)) < 1.2 * np.count_nonzero(np.bincount(codes)))


def codes_of(labels: pd.Series) -> Ints:
    """Number the labels, in sorted order if they are numeric. Each missing one is a new group."""
    codes = labels.factorize(sort=labels.dtype.kind in MEASURED)[0].astype(np.int64)
    codes[codes < 0] = codes.max() + 1 + np.arange((codes < 0).sum())
    return codes


def _candidates(table: Table, times: list[Any]) -> Iterator[Grouping]:
    free = table.rows.drop(columns=[table.target, table.time, *times], errors="ignore")
    floats, values = float_columns(free)
    ties = np.diff(np.sort(values, axis=0), axis=0) == 0
    repeating = floats[np.flatnonzero(ties.mean(axis=0) >= 0.25)]
    for name in free.columns.difference(floats.difference(repeating), sort=False)[:MOST_COLUMNS]:
        if free[name].dtype.kind not in "mMb":
            yield Grouping("column", name, free[name])
    # A file's whole numbers are read as floats.
    unfit = floats[np.flatnonzero((values % 1 > 0).any(axis=0))]
    for name in free.columns.difference(unfit, sort=False)[:MOST_COLUMNS]:
        if free[name].dtype.kind not in "mM" and free[name].nunique() > len(free) / 2:
            for stems in _stems(names := free[name].dropna()):
                at = stems.first_valid_index()
                stem, whole = (str(e.loc[at]).removesuffix(".0") for e in (stems, names))
                example = f"'{stem}' in '{whole}'"
                yield Grouping("stem", name, stems.reindex(free.index), example=example)


def _stems(names: pd.Series) -> Iterator[pd.Series]:
    """Yield the parts of identifiers that may name a group, such as 309 in `309_1` or `30901`."""
    if names.dtype.kind in MEASURED:
        for size in (10, 100, 1000):
            # Each group's rows are counted from the same start, and never use all the digits.
            turns, stems = names % size, names // size
            if turns.nunique() < size and (turns.groupby(stems).min() <= 1).mean() > 0.8:
                yield stems
        return
    text = names.astype("str")
    has_parts = text.str.contains(r"\d[\W_]+\D*\d").mean() > 0.9
    for pattern in _PARTS if has_parts else _PARTS + _JOINED:
        if text[:100].str.extract(pattern)[0].notna().mean() > 0.9:
            yield text.str.extract(pattern)[0]


def copies(table: Table) -> Ints | None:
    """Number the distinct rows, or return None unless far more rows repeat than by chance."""

    def codes(rows: Floats) -> Ints:
        whole = np.ascontiguousarray(rows).view(f"V{8 * rows.shape[1]}").ravel()
        return np.unique(whole, return_inverse=True)[1].astype(np.int64)

    rows = np.column_stack([table.data.X, table.data.y])
    found = codes(rows)
    if not (repeats := len(rows) - 1 - found.max()):
        return None
    by_chance = len(rows) - 1 - codes(np.random.default_rng(0).permuted(rows, axis=0)).max()
    return found if repeats > 10 * by_chance else None
