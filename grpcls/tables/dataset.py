"""Read a table of observations in labelled groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from grpcls.core.arrays import GAP, Array
from grpcls.core.dataset import Dataset, Feature, Summaries
from grpcls.core.errors import listed
from grpcls.core.ragged import Groups
from grpcls.tables.features import Chooser, check_count, unclaimed
from grpcls.tables.keys import (
    WHOLE_TABLE,
    Coded,
    arrangement,
    label_groups,
    read_groups,
    read_labels,
)
from grpcls.tables.layout import Layout, Source, items
from grpcls.tables.levels import read_levels
from grpcls.tables.names import are_numbered, fold, is_unnamed
from grpcls.tables.order import is_dated, read_order
from grpcls.tables.sequences import STATE_NAMES, Spread, join_spread, spread_cells, spread_columns
from grpcls.tables.sheet import Expected, Sheet, quoted
from grpcls.tables.sources import open_sheet
from grpcls.tables.summaries import SummaryColumns
from grpcls.tables.suspects import is_id
from grpcls.tables.values import read_values

Role = Literal["train", "classify", "both"]

_SEQUENCE_COLUMNS = 8
"""So many numbered text columns are a sequence without being called one."""


def read_dataset(
    source: Source,
    layout: Layout,
    role: Role = "both",
    *,
    states: bool = False,
    like: Sequence[Feature] | None = None,
) -> Dataset:
    """Read and check a table with one row per observation, or per group.

    Parameters
    ----------
    source
        A path, ``-``, a folder or several paths, or a pandas or Polars frame.
    layout
        The reading options.
    role
        What the table is for. To ``train`` it needs a label column. Without a group column,
        each class is one group, and the unlabelled rows are one more; a table to ``classify``
        is then one group.
    states
        Read the lone feature as states even if it holds numbers.
    like
        The features of the training data. The result has these, in this order; a text
        feature keeps its levels, followed by any new ones.

    Returns
    -------
    Dataset
        Its groups are ``Summaries`` if the table holds counts, means and covariances. A missing
        value is NaN, for states too. Labels are returned whatever the role.
    """
    like = tuple(like or ())
    states = states or layout.sequence is not None or layout.state_unit is not None
    if like:
        states = len(like) == 1 and like[0].levels is not None
    label = layout.label or "label"
    expected = Expected(
        text=(
            layout.group or "group",
            label,
            *items(layout.categorical),
            *(feature.name for feature in like if feature.levels is not None),
        ),
        others=(
            *items(layout.features),
            *items(layout.sequence),
            *items(layout.order),
            *(feature.name for feature in like),
            *(STATE_NAMES if states else ()),
        ),
        label=label,
        all_text=states,
        ragged=states,
    )
    return _Reader(open_sheet(source, layout, expected), layout, role, states, like).read()


@dataclass(frozen=True, eq=False)
class _Reader:
    """Gives each column of an open table its part."""

    sheet: Sheet
    layout: Layout
    role: Role
    states: bool
    like: tuple[Feature, ...]

    def read(self) -> Dataset:
        if self.role == "train" and self.label is None:
            raise self.sheet.fault(
                f'there is no column "label" among {listed(self.sheet.columns)}. Name the column '
                "of classes with --label."
            )
        if summary := self._summary_columns():
            wanted = [feature.name for feature in self.like] or summary.features
            features = tuple(map(Feature, wanted))
            return self._dataset(self._row_groups(), features, summary.read(self.layout, wanted))
        names = self._feature_columns()
        if spread := self._spread(names):
            return self._sequences(names, spread)
        check_count(self.sheet, names)
        groups = self.groups or self._class_groups(names)
        features, rows = read_values(self.sheet, names, self.layout, self.states, self.like)
        if (order := arrangement(groups.codes, self.times)) is not None:
            rows = rows.take(order, axis=0)
        return self._dataset(groups, features, Groups(rows, np.bincount(groups.codes)))

    @cached_property
    def label(self) -> str | None:
        if self.role == "classify":
            return self.sheet.names.get(self.layout.label or "label")
        return self.sheet.names.key(self.layout.label, "label")

    @cached_property
    def group(self) -> str | None:
        given = self.layout.group
        if given is None and self.layout.group_pattern is not None:
            ids = [name for name, column in self.sheet.columns.items() if is_id(name, column)]
            if found := self.sheet.names.get("group") or (len(ids) == 1 and ids[0]):
                return found
            raise self.sheet.fault("--group-pattern needs a column of ids. Name it with --group.")
        return self.sheet.names.key(given, "group")

    @cached_property
    def order(self) -> str | None:
        return None if self.layout.order is None else self.sheet.names.find(self.layout.order)

    @cached_property
    def free(self) -> list[str]:
        return unclaimed(self.sheet, self.layout, (self.group, self.label, self.order))

    @cached_property
    def groups(self) -> Coded | None:
        return None if self.group is None else read_groups(self.sheet, self.group, self.layout)

    @cached_property
    def labels(self) -> Coded:
        if self.label is None:
            return Coded(np.full(len(self.sheet), GAP), pl.Series(dtype=pl.String))
        return read_labels(self.sheet, self.label, self.layout)

    @cached_property
    def times(self) -> Array | None:
        return None if self.order is None else read_order(self.sheet, self.order, self.layout)

    @property
    def one_row_each(self) -> bool:
        return self.groups is not None and len(self.groups.names) == len(self.sheet)

    @property
    def known_states(self) -> tuple[str, ...]:
        return (self.like[0].levels or ()) if self.like else ()

    def _summary_columns(self) -> SummaryColumns | None:
        if self.like:
            ordinary = any(self.sheet.names.get(f.name) or f.levels for f in self.like)
        else:
            ordinary = self.layout.features is not None
        if ordinary or self.states:
            return None
        return SummaryColumns.find(self.sheet, self.free, self.groups is None or self.one_row_each)

    def _feature_columns(self) -> list[str]:
        sheet, names = self.sheet, self.sheet.names
        if self.layout.sequence is not None:
            return self._only(names.select(self.layout.sequence))
        if self.like:
            found = [name for feature in self.like if (name := names.get(feature.name))]
            if len(found) == len(self.like):
                return self._only(found)
            if not self.states:
                absent = [feature.name for feature in self.like if not names.get(feature.name)]
                raise sheet.fault(
                    f"the training data had {listed(absent)}, which this table lacks. It has "
                    f"{listed(self.free or sheet.columns)}. Add or rename the columns."
                )
        if self.states and self.layout.features is None:
            for name in filter(lambda name: fold(name) in STATE_NAMES[:2], self.free):
                return self._only([name])
        codes = (self.groups or self.labels).codes
        return Chooser(sheet, self.layout, codes, self.states).choose(self.free)

    def _only(self, names: list[str]) -> list[str]:
        """Use these columns, and say which others there were."""
        taken = set(names)
        rest = [name for name in self.free if name not in taken and not is_unnamed(name)]
        if rest and self.layout.features is None and self.layout.sequence is None:
            why = "no feature of the training data" if self.like else "not the states"
            self.sheet.note(f"left out {listed(rest)} ({why}).")
        return names

    def _spread(self, names: list[str]) -> Spread | None:
        """Return the states if each row holds a whole sequence."""
        sheet = self.sheet
        if not names or (not self.states and (self.like or self.layout.categorical)):
            return None
        if not self.states and any(sheet[name].dtype != pl.String for name in names):
            return None
        if len(names) == 1:
            return spread_cells(sheet, names[0], self.layout, self.one_row_each, self.known_states)
        by_row = are_numbered(names) and (self.groups is None or self.one_row_each)
        if self.layout.sequence is not None or (
            by_row and (self.states or len(names) >= _SEQUENCE_COLUMNS)
        ):
            return spread_columns(sheet, names)
        if self.states:
            raise sheet.fault(
                f"a sequence needs one column of states, and there are {listed(names)}. Name it "
                "with --sequence, or pass --sequence FIRST:LAST if each row is a sequence."
            )
        return None

    def _sequences(self, names: list[str], spread: Spread) -> Dataset:
        groups = self._row_groups(names)
        name = self.like[0].name if self.like else names[0] if len(names) == 1 else "state"
        feature, codes = read_levels(self.sheet, name, spread.cells, self.layout, self.known_states)
        index, owners = join_spread(spread, groups.codes, arrangement(groups.codes, self.times))
        rows = np.append(codes, np.nan)[index, None]
        return self._dataset(groups, (feature,), Groups(rows, np.bincount(owners)))

    def _row_groups(self, features: Sequence[str] = ()) -> Coded:
        """Without a group column, a row that holds a whole group is named by its number."""
        if self.groups:
            return self.groups
        self._refuse_ids(features)
        rows = np.arange(len(self.sheet))
        return Coded(rows, pl.Series(rows + 1).cast(pl.String))

    def _class_groups(self, features: Sequence[str]) -> Coded:
        """Without a group column, each class is one group, and so are the unlabelled rows."""
        self._refuse_ids(features)
        names = self.labels.names.to_list()
        if self.role == "classify" or not names:
            self.sheet.note("there is no group column, so all rows are one group.")
            return Coded(np.zeros(len(self.sheet), dtype=np.int64), pl.Series([WHOLE_TABLE]))
        self.sheet.note("there is no group column, so each class is one sample.")
        places, firsts, codes = np.unique(self.labels.codes, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        return Coded(
            np.argsort(order)[codes], pl.Series([*names, "unlabelled"]).gather(places[order])
        )

    def _refuse_ids(self, features: Sequence[str]) -> None:
        """Refuse to make up groups while a column may hold the true ones."""
        chosen = (
            self.like or self.layout.features or self.layout.sequence or self.layout.categorical
        )
        for name in self.free:
            column, is_feature = self.sheet[name], name in features
            if is_feature and (chosen or len(features) == 1):
                continue
            if is_id(name, column) or (column.dtype == pl.String and self._names_groups(column)):
                raise self.sheet.fault(
                    f'there is no column "group", and {quoted(name)} looks like an id. Pass '
                    f"--group '{name}' if it names the groups, with --group-pattern if it only "
                    f"contains them, or else --ignore '{name}'."
                )

    def _names_groups(self, column: pl.Series) -> bool:
        """Whether text repeats, is never empty, and divides each class into parts of its own."""
        count = column.n_unique()
        if column.has_nulls() or not 1 < count <= len(column) / 2 or is_dated(column):
            return False
        if self.labels.names.is_empty():
            return bool(self.like) or column.rle_id().max() == count - 1
        pairs = pl.DataFrame({"text": column, "label": self.labels.codes}).n_unique()
        return pairs == count

    def _dataset(
        self, groups: Coded, features: tuple[Feature, ...], values: Groups | Summaries
    ) -> Dataset:
        if self.group is None and self.role == "classify":
            labels: tuple[str | None, ...] = (None,) * len(groups.names)
        else:
            labels = label_groups(self.sheet, groups, self.labels)
        names, notes = tuple(groups.names.to_list()), tuple(self.sheet.notes)
        return Dataset(self.sheet.source, names, labels, features, values, notes)
