"""Columns that name things: groups, labels, objects and states."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from grpcls.core.arrays import GAP, Array
from grpcls.core.errors import listed
from grpcls.core.limits import MAX_CLASSES
from grpcls.tables.layout import Layout, items
from grpcls.tables.sheet import Sheet, as_text, normalized, quoted, trimmed

_VISIBLE = "[!-~]*"
_ONE_CASE = "[-_0-9a-z]*|[-_0-9A-Z]*"
"""Names so spelled cannot differ only in case or a final stop."""


class Coded(NamedTuple):
    """Distinct names in order of first appearance, and each row's index into them or ``GAP``."""

    codes: Array
    names: pl.Series

    def renamed(self, names: pl.Series) -> "Coded":
        """Give each name a new one. Equal names merge, and null marks a gap."""
        if not names.has_nulls() and names.equals(self.names):
            return self
        merged = code(names)
        return Coded(np.append(merged.codes, GAP)[self.codes], merged.names)

    def first_rows(self) -> Array:
        """Return the row in which each name first appears."""
        changes = np.flatnonzero(np.append(True, self.codes[1:] > self.codes[:-1]))
        return changes[np.diff(np.maximum.accumulate(self.codes[changes]), prepend=GAP) > 0]


def code(column: pl.Series) -> Coded:
    """Code a column's values exactly as they are. A run of equal values is looked up once."""
    heads = np.append(True, column[1:].ne_missing(column[:-1]).to_numpy())
    if 2 * np.count_nonzero(heads) > len(column):  # the runs are too short to pay
        return _coded(as_text(column))
    codes, names = _coded(as_text(column.filter(pl.Series(heads))))
    return Coded(np.repeat(codes, np.diff(np.flatnonzero(heads), append=len(column))), names)


def _coded(text: pl.Series) -> Coded:
    names = text.drop_nulls().unique(maintain_order=True)
    if len(names) == len(text):
        return Coded(np.arange(len(names)), names)
    codes = text.cast(pl.Enum(names)).to_physical().cast(pl.Int64).fill_null(GAP)
    return Coded(codes.to_numpy(writable=True), names)


def code_names(column: pl.Series) -> Coded:
    """Code names as they look: without padding, and however their accents are stored."""
    coded = code(column)
    if _all_spelled(coded.names, _VISIBLE) and (coded.names != "").all():
        return coded
    return coded.renamed(normalized(trimmed(coded.names)))


def _all_spelled(names: pl.Series, pattern: str) -> bool:
    """Match names as one text, which is several times quicker than one by one."""
    return re.fullmatch(pattern, names.str.join().item()) is not None


def whole_table(sheet: Sheet) -> Coded:
    """Return the one group of a table that has no group column."""
    return Coded(np.zeros(len(sheet), dtype=np.int64), pl.Series(["all"]))


def required_names(sheet: Sheet, column: str, what: str) -> Coded:
    """Code a column in which every row names something, or the first row of each block does."""
    coded = code_names(sheet[column])
    if coded.codes[row := coded.codes.argmin()] == GAP:
        named = coded.codes != GAP
        blocks = np.count_nonzero(named[:-1] & ~named[1:])
        if named[0] and blocks > 1 and named.sum() == len(coded.names) < 2 * blocks:
            sheet.note(f"took each empty cell of {quoted(column)} for the {what} above it.")
            return Coded(np.maximum.accumulate(coded.codes), coded.names)
        raise sheet.fault(
            f"the cell in column {quoted(column)} is empty. Name the {what} in every row, "
            "or delete the row if it holds no data.",
            row,
        )
    return coded


def read_groups(sheet: Sheet, column: str, layout: Layout) -> Coded:
    """Code each row's group, picked out of its id if there is a pattern."""
    groups = required_names(sheet, column, "group")
    if layout.group_pattern is not None:
        pattern, names = re.compile(layout.group_pattern), []
        for at, name in enumerate(groups.names.to_list()):
            match = pattern.search(name)
            names.append(match and ("_".join(filter(None, match.groups())) or match[0]))
            if not names[-1]:
                message = f"--group-pattern finds no group in {quoted(name)}. Change either."
                raise sheet.fault(message, groups.first_rows()[at])
        groups = groups.renamed(pl.Series(names, dtype=pl.String))
    note_lookalikes(sheet, groups.names, "groups")
    return groups


def read_labels(sheet: Sheet, column: str, layout: Layout) -> Coded:
    """Code each row's label, with a gap where it is empty."""
    tries = [sheet[column].head(10 * MAX_CLASSES), sheet[column]]
    if tries[0].n_unique() <= MAX_CLASSES:  # else the first rows alone may show the excess at once
        del tries[0]
    for cells in tries:
        labels = code_names(cells)
        if missing := items(layout.missing):
            labels = labels.renamed(labels.names.set(labels.names.is_in(missing), None))
        if len(labels.names) > MAX_CLASSES:
            raise sheet.fault(
                f"column {quoted(column)} has too many different labels: the limit is "
                f"{MAX_CLASSES:,} classes. If another column holds the classes, pass --label."
            )
    note_lookalikes(sheet, labels.names, "classes")
    for name in (name for name in labels.names if name in ("NA", "N/A", "NaN", "nan", "?", "-")):
        sheet.note(
            f"the label {quoted(name)} is taken as a class. If it marks groups to classify, "
            f"pass --missing '{name}'."
        )
    return labels


def label_groups(sheet: Sheet, groups: Coded, labels: Coded) -> Coded:
    """Code each group's one label. It need not be repeated in every row."""
    chosen = labels.codes[groups.first_rows()]
    if not np.array_equal(chosen[groups.codes], labels.codes):
        rows = np.flatnonzero(labels.codes != GAP)
        owners, firsts = np.unique(groups.codes[rows], return_index=True)
        chosen[owners] = labels.codes[rows[firsts]]
        for row in rows[labels.codes[rows] != chosen[groups.codes[rows]]][:1]:
            group = int(groups.codes[row])
            raise sheet.fault(
                f"group {quoted(groups.names[group])} has the label "
                f"{quoted(labels.names[int(labels.codes[row])])} here and "
                f"{quoted(labels.names[int(chosen[group])])} above. A group has one class: "
                "correct the label, or give these rows a group name of their own.",
                row,
            )
        partly = np.unique(groups.codes[chosen[groups.codes] != labels.codes])
        sheet.note(
            f"the label of {listed(groups.names.gather(partly), 3)} is empty in some rows, which "
            "take the label of the others. Rows to classify need a group name of their own."
        )
    return Coded(chosen, labels.names)


def note_lookalikes(sheet: Sheet, names: pl.Series, what: str) -> None:
    """Point out names that differ only in case or a final stop. They stay apart."""
    if _all_spelled(names, _ONE_CASE):
        return
    bare = normalized(names, "NFKC").str.to_lowercase().str.strip_chars_end(".")
    if not bare.equals(names) and bare.n_unique() < len(names):
        twins = names.filter(bare == bare.filter(bare.is_duplicated())[0])
        sheet.note(f"{listed(twins)} are taken as different {what}.")


def arrangement(*keys: Array | None) -> Array | None:
    """Return the stable order of rows by the keys, or None if they have it already."""
    given = [key for key in keys if key is not None]
    if all((key[1:] >= key[:-1]).all() for key in given):
        return None
    frame = pl.DataFrame({str(at): key for at, key in enumerate(given)})
    return frame.select(pl.arg_sort_by(frame.columns, maintain_order=True)).to_series().to_numpy()
