"""The arrays and data frames that scikit-learn passes around, as groups of checked values."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature, are_states
from grpcls.core.errors import InputError, unknown
from grpcls.core.ragged import Groups, by_appearance
from grpcls.tables.frames import read_frame
from grpcls.tables.keys import arrangement
from grpcls.tables.layout import Layout
from grpcls.tables.values import read_values


class Grouped(NamedTuple):
    """Groups in order of appearance."""

    features: tuple[Feature, ...]
    groups: Groups
    ids: Array
    owners: Array
    """The group of each row of ``X``."""
    has_ids: bool


def read_grouped(
    estimator: Any, data: Any, ids: Any, states: bool = False, like: Sequence[Feature] = ()
) -> Grouped:
    """Check ``X`` for ``fit`` or, given the features that it had as ``like``, for a later call.

    Unlike a file's reader this guesses nothing: every column but that of the groups is a feature.
    """
    if not hasattr(data, "columns") or 0 in data.shape:
        data = check_array(data, dtype=None, ensure_all_finite=False, input_name="X")
    validate_data(estimator, data, reset=not like, skip_check_array=True)
    if isinstance(data, np.ndarray):
        columns = {f"x{place}": column for place, column in enumerate(data.T)}
    else:
        columns = {str(name): data[name] for name in data.columns}
    if estimator.group_column is not None:
        if ids is not None and not _same_groups(ids, columns[_name(estimator, list(columns))]):
            raise InputError("groups= and group_column= disagree. Give only one of them.")
        ids = columns.pop(_name(estimator, list(columns)))
    if not columns:
        raise InputError("X has no column but that of the groups. Add the measurements.")
    names = list(columns)
    frame: Any = _typed(columns) if isinstance(data, np.ndarray) else data
    sheet = read_frame(frame.reset_index(drop=True) if hasattr(frame, "iloc") else frame)
    states = states or are_states(like)
    features, rows = read_values(sheet, [name.strip() for name in names], Layout(), states, like)
    unique, owners = _numbered(np.arange(len(rows)) if ids is None else ids)
    if len(owners) != len(rows):
        raise InputError(f"X has {len(rows):,} rows and groups has {len(owners):,}. Give one each.")
    if (order := arrangement(owners)) is not None:
        rows = rows.take(order, axis=0)
    return Grouped(features, Groups(rows, np.bincount(owners)), unique, owners, ids is not None)


def one_per_row(values: Any, what: str, **options: Any) -> Array:
    """Return the rows' groups or classes as an array, none of them missing."""
    array: Array = column_or_1d(values, **options)
    cells = np.array(values, dtype=object) if isinstance(values, list | tuple) else array
    if (missing := _missing(cells)).any():  # among text, NumPy would spell a NaN out
        raise InputError(f"row {missing.argmax()} (from 0) has no {what}. Give it one.")
    return array


def _name(estimator: Any, names: Sequence[str]) -> str:
    """Find ``group_column`` among the names of the columns."""
    column = estimator.group_column
    if isinstance(column, str):
        if column not in names:
            raise unknown("group_column", column, names)
        return column
    if not -len(names) <= column < len(names):
        raise InputError(f"group_column is {column}, and X has {len(names)} columns. Count from 0.")
    return str(names[column])


def _typed(columns: dict[str, Array]) -> dict[str, Array]:
    """Make numbers of the columns of an array that hold them, and text of the others."""
    typed = {}
    for name, column in columns.items():
        try:
            typed[name] = column.astype(float, copy=False)
        except ValueError:
            typed[name] = np.where(_missing(column), "", column).astype(str)
    return typed


def _missing(values: Array) -> Array:
    if pandas := sys.modules.get("pandas"):  # its NA cannot be compared
        return np.asarray(pandas.isna(values))
    missing = np.asarray(values != values)
    return missing | (values == None) if values.dtype == object else missing  # noqa: E711


def _numbered(ids: Any) -> tuple[Array, Array]:
    """Return the distinct ids in order of appearance, and each row's place among them."""
    ids = one_per_row(ids, "group", input_name="groups")
    firsts, codes = by_appearance(ids)
    return ids[firsts], codes


def _same_groups(ids: Any, others: Any) -> bool:
    return np.array_equal(_numbered(ids)[1], _numbered(others)[1])
