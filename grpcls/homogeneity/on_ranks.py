"""What the tests on within-round ranks share: they rank the readings or their spread."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from grpcls.core.arrays import Array
from grpcls.homogeneity.ranks import Ranks


def middle_values(values: Array, axis: int) -> tuple[Array, Array]:
    """Return the two middle values along an axis, which is kept. NaN does not count."""
    ordered = np.sort(values, axis=axis)
    count = np.count_nonzero(~np.isnan(values), axis=axis, keepdims=True)
    lower, upper = np.maximum(count - 1, 0) // 2, count // 2
    return np.take_along_axis(ordered, lower, axis), np.take_along_axis(ordered, upper, axis)


@dataclass(frozen=True)
class OnRanks:
    """Options of a rank test.

    Classes with one centre and different spreads have almost uniform ranks, so ``on: spread``
    ranks the distances from a ``centre`` instead: the median of the group, that of each round,
    or a known number. Each treats the objects alike, so the null law stays as it was.
    """

    on: Literal["level", "spread", "both"] = "level"
    centre: Literal["group", "round"] | float = "group"

    def views(self, readings: Array) -> dict[str, Array]:
        views = {} if self.on == "spread" else {"level": readings}
        return views if self.on == "level" else views | {"spread": self._distances(readings)}

    def oddness(self, readings: Array) -> Array:
        return Ranks(readings).oddness

    def _distances(self, readings: Array) -> Array:
        if not isinstance(self.centre, str):
            return np.asarray(np.abs(readings - self.centre))
        pooled = readings if self.centre == "round" else readings.reshape(len(readings), -1, 1)
        lower, upper = middle_values(pooled, axis=1)
        # Measured from the nearer of the middle values, these two tie free of rounding.
        return np.asarray(np.maximum(readings - upper, lower - readings))
