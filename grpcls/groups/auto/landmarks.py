"""A member that sees the shape of a group's cloud of rows, and single telling rows in it."""

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.ragged import Groups
from grpcls.groups.auto.members import Sample
from grpcls.groups.auto.tabular import Kernel, Standardised, squared_distances
from grpcls.groups.sampling import spaced_rows

LANDMARKS = 256
MOST_ROWS = 128
"""A longer group is thinned to this many rows."""
BLOCK_ROWS = 2048


class Landmarks:
    """Describe a group by its rows' distances from some training rows, and learn from those.

    One opinion uses the nearest row's distance from each landmark, as in multiple-instance
    learning. The other uses the rows' mean Gaussian similarity: a kernel mean embedding.
    """

    def __init__(self, sample: Sample, targets: Array) -> None:
        assert isinstance(groups := sample.groups, Groups)
        each = -(-LANDMARKS // len(groups))
        chosen = np.unique(spaced_rows(groups, each)[:LANDMARKS])
        self.landmarks = groups.rows[chosen].astype(np.float32)
        self.unit = float(2 * self.landmarks.var(axis=0).sum()) or 1.0
        self.learned = [Standardised(Kernel, table, targets) for table in self._tables(groups)]

    def scores(self, sample: Sample) -> Array:
        assert isinstance(sample.groups, Groups)
        tables = self._tables(sample.groups)
        return np.array(
            [each.scores(table) for each, table in zip(self.learned, tables, strict=True)]
        )

    def _tables(self, groups: Groups) -> Array:
        tables = np.empty((2, len(groups), len(self.landmarks)))
        for members, stack in groups.stacks():
            rows = stack[:, :: -(-stack.shape[1] // MOST_ROWS)].astype(np.float32)
            step = BLOCK_ROWS // rows.shape[1]
            for first in range(0, len(rows), step):
                block, places = rows[first : first + step], members[first : first + step]
                squares = squared_distances(block.reshape(-1, block.shape[-1]), self.landmarks)
                squares = squares.reshape(*block.shape[:2], -1) / self.unit
                tables[0, places] = np.sqrt(squares.min(axis=1) + 0.05)
                tables[1, places] = np.exp(-3 * np.minimum(squares, 20)).mean(axis=1)
        return tables
