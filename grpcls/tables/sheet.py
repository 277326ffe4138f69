"""A table between its file and its meaning: named columns that know where each row came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self, SupportsIndex

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.tables.names import Columns, fold


@dataclass(frozen=True)
class Expected:
    """What a reader knows of a table before it is opened."""

    text: tuple[str, ...] = ()
    """Columns that hold names, so that ``007`` must stay as typed."""
    others: tuple[str, ...] = ()
    """Further columns by which the header is recognised."""
    label: str | None = None
    """The column that a row may leave off its end."""
    lone: str | None = None
    """The column that takes the names of files with one column each, if not the group's."""
    all_text: bool = False
    """Every column is kept as typed."""
    ragged: bool = False
    """A row may stop short anywhere."""
    bare: bool = False
    """The table has no header."""

    @cached_property
    def _text(self) -> frozenset[str]:
        return frozenset(map(fold, self.text))

    def is_key(self, name: str) -> bool:
        return fold(name) in self._text

    def is_text(self, name: str) -> bool:
        return self.all_text or self.is_key(name)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns of equal length, with null for an empty cell."""

    source: str
    """What to call the table in a message."""
    columns: dict[str, pl.Series]
    locate: Callable[[int], str]
    """Says where a row is in its file. It may be slow, since only faults are located."""
    decimal: str | None = "."
    """The decimal mark that the kind of file suggests, if it suggests one."""
    european: bool = False
    """The file is of a kind that is written where a point parts thousands."""
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> pl.Series:
        return self.columns[name]

    @cached_property
    def names(self) -> Columns:
        return Columns(self.source, self.columns)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.source}: {text}")

    def fault(self, message: str, row: SupportsIndex | None = None) -> InputError:
        """Build the error for a fault in the table, or in one of its rows."""
        return InputError(f"{self.source if row is None else self.locate(int(row))}: {message}")

    def without(self, dropped: Array | list[int]) -> Self:
        """Drop some rows. The others are still located in the file."""
        if not len(dropped):
            return self
        mask = np.ones(len(self), dtype=bool)
        mask[dropped] = False
        rows, locate = np.flatnonzero(mask), self.locate
        kept = side_by_side(self.columns.values()).filter(pl.Series(mask))
        columns = dict(zip(self.columns, kept, strict=True))
        return replace(self, columns=columns, locate=lambda row: locate(int(rows[row])))


def too_large(source: str, limit: int, what: str) -> InputError:
    return InputError(
        f"{source}: the table has more than {limit:,} {what}, which is the limit. "
        "Split it into several files."
    )


def stacked(columns: Iterable[pl.Series]) -> pl.Series:
    """Join columns end to end, so that a wide table costs no more calls than a narrow one."""
    return pl.concat([column.alias("cells") for column in columns], rechunk=True)


def side_by_side(columns: Iterable[pl.Series]) -> pl.DataFrame:
    """Build a frame without the user's names, some of which Polars would take for patterns."""
    return pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)])


def as_floats(columns: Iterable[pl.Series]) -> pl.DataFrame:
    """Build a frame of floats, with null for whatever is no number."""
    return side_by_side(
        column if column.dtype == pl.Float64 else column.cast(pl.Float64, strict=False)
        for column in columns
    )


def as_text(column: pl.Series) -> pl.Series:
    """Spell a column out. A whole number has no decimals, even in a column of floats."""
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.dt.to_string() if column.dtype == pl.Duration else column.cast(pl.String)


def is_whole(column: pl.Series) -> bool:
    """Tell whether a column has no fractions."""
    return not column.dtype.is_float() or (column.floor() == column).all()  # here, NaN equals NaN


def trimmed(cells: pl.Series) -> pl.Series:
    """Strip the padding from text, and make blank cells null."""
    return cells.str.strip_chars(" \t\r\n\0\xa0\u200b\ufeff").replace("", None)


def normalized(cells: pl.Series, form: Literal["NFC", "NFKC"] = "NFC") -> pl.Series:
    """Put text in a normal form of Unicode. ASCII is in all of them, and is quick to tell."""
    is_ascii = cells.str.len_bytes().equals(cells.str.len_chars())
    return cells if is_ascii else cells.str.normalize(form)


def quoted(cell: object) -> str:
    """Show a cell in a message."""
    text = str(cell).strip().replace("\n", "\\n")
    return f'"{text[:40]}..."' if len(text) > 40 else f'"{text}"'
