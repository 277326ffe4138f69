"""Numbers as any locale writes them, and the refusal of what only resembles one."""

import re
from collections.abc import Mapping, Sized
from dataclasses import replace
from itertools import compress

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.ragged import STACK_NUMBERS
from grpcls.tables.layout import Layout, items
from grpcls.tables.sheet import (
    Expected,
    Sheet,
    as_floats,
    as_text,
    is_whole,
    quoted,
    stacked,
    trimmed,
)

MISSING_WORDS = ("na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "?", ".")
"""Words for a missing number, in any case. They never apply to a group's name or a label."""

_SPACES = " \xa0\u202f\u2009'’"
_SAMPLE = 200


def _spelling(point: str, comma: str) -> str:
    """Return the pattern of a number with this decimal point and this thousands comma."""
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{comma}{_SPACES}][0-9]{{3}})+)"
    return rf"^[-+−]?(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:[eE][-+−]?[0-9]+)?(?:\s?%)?$"


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_NUMBER = "|".join(_SPELLINGS.values())
_DRESSED = r"^[^\w\s]{0,2}\s?[-+−]?\d[\d ,.]*[.,]\d+\s?\D{0,6}$"  # <0.5, $3.20, 1.5 kg, (0.75)


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number with either decimal mark."""
    return re.match(_NUMBER, cell.strip()) is not None


def evident_mark(cells: pl.Series) -> str | None:
    """Return the decimal mark that most cells demand. ``12`` and ``1,234`` demand neither."""
    point, comma = (cells.str.contains(pattern) for pattern in _SPELLINGS.values())
    lead = int((point & ~comma).sum()) - int((comma & ~point).sum())
    return "." if lead > 0 else "," if lead < 0 else None


def with_numbers(sheet: Sheet, layout: Layout, expected: Expected) -> Sheet:
    """Turn the text columns that hold nothing but numbers and missing values into floats."""
    text = {
        name: column
        for name, column in sheet.columns.items()
        if column.dtype == pl.String and not expected.is_text(name)
    }
    if not text:
        return sheet
    heads = without_missing(stacked(column.head(_SAMPLE) for column in text.values()), layout)
    names = list(compress(text, _throughout(heads.str.contains(_NUMBER).fill_null(True), text)))
    if not names:
        return sheet
    cells = without_missing(stacked(text[name] for name in names), layout)
    mark = layout.decimal or evident_mark(heads) or evident_mark(cells) or _assumed(sheet, cells)
    numbers = parse_numbers(cells, mark)
    clean, size = _throughout(numbers.is_not_null() | cells.is_null(), names), len(sheet)
    found = {name: numbers.slice(at * size, size) for at, name in enumerate(names) if clean[at]}
    return replace(sheet, columns=sheet.columns | found, decimal=mark)


def parse_numbers(cells: pl.Series, mark: str) -> pl.Series:
    """Return floats, with null for a cell that is no number with this decimal mark."""
    if mark == ",":
        cells = cells.str.replace_many({",": ".", ".": ","})
    numbers = cells.cast(pl.Float64, strict=False)
    rest = (numbers.is_null() & cells.is_not_null()).arg_true()
    if rest.is_empty():
        return numbers
    cell = pl.first()
    bare = cell.str.replace_all(f"[,%{_SPACES}]", "").str.replace_all("−", "-")
    scale = pl.when(cell.str.ends_with("%")).then(100).otherwise(1)
    value = pl.when(cell.str.contains(_SPELLINGS["."])).then(bare.cast(float, strict=False) / scale)
    return numbers.scatter(rest, cells.gather(rest).to_frame().select(value).to_series())


def without_missing(cells: pl.Series, layout: Layout) -> pl.Series:
    """Trim the cells of a numeric column, and make its words for a missing value null."""
    cells = trimmed(cells)
    words = [*MISSING_WORDS, *(word.lower() for word in items(layout.missing))]
    return cells.set(cells.str.to_lowercase().is_in(words).fill_null(False), None)


def is_mostly_numbers(column: pl.Series, layout: Layout) -> bool:
    """Tell a numeric column with stray words from a text column with some numerals."""
    cells = without_missing(column, layout).drop_nulls()
    for sample in (cells, cells.unique()):
        numeric = sample.str.contains(f"{_NUMBER}|{_DRESSED}").sum()
        if numeric and 2 * numeric >= len(sample):
            return True
    return False


def stray_word(sheet: Sheet, name: str, layout: Layout) -> InputError:
    """Build the error for the first cell that keeps a column from being numbers."""
    cells = without_missing(as_text(sheet[name]), layout)
    mark = layout.decimal or evident_mark(cells) or sheet.decimal or "."
    words = ~cells.str.contains(_NUMBER)
    if words.any():
        row = words.arg_true()[0]
        cure = "Correct it, or pass --missing with it if it marks a missing value"
    else:
        row = (parse_numbers(cells, mark).is_null() & cells.is_not_null()).arg_max()
        cure = "Use one decimal mark throughout, or name it with --decimal"
    return sheet.fault(
        f"{quoted(cells[row])} in column {quoted(name)} is not a number. {cure}. "
        "--ignore leaves the whole column out.",
        row,
    )


def checked_values(
    sheet: Sheet, columns: Mapping[str, pl.Series], layout: Layout, coded: Array | None = None
) -> Array:
    """Return columns as floats ``(rows, columns)``: NaN where missing, and never infinite.

    ``coded`` marks the columns that hold levels, to which ``--missing -999`` does not apply.
    """
    frame = as_floats(columns.values())
    values, step = np.empty(frame.shape), 1 + 2 * STACK_NUMBERS // frame.width
    for first in range(0, len(values), step):  # columns turn into rows quickest within the cache
        values[first : first + step] = block = frame[first : first + step].to_numpy()
        if (infinite := np.isinf(block)).any():
            row, at = np.argwhere(infinite)[0]
            raise sheet.fault(
                f"the value in column {quoted(list(columns)[at])} is infinite. "
                "Correct it, or empty the cell to mark it as missing.",
                first + row,
            )
    if layout.missing is not None:
        words = pl.Series(items(layout.missing), dtype=pl.String)
        marked = np.isin(values, parse_numbers(words, ".").drop_nulls())
        values[marked if coded is None else marked & ~coded] = np.nan
    return values


def _throughout(holds: pl.Series, columns: Sized) -> Array:
    """Tell for each of the stacked columns whether something holds in all its cells."""
    return np.asarray(holds.to_numpy().reshape(len(columns), -1).all(axis=1))


def _assumed(sheet: Sheet, cells: pl.Series) -> str:
    """Settle the mark of numbers that all read either way, or refuse."""
    numbers = cells.str.contains(_NUMBER)
    commas, points = (numbers & cells.str.contains(mark, literal=True) for mark in ",.")
    if sheet.decimal and not all(map(is_whole, sheet.columns.values())):
        return sheet.decimal
    if not commas.any():
        if sheet.decimal == "." or not points.any():
            return "."
        if not sheet.european:
            sheet.note(
                f"read the point in {quoted(cells.filter(points)[0])} as a decimal mark. If it "
                "parts thousands, pass --decimal ,"
            )
            return "."
    at = (commas if commas.any() else points).arg_true()[0]
    cell = cells[at]
    raise sheet.fault(
        f"{quoted(cell)} may be {cell.replace(',', '.')} or {re.sub('[.,]', '', cell)}, and no "
        "other number tells which. Pass --decimal . or --decimal , to name the decimal mark.",
        at % len(sheet),
    )
