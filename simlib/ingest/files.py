"""Reading a CSV, TSV or Parquet file. Cells of a text file stay text; `cells.py` types them."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa

from simlib.errors import InputError, suggest

LARGEST_FILE = 500_000_000
_SEPARATORS, _HEADER_WITHIN = ",;\t|", 100  # lines
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}


def plain(name: object) -> str:
    """A name as it is compared: letter case and spacing do not matter."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).split()).casefold()


def read_file(path: Path, target: str) -> pd.DataFrame:
    """A text file's rows are indexed by line, and `attrs` says how it was laid out."""
    if not path.is_file():
        raise InputError("there is no such file")
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"a table may have at most {LARGEST_FILE:,} bytes")
    if path.suffix.lower() in (".parquet", ".pq"):
        try:
            return pd.read_parquet(path)
        except pa.ArrowException as error:
            raise InputError(f"not a readable Parquet file: {error}") from error
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("not UTF-8 text. Save it as CSV UTF-8, or as Parquet.") from error
    try:
        return _parse(text, *_find_header(text, target))
    except csv.Error as error:
        raise InputError(f"not valid CSV, perhaps for a stray quote: {error}") from error


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield start, cells
        start = reader.line_num + 1


def _find_header(text: str, target: str) -> tuple[str, int]:
    """The separator and the line that give the widest row with the target's name in it."""
    head = "\n".join(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN])
    rows = [
        (sum(map(bool, row)), -line, each, row)
        for each in _SEPARATORS
        for line, row in _rows(head, each)
    ]
    if not rows:
        raise InputError("the file is empty")
    named = [each for each in rows if plain(target) in map(plain, each[3])]
    if not named:
        widest = max(width for width, *_ in rows)
        header = max(
            (each for each in rows if each[0] >= max(widest - 1, min(2, widest))),
            key=lambda each: each[1],
        )[3]
        raise InputError(f"there is no column '{target}'. {suggest(target, filter(None, header))}")
    _, line, separator, _ = max(named, key=lambda each: each[:2])
    return separator, -line


def _parse(text: str, separator: str, header_line: int) -> pd.DataFrame:
    rows = {line: row for line, row in _rows(text, separator) if line >= header_line}
    header = rows.pop(header_line)
    width = max(i for i, name in enumerate(header, 1) if name)
    for line, row in rows.items():
        if len(row) < width or any(row[width:]):
            raise InputError(
                f"line {line} has {len(row)} cells, but the header on line {header_line} has "
                f"{width}"
            )
        if row[:width] == header[:width]:
            raise InputError(f"line {line} repeats the header. Remove it.")
        if any("\n" in cell and cell.count(separator) >= width - 1 > 0 for cell in row):
            raise InputError(f"line {line}: a quote is not closed, and swallows the next rows")
    last = next(filter(None, rows[max(rows)])) if rows else ""
    if plain(last.rstrip(":")) in _SUMMARIES and sum(last in row for row in rows.values()) == 1:
        raise InputError(f"line {max(rows)} looks like a summary ('{last}'), not a row. Remove it.")
    names = [name or f"column {i}" for i, name in enumerate(header[:width], 1)]
    table = pd.DataFrame(
        [row[:width] for row in rows.values()],
        pd.Index(list(rows), name="line"),
        names,
        dtype="str",
    )
    table.attrs = {"separator": separator, "header_line": header_line}
    return table
