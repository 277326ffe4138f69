"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from contextlib import suppress

import fastexcel
import polars as pl

from grpcls.core.errors import InputError, unknown
from grpcls.core.limits import MAX_FILE_BYTES, MAX_SHEET_CELLS
from grpcls.tables.header import HEAD_ROWS, find_header, given_names, name_columns, skipped_note
from grpcls.tables.layout import Layout
from grpcls.tables.names import fold
from grpcls.tables.sheet import Expected, Sheet, quoted, side_by_side, stacked, too_large

_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_SCANNED_BYTES = 2**24


def read_workbook(source: str, data: bytes, layout: Layout, expected: Expected) -> Sheet:
    """Read the named sheet, or else the visible one whose header has the most expected names."""
    try:
        _check_size(source, data)
        book = fastexcel.read_excel(data)
        tabs = [_Tab(book, name, expected) for name in _wanted(source, book.sheet_names, layout)]
        tabs = [tab for tab in tabs if tab.rows]
        if not tabs:
            raise InputError(f"{source}: the sheet is empty. Give a table with a header and rows.")
        tab = max(tabs, key=lambda tab: tab.merit)
        cells = tab.cells()
    except (fastexcel.FastExcelError, zlib.error):
        raise InputError(
            f"{source}: this is not a workbook that can be opened. Save it as xlsx or CSV."
        ) from None
    place = f"{source}, sheet {quoted(tab.name)}" if len(book.sheet_names) > 1 else source
    first = tab.header.row + (not expected.bare)
    if expected.bare:
        names = given_names(layout, cells.width, place)
    else:
        names = name_columns(tab.rows, tab.header, f"{place}, row {first}")
    columns = dict(zip(names, cells[first:], strict=True))
    for name, numbers in zip(names, cells[first:].cast(pl.Float64, strict=False), strict=True):
        if numbers.null_count() == columns[name].null_count() and not expected.is_text(name):
            columns[name] = numbers  # true numbers, to which no locale applies
    sheet = Sheet(source, columns, lambda row: f"{place}, row {first + row + 1}")
    if len(tabs) > 1:
        sheet.note(f"read the sheet {quoted(tab.name)}. Pass --sheet for another.")
    for note in skipped_note(tab.rows, tab.header):
        sheet.note(note)
    return sheet


class _Tab:
    """One sheet of a workbook, as text."""

    def __init__(self, book: fastexcel.ExcelReader, name: str, expected: Expected) -> None:
        self._book, self.name = book, name
        loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        self._text = loaded.to_polars()
        self.rows = [[cell or "" for cell in row] for row in self._text.head(HEAD_ROWS).rows()]
        self.header = find_header(self.rows, expected)
        self.merit = (loaded.visible == "visible", self.header.matches, loaded.width > 1)

    def cells(self) -> pl.DataFrame:
        """Return the text with numbers in full: the engine spells them to nine decimals only."""
        loaded = self._book.load_sheet(self.name, header_row=None, skip_rows=0, dtypes="float")
        text, exact = stacked(self._text), stacked(loaded.to_polars())
        rounded = (text.cast(pl.Float64, strict=False) != exact).fill_null(False)
        text, height = exact.cast(pl.String).zip_with(rounded, text), self._text.height
        return side_by_side(text.slice(at * height, height) for at in range(self._text.width))


def _wanted(source: str, names: list[str], layout: Layout) -> list[str]:
    if layout.sheet is None:
        return names
    known = {str(at + 1): name for at, name in enumerate(names)} | {fold(n): n for n in names}
    if fold(layout.sheet) not in known:
        raise unknown("sheet", str(layout.sheet), names, source)
    return [known[fold(layout.sheet)]]


def _check_size(source: str, data: bytes) -> None:
    """Refuse before the engine allocates a cell for every place up to the farthest one."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise too_large(source, MAX_FILE_BYTES, "bytes once unpacked")
        for part in archive.infolist():
            with archive.open(part) as xml:
                cells = _area(_EXTENT.findall(xml.read(4096)))
            if cells > MAX_SHEET_CELLS and part.file_size < _SCANNED_BYTES:
                cells = _area(_FILLED.findall(archive.read(part)))  # formatting alone is harmless
            if cells > MAX_SHEET_CELLS:
                raise InputError(
                    f"{source}: a sheet spans {cells:,} cells, and the limit is "
                    f"{MAX_SHEET_CELLS:,}. Delete the unused rows and columns, or save it as CSV."
                )


def _area(places: list[tuple[bytes, bytes]]) -> int:
    """Count the cells from A1 to the farthest column and row among these."""
    width = max(map(_column_number, {letters for letters, _ in places}), default=0)
    return width * max((int(row) for _, row in places), default=0)


def _column_number(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))))
