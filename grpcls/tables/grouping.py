"""Which group each row belongs to, with or without a column that says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from grpcls.core.arrays import GAP, Array
from grpcls.core.ragged import by_appearance
from grpcls.tables.features import unclaimed
from grpcls.tables.keys import (
    Coded,
    arrangement,
    label_groups,
    read_groups,
    read_labels,
    whole_table,
)
from grpcls.tables.layout import Layout
from grpcls.tables.order import is_dated, read_order
from grpcls.tables.sheet import Sheet, quoted
from grpcls.tables.suspects import is_id

Role = Literal["train", "classify", "both"]


@dataclass(frozen=True, eq=False)
class Grouping:
    """The group, label and order columns of a table."""

    sheet: Sheet
    layout: Layout
    role: Role
    trained: Sequence[str] = ()
    """The features of the training data, if this table is classified by them."""

    @cached_property
    def label_column(self) -> str | None:
        if self.role == "classify":
            return self.sheet.names.get(self.layout.label or "label")
        return self.sheet.names.key(self.layout.label, "label")

    @cached_property
    def group_column(self) -> str | None:
        sheet, given = self.sheet, self.layout.group
        if self.trained and set(sheet.columns) <= set(map(sheet.names.get, self.trained)):
            return None  # the options describe the training data
        if given is None and self.layout.group_pattern is not None and not sheet.names.get("group"):
            ids = [name for name, column in sheet.columns.items() if is_id(name, column)]
            if len(ids) != 1:
                raise sheet.fault("--group-pattern needs a column of ids. Name it with --group.")
            return ids[0]
        return sheet.names.key(given, "group")

    @cached_property
    def order_column(self) -> str | None:
        return None if self.layout.order is None else self.sheet.names.find(self.layout.order)

    @cached_property
    def free(self) -> list[str]:
        """The columns that may be features."""
        keys = (self.group_column, self.label_column, self.order_column)
        return unclaimed(self.sheet, self.layout, keys, strict=self.role == "both")

    @cached_property
    def named(self) -> Coded | None:
        """The groups that the table itself names."""
        column = self.group_column
        return None if column is None else read_groups(self.sheet, column, self.layout)

    @cached_property
    def labels(self) -> Coded:
        if self.label_column is None:
            return Coded(np.full(len(self.sheet), GAP), pl.Series(dtype=pl.String))
        return read_labels(self.sheet, self.label_column, self.layout)

    @property
    def one_row_each(self) -> bool:
        """Whether the table names its groups, and no two rows share one."""
        return self.named is not None and len(self.named.names) == len(self.sheet)

    def by_row(self, features: Sequence[str]) -> Coded:
        """Return the groups where a row holds many observations. Unnamed, each row is one."""
        if self.named:
            return self.named
        ids = [name for name in self.free if name not in features and is_id(name, self.sheet[name])]
        if len(ids) == 1 and self.sheet[ids[0]].is_unique().all():
            return read_groups(self.sheet, ids[0], self.layout)
        self._refuse_ids(features)
        rows = np.arange(len(self.sheet))
        return Coded(rows, pl.Series(rows + 1).cast(pl.String))

    def by_class(self, features: Sequence[str]) -> Coded:
        """Return the groups where a row is one observation. Unnamed, each class is one."""
        if self.named:
            return self.named
        self._refuse_ids(features)
        if self.role == "classify" or self.labels.names.is_empty():
            self.sheet.note("there is no group column, so all rows are one group.")
            return whole_table(self.sheet)
        self.sheet.note("there is no group column, so each class is one sample.")
        firsts, codes = by_appearance(self.labels.codes)
        names = pl.Series([*self.labels.names, "unlabelled"])
        return Coded(codes, names.gather(self.labels.codes[firsts]))

    def order(self, groups: Coded) -> Array | None:
        """Return the rows by group and then by time, or None if they stand so already."""
        column = self.order_column
        times = None if column is None else read_order(self.sheet, column, self.layout)
        return arrangement(groups.codes, times)

    def labels_of(self, groups: Coded) -> tuple[tuple[str, ...], Array]:
        """Return the classes in alphabetical order, and each group's index into them or ``GAP``."""
        if self.named is None and self.role == "classify":
            return (), np.full(len(groups.names), GAP)
        codes, names = label_groups(self.sheet, groups, self.labels)
        ranks = names.rank("ordinal").cast(pl.Int64).to_numpy() - 1
        return tuple(names.sort()), np.append(ranks, GAP)[codes]

    def _refuse_ids(self, features: Sequence[str]) -> None:
        """Refuse to make up groups while a column may hold the true ones."""
        layout = self.layout
        certain = self.trained or layout.features or layout.sequence or len(features) == 1
        chosen = {
            *(features if certain else ()),
            *self.sheet.names.select(layout.categorical, strict=False),
        }
        for name in self.free:
            column = self.sheet[name]
            if name not in chosen and (is_id(name, column) or self._names_groups(column)):
                raise self.sheet.fault(
                    f'there is no column "group", and {quoted(name)} looks like an id. Pass '
                    f"--group '{name}' if it names the groups, with --group-pattern if it only "
                    f"contains them, or else --ignore '{name}'."
                )

    def _names_groups(self, column: pl.Series) -> bool:
        """Whether text repeats, is never empty, and divides each class into parts of its own."""
        if column.dtype != pl.String or column.has_nulls() or is_dated(column):
            return False
        if not 1 < (count := column.n_unique()) <= len(column) / 2:
            return False
        if self.labels.names.is_empty():
            return bool(self.trained) or column.rle_id().max() == count - 1
        return pl.DataFrame({"text": column, "label": self.labels.codes}).n_unique() == count
