"""A run's tables, fitted to a terminal."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from textwrap import wrap

from rich.console import Console
from rich.text import Text

from grpcls.core.results import Results
from grpcls.report.blocks import Box, Grid
from grpcls.report.grids import grids_of
from grpcls.report.text import GAP, printable, width
from grpcls.report.view import View

MOST_ROWS = 60
"""Rows of the main table. The files hold the rest."""
LONGEST_NAME = 36
SCREEN = 40
"""Further tables are printed while the whole stays within this many lines."""

_Column = Sequence[Sequence[str]]
"""The lines of each cell in a column."""


def format_results(results: Results, columns: int = 80) -> str:
    """Lay out a run's main table, and others that fit. Its notes are the caller's to print."""
    console = Console(width=columns)
    lines = _paragraph(results.title, console)
    left_out = []
    for index, quantity in enumerate(results.quantities):
        grids = grids_of(View.of(results, quantity), MOST_ROWS) if len(lines) < SCREEN else []
        tables = [["", *_table(grid, console)] for grid in grids]
        for order, table in enumerate(tables or [[""] * SCREEN]):
            if index == order == 0 or len(lines) + len(table) <= SCREEN:
                lines += table
            else:
                left_out.append(f"{quantity.name}.csv")
    if left_out:
        names = ", ".join(dict.fromkeys(left_out))
        lines += ["", *_paragraph(f"More is in {names} and report.html.", console)]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _table(grid: Grid, console: Console) -> Iterator[str]:
    """Set intervals beside their values if that fits, else under them; then wrap the columns."""
    stubs, *boxes = zip(
        *(row for row in [grid.heads, *grid.rows] if not isinstance(row, str)), strict=True
    )
    names = _names(stubs)
    room = console.width - _widest(names)
    columns = [[[" ".join(_lines(box))] for box in column] for column in boxes]
    if len(_wrapped(columns, room)) > 1:
        columns = [list(map(_lines, column)) for column in boxes]
    yield from _paragraph(grid.caption, console)
    for index, block in enumerate(_wrapped(columns, room)):
        widths = [_widest(column) for column in [names, *block]]
        rows = zip(names, *block, strict=True)
        yield from [""] * (index > 0)
        yield from _row(next(rows), widths)
        yield "-" * (sum(widths) + len(GAP) * len(block))
        for row in grid.rows:
            is_heading = isinstance(row, str)
            yield from (_paragraph(str(row), console) if is_heading else _row(next(rows), widths))
    yield from _paragraph(grid.footnote, console)


def _names(stubs: Sequence[Box]) -> _Column:
    """Set the first column. A formula's line does not repeat the name above it."""
    names = []
    for above, stub in pairwise(stubs):
        repeated = stub.detail and stub.text == above.text
        names.append([f"  {stub.detail}"] if repeated else _lines(Box(str(stub))))
    room = max(_widest(names), LONGEST_NAME // 3)
    return [wrap(printable(stubs[0].text), room), *names]


def _wrapped(columns: Sequence[_Column], room: int) -> list[list[_Column]]:
    """Split columns into blocks that each fit the room."""
    blocks: list[list[_Column]] = []
    left = 0
    for column in columns:
        need = len(GAP) + _widest(column)
        if need > left:
            blocks.append([])
            left = room
        blocks[-1].append(column)
        left -= need
    return blocks


def _row(cells: _Column, widths: Sequence[int]) -> Iterator[str]:
    for texts in zip_longest(*cells, fillvalue=""):
        spaces = [" " * (room - width(text)) for text, room in zip(texts, widths, strict=True)]
        values = (space + text for space, text in zip(spaces[1:], texts[1:], strict=True))
        yield GAP.join([texts[0] + spaces[0], *values])


def _lines(box: Box) -> list[str]:
    """Give a cell's text and its detail a line each, or more for a long name."""
    return wrap(printable(box.text), LONGEST_NAME) + [box.detail] * bool(box.detail) or [""]


def _widest(column: _Column) -> int:
    return max(width(line) for cell in column for line in cell)


def _paragraph(text: str, console: Console) -> list[str]:
    lines = Text(printable(text)).wrap(console, console.width)
    return [line.plain for line in lines] if text else []
