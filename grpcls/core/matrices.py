"""Observations that are symmetric matrices. Each is one row: its upper triangle, row by row."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from grpcls.core.arrays import Array


def triangle_side(entries: int) -> int | None:
    """Return the side of the matrix whose triangle has this many entries, if there is one."""
    side = math.isqrt(2 * entries)
    return side if side * (side + 1) == 2 * entries else None


def pack(matrices: Array) -> Array:
    """Turn symmetric matrices into rows."""
    rows, columns = np.triu_indices(matrices.shape[-1])
    return np.ascontiguousarray(matrices[..., rows, columns])


def unpack(rows: Array) -> Array:
    """Turn rows into symmetric matrices."""
    side = math.isqrt(2 * rows.shape[-1])
    places = np.zeros((side, side), dtype=int)
    places[np.triu_indices(side)] = np.arange(rows.shape[-1])
    return rows[..., np.maximum(places, places.T)]


class Totals(NamedTuple):
    """The sums ``(..., side, side)`` of groups of ``size`` matrices."""

    size: Any
    """As in :class:`~grpcls.core.moments.Moments`."""
    total: Array


@dataclass(frozen=True)
class MatrixSum:
    """The statistic that is sufficient for Wishart matrices with ``df`` degrees of freedom."""

    df: float | None

    pooling = "rows"

    def reduce(self, rows: Array) -> Totals:
        return Totals(rows.shape[-2], unpack(np.einsum("...ki->...i", rows, dtype=float)))

    def pool(self, stacks: Sequence[Totals]) -> Totals:
        size = sum(stack.size * len(stack.total) for stack in stacks)
        return Totals(size, np.asarray(sum(stack.total.sum(axis=0) for stack in stacks)))
