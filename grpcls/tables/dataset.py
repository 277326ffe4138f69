"""Read a table of observations in labelled groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from grpcls.core.dataset import Dataset, Feature, are_states
from grpcls.core.errors import listed
from grpcls.core.ragged import Groups, Summaries
from grpcls.tables.features import Chooser, check_count
from grpcls.tables.grouping import Grouping, Role
from grpcls.tables.keys import Coded
from grpcls.tables.layout import Layout, Source, items
from grpcls.tables.levels import read_levels
from grpcls.tables.names import are_numbered, fold, is_unnamed
from grpcls.tables.sequences import STATE_NAMES, Spread, join_spread, spread_cells, spread_columns
from grpcls.tables.sheet import Expected, Sheet, is_whole, quoted
from grpcls.tables.sources import open_sheet
from grpcls.tables.summaries import SummaryColumns
from grpcls.tables.values import read_values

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
        states = are_states(like)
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
    sheet = open_sheet(source, layout, expected)
    grouping = Grouping(sheet, layout, role, [feature.name for feature in like])
    if role == "train" and grouping.label_column is None:
        raise sheet.fault(
            f'there is no column "label" among {listed(sheet.columns)}. Name the column of '
            "classes with --label."
        )
    _ = grouping.labels  # too many classes are refused before the slower work
    groups, features, values = _Reader(sheet, layout, grouping, states, like).read()
    classes, targets = grouping.labels_of(groups)
    notes = tuple(sheet.notes)
    return Dataset(sheet.source, groups.names, classes, targets, features, values, notes)


_Contents = tuple[Coded, tuple[Feature, ...], Groups | Summaries]


@dataclass(frozen=True, eq=False)
class _Reader:
    """Tells whether a row is a summary, a whole sequence or an observation, and reads it so."""

    sheet: Sheet
    layout: Layout
    grouping: Grouping
    states: bool
    like: tuple[Feature, ...]

    def read(self) -> _Contents:
        if summary := self._summary_columns():
            names = [feature.name for feature in self.like] or summary.features
            summaries = summary.read(self.layout, names)
            return self.grouping.by_row(()), tuple(map(Feature, names)), summaries
        names = self._feature_columns()
        if self._are_numbered_states(names):
            return replace(self, states=True)._rows(names)
        return self._rows(names)

    def _are_numbered_states(self, names: list[str]) -> bool:
        """A lone column that is called "state" and holds whole numbers is a sequence."""
        if self.states or self.like or len(names) != 1 or fold(names[0]) not in STATE_NAMES:
            return False
        column = self.sheet[names[0]]
        if not column.dtype.is_numeric() or not is_whole(column):
            return False
        if self.grouping.one_row_each or (column.abs() >= 10**6).any():
            raise self.sheet.fault(
                f"column {quoted(names[0])} may hold strings of digits. Pass --sequence "
                f"'{names[0]}' if they are states, or rename it if they are numbers."
            )
        return True

    def _rows(self, names: list[str]) -> _Contents:
        spread = self._spread(names)
        return self._sequences(names, spread) if spread else self._observations(names)

    def _observations(self, names: list[str]) -> _Contents:
        check_count(self.sheet, names)
        groups = self.grouping.by_class(names)
        features, rows = read_values(self.sheet, names, self.layout, self.states, self.like)
        if (order := self.grouping.order(groups)) is not None:
            rows = rows.take(order, axis=0)
        return groups, features, Groups(rows, np.bincount(groups.codes))

    def _sequences(self, names: list[str], spread: Spread) -> _Contents:
        groups = self.grouping.by_row(names)
        name = self.like[0].name if self.like else names[0] if len(names) == 1 else "state"
        feature, codes = read_levels(self.sheet, name, spread.cells, self.layout, self._alphabet)
        index, owners = join_spread(spread, groups.codes, self.grouping.order(groups))
        rows = np.append(codes, np.nan)[index, None]
        return groups, (feature,), Groups(rows, np.bincount(owners))

    @property
    def _alphabet(self) -> tuple[str, ...]:
        return (self.like[0].levels or ()) if self.like else ()

    @property
    def _row_may_be_group(self) -> bool:
        return self.grouping.named is None or self.grouping.one_row_each

    def _summary_columns(self) -> SummaryColumns | None:
        if self.like:
            ordinary = any(self.sheet.names.get(f.name) or f.levels for f in self.like)
        else:
            ordinary = self.layout.features is not None
        if ordinary or self.states:
            return None
        return SummaryColumns.find(self.sheet, self.grouping.free, self._row_may_be_group)

    def _feature_columns(self) -> list[str]:
        sheet, free = self.sheet, self.grouping.free
        if self.layout.sequence is not None:
            return sheet.names.select(self.layout.sequence)
        if self.like:
            found = {sheet.names.get(feature.name): feature.name for feature in self.like}
            names = [name for name in found if name is not None]
            if len(names) == len(self.like):
                return self._only(names, "no feature of the training data")
            if not self.states:
                present = {found[name] for name in names}
                absent = [feature.name for feature in self.like if feature.name not in present]
                raise sheet.fault(
                    f"the training data had {listed(absent)}, which this table lacks. It has "
                    f"{listed(free or sheet.columns)}. Add or rename the columns."
                )
        if self.states and self.layout.features is None:
            for name in filter(lambda name: fold(name) in STATE_NAMES, free):
                return self._only([name], "not the states")
        owners = (self.grouping.named or self.grouping.labels).codes
        return Chooser(sheet, self.layout, owners, self.states).choose(free)

    def _only(self, names: list[str], reason: str) -> list[str]:
        """Use these columns, and say which others there were."""
        taken = set(names)
        rest = [name for name in self.grouping.free if name not in taken and not is_unnamed(name)]
        if rest and self.layout.features is None:
            self.sheet.note(f"left out {listed(rest)} ({reason}).")
        return names

    def _spread(self, names: list[str]) -> Spread | None:
        """Return the states if each row holds a whole sequence."""
        sheet, layout = self.sheet, self.layout
        is_text = all(sheet[name].dtype == pl.String for name in names)
        if not names or not (self.states or (is_text and not self.like and not layout.categorical)):
            return None
        if len(names) == 1:
            return spread_cells(sheet, names[0], layout, self.grouping.one_row_each, self._alphabet)
        is_run = are_numbered(names) and (self.states or len(names) >= _SEQUENCE_COLUMNS)
        if layout.sequence is not None or (is_run and self._row_may_be_group):
            return spread_columns(sheet, names)
        if self.states:
            raise sheet.fault(
                f"a sequence needs one column of states, and there are {listed(names)}. Name it "
                "with --sequence, or pass --sequence FIRST:LAST if each row is a sequence."
            )
        return None
