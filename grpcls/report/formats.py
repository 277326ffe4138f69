"""Tables as CSV and JSON, at full precision."""

import csv
import json
import math
import re
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from grpcls.core.table import Cell, Table

_SIGNS = "-+=@"
_FORMULA = re.compile(rf"\s*[{_SIGNS}]")
_HARMLESS = re.compile(r"\s*([-+](\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?%?|[-+/]+|[=@])\s*")


def to_csv(table: Table, separator: str = ",") -> str:
    """Write a table as CSV. Text that a spreadsheet would run as a formula gets a leading ``'``."""
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=separator)
    writer.writerow(_fields(list(table.columns)))
    writer.writerows(zip(*map(_fields, table.columns.values()), strict=True))
    # Told to end rows with LF itself, csv would leave a CR inside a field unquoted.
    return "\n".join([line.removesuffix("\r\n") for line in lines]) + "\n"


def to_json(value: object) -> str:
    """Write a table as a list with one object per row and line, or write any other value."""
    if not isinstance(value, Table):
        return json.dumps(_plain(value), ensure_ascii=False, indent=2) + "\n"
    columns = zip(_encoded(list(value.columns)), value.columns.values(), strict=True)
    members = ([f"{key}: {cell}" for cell in _encoded(column)] for key, column in columns)
    rows = ("{" + ", ".join(row) + "}" for row in zip(*members, strict=True))
    return "[\n" + ",\n".join(rows) + "\n]\n"


def _encoded(cells: Sequence[Cell]) -> list[str]:
    """Spell cells as JSON in one call. They part at line ends, which none of them holds."""
    text = json.dumps(_plain(cells), ensure_ascii=False, separators=("\n", ":"))
    return text[1:-1].split("\n") if len(cells) else []


def _fields(column: Sequence[Cell]) -> Sequence[Cell]:
    kinds = set(map(type, column))
    text = "".join(map(str, column)) if str in kinds else ""
    needs_care = bool in kinds or any(sign in text for sign in _SIGNS)
    return list(map(_field, column)) if needs_care else column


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
