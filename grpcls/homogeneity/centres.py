"""Means, quantiles and logarithms of readings with gaps.

A mean or quantile keeps its axis and is NaN where nothing was read. NumPy's own warn of that, and
its quantiles loop over the other axes in Python.
"""

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError


def mean(values: Array, axis: int | tuple[int, ...]) -> Array:
    present = ~np.isnan(values)
    totals = np.where(present, values, 0).sum(axis=axis, keepdims=True)
    with np.errstate(invalid="ignore"):
        return np.asarray(totals / present.sum(axis=axis, keepdims=True))


def middle_values(values: Array, axis: int, share: float = 0.5) -> tuple[Array, Array]:
    """Return the values on each side of a quantile, by default the median."""
    ordered = np.sort(values, axis=axis)
    place = share * np.maximum(np.count_nonzero(~np.isnan(values), axis, keepdims=True) - 1, 0)
    lower, upper = np.floor(place).astype(np.intp), np.ceil(place).astype(np.intp)
    return np.take_along_axis(ordered, lower, axis), np.take_along_axis(ordered, upper, axis)


def median(values: Array, axis: int) -> Array:
    lower, upper = middle_values(values, axis)
    return np.asarray(lower + (upper - lower) / 2)


def logarithms(values: Array) -> Array:
    if (values <= 0).any():
        raise InputError(f"the reading {np.nanmin(values):g} has no logarithm. Remove it.", "log")
    return np.asarray(np.log(values))
