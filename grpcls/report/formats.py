"""Tables as CSV and JSON, at full precision."""

import csv
import io
import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from grpcls.core.table import Cell, Table

_FORMULA = re.compile(r"\s*[-+=@]")
_HARMLESS = re.compile(r"\s*([-+](\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?%?|[-+/]+|[=@])\s*")


def to_csv(table: Table, separator: str = ",") -> str:
    """Write a table as CSV. Text that a spreadsheet would run as a formula gets a leading ``'``."""
    text = io.StringIO()
    writer = csv.writer(_Lines(text), delimiter=separator)
    writer.writerow(_fields(list(table.columns)))
    writer.writerows(zip(*map(_fields, table.columns.values()), strict=True))
    return text.getvalue()


def to_json(value: object) -> str:
    """Write a table as a list with one object per row and line, or write any other value."""
    if not isinstance(value, Table):
        return json.dumps(_plain(value), ensure_ascii=False, indent=2) + "\n"
    encode = json.JSONEncoder(ensure_ascii=False).encode
    rows = Table({name: _plain(column) for name, column in value.columns.items()})
    return "[\n" + ",\n".join(map(encode, rows)) + "\n]\n"


class _Lines:
    """Ends rows with LF. Told to do so itself, ``csv`` leaves a CR inside a field unquoted."""

    def __init__(self, text: io.StringIO) -> None:
        self.text = text

    def write(self, row: str) -> None:
        self.text.write(row[:-2] + "\n")


def _fields(column: Sequence[Cell]) -> Sequence[Cell]:
    if {str, bool}.isdisjoint(map(type, column)):
        return column
    return list(map(_field, column))


def _field(value: Cell) -> Cell:
    if isinstance(value, str) and _FORMULA.match(value) and not _HARMLESS.fullmatch(value):
        return f"'{value}"
    return str(value).lower() if isinstance(value, bool) else value


def _plain(value: Any) -> Any:
    """Reduce a value to what JSON can hold: NaN becomes null, and an infinity becomes text."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None if math.isnan(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | Table):
        return list(map(_plain, value))
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)
