"""Decide which of a table's unclaimed columns are features, and say what became of the rest."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.errors import listed
from grpcls.core.limits import MAX_FEATURES
from grpcls.tables import suspects
from grpcls.tables.layout import Layout, items
from grpcls.tables.names import is_unnamed
from grpcls.tables.numbers import is_mostly_numbers, stray_word
from grpcls.tables.order import is_dated
from grpcls.tables.sheet import Sheet, as_floats, is_whole, quoted, trimmed

_MOST_CATEGORIES = 50
_SAMPLE_ROWS = 2_000
_DATED_ROWS = 100

# Why a column is left out. The first reasons give way if nothing else is left.
_FREE_TEXT = "text that seldom repeats"
_COUNTER = "a time or a counter"
_CONSTANT = "the same text in every row"
_ID = "an id"
_REMARK = "remarks"
_DATE = "dates or times"
_UNNAMED = "no name"
_EMPTY = "no values"


def unclaimed(
    sheet: Sheet, layout: Layout, keys: Collection[str | None], strict: bool = True
) -> list[str]:
    """Return the columns that are neither keys nor ignored.

    Unless ``strict``, an ignored column may be absent, since the option also serves another table.
    """
    ignored = {*sheet.names.select(layout.ignore, strict), *keys}
    for item in () if strict else items(layout.ignore):
        if not sheet.names.select([item], strict):
            sheet.note(f"there is no column {quoted(item)} to ignore.")
    return [name for name in sheet.columns if name not in ignored]


def check_count(sheet: Sheet, names: Sequence[str]) -> None:
    if len(names) > MAX_FEATURES:
        raise sheet.fault(
            f"the table has {len(names):,} features, and the limit is {MAX_FEATURES:,}. "
            "Choose some with --features."
        )
    if not names:
        raise sheet.fault(
            f"none of the columns {listed(sheet.columns)} is left as a feature. Add the "
            "measurements, or name them with --features."
        )


@dataclass(frozen=True, eq=False)
class Chooser:
    """Picks the features of a table whose rows belong to ``groups``."""

    sheet: Sheet
    layout: Layout
    groups: Array
    states: bool = False
    """Numerals may be states, so a word among them is no fault."""

    def choose(self, free: list[str]) -> list[str]:
        """Return the columns that ``--features`` names, or else those that hold measurements."""
        if self.layout.features is not None:
            allowed = set(free)
            names = [n for n in self.sheet.names.select(self.layout.features) if n in allowed]
            for name in filter(lambda name: is_dated(self.sheet[name]), names):
                raise self.sheet.fault(
                    f"column {quoted(name)} holds dates or times, which cannot be a feature. "
                    "Leave it out of --features, or pass it as --order."
                )
        else:
            names = self._sift(free)
        return names

    def _sift(self, free: list[str]) -> list[str]:
        wanted = set(self.sheet.names.select(self.layout.categorical))
        reasons = {name: None if name in wanted else self._reason(name) for name in free}
        counted = self._counters(
            [name for name in free if not reasons[name] and name not in wanted]
        )
        reasons |= dict.fromkeys(counted, _COUNTER)
        for weak in (_FREE_TEXT, _COUNTER, _CONSTANT):
            last = [name for name in free if reasons[name] == weak]
            if all(reasons.values()):
                unsuspected = [name for name in last if not _sounds_like_clock(name)]
                reasons |= dict.fromkeys(unsuspected or last[-1:])
        left_out = defaultdict(list)
        for name, reason in reasons.items():
            left_out[reason].append(name)
        names = left_out.pop(None, [])
        if left_out:
            parts = "; ".join(f"{listed(names)} ({reason})" for reason, names in left_out.items())
            self.sheet.note(f"left out {parts}. --features and --ignore decide otherwise.")
        if len(names) > 1 and (doubtful := [n for n in names if self._may_be_clock(n)]):
            self.sheet.note(
                f"used {listed(doubtful)} as a feature. If it is a time or a counter, "
                "pass --ignore."
            )
        return names

    def _reason(self, name: str) -> str | None:
        """Say why a column is no feature, judging by its name and by the kind of its values."""
        column = self.sheet[name]
        if column.null_count() == len(column):
            return _EMPTY
        if is_unnamed(name):
            if column.dtype.is_numeric() and name != next(iter(self.sheet.columns)):
                raise self.sheet.fault(
                    f"{name[1:-1]} has numbers and no name. Name it in the header, or pass "
                    f"--ignore '{name}'."
                )
            return _UNNAMED
        if is_dated(column):
            return _DATE
        if suspects.is_id(name, column):
            return _ID
        if suspects.is_named_clock(name) or self._numbers_the_rows(name):
            return _COUNTER
        return self._text_reason(name) if column.dtype == pl.String else None

    def _numbers_the_rows(self, name: str) -> bool:
        """However short the table, 1, 2, 3 in its first column beside fractions is no reading."""
        columns, column = self.sheet.columns, self.sheet[name]
        if name != next(iter(columns)) or not column.dtype.is_numeric() or len(column) < 3:
            return False
        counts = np.array_equal(column.to_numpy(), np.arange(len(column)) + 1)
        return counts and not all(map(is_whole, columns.values()))

    def _text_reason(self, name: str) -> str | None:
        column = self.sheet[name]
        values = trimmed(column.unique()).drop_nulls()
        if values.is_empty():
            return _EMPTY
        if values.str.contains("[0-9]").any() and is_mostly_numbers(column, self.layout):
            if self.states:
                return None
            raise stray_word(self.sheet, name, self.layout)
        if suspects.is_named_remark(name):
            return _REMARK
        filled = len(column) - column.null_count()
        if len(values) > _MOST_CATEGORIES or len(values) > max(filled / 2, 3):
            return _FREE_TEXT
        return _CONSTANT if len(values) == 1 and not column.has_nulls() else None

    def _counters(self, names: list[str]) -> list[str]:
        """Find the numeric columns that count rows or time, by the first rows and then by all."""
        for rows in (_SAMPLE_ROWS, len(self.sheet)):
            if not names:
                break
            order = np.argsort(self.groups[:rows], kind="stable")
            values, groups = self._numbers(names, rows), self.groups[order]
            marked = suspects.counters(values, np.zeros_like(groups))
            marked |= suspects.counters(values := values[order], groups)
            marked |= suspects.are_packed_dates(values[:_DATED_ROWS])
            for at, name in enumerate(names):
                hinted = suspects.may_be_clock(name) or suspects.is_unix_time(values[0, at])
                if hinted and not marked[at]:
                    marked[at] = suspects.rises(values[:, at], groups)
            names = [name for name, is_counter in zip(names, marked, strict=True) if is_counter]
        return names

    def _may_be_clock(self, name: str) -> bool:
        """A name that suggests a time, or values that rise from the first row to the last."""
        column = self.sheet[name]
        if not column.dtype.is_numeric():
            return False
        if len(column) > 30 and column[0] is not None and column.is_sorted():
            return column.n_unique() > len(column) / 2
        return suspects.may_be_clock(name) or suspects.is_unix_time(float(column[0] or 0))

    def _numbers(self, names: list[str], rows: int) -> Array:
        return as_floats(self.sheet[name].head(rows) for name in names).to_numpy()


def _sounds_like_clock(name: str) -> bool:
    return suspects.is_named_clock(name) or suspects.may_be_clock(name)
