"""The statistic of rules that need every observation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grpcls.core.arrays import Array


def join_rows(stacks: Sequence[Array]) -> Array:
    """Join stacks ``(groups, ..., size, dim)`` into one sample ``(..., rows, dim)``."""
    samples = [
        np.moveaxis(stack, 0, -3).reshape(*stack.shape[1:-2], -1, stack.shape[-1])
        for stack in stacks
    ]
    return samples[0] if len(samples) == 1 else np.concatenate(samples, axis=-2)


@dataclass(frozen=True)
class Rows:
    """Keep the rows as they are. Pooling joins them, so it suits independent rows only."""

    pooling = "rows"

    def reduce(self, rows: Array) -> Array:
        return rows

    def pool(self, stacks: Sequence[Array]) -> Array:
        return join_rows(stacks)
