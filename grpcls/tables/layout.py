"""What a user can say about a table: which column is what, and how the file is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

from grpcls.core.errors import InputError, unknown

Source: TypeAlias = str | PathLike[str] | Sequence[str | PathLike[str]] | Any
"""A path, ``-`` for standard input, a folder, several paths, or a pandas or Polars frame."""

Names: TypeAlias = str | Sequence[str] | None
"""A list, or its items joined by commas."""

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_STATE_UNITS = ("cell", "word", "character")


@dataclass(frozen=True)
class Layout:
    """The reading options. Each is found from the table when it is not given.

    Column names match whatever their case and padding, and ``_`` matches a space.

    Attributes
    ----------
    group, label
        The columns that name each row's group and its class.
    group_pattern
        A regular expression that picks the group out of an id or a file's name.
    features, ignore, categorical
        The columns to use, to leave out, and to read as categories: a list, or names joined by
        commas. ``*`` stands for any text and ``first:last`` for a run of columns.
    order
        The column of numbers, times or dates that orders the rows of a group.
    sequence
        The column of states, or the run of columns that holds one sequence in each row.
    state_unit
        Whether a state is a whole ``cell``, or each ``word`` or ``character`` in it.
    object, round
        The columns that name the object and the round of a reading, for homogeneity tests.
    missing
        Further words that mark a missing value, such as ``-999``.
    header
        The names of the columns, for a file that starts with its values.
    separator, decimal, encoding, sheet, date_format
        How the file is written.
    """

    group: str | None = None
    label: str | None = None
    group_pattern: str | None = None
    features: Names = None
    ignore: Names = None
    categorical: Names = None
    order: str | None = None
    sequence: Names = None
    state_unit: str | None = None
    object: str | None = None
    round: str | None = None
    missing: Names = None
    header: Names = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    date_format: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f'"{self.decimal}" is no decimal mark. Use . or ,', "--decimal")
        if self.state_unit is not None and self.state_unit not in _STATE_UNITS:
            raise unknown("state unit", self.state_unit, _STATE_UNITS)
        if self.delimiter is not None and not re.fullmatch(r"[\t !#-~]", self.delimiter):
            message = f'"{self.separator}" cannot separate cells. Use one character, tab or space.'
            raise InputError(message, "--separator")
        try:
            re.compile(self.group_pattern or "")
        except re.error as error:
            message = f"{error}. Give a regular expression, such as '(.+)_\\d+'."
            raise InputError(message, "--group-pattern") from None

    @property
    def delimiter(self) -> str | None:
        """The separator as a character."""
        return self.separator and _SEPARATORS.get(self.separator, self.separator)


def items(names: Names) -> list[str]:
    """Return the items of an option that takes several."""
    if names is None:
        return []
    parts = str(names).split(",") if isinstance(names, str | int | float) else names
    return [item for part in parts if (item := str(part).strip())]
