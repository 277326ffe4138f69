"""The column that puts rows in time order: numbers, times of day or dates."""

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.tables.layout import Layout
from grpcls.tables.numbers import is_mostly_numbers, parse_numbers, stray_word
from grpcls.tables.sheet import Sheet, quoted, trimmed

_DATES = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"),
    *(
        f"{day}{year}"
        for day in ("%d/%m/", "%m/%d/", "%d.%m.", "%d-%m-", "%m-%d-")
        for year in ("%Y", "%y")
    ),
    *("%d %B %Y", "%d-%B-%Y", "%d-%B-%y", "%B %d, %Y", "%B %d %Y"),
)
_TIMES = ("%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f%#z", "%H:%M%#z")
_LOOKS_DATED = (
    r"^(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[ T,]|$)|\d{1,2}:\d\d|\d{4}-\d\d$"
    r"|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d\d|[A-Za-z]{3,9} \d{1,2},? \d{4})"
)


def is_dated(column: pl.Series) -> bool:
    """Tell whether a column holds dates or times, typed or as text."""
    if column.dtype != pl.String:
        return column.dtype.is_temporal()
    found = trimmed(column.drop_nulls().head(20)).str.contains(_LOOKS_DATED)
    return 2 * found.sum() > len(found)


def read_order(sheet: Sheet, name: str, layout: Layout) -> Array:
    """Return a number for each row that rises with time."""
    column = sheet[name]
    if column.dtype == pl.String:
        column = trimmed(column)
    elif column.dtype.is_float():
        column = column.fill_nan(None)
    if column.has_nulls():
        message = f"the cell in column {quoted(name)} is empty, so the row has no place. Fill it."
        raise sheet.fault(message, column.is_null().arg_max())
    if column.dtype != pl.String:
        if column.dtype.is_temporal():
            return column.to_physical().to_numpy()
        if layout.date_format is None:
            return column.rank("dense").to_numpy()
        column = column.cast(pl.Int64, strict=False).cast(pl.String)
    if layout.date_format is None and not is_dated(column):
        numbers = parse_numbers(column, sheet.decimal or ".")
        if not numbers.has_nulls():
            return numbers.to_numpy()
        if is_mostly_numbers(column, layout):
            raise stray_word(sheet, name, layout)
    return _read_dates(sheet, name, column, layout.date_format)


def _read_dates(sheet: Sheet, name: str, cells: pl.Series, given: str | None) -> Array:
    """Use a format that reads every cell, provided that all such formats agree on the order."""
    if given is None:
        cells = cells.str.replace(r"(\d)(?:T|, )(\d\d?:)", "$1 $2")
        styles = [[date, *(f"{date} {time}" for time in _TIMES)] for date in _DATES]
        styles += [list(_TIMES[:4]), ["%Y-%m"]]
    else:
        styles = [[given]]
    styles = [style for style in styles if not _parsed(cells.head(1), style).has_nulls()]
    tried = {style[0]: _parsed(cells, style) for style in styles}
    orders = {
        form: got.rank("dense").to_numpy() for form, got in tried.items() if not got.has_nulls()
    }
    if not orders:
        row = max((got.is_null().arg_max() or 0 for got in tried.values()), default=0)
        raise sheet.fault(
            f"{quoted(sheet[name][row])} in column {quoted(name)} is not a number, or a date or "
            "time like the others. Correct it, or pass --date-format, such as %d.%m.%Y.",
            row,
        )
    (form, order), *rivals = orders.items()
    for rival, other in rivals:
        if not np.array_equal(order, other):
            row = int((order != other).argmax())
            clock = " %H:%M" + ":%S" * (cells[row].count(":") - 1) if ":" in cells[row] else ""
            raise sheet.fault(
                f"dates such as {quoted(cells[row])} may have the day or the month first, and the "
                f"order depends on it. Pass --date-format '{form}{clock}' or '{rival}{clock}'.",
                row,
            )
    return order


def _parsed(cells: pl.Series, forms: list[str]) -> pl.Series:
    """Return microseconds by the first form that fits each cell, or null."""
    found = pl.Series([None], dtype=pl.Int64).new_from_index(0, len(cells))
    for form in forms:
        text = cells
        if not any(year in form for year in ("%Y", "%y", "%F", "%D", "%s")):
            text, form = "2000 " + text, f"%Y {form}"
        if not any(day in form for day in ("%d", "%e", "%j", "%F", "%D", "%s")):
            month = "" if any(month in form for month in ("%m", "%b", "%B")) else "%m "
            text, form = "01 " * (1 + bool(month)) + text, f"%d {month}{form}"
        try:
            moments = text.str.to_datetime(form, time_unit="us", strict=False)
        except pl.exceptions.PolarsError:
            raise InputError("--date-format is not a format such as %d.%m.%Y.") from None
        found = found.fill_null(
            moments.to_physical().set((moments.dt.year() < 1000).fill_null(False), None)
        )
        if not found.has_nulls():
            break
    return found
