"""Thresholds between the objects' means, by Scott and Knott's repeated cuts.

A histogram of pooled readings has two peaks only if the classes lie several deviations apart.
The objects' means are far less noisy, so they part wherever a test can tell the classes apart.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from grpcls.core.arrays import Array
from grpcls.homogeneity.centres import mean, median, middle_values

FIRST_LEVEL = 0.1
"""A group that was declared mixed is cut unless its means look quite alike."""
LATER_LEVEL = 0.01
OUTLYING = 1.5
"""Residuals are clipped at this multiple of their 90% point: 2.5 deviations, if normal."""
MOST_CORRELATION = 0.9


class Means(NamedTuple):
    """The objects' means ``(groups, objects)``, and the noise of their readings ``(groups,)``."""

    values: Array
    counts: Array
    variance: Array
    """That of one reading, enlarged to allow for serial correlation."""
    freedom: Array

    @classmethod
    def of(cls, readings: Array) -> "Means":
        """Estimate them from readings whose rounds have lost their offsets."""
        centres, counts = median(readings, axis=-1), np.count_nonzero(~np.isnan(readings), axis=-1)
        clipped = centres + _clipped(readings - centres)
        means = mean(clipped, axis=-1)
        residuals = np.nan_to_num(clipped - means)
        squares = np.square(residuals).sum(axis=(1, 2))
        objects, total = np.count_nonzero(counts, axis=-1), counts.sum(axis=-1)
        freedom = np.maximum((total - objects) * (objects - 1) / objects, 1)
        lag = (residuals[..., 1:] * residuals[..., :-1]).sum(axis=(1, 2))
        lag /= np.where(squares > 0, squares, 1)
        lag = np.clip(lag + (1 + 4 * lag) * objects / total, 0, MOST_CORRELATION)  # less its bias
        return cls(means[..., 0], counts, squares / freedom * (1 + lag) / (1 - lag), freedom)


def without_offsets(readings: Array) -> Array:
    """Remove each round's departure from the usual level, judged by the objects read in it."""
    offsets = mean(readings - mean(readings, axis=-1), axis=1)
    if np.isnan(readings).any():  # an object's own mean then holds the offsets of its own rounds
        for _ in range(10):
            offsets = mean(readings - mean(readings - offsets, axis=-1), axis=1)
    levelled = readings - offsets
    residuals = levelled - median(levelled, axis=-1)
    pull = median(residuals, axis=1)  # that of an outlier on its round's mean
    offsets += pull + mean(_clipped(residuals - pull), axis=1)
    return np.asarray(readings - (offsets - median(offsets, axis=-1)))


def _clipped(residuals: Array) -> Array:
    sizes = np.abs(residuals).reshape(len(residuals), -1, 1)
    reach = OUTLYING * middle_values(sizes, axis=1, share=0.9)[1]
    reach[reach == 0] = np.inf  # nearly constant readings have only their rare changes to show
    return np.asarray(np.clip(residuals, -reach, reach))


def cut_means(means: Means, least: int, most: int) -> Array:
    """Return thresholds ``(groups, objects - 1)`` between the sorted means, NaN where none is.

    Each step takes the cut that explains the most variance ``B`` among those that are
    significant, or among all while there are fewer than ``least`` clusters. For a cluster of
    ``k`` means with the sum of squares ``S``, ``pi B (k + freedom) / (2 (pi - 2) (S + freedom
    variance))`` is about chi-square with ``k / (pi - 2)`` degrees of freedom.
    """
    order = means.values.argsort(axis=-1)
    values, counts = (np.take_along_axis(part, order, -1) for part in means[:2])
    centred = np.nan_to_num(values - mean(values, axis=-1))
    terms = np.stack([counts > 0, counts, counts * centred, counts * centred**2])
    sums = np.pad(terms.cumsum(axis=-1), ((0, 0), (0, 0), (1, 0)))
    is_cut, allowed = np.zeros_like(values[:, 1:], dtype=bool), values[:, 1:] > values[:, :-1]
    active = np.arange(len(values))
    for clusters in range(1, min(most, values.shape[-1])):
        size, explained, total = _gains(sums[:, active], is_cut[active])
        freedom, variance = means.freedom[active, None], means.variance[active, None]
        noise = np.maximum(total + freedom * variance, np.finfo(float).tiny) / (size + freedom)
        p_values = chdtrc(size / (math.pi - 2), explained / noise * math.pi / (2 * math.pi - 4))
        level = 1 if clusters < least else FIRST_LEVEL if clusters == 1 else LATER_LEVEL
        gains = np.where(allowed[active] & ~is_cut[active] & (p_values <= level), explained, 0)
        going = gains.max(axis=-1) > 0
        active = active[going]
        if not len(active):
            break
        is_cut[active, gains[going].argmax(axis=-1)] = True
    return np.where(is_cut, values[:, :-1] + np.diff(values) / 2, np.nan)


def _gains(sums: Array, is_cut: Array) -> tuple[Array, Array, Array]:
    """Return, for each place, its cluster's size, what a cut there explains, and the total."""
    objects = is_cut.shape[-1] + 1
    places = np.arange(1, objects)
    starts = np.maximum.accumulate(is_cut * places, axis=-1)
    ends = np.minimum.accumulate(np.where(is_cut, places, objects)[:, ::-1], axis=-1)[:, ::-1]
    before = np.take_along_axis(sums, starts[None], -1)
    size, count, total, squares = np.take_along_axis(sums, ends[None], -1) - before
    _, low_count, low_total, _ = sums[..., 1:-1] - before
    count, spread = np.maximum(count, 1), np.maximum(low_count * (count - low_count), 1)
    explained = (low_total - total * low_count / count) ** 2 * count / spread
    return np.maximum(size, 1), explained, np.maximum(squares - total**2 / count, explained)
