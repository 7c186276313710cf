"""The page that `advise` writes."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from simlib.advisor.answer import Answer
from simlib.advisor.snippet import ROWS_FILE
from simlib.core.words import count
from simlib.files.owned import Owned
from simlib.files.result_files import Page
from simlib.report.blocks import Block, Bullets, Code, Paragraph, Section, Table
from simlib.report.evidence import Measured
from simlib.report.figures.axes import ROW_HEIGHT, ROWS_LEFT, bar, rows_axis
from simlib.report.figures.canvas import Panel, Plot, save
from simlib.report.formats import write_pages
from simlib.report.wording import listing, number

_PAGES = "advice.html", "advice.md"
_CHOSEN, _OTHER = "#0072B2", "#aab1bb"
_SURROGATES = (
    "Two populations were fitted to your table: a smooth one (a penalised linear model) and a "
    "flexible one (a forest). Both draw new rows with your columns' margins and correlations, and "
    "with the likeness within your groups or over your times. No row of yours is copied, since "
    "copies leak across folds. On a surrogate the true error is known, so each scheme's distance "
    "from it can be measured. That truth is the surrogate's, not your table's: it shows how the "
    "schemes behave on data like yours, and the estimate above comes from your rows alone."
)


def check_free(out: Path) -> None:
    Owned(out, "advice").check_free([*_PAGES, "validate.py", ROWS_FILE])


def write_page(advice: Answer, out: Path) -> Path:
    with Owned(out, "advice").replacing() as folder:
        _write(advice, folder, (out / ROWS_FILE).absolute())
    return out / _PAGES[0]


def _write(advice: Answer, out: Path, rows: Path) -> None:
    figures, panels = out / "figures" / "advice-evidence", out / "panels" / "advice-evidence"
    for folder in (figures, panels):
        folder.mkdir(parents=True, exist_ok=True)
    advice.table.to_parquet(out / ROWS_FILE)
    code = advice.code_reading(rows)
    (out / "validate.py").write_text(code, encoding="utf-8")
    picture = save(_plot(advice), figures, panels)
    sections = [
        Section(
            "advice-answer",
            "The answer",
            [Bullets([Paragraph(text, lead) for lead, text in advice.answer()])],
        ),
        Section("advice-table", "What was read", _what_was_read(advice)),
        Section(
            "advice-evidence", "The evidence", [Paragraph(_SURROGATES), picture, _evidence(advice)]
        ),
        Section(
            "advice-code",
            "In scikit-learn",
            [
                Paragraph("It gives the estimate again, up to the randomness of the split."),
                Code(code),
            ],
        ),
    ]
    title = f"How well can '{advice.source.target}' be predicted?"
    write_pages(
        out,
        Page(*_PAGES, title),
        "RMSE is an estimate's typical distance from the true error; ± is one Monte Carlo error.",
        sections,
    )


def reading(advice: Answer) -> list[str]:
    table, data = advice.source, advice.source.data
    sizes = np.bincount(data.y) if data.classes else np.zeros(0)
    classes = listing(
        (f"'{name}' ({size})" for name, size in zip(table.class_names, sizes, strict=True)), 12
    )
    task = f"classification into {classes}" if data.classes else "regression"
    extra = f", in {count(data.groups.max() + 1, 'group')}" if data.groups is not None else ""
    extra += f", at {count(data.time.max() + 1, 'time')}" if data.time is not None else ""
    gaps = int(table.frame[table.features].isna().sum().sum())
    return [
        f"{count(len(data.y), 'row')}{extra}, {count(len(table.features), 'feature')} with "
        f"{count(gaps, 'gap')}; {task}.",
        *table.notes,
    ]


def _what_was_read(advice: Answer) -> list[Block]:
    table = advice.source
    roles = {table.target: "target", table.group: "group", table.time: "time"}
    kinds = {
        "M": "date",
        "m": "duration",
        "b": "yes or no",
        "f": "number",
        "i": "number",
        "u": "number",
    }
    columns = pd.DataFrame(
        [
            (
                str(name),
                roles.get(name, "feature"),
                kinds.get(each.dtype.kind, "category"),
                each.nunique(),
                each.isna().sum(),
            )
            for name, each in table.frame.items()
        ],
        columns=["Column", "Role", "Type", "Distinct", "Gaps"],
    )
    caption = (
        "Inside each split, a gap in a number gets the training mean, each category (and a gap) "
        "gets a column, and all columns are standardised. A category that no training row has gets "
        "no effect. A scikit-learn model gets the columns as they are, if it can take them."
    )
    listed = Table(
        "columns",
        caption,
        list(columns.columns),
        columns.astype(str).to_numpy().tolist(),
        columns,
        3,
    )
    return [Bullets(list(map(Paragraph, reading(advice)))), listed]


def _evidence(advice: Answer) -> Table:
    values = advice.evidence
    rows = [
        [
            row["surrogate"],
            row["scheme"],
            f"{row['fits']:,.0f}",
            *(
                number(Measured(row[name], row[f"{name}_mcse"]))
                for name in ("bias", "rmse", "rmse_ratio")
            ),
        ]
        for row in values.to_dict("records")
    ]
    header = ["Surrogate", "Scheme", "Fits", "Bias", "RMSE", "RMSE / lowest"]
    return Table(
        "schemes",
        "Each scheme against the surrogates' known truth, on the same datasets.",
        header,
        rows,
        values,
        2,
    )


def _plot(advice: Answer) -> Plot:
    def draw(rows: pd.DataFrame, axes: Axes) -> None:
        reach = 2 * rows.rmse_mcse.fillna(0)
        rows_axis(
            axes, list(rows.scheme), len(rows), [0, *(rows.rmse + reach)], "RMSE of the estimate"
        )
        for row, (name, rmse, mcse) in enumerate(
            zip(rows.scheme, rows.rmse, rows.rmse_mcse, strict=True)
        ):
            bar(axes, row, rmse, mcse, _CHOSEN if name == advice.scheme.name() else _OTHER)

    panels = [
        Panel(
            f"The {name} surrogate",
            partial(draw, rows.sort_values("fits")),
            f"Each scheme's RMSE on the {name} surrogate",
        )
        for name, rows in advice.evidence.groupby("surrogate", sort=False)
    ]
    caption = (
        "How far each scheme's estimate typically is from the truth, from the fewest fits to the "
        "most. Blue is the recommended one, and a thin bar spans two Monte Carlo errors either way."
    )
    return Plot("schemes", caption, panels, [], ROW_HEIGHT * len(advice.study.schemes), ROWS_LEFT)
