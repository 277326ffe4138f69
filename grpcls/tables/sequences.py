"""State sequences, written down the rows, inside one cell or across columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.errors import listed
from grpcls.core.ragged import spans, starts_of
from grpcls.tables.layout import Layout
from grpcls.tables.names import fold
from grpcls.tables.sheet import Sheet, as_text, normalized, quoted, stacked, trimmed

STATE_NAMES = ("state", "sequence")

_MARKS = r"\s*(?:->|→|[,;|>])\s*"
_DASHED = r"^\w+(?:-\w+)*$"
_DECIMAL = r"^-?\d+\.\d+(?:[eE][-+]?\d+)?$"
_MOST_WORDS = 100
_SAMPLE = 1_000


class Spread(NamedTuple):
    """Whole sequences, one from each row of a table, laid end to end."""

    cells: pl.Series
    lengths: Array


def spread_columns(sheet: Sheet, names: list[str]) -> Spread:
    """Read each row across the columns, up to its last state."""
    sheet.note(f"read each row of {listed(names, 3)} as one sequence.")
    cells = stacked(as_text(sheet[name]) for name in names)
    filled = trimmed(cells).is_not_null().to_numpy().reshape(len(names), -1).T
    used = np.logical_or.accumulate(filled[:, ::-1], axis=1)[:, ::-1]
    used[:, 0] = True
    rows, places = np.nonzero(used)
    return Spread(cells.gather(places * len(sheet) + rows), used.sum(axis=1))


def spread_cells(
    sheet: Sheet, name: str, layout: Layout, one_row_each: bool, known: Sequence[str]
) -> Spread | None:
    """Split each cell into its states. Return None if a cell is one state."""
    cells = as_text(sheet[name])
    unit = layout.state_unit or _unit(name, cells, one_row_each, known)
    if unit == "cell":
        return None
    if layout.state_unit is None:
        sheet.note(
            f"read each cell of {quoted(name)} as a sequence of {unit}s. --state-unit decides "
            "otherwise."
        )
    cells = trimmed(cells).fill_null("")
    lists = _words(cells) if unit == "word" else normalized(cells).str.split("")
    return Spread(lists.explode(empty_as_null=True), np.maximum(lists.list.len().to_numpy(), 1))


def join_spread(spread: Spread, groups: Array, order: Array | None) -> tuple[Array, Array]:
    """Return the index of each state in group order, and its group.

    Two sequences of one group are parted by the index -1, since neither continues the other.
    """
    lengths = spread.lengths.astype(np.int64)
    starts = starts_of(lengths)
    if order is not None:
        lengths, starts, groups = lengths[order], starts[order], groups[order]
    parted = np.append(groups[1:] == groups[:-1], False)
    sizes = lengths + parted
    index = spans(starts, sizes)
    index[np.cumsum(sizes)[parted] - 1] = -1
    return index, np.repeat(groups, sizes)


def _words(cells: pl.Series) -> pl.Series:
    """Split a list such as ``[0, 1]``, ``['a', 'b']``, ``a b``, ``a > b c`` or ``a-b``."""
    cells = cells.str.strip_chars("[]() ")
    filled = cells.filter(cells != "").head(_SAMPLE)
    if filled.str.contains(r"^'.*'$").all():
        cells = cells.str.replace_all("'", "", literal=True)
    if filled.str.contains(_DASHED).all():
        between = "-"
    else:
        between = _MARKS if 2 * filled.str.contains(_MARKS).sum() > len(filled) else r"\s+"
    return cells.str.replace_all(between, "\0").str.split("\0")


def _unit(name: str, cells: pl.Series, one_row_each: bool, known: Sequence[str]) -> str:
    """Tell states from sequences: sequences are long, or all different and one to a group."""
    sample = trimmed(cells.head(_SAMPLE)).drop_nulls()
    lengths = sample.str.len_chars().to_numpy()
    if sample.str.contains(_DECIMAL).all() or lengths.max() == 1 or _mostly(sample, known):
        return "cell"
    varied = sample.n_unique() > len(sample) / 2
    whole = one_row_each and (varied or fold(name) in ("sequence", "seq") or bool(known))
    if not (whole or np.median(lengths) >= (8 if varied else 30)):
        return "cell"
    words = _words(sample.str.head(_SAMPLE)).explode(empty_as_null=True)
    if len(words) == len(sample):
        return "character"
    if known:
        return "word" if _mostly(words, known) else "character"
    brief = words.str.contains(r"^(?:.?|-?\d+)$").all()
    return "word" if brief or words.n_unique() <= min(_MOST_WORDS, len(words) / 2) else "character"


def _mostly(cells: pl.Series, known: Sequence[str]) -> bool:
    return bool(known) and 2 * cells.is_in(list(known)).sum() >= len(cells)
