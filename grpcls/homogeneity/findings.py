"""What was found in a batch of groups, and the table that gathers it for a whole file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import listed
from grpcls.core.readings import Readings
from grpcls.core.table import Cell, Table
from grpcls.homogeneity.batches import Batch
from grpcls.homogeneity.splitting import Partition


class Columns(NamedTuple):
    """The part of a table that one batch fills."""

    rows: Array
    values: dict[str, Array]
    groups: Array
    notes: Array


@dataclass
class Findings:
    """Named columns for a batch's groups and for its objects. NaN and None are blanks."""

    batch: Batch
    names: Array
    """``(groups, objects)``: the objects' names."""
    partition: Partition
    on: Array
    """``(groups,)``: whether the partition's values are the ``level`` or the ``spread``."""
    notes: Array
    """``(groups,)``: why an answer is missing, or nothing."""
    of_groups: dict[str, Array] = field(default_factory=dict)
    of_objects: dict[str, Array] = field(default_factory=dict)

    def add(self, columns: dict[str, Array], where: Array | bool = True) -> None:
        """Add columns of either kind, leaving blank the groups outside ``where``."""
        for name, values in columns.items():
            kind = self.of_groups if values.ndim == 1 else self.of_objects
            kind[name] = np.where(where, values.T, np.array(None)).T

    def mark(self, name: str, marks: Array, where: Array | bool = True) -> None:
        """Add a column of marked objects, which for a group lists their names."""
        lists = np.full(len(marks), None)
        for group in np.flatnonzero(marks.any(axis=-1)):
            lists[group] = ", ".join(self.names[group, marks[group]])
        self.add({name: marks}, where)
        self.add({name: lists}, where)

    def note(self, groups: Array, text: str) -> None:
        earlier = self.notes[groups]
        self.notes[groups] = np.where(earlier == "", text, earlier + f"; {text}")

    def columns(self, per_object: bool) -> Columns:
        """Return what the table needs, without the readings."""
        if per_object:
            return Columns(self.batch.objects, self.of_objects, self.batch.groups, self.notes)
        return Columns(self.batch.groups, self.of_groups, self.batch.groups, self.notes)


def tabulate(table: Readings, parts: Iterable[Columns], per_object: bool) -> Table:
    """Gather batches into one row for each group, or for each object, in the table's order."""
    rows = len(table.object_names if per_object else table.names)
    columns: dict[str, Array] = defaultdict(lambda: np.full(rows, None))
    notes = np.full(len(table.names), "", dtype=object)
    for part in parts:
        for name, values in part.values.items():
            columns[name][part.rows] = values
        notes[part.groups] = part.notes
    names = np.array(table.names, dtype=object)
    keys = {"group": names}
    if per_object:
        keys = {"group": names.repeat(table.counts), "object": np.array(table.object_names, object)}
    else:
        columns["note"] = np.where(notes == "", np.array(None), notes)
    cells = {name: _cells(values) for name, values in (keys | columns).items()}
    return Table(cells, notes=tuple(_summarised(names, notes)))


def _cells(column: Array) -> list[Cell]:
    values: list[Any] = column.tolist()
    return [value if value == value else None for value in values]  # NaN alone differs from itself


def _summarised(names: Array, notes: Array) -> list[str]:
    """Say each note once, with the groups that it is about."""
    groups = defaultdict(list)
    for index in np.flatnonzero(notes != ""):
        groups[notes[index]].append(names[index])
    return [
        f"Group{'s' * (len(named) > 1)} {listed(named, 3)}: {note}."
        for note, named in groups.items()
    ]
