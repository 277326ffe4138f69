"""CSV and its kin. A regular file costs one typed read; only an irregular one is walked by line."""

import csv
import io
import re
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import polars as pl

from grpcls.core.limits import MAX_FILE_CELLS
from grpcls.tables.dialect import HEAD_BYTES, Head, decoded, read_head
from grpcls.tables.header import given_names, name_columns, skipped_note
from grpcls.tables.layout import Layout
from grpcls.tables.names import fold, is_unnamed
from grpcls.tables.numbers import evident_mark
from grpcls.tables.records import Records
from grpcls.tables.sheet import Expected, Sheet, too_large

_PLAIN_NUMBERS = re.compile(r"(?:[-+]?[0-9.,]*(?:[eE][-+]?[0-9]+)?\n|NA\n)+")
_SAMPLE_ROWS = 50


def read_delimited(source: str, data: bytes, layout: Layout, expected: Expected) -> Sheet:
    """Read text in which each line is a row."""
    data, notes = decoded(source, data, layout.encoding)
    head = read_head(source, data, layout.delimiter, expected)
    records = Records(source, data, head.separator)
    body = _Body(records, head, layout, expected)
    first = body.first
    sheet = Sheet(
        source,
        dict(zip(body.names, body.read(), strict=True)),
        lambda row: records.locate(first + row),
        body.mark,
        european=head.separator == ";",
    )
    for note in notes + skipped_note(head.rows, head.header):
        sheet.note(note)
    return sheet


@dataclass(frozen=True)
class _Body:
    """The records below the header. Each becomes one row, so that a row can be located."""

    records: Records
    head: Head
    layout: Layout
    expected: Expected

    @property
    def first(self) -> int:
        return self.head.header.row + (not self.expected.bare)

    @cached_property
    def names(self) -> list[str]:
        rows, at = list(self.head.rows), self.head.header.row
        if self.expected.bare:
            return given_names(self.layout, max(map(len, rows[at:])), self.records.source)
        shapes = [(row[0], len(row)) for row in self.head.body]
        if shapes and shapes == [(str(row + 1), len(rows[at]) + 1) for row in range(len(shapes))]:
            rows[at] = ["", *rows[at]]  # R numbers the rows and gives that column no header cell
        return name_columns(rows, self.head.header, self.records.locate(at))

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark, if the options, the separator or the first rows tell it."""
        cells = [cell for row in self.head.body[:_SAMPLE_ROWS] for cell in row[:50]]
        if self.layout.decimal or self.head.separator == ",":
            return self.layout.decimal or "."
        return evident_mark(pl.Series(cells, dtype=pl.String))

    @cached_property
    def least(self) -> int:
        """The cells that a row must have."""
        label = fold(self.expected.label)
        needed = (not is_unnamed(name) and fold(name) != label for name in self.names)
        counts = (at + 1 for at, is_needed in enumerate(needed) if is_needed)
        return 0 if self.expected.ragged else max(counts, default=0)

    def read(self) -> pl.DataFrame:
        """Try Polars with numbers typed, then with text alone, then on the text made regular."""
        self._check_size()
        width = len(self.names)
        text: dict[str, pl.DataType] = dict.fromkeys(map(str, range(width)), pl.String())
        checked = self.records.checked(self.first, self.least, width)
        may_have_na = b"N" in self.records.data  # looking for it in each cell slows Polars by 10%
        for numbers in (self._numbers(), {}) if self._is_regular() else ():
            with suppress(pl.exceptions.PolarsError):
                frame = pl.read_csv(
                    self.records.data,
                    has_header=False,
                    skip_lines=self.records.line_of(self.first) - 1,
                    separator=self.records.separator,
                    schema=text | numbers,
                    null_values=dict.fromkeys(numbers if may_have_na else (), "NA") or None,
                    decimal_comma=self.mark == ",",
                )
                if self._may_be_padded(frame):
                    deque(checked, maxlen=0)
                return frame
        regular = io.StringIO()
        csv.writer(regular).writerows(chain([list(text)], checked))
        return pl.read_csv(regular.getvalue().encode(), schema=text)

    def _numbers(self) -> dict[str, pl.DataType]:
        """Type the columns that begin with numbers, unless Polars might guess a decimal mark."""
        doubtful = {".": (), ",": (b".",), None: (b".", b",")}[self.mark]
        if any(mark in self.records.data for mark in doubtful):
            return {}
        rows = [row for row in self.head.body[:_SAMPLE_ROWS] if len(row) == len(self.names)]
        return {
            str(at): pl.Float64()
            for at, cells in enumerate(zip(*rows, strict=True))
            if set(cells) - {"", "NA"}
            and _PLAIN_NUMBERS.fullmatch("\n".join(cells) + "\n")
            and not self.expected.is_text(self.names[at])
        }

    def _is_regular(self) -> bool:
        """Whether Polars cuts the text as the walk does.

        It does not at a lone CR, a space before a quote, a quote that opens the last cell, or
        runs of spaces that stand for one separator.
        """
        data, separator = self.records.data, self.records.separator
        start, end = data[:HEAD_BYTES], data[-99:].rstrip()
        if separator == " " and any(gap in data for gap in (b"  ", b"\t", b"\n ", b" \n", b" \r")):
            return False
        odd = re.search(rb"\r[^\n]", start) or f'{separator} "'.encode() in start
        open_end = end.endswith((b'\n"', f'{separator}"'.encode()))
        return bool(self.head.body) and not odd and not open_end

    def _may_be_padded(self, frame: pl.DataFrame) -> bool:
        """Polars pads a short row in silence. Two cheap signs rule that out without a walk."""
        if not self.least or not (last := frame.to_series(self.least - 1)).has_nulls():
            return False
        suspects = frame.filter(last.is_null())
        if all(column.null_count() == suspects.height for column in suspects):
            return False
        data = self.records.data
        above = sum(max(len(row) - 1, 0) for row in self.head.rows[: self.first])
        blank_end = next((at for at, line in enumerate(data[-99:].splitlines()[::-1]) if line), 0)
        separators = self.records.count(self.records.separator) - above
        return separators != (frame.height - blank_end) * (frame.width - 1)

    def _check_size(self) -> None:
        records, most_rows = self.records, MAX_FILE_CELLS / max(1, len(self.names))
        if len(records.data) > most_rows and records.count("\n") > most_rows:
            raise too_large(records.source, MAX_FILE_CELLS, "cells")
