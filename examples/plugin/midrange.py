"""A rule and a distribution of your own. Run them with

grpcls simulate examples/plugin/midrange.yaml --plugin examples/plugin/midrange.py
"""

from dataclasses import dataclass

import numpy as np

from grpcls.core.rows import Rows
from grpcls.core.settings import Positive


@dataclass(frozen=True)
class RoundingError:
    """Values spread evenly over an interval of the given width around 0."""

    width: Positive = 1.0

    def sample(self, rng, trials, size):
        return rng.uniform(-self.width / 2, self.width / 2, (trials, size, 1))


@dataclass(frozen=True)
class NearestMidrange:
    """Choose the class whose midpoint between two extreme quantiles is nearest the group's."""

    trim: float = 0.0

    statistic = Rows()

    def fit(self, train):
        return np.stack([self.midrange(rows) for rows in train], axis=-2)  # (..., classes, dim)

    def score(self, centres, group):
        gap = self.midrange(group)[..., None, :] - centres
        return -np.sum(gap**2, axis=-1)  # (..., classes)

    def midrange(self, rows):
        return np.quantile(rows, [self.trim, 1 - self.trim], axis=-2).mean(axis=0)
