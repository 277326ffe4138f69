"""Read a bare matrix of numbers."""

from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.tables.layout import Layout, Source
from grpcls.tables.numbers import evident_mark, parse_numbers
from grpcls.tables.sheet import Expected, as_text, quoted, stacked, trimmed
from grpcls.tables.sources import open_sheet


class Matrix(NamedTuple):
    values: Array
    """Finite floats ``(rows, columns)``."""
    notes: tuple[str, ...]


def read_matrix(source: Source, layout: Layout) -> Matrix:
    """Read a table of numbers or fractions. Names above and beside them are left out."""
    sheet = open_sheet(source, layout, Expected(all_text=True, bare=True))
    cells = trimmed(stacked(map(as_text, sheet.columns.values())))
    mark = layout.decimal or evident_mark(cells) or sheet.decimal or "."
    above, below = cells.str.splitn("/", 2).struct.unnest()
    numbers = parse_numbers(above, mark) / parse_numbers(below.fill_null("1"), mark)
    values, text = (column.to_numpy().reshape(-1, len(sheet)).T for column in (numbers, cells))
    top, side = _margins(text, np.isnan(values))
    for row, at in np.argwhere(~np.isfinite(values[top:, side:])) + np.array([top, side]):
        cell = "an empty cell" if text[row, at] is None else quoted(text[row, at])
        raise sheet.fault(f"{cell} is not a number. Give one such as 0, 0.25 or 1/3.", row)
    across, down = list(text[0, 1:]), list(text[1:, 0])
    if top and side and across != down and set(across) == set(down):
        raise sheet.fault("rows and columns name the states in different orders. Use one.")
    return Matrix(np.ascontiguousarray(values[top:, side:]), tuple(sheet.notes))


def _margins(text: Array, words: Array) -> tuple[int, int]:
    """Count the rows and the columns that hold names: one of each at most."""
    height, width = text.shape
    if min(height, width) < 2:
        return 0, 0
    if words[0, 0] and list(text[0, 1:]) == list(text[1:, 0]):
        return 1, 1
    numbered = any(_counts(text[0], start) for start in (0, 1)) and height == width + 1
    words = words & text.astype(bool)
    return int(words[0, 1:].all() or numbered), int(words[1:, 0].all())


def _counts(cells: Array, start: int) -> bool:
    return list(cells) == [str(number) for number in range(start, start + len(cells))]
