"""Reading a delimited text file, plain or compressed, a row at a time."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pandas as pd

from simlib.errors import InputError
from simlib.ingest.file_options import Format, check_size
from simlib.ingest.layout import HEADER_WITHIN, Row, framed, header_line, name_count

_SEPARATORS = ",;\t|"
_LONGEST_LINE = 5_000_000  # characters


def _open_zip(path: Path, mode: str, encoding: str) -> IO[str]:
    with zipfile.ZipFile(path) as archive:
        names = [each for each in archive.namelist() if not re.search("/$|^__MACOSX/", each)]
        if len(names) != 1:
            raise InputError(f"the archive holds {len(names)} files. Unpack the table's file.")
        return io.TextIOWrapper(archive.open(names[0]), encoding)


_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}


def read_delimited(path: Path, target: str, written: Format) -> pd.DataFrame:
    """Read the cells as text, after a first pass that counts them and keeps nothing."""
    encoding = written.encoding or "utf-8"
    opened = partial(_OPENERS.get(path.suffix.lower(), open), path, "rt", encoding=encoding)
    try:
        with opened() as file:
            start = file.read(2 * _LONGEST_LINE).removeprefix("\ufeff")
        separator = _separator(start, target, written.header)
        with opened() as file:
            quotes_na = _survey(file, separator)
        # With commas, a cell too many in each row may be a decimal comma, unless quotes show R.
        may_name_rows = separator != "," or start[:1] == '"'
        with opened() as file:
            rows = _rows(iter(partial(file.readline, _LONGEST_LINE + 1), ""), separator)
            table = framed(rows, target, written.header, separator, may_name_rows)
    except csv.Error as error:
        raise InputError(f"not valid CSV, perhaps for a stray quote: {error}") from error
    except UnicodeError as error:
        raise InputError(
            f"not {encoding.upper()} text. Name its encoding with --encoding; Excel on Windows "
            "often writes cp1252, or utf-16. If it is not text at all, save it as CSV."
        ) from error
    except LookupError as error:
        raise InputError(f"there is no encoding '{encoding}'") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"cannot be read: {error}") from error
    table.attrs["quotes_na"] = quotes_na
    return table


def _survey(file: IO[str], separator: str) -> bool:
    """Check the file's size, and say whether it has an `NA` in quotes."""
    size = rows = separators = 0
    quotes_na = False
    while text := file.read(2**20) + file.readline(_LONGEST_LINE):
        lines = text.count("\n")
        size, rows = size + len(text), rows + lines
        separators += len(text.split()) - lines if separator == " " else text.count(separator)
        check_size(bytes=size, rows=rows - 1, cells=rows + separators)
        quotes_na |= '"NA"' in text
    return quotes_na


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    def trimmed() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if len(line) > _LONGEST_LINE:
                raise InputError(f"line {number} has over {_LONGEST_LINE:,} characters")
            yield line.removeprefix("\ufeff").rstrip(" \n") + "\n"

    reader = csv.reader(trimmed(), delimiter=separator, skipinitialspace=True)
    start = 1
    for row in reader:
        if any(cells := list(map(str.strip, row))):
            yield start, cells
        start = reader.line_num + 1


def _separator(text: str, target: str, header: bool) -> str:
    """Choose the separator that gives the widest header, or else the widest rows."""
    head = list(islice(io.StringIO(text), HEADER_WITHIN))

    def merit(separator: str) -> tuple[int, int, bool]:
        try:
            rows = dict(_rows(head, separator))
        except csv.Error:  # a wide row is one cell that is too long
            return -1, 0, False
        line = header_line(rows, target) if header else None
        widths = sorted(map(len, rows.values())) or [0]
        names, cells = name_count(rows[line]) if line else 0, min(2, widths[len(widths) // 2])
        return names, cells, separator != ","  # decimal commas split rows with semicolons too

    merits = {each: merit(each) for each in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return " " if max(merits[best][:2]) < 2 <= merit(" ")[1] else best
