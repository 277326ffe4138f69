"""Where a group's values fall among each class's training values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.kernel import kernel
from grpcls.core.rows import join_rows

ScoreFunction = Literal["normal", "linear", "median", "savage"]


class Placed(NamedTuple):
    """A group against each class, feature by feature. Arrays are ``(..., classes, dim)``."""

    size: int
    location: Array
    """Whitney's ``U / (n m) - 1/2``: positive where the group lies above the class."""
    score: Array
    """The mean score ``S`` of the training values' placements in the group."""
    spread: Array
    """Mood's statistic: the mean squared distance of the group's pooled ranks from the middle."""


@dataclass(frozen=True)
class Placements:
    """Rank statistics of a group against training samples, equations (4)-(6) of the rank paper.

    The placement of a training value is the number of the group's values below it, a tie counting
    one half. A summary is the sample itself, sorted, as ``(..., dim, size)``.
    """

    scores: ScoreFunction = "normal"

    def reduce(self, rows: Array) -> Array:
        ordered = np.array(np.swapaxes(rows, -1, -2), dtype=float, order="C")
        ordered.sort()
        return ordered

    def pool(self, stacks: Sequence[Array]) -> Array:
        if len(stacks) == len(stacks[0]) == 1:
            return np.asarray(stacks[0][0])
        return self.reduce(join_rows([np.swapaxes(stack, -1, -2) for stack in stacks]))

    def relate(self, train: Sequence[Array], group: Array) -> Placed:
        """Place groups among the training samples, whose leading axes must end the groups'."""
        size = group.shape[-1]
        samples, table = group.reshape(-1, size), score_table(self.scores, size)
        out = np.empty((3, len(train), len(samples)))
        for index, part in enumerate(train):
            _place(samples, part.reshape(-1, part.shape[-1]), table, out[:, index])
        return Placed(size, *np.moveaxis(out.reshape(3, len(train), *group.shape[:-1]), 1, -2))


@lru_cache(maxsize=32)
def score_table(scores: ScoreFunction, size: int) -> Array:
    """Return the score of each placement ``r = 0, 1/2, 1, ..., size``.

    It is a function of ``(r + 1/2) / (size + 1)``. The paper prints ``r / (size + 1)``, which
    makes the normal score of ``r = 0`` infinite.
    """
    share = np.arange(1, 2 * size + 2) / (2 * size + 2)
    if scores == "normal":
        from scipy.special import ndtri

        return np.asarray(ndtri(share))
    if scores == "savage":
        return -np.log1p(-share)
    return np.sign(share - 0.5) if scores == "median" else share - 0.5


@kernel
def _place(groups: Array, trains: Array, table: Array, out: Array) -> None:
    """Fill the three statistics of each sorted group; the sorted ``trains`` repeat in a cycle."""
    size, train_size = groups.shape[1], trains.shape[1]
    under = np.empty(size, dtype=np.int64)
    for index in range(len(groups)):
        group, train = groups[index], trains[index % len(trains)]
        _count_under(group, train, under)
        passed, score, spread = 0, 0.0, 0.0
        first = 0
        while first < size:  # over runs of equal values in the group
            value, below = group[first], under[first]
            last, upto = first + 1, below
            while last < size and group[last] == value:
                last += 1
            if below < train_size and train[below] == value:
                upto = np.searchsorted(train, value, side="right")
                score += (upto - below) * (table[first + last] - table[2 * first])
            run, tied = last - first, last - first + upto - below
            passed += run * (below + upto)
            score += (train_size - upto) * (table[2 * last] - table[2 * first])
            offset = below + upto + first + last - size - train_size  # twice the midrank's
            spread += run * (3.0 * offset * offset + float(tied) * tied - 1)
            first = last
        out[0, index] = (passed - size * train_size) / (2 * size * train_size)
        out[1, index] = table[0] + score / train_size
        out[2, index] = spread / (12 * size)


@kernel
def _count_under(values: Array, ordered: Array, under: Array) -> None:
    """Count the ``ordered`` numbers under each value by binary searches that run in lock step.

    No search waits on a branch or on another search. Unsigned indices skip the test for a
    negative one.
    """
    under[:] = 0
    span = len(ordered)
    while span > 1:
        half = span // 2
        for k in range(len(values)):
            under[k] += half * (ordered[np.uint64(under[k] + half)] < values[k])
        span -= half
    for k in range(len(values)):
        under[k] += ordered[np.uint64(under[k])] < values[k]
