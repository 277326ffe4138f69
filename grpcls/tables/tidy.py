"""Rows and columns that are no data: empty ones, units, repeated headers, totals and footers."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.errors import counted
from grpcls.tables.header import is_remark
from grpcls.tables.names import fold, is_unnamed
from grpcls.tables.numbers import MISSING_WORDS, is_number
from grpcls.tables.sheet import Expected, Sheet, quoted, trimmed

_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average|итого|всего|среднее|summe|mittelwert):?")
_STATISTIC = re.compile(r"(sd|std|stdev|median|min|max|count):?")
_LAST_ROWS = 20


def tidied(sheet: Sheet, expected: Expected) -> Sheet:
    """Keep the observations, and note whatever else was not empty."""
    columns = {
        name: column
        for name, column in sheet.columns.items()
        if not is_unnamed(name) or not _blank(column).all()
    }
    sheet = replace(sheet, columns=columns)
    for find in (_empty_rows, _repeated_headers, _units, _footer):
        if len(sheet):
            sheet = sheet.without(find(sheet, expected))
    if not len(sheet):
        raise sheet.fault("the table has no rows below its header. Add the observations.")
    first, *others = sheet.columns
    if not others and any(map(expected.is_key, re.split("[,;\t]", first)[1:])):
        raise sheet.fault(
            f"the table has one column, {quoted(first)}. If each line is in quotes, remove them; "
            "in a spreadsheet, use Text to Columns."
        )
    return sheet


def _blank(column: pl.Series) -> pl.Series:
    # Text that begins with a visible ASCII character is not blank, and comparing copies nothing.
    if column.dtype != pl.String or ((column >= "!") & (column < "\x7f")).all():
        return column.is_null()
    return trimmed(column).is_null()


def _empty_rows(sheet: Sheet, expected: Expected) -> Array:
    """Inside a lone column, empty rows are missing values, and stay."""
    blank = np.ones(len(sheet), dtype=bool)
    for column in sorted(sheet.columns.values(), key=lambda column: column.dtype == pl.String):
        blank &= _blank(column).to_numpy()
        if not blank.any():
            break
    if len(sheet.columns) == 1:
        blank = np.minimum.accumulate(blank) | np.minimum.accumulate(blank[::-1])[::-1]
    return np.flatnonzero(blank)


def _repeated_headers(sheet: Sheet, expected: Expected) -> list[int]:
    """Files joined end to end keep their headers."""
    names = [name for name in sheet.columns if not is_unnamed(name)][:2]
    if len(names) < 2 or any(sheet[name].dtype != pl.String for name in names):
        return []
    if not all((sheet[name].str.len_bytes() >= len(name)).any() for name in names[::-1]):
        return []  # measuring is quicker than searching
    rows = sheet[names[1]].str.contains(names[1], literal=True).arg_true()
    first, second = (trimmed(sheet[name].gather(rows)) == name for name in names)
    if len(rows := rows.filter(first & second)):
        sheet.note(f"left out {counted(len(rows), 'repeated header')}.")
    return rows.to_list()


def _units(sheet: Sheet, expected: Expected) -> list[int]:
    """The first row holds units if it names no group, and has words where numbers follow."""
    if len(sheet) < 3 or expected.bare:
        return []
    keys, words = 0, []
    for name, column in sheet.columns.items():
        cell = _spelled(column[0])
        if expected.is_key(name):
            if any(map(str.isalnum, cell)):
                return []
            keys += 1
        elif is_number(cell[:1]) or is_number(cell[:2]):
            return []
        elif cell and cell.lower() not in MISSING_WORDS and is_number(_spelled(column[1])):
            words.append(cell)
    if not words or keys + len(words) < 2:
        return []
    sheet.note(f"left out the row of units below the header, {quoted(' '.join(words))}.")
    return [0]


def _footer(sheet: Sheet, expected: Expected) -> list[int]:
    """Find the last rows that hold a lone remark, or start with a word such as "Total"."""
    top, texts = len(sheet), []
    for row in range(len(sheet) - 1, max(1, len(sheet) - _LAST_ROWS), -1):
        filled = _filled(sheet, row)
        column, text = next(filled, (None, ""))
        if column is None or column.dtype != pl.String or len(sheet.columns) == 1:
            break
        lone = len(sheet.columns) > 2 and is_remark(text) and next(filled, None) is None
        certain = lone or _TOTAL.fullmatch(fold(text))
        if not (certain or _STATISTIC.fullmatch(fold(text))) or (column == column[row]).sum() > 1:
            break
        texts.append(text)
        top = row if certain else top  # "Max" may be a name, unless it follows a total
    for text in texts[: len(sheet) - top][::-1]:
        sheet.note(f"left out the row {quoted(text)} at the end. Rename it if it holds data.")
    return list(range(top, len(sheet)))


def _filled(sheet: Sheet, row: int) -> Iterator[tuple[pl.Series, str]]:
    """Yield the columns that have something in a row, with its text."""
    return ((column, text) for column in sheet.columns.values() if (text := _spelled(column[row])))


def _spelled(cell: object) -> str:
    return "" if cell is None else str(cell).strip()
