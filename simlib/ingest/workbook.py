"""Reading a sheet of an .xlsx workbook. A number stays a number, and other cells become text.

openpyxl makes an object for every cell of a merged range, or else does not report the range, and
it pads each row to the sheet's far corner. So the XML is streamed here, and only filled cells kept.
"""

# mypy: disable-error-code="import-untyped"

import re
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

import pandas as pd
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from simlib.errors import InputError, suggest
from simlib.ingest.file_options import Format, check_size
from simlib.ingest.layout import HEADER_WITHIN, Row, first_rows, framed, header_line

_ERROR = "#VALUE!"
_LARGEST_TREE = 30_000_000  # bytes, of a part that is held whole
_LONGEST_DURATION = 3650  # days; a larger number shown as a clock time is a date
_DAMAGE = (BadZipFile, zlib.error, expat.ExpatError, SyntaxError, OSError, EOFError)
Cells = dict[int, dict[int, Any]]  # by line, and then by column


def read_workbook(path: Path, target: str, written: Format) -> pd.DataFrame:
    """Read the sheet that was asked for, or else the only one that names the target."""
    try:
        with ZipFile(path) as archive:
            book = _Book(archive)
            if written.sheet not in (None, *book.sheets):
                hint = suggest(str(written.sheet), book.sheets)
                raise InputError(f"there is no sheet '{written.sheet}'. {hint}")
            sheets = {e: book.read(e) for e in book.sheets if written.sheet in (None, e)}
    except InputError:
        raise
    except (*_DAMAGE, LookupError, ValueError, TypeError) as error:
        raise InputError(f"not a readable workbook: {error}") from error
    filled = [name for name, cells in sheets.items() if cells]
    named = [e for e in filled if header_line(first_rows(_rows(sheets[e]), HEADER_WITHIN), target)]
    if len(named := named or filled) > 1:
        raise InputError(f"say which --sheet has the column '{target}': {', '.join(named)}")
    cells = sheets[named[0]] if named else {}
    # Many cells can share one long text, which the file holds once.
    size = sum(len(e) for row in cells.values() for e in row.values() if isinstance(e, str))
    check_size(rows=len(cells), cells=len(cells) * len(_columns(cells)), bytes=size)
    return framed(_rows(cells), target, written.header)


def _columns(cells: Cells) -> list[int]:
    return sorted({column for row in cells.values() for column in row})


def _rows(cells: Cells) -> Iterator[tuple[int, Row]]:
    columns = _columns(cells)
    return ((line, [cells[line].get(at, "") for at in columns]) for line in sorted(cells))


class _Book:
    """What a workbook's sheets share: strings, number formats, the epoch and the cell limit."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._bytes, self._cells = archive, 0, 0
        main = dict(self._links(PurePosixPath()).values())["officeDocument"]
        links, root = self._links(PurePosixPath(main)), self._tree(main)
        self.sheets = {
            each.attrib["name"]: links[value][1]
            for each in root.iterfind("{*}sheets/*")
            for key, value in each.items()
            if key.endswith("}id") and links[value][0] == "worksheet"
        }
        from_1904 = any(e.get("date1904") in ("1", "true") for e in root.iterfind("{*}workbookPr"))
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        parts = dict(links.values())
        self._times = self._time_formats(parts["styles"]) if "styles" in parts else {}
        self._texts: list[str] = []
        if "sharedStrings" in parts:
            self._texts = self._parsed(parts["sharedStrings"]).texts

    def read(self, sheet: str) -> Cells:
        """A sheet's filled cells, with a merged range's value in each cell that it covers."""
        found = self._parsed(self.sheets[sheet])
        cells, lines, columns = found.cells, sorted(found.cells), _columns(found.cells)
        ranges = []
        for left, top, right, bottom in map(range_boundaries, found.merged):
            row = cells.get(top, {})
            # A title or a footnote stands alone in its row, and is no value of each column.
            if left in row and (len(row) > 1 or left == right):
                down = range(bisect_left(lines, top), bisect_right(lines, bottom))
                across = range(bisect_left(columns, left), bisect_right(columns, right))
                self._cells += len(down) * len(across) - 1
                ranges.append((row[left], down, across))
        check_size(cells=self._cells)
        for value, down, across in ranges:
            filled = {columns[at]: value for at in across}
            for at in down:
                cells[lines[at]].update(filled)
        return cells

    def value(self, text: str, cell: dict[str, str]) -> Any:
        """A cell as a number, or as text that has one reading."""
        match cell.get("t", "n"):
            case "s":
                return self._texts[int(text)]
            case "b":
                return str(text in ("1", "true"))
            case "e":
                return _ERROR
            case "n" if (shown := self._times.get(cell.get("s", "0"))) is None:
                return int(text) if text.lstrip("-").isdigit() else float(text)
            case "n":
                try:
                    return self._time(float(text), shown)
                except (OverflowError, ValueError):  # Excel shows ####
                    return _ERROR
        return unescape(text)

    def _time(self, days: float, shown: str | None) -> str:
        if shown == "duration" or 0 <= days < (_LONGEST_DURATION if shown == "clock" else 1):
            minutes, seconds = divmod(round(abs(days) * 86_400, 3), 60)
            return f"{'-' * (days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
        return str(from_excel(days, self._epoch))

    def _time_formats(self, part: str) -> dict[str, str]:
        """Map the id of each style that shows a time to "date", "clock" or "duration"."""
        root, kinds = self._tree(part), {}
        codes = {str(key): code for key, code in BUILTIN_FORMATS.items()}
        for each in root.iterfind("{*}numFmts/*"):
            codes[each.attrib["numFmtId"]] = each.attrib["formatCode"][:255]  # Excel's limit
        for key, code in codes.items():
            if is_timedelta_format(code):
                kinds[key] = "duration"
            elif is_date_format(code):
                kinds[key] = "date" if re.search("[dyDY]", code) else "clock"
        used = (each.get("numFmtId") for each in root.iterfind("{*}cellXfs/*"))
        return {str(style): kinds[key] for style, key in enumerate(used) if key in kinds}

    def _links(self, part: PurePosixPath) -> dict[str, tuple[str, str]]:
        """The type and the name of each part that this one refers to, by its key."""
        links = self._tree(str(part.parent / "_rels" / f"{part.name}.rels"))
        return {
            each.attrib["Id"]: (
                each.attrib["Type"].rpartition("/")[2],
                str(part.parent / each.attrib["Target"]).lstrip("/"),
            )
            for each in links
        }

    def _tree(self, part: str) -> ElementTree.Element:
        if self._archive.getinfo(part).file_size > _LARGEST_TREE:
            raise InputError(f"its part {part} has over {_LARGEST_TREE:,} bytes. Save it as CSV.")
        return ElementTree.fromstring(self._archive.read(part))

    def _parsed(self, part: str) -> "_Part":
        self._bytes += self._archive.getinfo(part).file_size
        check_size(bytes=self._bytes)
        with self._archive.open(part) as file:  # counting is a hundred times as fast as parsing
            tags = 0
            while data := file.read(2**20):
                self._cells += data.count(b"<c ") + data.count(b"<c>")
                tags += data.count(b"<") - data.count(b"</")
                check_size(cells=max(self._cells, tags // 3))
        with self._archive.open(part) as file:
            found, parser = _Part(self), expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler, parser.EndElementHandler = found.start, found.end
            parser.CharacterDataHandler = found.characters
            while data := file.read(2**20):
                parser.Parse(data)
            parser.Parse(b"", True)
        return found


class _Part:
    """Collects a sheet's cells and merged ranges, or the shared texts, from the XML's events."""

    def __init__(self, book: _Book) -> None:
        self.cells: Cells = {}
        self.merged: list[str] = []
        self.texts: list[str] = []
        self._book, self._line, self._column = book, 0, 0
        self._cell: dict[str, str] = {}
        self._pieces: list[str] = []
        self._in_value = self._in_phonetics = self._has_formula = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c" | "si":
                letters = attributes.get("r", "").rstrip("0123456789")
                self._column = column_index_from_string(letters) if letters else self._column + 1
                self._cell, self._pieces, self._has_formula = attributes, [], False
            case "v" | "t":
                self._in_value = not self._in_phonetics
            case "row":
                self._line, self._column = int(float(attributes.get("r", self._line + 1))), 0
                check_size(rows=self._line)
            case "f":
                self._has_formula = True
            case "rPh":
                self._in_phonetics = True
            case "mergeCell":
                self.merged.append(attributes["ref"])
                check_size(rows=len(self.merged))

    def characters(self, text: str) -> None:
        if self._in_value:
            self._pieces.append(text)

    def end(self, tag: str) -> None:
        self._in_value = False
        match tag.rpartition(":")[2]:
            case "c":
                text = "".join(self._pieces).strip()
                value = self._book.value(text, self._cell) if text else ""
                if not text and self._has_formula and self._cell.get("t") != "str":
                    value = _ERROR  # no spreadsheet has calculated it
                if value != "":
                    self.cells.setdefault(self._line, {})[self._column] = value
            case "si":
                self.texts.append(unescape("".join(self._pieces)).strip())
            case "rPh":
                self._in_phonetics = False
