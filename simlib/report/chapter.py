"""A scenario's chapter: its words, code, figures, tables and design."""

from collections.abc import Iterable
from typing import Any

from simlib.core.kind import Trait
from simlib.report.blocks import Block, Code, Folded, Paragraph, Table
from simlib.report.caveats import caveats
from simlib.report.evidence import Evidence
from simlib.report.figures.choose import plots
from simlib.report.focus import focus_of
from simlib.report.goal_text import goal_tables
from simlib.report.methods import set_up
from simlib.report.prose import checks, prose
from simlib.report.setting import Cell, rows_of
from simlib.report.tabulation import MeasuredShare, table_of

_KEYS = {"data": "Population", "n": "n", "learner": "Learner", "metric": "Metric"}
_GAP = "error_mean_absolute"
_ERRORS = {"bias": "Bias", "sd": "SD", "rmse": "RMSE", _GAP: "Mean absolute gap"}
_IN_UNITS = {"truth": "Truth", "estimate": "Estimate"} | _ERRORS
_WIDTHS = {"width": "Mean width", "width_median": "Median width"}
_QUANTILES = {
    "error_q05": "5% quantile of the error",
    "error_median": "Median error",
    "error_q95": "95% quantile of the error",
}
_RATES = {
    "coverage": "Coverage",
    "coverage_expected": "Coverage of the mean truth",
    "miss_above": "Truth above the interval",
    "miss_below": "Truth below the interval",
    "rejection_rate": "Rejection rate",
}
# The measures that a page shows for each focus. The download has them all.
_SHOWN = {
    "folds": ["bias", "rmse", _GAP],
    "size": ["bias", "rmse", "correlation"],
    "cost": ["fits", "bias", "rmse"],
    "ranking": ["fits", "bias", "rmse"],
    "bias": ["bias", "rmse"],
    "learners": ["truth", "estimate", "bias"],
    "flexibility": ["truth", "estimate"],
    "coverage": ["fits", "coverage", "width_median"],
    "tests": ["fits", "rejection_rate"],
}


def chapter(evidence: Evidence) -> list[Block]:
    """Return a chapter's content: the answer, what to do, and then the evidence."""
    answer, *words = prose(evidence)
    if code := evidence.record["code"]:
        leads = [each.lead if isinstance(each, Paragraph) else "" for each in words]
        place = leads.index("What to do.") + 1 if "What to do." in leads else len(words)
        words.insert(place, Code(code.strip("\n")))
    goals, pictures = goal_tables(evidence), plots(evidence)
    curves, others = (pictures[:1], pictures[1:]) if goals else ([], pictures)
    notes = [Paragraph(text, "Note.", "note") for text in caveats(evidence)]
    chooser = [choice_table(evidence)] if focus_of(evidence).lists_choices else []
    table = cell_table(evidence)
    numbers = Folded("The numbers", [table]) if len(table.rows) > 12 else table
    details = [numbers, *checks(evidence), Folded("The design", [set_up(evidence)])]
    return [answer, *goals[:1], *curves, *words, *others, *chooser, *notes, *goals[1:], *details]


def _names(evidence: Evidence, row: Cell, keys: Iterable[str]) -> dict[str, Any]:
    names = {_KEYS[k]: row.n if k == "n" else evidence.name(k, getattr(row, k)) for k in keys}
    return names | {"Scheme": evidence.scheme(row.scheme)}


def choice_table(evidence: Evidence) -> Table:
    """Return the table of how well each scheme chooses among the learners."""
    rows = [
        _names(evidence, row, ["data", "n", "metric"])
        | {"Picks the best": MeasuredShare(*row.measured("hit_rate"))}
        | {"Regret": row.measured("regret")}
        for row in rows_of(evidence.result.choices)
    ]
    caption = (
        "How often each scheme picks the learner with the best true score. Regret is the mean "
        "amount by which its pick is worse than that learner, in the metric's own units."
    )
    varying = [_KEYS[key] for key in evidence.varying]
    return table_of("choices", caption, rows, 4, [*varying, "Scheme", "Picks the best", "Regret"])


def cell_table(evidence: Evidence) -> Table:
    """Return the table with a row for each cell, of which the focus decides the columns shown."""
    cells, summary = evidence.all_cells, evidence.result.summary
    heavy = any(cell.is_heavy for cell in cells)
    in_units = _IN_UNITS | _WIDTHS | (_QUANTILES if heavy else {})
    relative = {k: f"{v} / truth" for k, v in _ERRORS.items() if evidence.relative}

    def row(cell: Cell) -> dict[str, Any]:
        found, measured = _names(evidence, cell, _KEYS), cell.measured
        found["Fits"] = round(cell.fits) if cell.fits >= 0 else cell.fits
        found |= {v: measured(k).beyond(cell.rounding) for k, v in in_units.items() if k in summary}
        found |= {v: MeasuredShare(*evidence.measured(cell, k)) for k, v in relative.items()}
        found |= {v: MeasuredShare(*measured(k)) for k, v in _RATES.items() if k in summary}
        found["Correlation"] = measured("correlation")
        return found | {"Replicates": cell.replicates, "Failed": cell.failed}

    focus = evidence.record["focus"]
    rates = [name for name in ("rejection_rate", "coverage") if name in summary and not focus]
    usual = ["bias", "rmse", *rates[:1]] if rates else ["bias", "sd", "rmse"]
    titles = in_units | relative | _RATES | {"fits": "Fits", "correlation": "Correlation"}
    names = [_KEYS[key] for key in _KEYS if key in evidence.varying]
    names += ["Scheme"] if summary.scheme.nunique() > 1 or not names else []
    shown = [*names, *(titles[name] for name in _SHOWN.get(focus, usual))]
    table = table_of("results", _caption(evidence, heavy), list(map(row, cells)), 5, shown)
    for texts, cell in zip(table.rows, cells, strict=True):
        texts[table.header.index(names[-1])] += " †" * cell.is_heavy
    return table


def _caption(evidence: Evidence, heavy: bool) -> str:
    metrics = " and ".join(each["name"] for each in evidence.entries["metric"].values())
    caption = f"Estimates of {metrics}, compared with the {evidence.truth_name}. "
    if evidence.relative:
        caption += "“/ truth” marks a share of the true error. "
    if evidence.any_has("learner", Trait.COMPARES):
        caption += "A difference is the first learner's score minus the second's. "
    if heavy:
        caption += "† marks a row that a few extreme datasets dominate. "
    return caption + "One Monte Carlo standard error is in brackets."
