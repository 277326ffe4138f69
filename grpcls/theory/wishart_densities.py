"""Wishart log densities of a group of matrices.

Each is a term in the group's sum, plus :func:`log_carrier`, which is the same for every class.
"""

import math
from collections.abc import Sequence

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import Definite
from grpcls.core.matrices import Totals
from grpcls.theory.densities import log_multigamma, wishart_ratio


def log_carrier(matrices: Array, df: float) -> Array:
    """Return the shared term for groups ``(..., size, side, side)``; -inf off the support."""
    side, log_dets = matrices.shape[-1], Definite(matrices).log_det
    terms = (df - side - 1) / 2 * log_dets - log_multigamma(df / 2, side)
    return np.asarray(np.where(np.isnan(terms), -np.inf, terms).sum(axis=-1))


def given_scale(group: Totals, scale: Definite, df: float) -> Array:
    """Return ``-(g df (k log 2 + log|scale|) + tr(scale^-1 total)) / 2``."""
    volume = group.total.shape[-1] * math.log(2) + scale.log_det
    return np.asarray(-(group.size * df * volume + scale.trace(group.total)) / 2)


def given_total(group: Totals, total: Definite, size: int, df: float, sign: int) -> Array:
    """Return the Bayes or the unbiased estimate, from the ``total`` of ``size`` matrices."""
    joined = Definite(total.matrix + sign * group.total)
    side = group.total.shape[-1]
    return wishart_ratio(total.log_det, joined.log_det, size * df, group.size * df, side, sign)


def likeliest_df(sizes: Sequence[int], log_det_gap: float, side: int) -> float:
    """Estimate the degrees of freedom of the matrices in classes of these ``sizes``.

    The likelihood is averaged over each class's scale, under the Bayes rule's prior; maximising
    over the scales would double the estimate for classes of two. ``log_det_gap`` is by how much,
    in all, the matrices' log determinants fall short of those of their classes' means. The
    estimate is kept within 1e-3 to 1e6 of the least possible value.
    """
    from scipy.optimize import minimize_scalar

    def loss(log_excess: float) -> float:
        half = (side - 1 + math.exp(log_excess)) / 2
        return half * log_det_gap + math.fsum(
            size * (log_multigamma(half, side) + half * side * math.log(size))
            - log_multigamma(size * half, side)
            for size in sizes
        )

    best = minimize_scalar(loss, bounds=(math.log(1e-3), math.log(1e6)), options={"xatol": 1e-8})
    return side - 1 + math.exp(best.x)
