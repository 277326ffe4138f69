"""Text as numbers: the levels of a category or the states of a sequence."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.limits import MAX_STATES
from grpcls.tables.keys import code, note_lookalikes
from grpcls.tables.layout import Layout, items
from grpcls.tables.names import natural_key
from grpcls.tables.numbers import MISSING_WORDS, is_number
from grpcls.tables.sheet import Sheet, normalized, quoted, trimmed

_FLOAT = re.compile(r"-?\d(\.00|(\.\d+)?[eE]\+0\d)")


def read_levels(
    sheet: Sheet, name: str, cells: pl.Series, layout: Layout, known: Sequence[str] = ()
) -> tuple[Feature, Array]:
    """Return a text feature and each cell's level as a float, NaN where it is missing.

    The levels are the ``known`` ones, then the others in natural order.
    """
    coded = code(cells)
    if len(coded.names) + len(known) > MAX_STATES:
        _check_count(sheet, name, trimmed(coded.names).append(pl.Series(known, dtype=pl.String)))
    spellings = _spellings(coded.names, layout)
    new = {level for level in spellings if level is not None}.difference(known)
    levels = (*known, *sorted(new, key=_level_key))
    words = [level for level in levels if len(level) > 1]
    note_lookalikes(sheet, pl.Series(words, dtype=pl.String), f"values of {quoted(name)}")
    places: dict[str | None, int] = {level: at for at, level in enumerate(levels)}
    table = np.array([*(places.get(level, np.nan) for level in spellings), np.nan])
    return Feature(name, levels), table[coded.codes]


def _spellings(names: pl.Series, layout: Layout) -> list[str | None]:
    """Return the level that each distinct cell stands for, or None if it is missing."""
    missing = items(layout.missing)
    levels = [None if cell in missing else cell for cell in normalized(trimmed(names))]
    words = [level for level in levels if level and level.lower() not in MISSING_WORDS]
    if all(map(is_number, words)):  # numerals, which a program may write as 1.0 and NA
        kept = set(words)
        return [_plain(level) if level in kept and level else None for level in levels]
    if names.str.len_chars().max() == 1:  # characters, of which the space is one
        return [" " if cell == " " else level for cell, level in zip(names, levels, strict=True)]
    return levels


def _plain(numeral: str) -> str:
    """Spell a whole number as it was before a program wrote it as a float."""
    is_whole = _FLOAT.fullmatch(numeral) and float(numeral).is_integer()
    return str(int(float(numeral))) if is_whole else numeral.removesuffix(".0")


def _level_key(level: str) -> tuple[float, object, str]:
    whole = level.removeprefix("-").isdecimal()
    return (float(level) if whole else np.inf), natural_key(level), level


def _check_count(sheet: Sheet, name: str, levels: pl.Series) -> None:
    if (count := levels.drop_nulls().n_unique()) > MAX_STATES:
        raise sheet.fault(
            f"column {quoted(name)} has {count:,} different values, and the limit is "
            f"{MAX_STATES:,} states or categories. Merge some, or choose other columns with "
            "--features or --sequence."
        )
