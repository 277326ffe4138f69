"""What a user can say about a table: which column is what, and how the file is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

Source: TypeAlias = str | PathLike[str] | Sequence[str | PathLike[str]] | Any
"""A path, ``-`` for standard input, a folder, several paths, or a pandas or Polars frame."""


@dataclass(frozen=True)
class Layout:
    """The reading options. Each is found from the table when it is not given.

    Column names match whatever their case and surrounding spaces.

    Attributes
    ----------
    group, label
        The columns that name each row's group and its class.
    group_pattern
        A regular expression that picks the group out of an id or a file's name.
    features, ignore
        The columns to use, or to leave out: a list, or names joined by commas. ``*`` stands for
        any text and ``first:last`` for a run of columns.
    order
        The column of numbers, times or dates that orders the rows of a group.
    sequence
        The column of states, or the run of columns that holds one sequence in each row.
    object, round
        The columns that name the object and the round of a reading, for homogeneity tests.
    missing
        Further words that mark a missing value, such as ``-999``.
    separator, decimal, encoding, sheet, date_format
        How the file is written.
    """

    group: str | None = None
    label: str | None = None
    group_pattern: str | None = None
    features: str | Sequence[str] | None = None
    ignore: str | Sequence[str] | None = None
    order: str | None = None
    sequence: str | None = None
    object: str | None = None
    round: str | None = None
    missing: str | Sequence[str] | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    date_format: str | None = None
