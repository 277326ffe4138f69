"""The rule that compares means."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.moments import Mean, Means
from grpcls.core.protocols import Problem
from grpcls.rules.threshold import check_order_known, sides


@dataclass(frozen=True)
class NearestMean:
    """Choose the class whose training mean is closest to the group mean.

    Parameters
    ----------
    ordered
        Take the first of two classes on a line to be the lower, and choose it when the group mean
        is below the midpoint of the training means. This is rule (2) of the rank paper.
    """

    ordered: bool = False

    statistic = Mean()

    def adapt(self, problem: Problem) -> Self:
        if self.ordered:
            check_order_known(problem)
        return self

    def fit(self, train: Sequence[Means]) -> Array:
        return np.stack([part.mean for part in train], axis=-2)  # (..., classes, dim)

    def score(self, centres: Array, group: Means) -> Array:
        gap = group.mean[..., None, :] - centres
        if self.ordered:
            return sides(gap[..., 0, 0] + gap[..., 1, 0])
        return np.asarray(-np.einsum("...i,...i->...", gap, gap))
