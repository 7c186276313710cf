"""CSV files in which text stays text, for spreadsheets and for us."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

_FORMULA = r"'*[=+\-@\t\r]"  # spreadsheets run such a cell, unless an apostrophe comes first


def write_csv(table: pd.DataFrame, path: Path) -> None:
    def guarded(text: pd.Series) -> pd.Series:
        return text.str.replace(f"^({_FORMULA})", r"'\1", regex=True)

    table = table.copy()
    for name, column in table.items():
        if pd.api.types.infer_dtype(column) == "string":
            table[name] = guarded(column)
    table.columns = pd.Index(guarded(table.columns.to_series().astype(str)))
    table.to_csv(path, index=False)


def read_csv(path: Path, text: Iterable[str]) -> pd.DataFrame:
    """Read what `write_csv` wrote. In the `text` columns, `NA` and `10` are labels."""
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(text, "str"),
        keep_default_na=False,
        na_values=[""],
    )
    for name in [name for name, kind in table.dtypes.items() if kind == "str"]:
        table[name] = table[name].str.replace(f"^'({_FORMULA})", r"\1", regex=True)
    return table
