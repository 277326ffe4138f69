"""Delimited text walked record by record: slow, but it knows the line of every fault."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from grpcls.core.errors import InputError
from grpcls.tables.header import is_remark, used_width

_BLOCK_BYTES = 2**19


@dataclass(frozen=True)
class Records:
    """UTF-8 text with a known separator. A record is a line, unless a quoted cell spans several."""

    source: str
    data: bytes
    separator: str

    def walk(self, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Yield the line on which each record starts, and its cells."""
        csv.field_size_limit(2**31 - 1)  # one cell may hold a whole sequence
        lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(self.data), "utf-8-sig", newline="")
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"{self.source}, line {line}: a quote opens a cell and does not close at its end. "
                'Remove the quote or close it; inside quotes, write a quote as "".'
            ) from None

    def count(self, character: str) -> int:
        """Count an ASCII character, a block at a time, which is quicker than ``bytes.count``."""
        codes = np.frombuffer(self.data, np.uint8)
        blocks = np.array_split(codes, 1 + len(codes) // _BLOCK_BYTES)
        return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)

    def line_of(self, record: int) -> int:
        """Return the line on which a record starts, or 0 if the text ends before it."""
        return next((line for line, _ in islice(self.walk(), record, None)), 0)

    def locate(self, record: int) -> str:
        return f"{self.source}, line {self.line_of(record)}"

    def checked(self, first: int, least: int, width: int) -> Iterator[list[str]]:
        """Yield ``width`` cells of each record from ``first`` on, which must have ``least``.

        A remark passes if no row follows it.
        """
        fault = None
        for line, cells in islice(self.walk(strict=True), first, None):
            if len(cells) != width or fault:
                used = used_width(cells)
                if used > width or (used and len(cells) < least):
                    fault = fault or self._misfit(line, len(cells), width)
                if fault and used and (used > 1 or width < 3 or not is_remark(cells[0])):
                    raise fault
                cells = cells[:width] + [""] * (width - len(cells))
            yield cells

    def _misfit(self, line: int, count: int, width: int) -> InputError:
        if count < width:
            cure = "Add the rest, even if empty, or delete the line."
        elif self.separator == ",":
            cure = "Remove the extra ones. If they come from decimal commas, separate cells by ;"
        else:
            cure = "Remove the extra ones, or put quotes around a cell that holds the separator."
        return InputError(
            f"{self.source}, line {line}: the table has {width} columns and this row has {count}. "
            + cure
        )
