"""Wilks' lambda: how well features separate classes, together and one by one."""

import math
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import Definite, diagonal, squared_length


class Wilks(NamedTuple):
    """The statistics ``(...)`` of all features together, then of each, ``(..., features)``."""

    wilks_lambda: Array
    rao_f: Array
    rao_degrees: tuple[int, float]
    lambda_to_remove: Array
    """Lambda without the feature."""
    f_to_remove: Array
    removal_degrees: tuple[int, int]
    tolerance: Array
    """``1 - R^2`` of the feature on the others, within classes."""


def wilks(within: Array, between: Array, size: int, classes: int) -> Wilks:
    """Return the statistics of ``size`` observations from their scatter matrices ``W`` and ``B``.

    ``lambda = det W / det(W + B)``. Rao's F is ``(lambda^(-1/s) - 1) df2 / df1``, which is exact
    for normal features if there are at most two of them, or at most three classes. A singular
    ``W`` gives NaN.
    """
    features, contrasts = within.shape[-1], classes - 1
    inner, total = Definite(within), Definite(within + between)
    ratio = np.exp(inner.log_det - total.log_det)

    first = features * contrasts
    spread = features**2 + contrasts**2 - 5
    power = math.sqrt((first**2 - 4) / spread) if spread > 0 else 1.0
    second = (size - 1 - (features + classes) / 2) * power - first / 2 + 1
    rao = (ratio ** (-1 / power) - 1) * second / first

    # Removing a feature multiplies a determinant by that feature's entry in the inverse.
    inner_entries = squared_length(inner.whitener.mT)
    gain = inner_entries / squared_length(total.whitener.mT)
    left = size - classes - features + 1
    return Wilks(
        ratio,
        rao,
        (first, second),
        ratio[..., None] * gain,
        (gain - 1) * left / contrasts,
        (contrasts, left),
        1 / (diagonal(within) * inner_entries),
    )
