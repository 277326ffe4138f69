"""Tables whose columns already have types: Parquet files, and pandas and Polars frames."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_FILE_CELLS
from grpcls.tables.header import distinct_names
from grpcls.tables.sheet import Sheet, too_large

FRAME = "the data frame"


def read_parquet(source: str, data: bytes) -> Sheet:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        if len(scan.collect_schema()) * scan.select(pl.len()).collect().item() > MAX_FILE_CELLS:
            raise too_large(source, MAX_FILE_CELLS, "cells")
        frame = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(f"{source}: this Parquet file is damaged. Write it again.") from None
    return _sheet(source, frame.columns, frame.get_columns())


def read_frame(frame: Any) -> Sheet:
    """Take a Polars or pandas frame, or a mapping from names to columns."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    elif isinstance(frame, Mapping):
        try:
            frame = pl.DataFrame({str(name): frame[name] for name in frame}, strict=False)
        except (pl.exceptions.PolarsError, TypeError, ValueError):
            raise InputError("the mapping's values must be columns of equal length.") from None
    if isinstance(frame, pl.DataFrame):
        return _sheet(FRAME, frame.columns, frame.get_columns())
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise InputError(
            f"a {type(frame).__name__} is not a table. Give a path, or a pandas or Polars frame."
        )
    index = frame.index
    levels = [name for name in index.names if name is not None and name not in frame.columns]
    named = [*((name, index.get_level_values(name)) for name in levels), *frame.items()]
    return _sheet(FRAME, [str(name) for name, _ in named], [_from_pandas(c) for _, c in named])


def _from_pandas(column: Any) -> pl.Series:
    """Convert a column, through pyarrow only if pandas itself keeps it there."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        return pl.Series(column.to_numpy())
    if column.dtype.kind in "mM":
        return pl.Series(column.to_numpy(f"{column.dtype.kind}8[us]"))
    if column.dtype.name in ("str", "string"):
        if column.dtype.storage == "pyarrow":
            return pl.Series(column)
        return pl.Series(column.to_numpy(object, na_value=None).tolist(), dtype=pl.String)
    try:
        codes, values = column.factorize()
    except TypeError:  # cells that are lists
        return pl.Series([_spelled(cell) for cell in column], dtype=pl.String)
    return pl.Series([*map(_spelled, values.tolist()), None], dtype=pl.String).gather(codes)


def _spelled(cell: Any) -> str | None:
    if type(cell) is str:
        return cell
    if isinstance(cell, list | tuple | np.ndarray | pl.Series):
        return " ".join(map(str, cell))
    if isinstance(cell, float):
        return None if np.isnan(cell) else str(cell).removesuffix(".0")
    return None if cell is None else str(cell)


def _sheet(source: str, names: list[str], columns: list[pl.Series]) -> Sheet:
    names = distinct_names([name.strip() for name in names], source)
    plain = [_plain(column.alias("cells")) for column in columns]
    return Sheet(
        source, dict(zip(names, plain, strict=True)), lambda row: f"{source}, row {row} (from 0)"
    )


def _plain(column: pl.Series) -> pl.Series:
    """Leave only numbers, times and text."""
    dtype = column.dtype
    if dtype.is_numeric() or dtype.is_temporal() or dtype == pl.String:
        return column
    if dtype in (pl.Categorical, pl.Enum, pl.Null):
        return column.cast(pl.String)
    if dtype == pl.Boolean:
        return column.cast(pl.String).str.to_titlecase()
    return pl.Series([_spelled(cell) for cell in column], dtype=pl.String)
