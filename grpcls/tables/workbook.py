"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from contextlib import suppress

import fastexcel
import polars as pl

from grpcls.core.errors import InputError, inside, unknown
from grpcls.core.limits import MAX_FILE_BYTES, MAX_SHEET_CELLS
from grpcls.tables.header import HEAD_ROWS, Header, find_header, name_columns, skipped_note
from grpcls.tables.layout import Layout
from grpcls.tables.names import fold, stand_in
from grpcls.tables.sheet import Expected, Sheet, quoted, side_by_side, stacked

_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')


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
    except fastexcel.FastExcelError:
        raise InputError(
            f"{source}: this is not a workbook that can be opened. Save it as xlsx or CSV."
        ) from None
    place = f"{source}, sheet {quoted(tab.name)}" if len(book.sheet_names) > 1 else source
    first = tab.header.row + (not expected.bare)
    if expected.bare:
        names = [stand_in(at) for at in range(cells.width)]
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
        self.header: Header = find_header(self.rows, expected)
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
        with inside(source):
            raise unknown("sheet", str(layout.sheet), names)
    return [known[fold(layout.sheet)]]


def _check_size(source: str, data: bytes) -> None:
    """Refuse before the engine allocates a cell for every place up to the farthest one."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise InputError(
                f"{source}: the workbook unpacks to more than {MAX_FILE_BYTES:,} bytes, which is "
                "the limit. Save the sheet as CSV."
            )
        for name in archive.namelist():
            with archive.open(name) as part:
                extent = _EXTENT.search(part.read(4096))
            if extent and _column_number(extent[1]) * int(extent[2]) > MAX_SHEET_CELLS:
                raise InputError(
                    f"{source}: a sheet reaches cell {(extent[1] + extent[2]).decode()}, past the "
                    f"limit of {MAX_SHEET_CELLS:,} cells. Delete the unused rows and columns, or "
                    "save the sheet as CSV."
                )


def _column_number(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))))
