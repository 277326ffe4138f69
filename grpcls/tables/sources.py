"""Open whatever a user calls a table: a file of any kind, several files, a folder or a frame."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_FILE_BYTES
from grpcls.tables.delimited import read_delimited
from grpcls.tables.frames import read_frame, read_parquet
from grpcls.tables.layout import Layout, Source
from grpcls.tables.many import join_files, list_files
from grpcls.tables.names import fold, is_unnamed
from grpcls.tables.numbers import with_numbers
from grpcls.tables.sheet import Expected, Sheet, quoted, trimmed

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average", "итого", "всего", "summe"}


def open_sheet(source: Source, layout: Layout, expected: Expected) -> Sheet:
    """Return the table with its numbers parsed, and without its empty rows and columns."""
    paths = [source] if isinstance(source, str | PathLike) else source
    if not isinstance(paths, Sequence) or not all(isinstance(p, str | PathLike) for p in paths):
        return _tidied(read_frame(source), layout, expected)
    if len(paths) == 1 and (paths[0] == "-" or not Path(paths[0]).is_dir()):
        return _read_file(paths[0], layout, expected)
    files = list_files([Path(path) for path in paths])
    sheets = [_read_file(file.path, layout, expected) for file in files]
    name = str(paths[0]) if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1} more"
    return join_files(name, files, sheets, layout, expected)


def _read_file(path: str | PathLike[str], layout: Layout, expected: Expected) -> Sheet:
    """Tell a file's kind by its first bytes, so that a pipe or a wrong suffix does no harm."""
    source = "standard input" if path == "-" else str(path)
    data = _read_bytes(path, source)
    if data.startswith(_WORKBOOKS):
        from grpcls.tables.workbook import read_workbook

        sheet = read_workbook(source, data, layout, expected)
    elif data.startswith(b"PAR1\x15"):
        sheet = read_parquet(source, data)
    else:
        sheet = read_delimited(source, data, layout, expected)
    return _tidied(sheet, layout, expected)


def _read_bytes(path: str | PathLike[str], source: str) -> bytes:
    try:
        if path == "-":
            return sys.stdin.buffer.read()
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(
                f"{source}: the file has more than {MAX_FILE_BYTES:,} bytes, which is the limit. "
                "Split it into several files."
            )
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}. Check the path.") from None


def _tidied(sheet: Sheet, layout: Layout, expected: Expected) -> Sheet:
    columns = {
        name: column
        for name, column in sheet.columns.items()
        if not is_unnamed(name) or not _blank(column).all()
    }
    sheet = _without_blank_rows(replace(sheet, columns=columns))
    if not len(sheet):
        raise sheet.fault("the table has no rows below its header. Add the observations.")
    return with_numbers(_without_totals(sheet), layout, expected)


def _blank(column: pl.Series) -> pl.Series:
    return (trimmed(column) if column.dtype == pl.String else column).is_null()


def _without_blank_rows(sheet: Sheet) -> Sheet:
    """Drop empty rows. Inside a lone column they are missing values, and stay."""
    blank = np.ones(len(sheet), dtype=bool)
    for column in sorted(sheet.columns.values(), key=lambda column: column.dtype == pl.String):
        blank &= _blank(column).to_numpy()
        if not blank.any():
            return sheet
    if len(sheet.columns) == 1:
        blank = np.minimum.accumulate(blank) | np.minimum.accumulate(blank[::-1])[::-1]
    return sheet.keep(~blank) if sheet.columns else sheet


def _without_totals(sheet: Sheet) -> Sheet:
    """Drop a last row that starts with a word such as "Total", found nowhere above it."""
    column = next((column for column in sheet.columns.values() if column[-1] is not None), None)
    if column is None or fold(column[-1]).rstrip(":") not in _TOTALS:
        return sheet
    if len(sheet) < 3 or len(sheet.columns) == 1 or (column == column[-1]).sum() > 1:
        return sheet
    sheet.note(f"left out the last row, {quoted(column[-1])}. Rename it if it holds data.")
    return sheet.keep(np.arange(len(sheet)) < len(sheet) - 1)
