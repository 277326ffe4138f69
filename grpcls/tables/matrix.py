"""Read a bare matrix of numbers."""

from typing import NamedTuple

import polars as pl

from grpcls.core.arrays import Array
from grpcls.tables.layout import Layout, Source


class Matrix(NamedTuple):
    values: Array
    """Finite floats ``(rows, columns)``."""
    notes: tuple[str, ...]


def read_matrix(source: Source, layout: Layout) -> Matrix:
    """Read a table of numbers or fractions. Names above and beside them are left out."""
    return Matrix(pl.read_csv(str(source), has_header=False).to_numpy().astype(float), ())
