"""Read a table of observations in labelled groups."""

import sys
from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl

from grpcls.core.dataset import Dataset, Feature
from grpcls.core.ragged import Groups
from grpcls.tables.layout import Layout, Source

Role = Literal["train", "classify", "both"]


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
    frame = _frame(source)
    group, label = layout.group or "group", layout.label or "label"
    if label not in frame.columns:
        frame = frame.with_columns(pl.lit(None, pl.String).alias(label))
    if group not in frame.columns:
        frame = frame.with_columns(pl.col(label).fill_null("all").alias(group))
    known = {feature.name: feature.levels for feature in like or ()}
    features = []
    for name in known or [name for name in frame.columns if name not in (group, label)]:
        levels = known.get(name)
        if levels or states or frame[name].dtype == pl.String:
            text = frame[name].cast(pl.String)
            levels = tuple(dict.fromkeys([*(levels or ()), *text.drop_nulls().unique().sort()]))
            frame = frame.with_columns(text.cast(pl.Enum(levels)).to_physical())
        features.append(Feature(name, levels))
    parts = frame.with_row_index("_row").group_by(group, maintain_order=True)
    found = parts.agg("_row", pl.col(label).first())
    rows = frame.select(pl.col(feature.name).cast(pl.Float64) for feature in features).to_numpy()
    sizes = found["_row"].list.len().to_numpy().astype(np.int64)
    groups = Groups(rows[found["_row"].explode().to_numpy()], sizes)
    name = "the data frame" if hasattr(source, "columns") else str(source)
    return Dataset(name, tuple(found[group]), tuple(found[label]), tuple(features), groups)


def _frame(source: Source) -> pl.DataFrame:
    if hasattr(source, "columns"):
        return pl.DataFrame({name: source[name].to_list() for name in source.columns}, strict=False)
    path = source[0] if isinstance(source, list | tuple) else source
    return pl.read_csv(sys.stdin.buffer if path == "-" else path, infer_schema_length=None)
