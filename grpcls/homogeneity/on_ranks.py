"""What the tests on within-round ranks share: they rank the readings or their spread."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.settings import Level
from grpcls.homogeneity.centres import middle_values
from grpcls.homogeneity.protocols import View
from grpcls.homogeneity.ranks import Ranks


@dataclass(frozen=True)
class OnRanks:
    """Options of a rank test.

    Classes with one centre and different spreads have almost uniform ranks, so ``on: spread``
    ranks the distances from a ``centre`` instead: the median of the group, that of each round,
    or a known number. Each treats the objects alike, so the null law stays as it was. With
    ``on: both``, the spread gets ``spread_share`` of the significance level.
    """

    on: Literal["level", "spread", "both"] = "level"
    centre: Literal["group", "round"] | float = "group"
    spread_share: Level = 0.5

    def views(self, readings: Array) -> list[View]:
        level = View("level", readings, 1 - self.spread_share)
        if self.on == "level":
            return [level]
        spread = View("spread", self._distances(readings), self.spread_share)
        return [spread] if self.on == "spread" else [level, spread]

    def oddness(self, readings: Array) -> Array:
        return Ranks(readings).oddness

    def _distances(self, readings: Array) -> Array:
        if not isinstance(self.centre, str):
            return np.asarray(np.abs(readings - self.centre))
        # A pair is equally far from each round's median, which would leave nothing to test.
        by_round = self.centre == "round" and (readings.shape[1] > 2 or self.on == "both")
        pooled = readings if by_round else readings.reshape(len(readings), -1, 1)
        lower, upper = middle_values(pooled, axis=1)
        # Measured from the farther of the middle values, these two tie free of rounding.
        return np.asarray(np.maximum(readings - lower, upper - readings))
