"""Find the row that names the columns, among the titles and remarks above a table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_COLUMNS
from grpcls.tables.layout import Layout, items
from grpcls.tables.names import fold, stand_in
from grpcls.tables.numbers import is_number
from grpcls.tables.sheet import Expected, quoted

HEAD_ROWS = 200
"""The header is among this many rows."""

Row = Sequence[str]

_NO_NAME = re.compile(r"|Unnamed: \d+|__index_level_\d+__")


class Header(NamedTuple):
    row: int
    matches: int
    """How many of the expected names it holds."""


def find_header(rows: Sequence[Row], expected: Expected) -> Header:
    """Return the row with the most expected names, or else the first that is a table wide."""
    wanted = {fold(name) for name in (*expected.text[:10], *expected.others[:10])}
    widths = [used_width(row) for row in rows]
    usual = max(Counter(filter(None, widths)).items(), key=lambda item: item[::-1], default=(0, 0))
    matches = [] if expected.bare else [_matches(row, wanted) for row in rows]
    if any(matches):
        best = max(range(len(rows)), key=lambda at: (matches[at], widths[at] >= usual[0]))
        return Header(best, matches[best])
    least = max(usual[0] - 1, min(usual[0], 2))  # an index column may have no name
    for at, row in enumerate(rows):
        if _filled(row) >= least or (expected.bare and any(map(is_number, row[:1]))):
            return Header(at, 0)
    return Header(0, 0)


def name_columns(rows: Sequence[Row], header: Header, place: str) -> list[str]:
    """Return the header's names, refusing a row of data that stands where they should be."""
    cells = _cleaned(rows[header.row])
    if not header.matches and _is_data(cells, rows[header.row + 1 :]):
        raise InputError(
            f"{place}: the table starts with values, not with the names of its columns. "
            "Add a row of names above them, or list them with --header."
        )
    return distinct_names(cells, place)


def given_names(layout: Layout, width: int, source: str) -> list[str]:
    """Name the columns of a table that has no header, by ``--header`` as far as it goes."""
    names = items(layout.header)
    if len(names) > width:
        raise InputError(
            f"{source}: --header names {len(names)} columns, and the table has {width}. "
            "Give one name for each, or check --separator."
        )
    return distinct_names(names + [""] * (width - len(names)), source)


def distinct_names(cells: Row, place: str) -> list[str]:
    """Return a name for each column, refusing one that is used twice."""
    check_width(len(cells), place)
    names = [stand_in(at) if _NO_NAME.fullmatch(cell) else cell for at, cell in enumerate(cells)]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(f"{place}: {count} columns are named {quoted(name)}. Rename them.")
    return names


def check_width(width: int, place: str) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"{place}: the table has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Remove some, or give each observation its own row."
        )


def skipped_note(rows: Sequence[Row], header: Header) -> list[str]:
    """Say what was left out above the header."""
    skipped = [" ".join(row) for row in rows[: header.row] if _filled(row)]
    if not skipped:
        return []
    more = f" and {len(skipped) - 1} more" if len(skipped) > 1 else ""
    return [f"skipped the line {quoted(skipped[0])}{more} above the header."]


def is_remark(cell: str) -> bool:
    """Tell a line of prose from a name, a number, or a row with other separators."""
    return bool(re.search(r"[^\w./-]", cell.strip())) and not re.search(r"[,;|\t]\S", cell)


def used_width(row: Row) -> int:
    """Count a row's cells up to the last that is not blank."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _cleaned(row: Row) -> list[str]:
    visible = (unicodedata.normalize("NFC", cell.strip("\u200b\ufeff")) for cell in row)
    cells = [" ".join(cell.split()) for cell in visible]
    return [cell.removeprefix("# ") for cell in cells[:1]] + cells[1:]  # as NumPy writes a header


def _matches(row: Row, wanted: set[str]) -> int:
    line = fold(" ".join(row))
    if not any(name in line for name in wanted):
        return 0
    return len(wanted.intersection(map(fold, _cleaned(row))))


def _is_data(cells: Row, body: Sequence[Row]) -> bool:
    """Rising whole numbers may name objects or positions, if the values below look different."""
    if any(cells == [cell.strip() for cell in row] for row in body):
        return True
    numbers = [cell for cell in cells if is_number(cell)]
    if not all(cell.isdecimal() and len(cell) < 19 for cell in numbers):
        return True
    rising = all(int(left) < int(right) for left, right in pairwise(numbers))
    alike = all(cell.strip().lstrip("-").isdecimal() for row in body for cell in row if cell)
    return bool(numbers) and (alike or not rising)
