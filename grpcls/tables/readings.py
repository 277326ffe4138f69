"""Read the readings of objects for a homogeneity test."""

from typing import NamedTuple

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.errors import listed
from grpcls.core.ragged import Groups, by_appearance, run_heads, spans
from grpcls.core.readings import Readings
from grpcls.tables.features import Chooser, check_count, unclaimed
from grpcls.tables.keys import (
    Coded,
    arrangement,
    note_lookalikes,
    read_groups,
    required_names,
    whole_table,
)
from grpcls.tables.layout import Layout, Source, items
from grpcls.tables.names import are_numbered, natural_key
from grpcls.tables.numbers import is_mostly_numbers
from grpcls.tables.order import is_dated, read_order
from grpcls.tables.sheet import Expected, Sheet, quoted
from grpcls.tables.sources import open_sheet
from grpcls.tables.suspects import is_id
from grpcls.tables.values import read_numbers

_VALUE = ("value",)


class _Long(NamedTuple):
    """One entry per reading."""

    rows: Array
    """The row of the table that holds it."""
    objects: Coded
    times: Array | None
    features: tuple[str, ...]
    values: Array
    by_column: bool = False
    """Objects keep the order of their columns, not that of their first readings."""

    def take(self, order: Array) -> "_Long":
        objects = Coded(self.objects.codes[order], self.objects.names)
        times = None if self.times is None else self.times[order]
        values = self.values.take(order, axis=0)
        return self._replace(rows=self.rows[order], objects=objects, times=times, values=values)


def read_readings(source: Source, layout: Layout) -> Readings:
    """Read and check a table with one row per reading, one per round or one per object.

    Parameters
    ----------
    source
        A path, ``-``, a folder or several paths, or a pandas or Polars frame.
    layout
        The reading options. A table with no group column is one group. In a table with no
        object column, each numeric column is an object.
    """
    expected = Expected(
        text=(layout.group or "group", layout.object or "object"),
        others=(layout.round or "round", *items(layout.features)),
        lone=layout.object or "object",
    )
    sheet = open_sheet(source, layout, expected)
    item = sheet.names.key(layout.object, "object")
    turn = sheet.names.key(layout.round, "round")
    group = sheet.names.key(layout.group, "group")
    if group == item:  # --object group
        group = None
    if layout.group_pattern is not None:
        group = group or item or sheet.names.find("group")
    groups = whole_table(sheet) if group is None else read_groups(sheet, group, layout)
    free = unclaimed(sheet, layout, (group, item, turn))
    times = None if turn is None else _read_rounds(sheet, turn, layout)
    if item is None:
        long = _objects_as_columns(sheet, layout, free, groups, times)
    else:
        long = _objects_in_rows(sheet, layout, free, groups, times, item)
    return _gathered(sheet, groups, long)


def _read_rounds(sheet: Sheet, name: str, layout: Layout) -> Array:
    """Rounds are numbers, dates, numbered names, or other names in order of appearance."""
    column = sheet[name]
    ordered = column.dtype != pl.String or layout.date_format is not None or is_dated(column)
    if ordered or is_mostly_numbers(column, layout):
        return read_order(sheet, name, layout)
    rounds = required_names(sheet, name, "round")
    names = sorted(rounds.names, key=natural_key)
    if not are_numbered(names):
        return rounds.codes
    return rounds.names.cast(pl.Enum(names)).to_physical().to_numpy()[rounds.codes]


def _numeric_columns(sheet: Sheet, layout: Layout, free: list[str], owners: Array) -> list[str]:
    names = Chooser(sheet, layout, owners).choose(free)
    text = [name for name in names if sheet[name].dtype == pl.String]
    if layout.features is None and text and text != names:
        sheet.note(f"left out {listed(text)} (text).")
        names = [name for name in names if sheet[name].dtype != pl.String]
    check_count(sheet, names)
    return names


def _objects_in_rows(
    sheet: Sheet, layout: Layout, free: list[str], groups: Coded, times: Array | None, item: str
) -> _Long:
    objects = required_names(sheet, item, "object")
    note_lookalikes(sheet, objects.names, "objects")
    owners = groups.codes * len(objects.names) + objects.codes
    names = _numeric_columns(sheet, layout, free, owners)
    values, rows = read_numbers(sheet, names, layout), np.arange(len(sheet))
    if times is None and are_numbered(names) and pl.Series(owners).is_unique().all():
        sheet.note(f"read {listed(names, 3)} as the rounds of each row's object.")
        rows, rounds = np.nonzero(~np.isnan(values))
        objects = Coded(objects.codes[rows], objects.names)
        return _Long(rows, objects, rounds, _VALUE, values[rows, rounds, None])
    return _Long(rows, objects, times, tuple(names), values)


def _objects_as_columns(
    sheet: Sheet, layout: Layout, free: list[str], groups: Coded, times: Array | None
) -> _Long:
    for name in free if layout.features is None else ():
        if _may_name_objects(name, sheet[name], layout):
            raise sheet.fault(
                f'there is no column "object", and {quoted(name)} may name the objects. Pass '
                f"--object '{name}', or --ignore '{name}' if each other column is an object."
            )
    names = _numeric_columns(sheet, layout, free, groups.codes)
    values = read_numbers(sheet, names, layout)
    if len(names) == 1:
        raise sheet.fault(
            f'there is no column "object", and the only readings are in {quoted(names[0])}. Name '
            "the column that tells the objects apart with --object, or give each its own column."
        )
    sheet.note(f"there is no object column, so each of {listed(names)} is an object.")
    rows, places = np.nonzero(~np.isnan(values))
    rounds = rows if times is None else times[rows]
    objects = Coded(places, pl.Series(names))
    return _Long(rows, objects, rounds, _VALUE, values[rows, places, None], by_column=True)


def _may_name_objects(name: str, column: pl.Series, layout: Layout) -> bool:
    """Tell whether a column repeats names or ids."""
    named = (
        column.dtype == pl.String and not is_dated(column) and not is_mostly_numbers(column, layout)
    )
    repeats = not column.has_nulls() and 1 < column.n_unique() < len(column)
    return repeats and (named or is_id(name, column))


def _gathered(sheet: Sheet, groups: Coded, long: _Long) -> Readings:
    """Sort the readings by group, object and round."""
    if not len(long.rows):
        raise sheet.fault("every reading is empty. Add the measurements.")
    owners = groups.codes[long.rows]
    pairs = owners * len(long.objects.names) + long.objects.codes
    places = long.objects.codes if long.by_column else by_appearance(pairs)[1]
    if (order := arrangement(owners, places, long.times)) is not None:
        long, owners, pairs = long.take(order), owners[order], pairs[order]
    is_first = run_heads(pairs)
    starts = np.flatnonzero(is_first)
    sizes = np.diff(starts, append=len(pairs))
    present, counts = np.unique(owners[starts], return_counts=True)
    if len(present) < len(groups.names):
        empty = np.setdiff1d(np.arange(len(groups.names)), present)
        sheet.note(f"left out the groups {listed(groups.names.gather(empty))} (no readings).")
    if long.times is None:
        rounds = spans(0, sizes)
    else:
        rounds = _ranks_within(owners, long.times)
        for entry in 1 + np.flatnonzero(~is_first[1:] & (np.diff(rounds) == 0)):
            raise sheet.fault(
                f"object {quoted(long.objects.names[int(long.objects.codes[entry])])} already has "
                "a reading in this round. Correct the round, or name the column of groups with "
                "--group.",
                long.rows[entry],
            )
    return Readings(
        sheet.source,
        tuple(groups.names.gather(present).to_list()),
        counts,
        tuple(long.objects.names.gather(long.objects.codes[starts]).to_list()),
        long.features,
        Groups(long.values, sizes),
        rounds,
        tuple(sheet.notes),
    )


def _ranks_within(groups: Array, times: Array) -> Array:
    """Number each group's distinct times from 0."""
    frame = pl.DataFrame({"group": groups, "time": times})
    ranks = frame.select(pl.col("time").rank("dense").over("group").cast(pl.Int64) - 1)
    return ranks.to_series().to_numpy(writable=True)
