"""Thresholds at the valleys of a group's pooled histogram, and the objects' places among them."""

import math
from itertools import pairwise

import numpy as np

from grpcls.core.arrays import Array
from grpcls.homogeneity.centres import mean

PROMINENCE = 2
"""A peak stands out if it rises this many standard errors above its base."""


def bin_edges(values: Array, bins: int | None, span: tuple[float, float] | None) -> Array:
    """Return equal bins for one group's readings: by default the root of their number."""
    read = values[~np.isnan(values)]
    low, high = span or (read.min(), read.max())
    return np.linspace(low, high, (bins or math.ceil(math.sqrt(len(read)))) + 1)


def bin_counts(values: Array, edges: Array) -> Array:
    """Count readings in bins. The outer bins also take those beyond the edges."""
    bins = np.searchsorted(edges[1:-1], values[~np.isnan(values)], side="right")
    return np.bincount(bins, minlength=len(edges) - 1)


def valleys(counts: Array, edges: Array, least: int, most: int) -> Array:
    """Return the thresholds between the most prominent peaks; none if there are too few.

    The highest peak counts, and each that stands out from the noise of the counts, but at
    ``least`` and at ``most`` so many. A threshold lies midway across the lowest bins between two.
    """
    peaks, bases = _peaks(counts.tolist())
    prominences = counts[peaks] - bases
    clear = prominences >= PROMINENCE * np.sqrt(counts[peaks] + bases)
    clear[counts[peaks].argmax()] = True
    if len(peaks) < least:
        return np.empty(0)
    wanted = min(max(least, int(clear.sum())), most)
    order = np.lexsort((-prominences, ~clear if least < most else np.zeros_like(clear)))
    kept = np.sort(peaks[order[:wanted]])
    thresholds = np.empty(wanted - 1)
    for index, (left, right) in enumerate(pairwise(kept)):
        between = counts[left + 1 : right]
        lowest = left + 1 + np.flatnonzero(between == between.min())
        thresholds[index] = (edges[lowest[0]] + edges[lowest[-1] + 1]) / 2
    return thresholds


def _peaks(counts: list[int]) -> tuple[Array, Array]:
    """Return the local maxima and the higher base of each. Of equal counts the left is higher."""
    left, right = _bases(counts, 0), _bases(counts[::-1], 1)[::-1]
    bases = np.maximum(left, right)
    peaks = np.flatnonzero(bases < counts)
    return peaks, bases[peaks]


def _bases(counts: list[int], margin: int) -> list[int]:
    """Return the lowest count between each bin and the last higher one, or 0 if there is none."""
    higher, bases = [(math.inf, 0)], []
    for index, count in enumerate(counts):
        base = count if index else 0
        while higher[-1][0] < count + margin:
            base = min(base, higher.pop()[1])
        higher.append((count, base))
        bases.append(base)
    return bases


def by_deviation(values: Array, thresholds: Array) -> Array:
    """Return the interval that holds each object's mean, the sign of its summed deviations."""
    return np.searchsorted(thresholds, mean(values, axis=-1)[:, 0], side="right")


def by_majority(values: Array, thresholds: Array) -> Array:
    """Return the interval with most of each object's readings; of several, the nearest its mean."""
    intervals, centres = len(thresholds) + 1, mean(values, axis=-1)
    cells = np.searchsorted(thresholds, values, side="right")
    cells += intervals * np.arange(len(values))[:, None]
    votes = np.bincount(cells[~np.isnan(values)], minlength=len(values) * intervals)
    votes = votes.reshape(-1, intervals)
    bounds = np.concatenate([[-np.inf], thresholds, [np.inf]])
    distances = np.maximum(bounds[:-1] - centres, centres - bounds[1:])
    distances[votes < votes.max(axis=-1, keepdims=True)] = np.inf
    return np.asarray(intervals - 1 - distances[:, ::-1].argmin(axis=-1))


ASSIGNMENTS = {"majority": by_majority, "deviation": by_deviation}
