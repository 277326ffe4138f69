"""The parts of a report, which HTML, Markdown, LaTeX and the terminal each set in their own way.

All text here is plain. Each renderer escapes it, so no label can become markup.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self, TypeAlias

from grpcls.core.table import Table
from grpcls.report.text import is_numeric, shown


class Heading(NamedTuple):
    text: str
    level: int = 2


class Box(NamedTuple):
    """One cell of a grid."""

    text: str = ""
    detail: str = ""
    """Set less boldly after the text, as an interval is."""
    tone: str = ""
    """``good``, ``notable`` or ``bad``: a colour, where there are colours."""

    def __str__(self) -> str:
        return f"{self.text} {self.detail}".strip()


class Grid(NamedTuple):
    """A table as a reader sees it. A row that is one string heads the rows below it."""

    heads: Sequence[Box]
    rows: Sequence[Sequence[Box] | str]
    numeric: Sequence[bool]
    """Which columns are aligned to the right."""
    caption: str = ""
    footnote: str = ""

    @classmethod
    def of(cls, table: Table) -> Self:
        """Show a table as it stands."""
        columns = table.columns.values()
        rows = [[Box(shown(value)) for value in row] for row in zip(*columns, strict=True)]
        numeric = list(map(is_numeric, columns))
        return cls(list(map(Box, table.columns)), rows, numeric, table.title, " ".join(table.notes))


class Picture(NamedTuple):
    """A rendered figure. ``name`` is the path of its files, less the suffix."""

    name: str
    svg: bytes
    png: bytes
    caption: str = ""
    alt: str = ""
    """Stands for the picture where it cannot be seen. By default, the caption."""

    @property
    def files(self) -> dict[str, bytes]:
        return {f"{self.name}.svg": self.svg, f"{self.name}.png": self.png}


class Code(NamedTuple):
    text: str


class Fold(NamedTuple):
    """Blocks that stay hidden until the reader opens them."""

    summary: str
    blocks: Sequence["Block"]


Block: TypeAlias = str | Heading | Table | Grid | Picture | Code | Fold
"""A string is a paragraph."""
