"""The chosen columns as one array of floats."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.errors import listed
from grpcls.tables.layout import Layout
from grpcls.tables.levels import read_levels
from grpcls.tables.numbers import checked_values, is_mostly_numbers, stray_word, without_missing
from grpcls.tables.sheet import Sheet, quoted


def read_values(
    sheet: Sheet, names: list[str], layout: Layout, states: bool, like: Sequence[Feature]
) -> tuple[tuple[Feature, ...], Array]:
    """Return the features and their values ``(rows, dim)``, coded as ``like`` if that is given."""
    categorical = set(sheet.names.select(layout.categorical)) if not like else set()
    features, columns = [], {}
    for at, name in enumerate(names):
        feature, column = like[at] if like else Feature(name), sheet[name]
        if states or feature.levels is not None or name in categorical:
            is_text = True
        elif column.dtype.is_numeric():
            is_text = False
        elif (len(names) > 1 or like) and (flags := _flags(column, layout)) is not None:
            is_text, column = False, flags
        else:
            is_text = True
            if like:
                raise stray_word(sheet, name, layout)
            if layout.features is not None and is_mostly_numbers(column, layout):
                raise stray_word(sheet, name, layout)
        if is_text:
            feature, codes = read_levels(sheet, feature.name, column, layout, feature.levels or ())
            column = pl.Series(codes)
        features.append(feature)
        columns[name] = column
    if not like:
        _note_text(sheet, [f for f in features if f.name not in categorical], len(names), states)
    coded = np.array([feature.levels is not None for feature in features])
    return tuple(features), checked_values(sheet, columns, layout, coded)


def read_numbers(sheet: Sheet, names: list[str], layout: Layout) -> Array:
    """Return the values ``(rows, dim)`` of columns that must all be numeric."""
    for name in names:
        if not sheet[name].dtype.is_numeric():
            raise stray_word(sheet, name, layout)
    return checked_values(sheet, {name: sheet[name] for name in names}, layout)


def _flags(column: pl.Series, layout: Layout) -> pl.Series | None:
    """Return 1 and 0 for a column of true and false."""
    if column.dtype != pl.String:
        return None
    words = without_missing(column.unique(), layout).drop_nulls().str.to_lowercase()
    if not words.is_in(["true", "false"]).all():
        return None
    return (without_missing(column, layout).str.to_lowercase() == "true").cast(pl.Float64)


def _note_text(sheet: Sheet, features: list[Feature], dim: int, states: bool) -> None:
    text = [feature for feature in features if feature.levels is not None]
    if text and dim > 1:
        sheet.note(
            f"read {listed(feature.name for feature in text)} as categories. If a column is no "
            "feature, pass --ignore."
        )
    elif text and not states:
        levels = listed(text[0].levels or (), 5)
        sheet.note(f"read {quoted(text[0].name)} as a sequence of the states {levels}.")
