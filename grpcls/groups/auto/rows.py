"""Members that see the shape of a group's cloud of rows, and single telling rows in it."""

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.ragged import Groups
from grpcls.groups.auto.members import Sample
from grpcls.groups.auto.tabular import (
    MOST_FOREST_GROUPS,
    MOST_KERNEL_GROUPS,
    Forest,
    Kernel,
    Standardised,
    squared_distances,
)
from grpcls.groups.forms import means_of
from grpcls.groups.sampling import fair_sample, spaced_rows, thinned

LANDMARKS = 256
MOST_ROWS = 128
"""A longer group is thinned to this many rows."""
BLOCK_ROWS = 256


class Landmarks:
    """Describe a group by its rows' distances from some training rows, and learn from those.

    One opinion uses the nearest row's distance from each landmark, as in multiple-instance
    learning. The other uses the rows' mean Gaussian similarity: a kernel mean embedding.
    """

    def __init__(self, sample: Sample, targets: Array) -> None:
        chosen = fair_sample(targets, MOST_KERNEL_GROUPS)
        groups, targets = sample.rows.take(chosen), targets[chosen]
        places = np.unique(spaced_rows(groups, -(-LANDMARKS // len(groups))).T.ravel()[:LANDMARKS])
        self.landmarks = groups.rows[places]
        self.unit = float(2 * self.landmarks.var(axis=0).sum()) or 1.0
        self.learned = [Standardised(Kernel, table, targets) for table in self._tables(groups)]

    def scores(self, sample: Sample) -> Array:
        pairs = zip(self.learned, self._tables(sample.rows), strict=True)
        return np.array([learned.scores(table) for learned, table in pairs])

    def _tables(self, groups: Groups) -> Array:
        tables = np.empty((2, len(groups), len(self.landmarks)))
        for members, stack in thinned(groups, MOST_ROWS).stacks():
            size, dim = stack.shape[1:]
            for first in range(0, len(stack), step := BLOCK_ROWS // size):
                rows = stack[first : first + step].reshape(-1, dim)
                squares = squared_distances(rows, self.landmarks) / self.unit
                squares = squares.reshape(-1, size, len(self.landmarks))
                places = members[first : first + step]
                tables[0, places] = np.sqrt(squares.min(axis=1) + 0.05)
                tables[1, places] = np.exp(-3 * squares).mean(axis=1)
        return tables


class RowForest:
    """A forest that classifies single rows. A group gets the mean of its rows' scores."""

    def __init__(self, sample: Sample, targets: Array) -> None:
        some = thinned(sample.rows, max(1, MOST_FOREST_GROUPS // 2 // len(targets)))
        self.forest = Forest(some.rows, targets[some.owners], leaf=3)

    def scores(self, sample: Sample) -> Array:
        some = thinned(sample.rows, MOST_ROWS // 2)
        return means_of(Groups(self.forest.scores(some.rows), some.sizes))
