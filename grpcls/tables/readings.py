"""Read the readings of objects for a homogeneity test."""

import numpy as np
import polars as pl

from grpcls.core.ragged import Groups
from grpcls.core.readings import Readings
from grpcls.tables.dataset import _frame
from grpcls.tables.layout import Layout, Source


def read_readings(source: Source, layout: Layout) -> Readings:
    """Read and check a table with one row per reading, or with one column per object.

    Parameters
    ----------
    source
        A path, ``-``, a folder or several paths, or a pandas or Polars frame.
    layout
        The reading options. A table with no group column is one group.
    """
    frame = _frame(source)
    if "group" not in frame.columns:
        frame = frame.with_columns(group=pl.lit("all"))
    if "round" not in frame.columns:
        frame = frame.with_columns(round=pl.int_range(pl.len()).over("group", "object"))
    features = [name for name in frame.columns if name not in ("group", "object", "round")]
    frame = frame.with_row_index("_row").cast({"group": pl.String, "object": pl.String})
    first = pl.col("_row").min()
    frame = frame.sort(first.over("group"), first.over("group", "object"), "round")
    objects = frame.group_by("group", "object", maintain_order=True).len()
    groups = objects.group_by("group", maintain_order=True).len()
    rounds = frame.select(pl.col("round").rank("dense").over("group") - 1).to_series()
    rows = frame.select(pl.col(features).cast(pl.Float64)).to_numpy(order="c")
    return Readings(
        str(source),
        tuple(groups["group"]),
        groups["len"].to_numpy().astype(np.int64),
        tuple(objects["object"]),
        tuple(features),
        Groups(rows, objects["len"].to_numpy().astype(np.int64)),
        rounds.to_numpy().astype(np.int64),
    )
