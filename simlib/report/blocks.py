"""The report's content, apart from any format. All text is plain, and each format escapes it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from simlib.files.result_files import Page
from simlib.report.palette import Key


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # set in bold, before the text
    style: str = ""
    link: str | Page = ""  # of the lead: a page, a file in `reports/`, or a section of this page
    see: tuple[str, ...] = ()  # names of pages to point to after the text, if the report has them


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: list[Paragraph]
    style: str = ""


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Table:
    """A table as it is downloaded. A page shows an excerpt."""

    name: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    values: pd.DataFrame  # the same in full precision
    text_columns: int = 99  # the others hold numbers
    style: str = ""
    shown: Sequence[str] = ()  # the columns that a page shows, if not all
    most_rows: int = 40  # that a page shows


class Panel(NamedTuple):
    title: str
    draw: Callable[[Any], None]  # on Matplotlib's axes
    alt: str
    left: float = 0.84  # room for the y axis, in inches


@dataclass(frozen=True)
class Plot:
    """A figure. An HTML page shows it panel by panel, so a narrow screen stacks them."""

    name: str
    caption: str
    panels: list[Panel]
    legend: Sequence[Key] = ()
    height: float = 1.9  # of a panel's axes, in inches
    bottom: float = 0.55  # room for the x axis
    lesson: str = ""  # opens the caption, in bold
    borrowed_from: str = ""  # the name of the page that draws it, if that is another

    @property
    def columns(self) -> int:
        return 2 if len(self.panels) == 4 else min(3, len(self.panels))


@dataclass(frozen=True)
class Folded:
    """Closed until the reader opens it."""

    summary: str
    blocks: list["Block"]


Block = Paragraph | Heading | Bullets | Code | Table | Plot | Folded


@dataclass(frozen=True)
class Section:
    name: str  # its anchor
    title: str
    blocks: list[Block]


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield the blocks, with the contents of lists and folds in their place."""
    for block in blocks:
        if isinstance(block, Folded | Bullets):
            yield from flattened(block.blocks if isinstance(block, Folded) else block.items)
        else:
            yield block
