"""Measures of how much the objects of a group differ. Large values mean a mixed group.

They depend on how far apart the classes are, so none is the share of unlike objects.
"""

import numpy as np

from grpcls.core.arrays import Array
from grpcls.homogeneity.pearson import Pearson
from grpcls.homogeneity.pooled import Pool
from grpcls.homogeneity.ranks import Ranks, count_neighbours

MOST_PAIRS = 10**9
"""Comparisons in one group beyond which tau is not computed."""


def associations(readings: Array, pearson: Pearson) -> dict[str, Array]:
    """Return Kendall's ``W`` and mean tau, and Chuprov's ``T`` on the bins of ``pearson``."""
    return {
        "kendall_w": Ranks(readings).concordance,
        "kendall_tau": mean_tau(readings),
        "chuprov_t": pearson.table(Pool(readings)).chuprov,
    }


def mean_tau(readings: Array) -> Array:
    """Return Kendall's tau-b, averaged over the pairs of rounds that both order some objects.

    Tau-b is the cosine between two rounds' vectors of pairwise signs. So the sum over all pairs
    of rounds is the squared length of the sum of the unit vectors, which takes one pass.
    """
    groups, objects, rounds = readings.shape
    if objects**2 * rounds > 2 * MOST_PAIRS:
        return np.full(groups, np.nan)
    ordered = count_neighbours(readings)[0].sum(axis=1, dtype=np.int64)
    scales = ((ordered > 0) / np.sqrt(np.maximum(ordered, 1)))[..., None]
    length = np.zeros(groups)
    for index in range(objects - 1):
        own, rest = readings[:, index, None], readings[:, index + 1 :]
        signs = (rest > own).view("i1") - (rest < own).view("i1")
        length += np.square(signs @ scales).sum(axis=(1, 2))
    used = np.count_nonzero(ordered, axis=-1)
    return np.where(used > 1, (length - used) / np.maximum(used * (used - 1), 1), np.nan)
