"""Where a group's values fall among each class's training values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.kernel import kernel, summing_kernel
from grpcls.core.rows import join_rows

ScoreFunction = Literal["normal", "linear", "median", "savage"]

_PIVOTS = 7
_LANES = 256
"""Searches in lock step: enough to hide each other's waits for memory."""
_at = np.uint64  # in a kernel, an unsigned index skips the test for a negative one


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

    pooling = "rows"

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


@summing_kernel
def _place(groups: Array, trains: Array, table: Array, out: Array) -> None:
    """Fill the three statistics of each sorted group; the sorted ``trains`` repeat in a cycle.

    The sums are first taken as if the group's values came before equal training values.
    """
    size, train_size = groups.shape[1], trains.shape[1]
    steps, room = table[2::2] - table[:-1:2], max(1, _LANES // size) * size
    reach = room // size * len(trains)
    values, counts, pivots = np.empty(room), np.empty(room, dtype=np.int64), np.empty(_PIVOTS)
    for first, train in enumerate(trains):  # one at a time, while it is in the cache
        used = held = 0
        for index in range(first, len(groups), len(trains)):
            group = groups[index]
            if size > _LANES:
                _count_in_windows(group, train, counts, pivots)
                used = 0
            elif used == held:  # short groups are searched for together
                used = held = 0
                for ahead in range(index, min(len(groups), index + reach), len(trains)):
                    for k in range(size):
                        values[_at(held + k)] = groups[ahead, k]
                    held += size
                _count_under(values[:held], train, counts, pivots)
            under, used = counts[used:], used + size
            passed, score, spread, ties = 0.0, 0.0, 0.0, 0
            for k in range(size):
                offset = under[k] + k - (size + train_size - 1) / 2
                passed += under[k]
                score += (train_size - under[k]) * steps[k]
                spread += offset * offset
                ties += train[_at(min(under[k], train_size - 1))] == group[k]
            if ties:
                passed, score, spread = _share_ties(
                    group, train, under, table, passed, score, spread
                )
            out[0, index] = (2 * passed - size * train_size) / (2 * size * train_size)
            out[1, index] = table[0] + score / train_size
            out[2, index] = spread / size


@kernel
def _share_ties(
    group: Array,
    train: Array,
    under: Array,
    table: Array,
    passed: float,
    score: float,
    spread: float,
) -> tuple[float, float, float]:
    """Correct the sums for each run of the group's values that equals some training values."""
    first = 0
    while first < len(group):
        value, below, last = group[first], under[first], first + 1
        while last < len(group) and group[last] == value:
            last += 1
        if below < len(train) and train[below] == value:
            run, tied = last - first, _run_length(train, below)
            offset = below + (first + last - len(group) - len(train)) / 2
            passed += run * tied / 2
            score += tied * (table[first + last] - table[2 * last])
            spread += run * tied * (offset + tied / 3 + run / 6)
        first = last
    return passed, score, spread


@kernel
def _run_length(ordered: Array, start: int) -> int:
    """Count the numbers that equal the one at ``start``, in strides that double and then halve."""
    length = stride = 1
    growing = True
    while stride:
        last = start + length + stride - 1
        fits = last < len(ordered) and ordered[last] == ordered[start]
        length += stride * fits
        growing &= fits
        stride = stride * 2 if growing else stride // 2
    return length


@kernel
def _count_in_windows(values: Array, ordered: Array, under: Array, pivots: Array) -> None:
    """Go through many sorted values piece by piece. Each needs only a window of ``ordered``."""
    low = 0
    for start in range(0, len(values), _LANES):
        piece = values[start : start + _LANES]
        high = min(int(np.searchsorted(ordered, piece[-1])), len(ordered) - 1)
        _count_under(piece, ordered[low : high + 1], under[start:], pivots)
        for k in range(start, start + len(piece)):
            under[k] += low
        low = high


@kernel
def _count_under(values: Array, ordered: Array, under: Array, pivots: Array) -> None:
    """Count the ``ordered`` numbers under each value, with no branch that depends on the data.

    A few evenly spaced pivots first narrow each count to ``span`` candidates. Binary searches then
    run in lock step, so that none waits for its own last comparison.
    """
    span = len(ordered) // (_PIVOTS + 1) + 1
    for p in range(_PIVOTS):
        pivots[p] = ordered[min((p + 1) * span, len(ordered)) - 1]
    for k in range(len(values)):
        passed = 0
        for p in range(_PIVOTS):
            passed += span * (pivots[p] < values[k])
        under[k] = min(passed, len(ordered) + 1 - span)
    while span > 1:
        half = span // 2
        for k in range(len(values)):
            under[k] += half * (ordered[_at(under[k] + half - 1)] < values[k])
        span -= half
