"""Folds, samples and pieces of groups, none of which depends on names or on the file's order."""

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.ragged import Groups, Summaries, by_appearance, spans

NEVER_HELD_OUT = -1
"""The fold of a class's only group."""
_KEY_NUMBERS = 32


def shuffled(groups: Groups | Summaries, rng: Generator) -> Array:
    """Return a random order of the groups that depends on their contents alone.

    The groups are first sorted by some of their values, which no change of units reorders.
    """
    if isinstance(groups, Summaries):
        keys = groups.means[:, :_KEY_NUMBERS]
    else:
        columns = groups.rows[:, :_KEY_NUMBERS]
        keys = columns[spaced_rows(groups, _KEY_NUMBERS // columns.shape[1])]
    keys = keys.reshape(len(groups), -1)
    return rng.permutation(_lexsort([groups.sizes, *keys.T]))


def _lexsort(keys: list[Array]) -> Array:
    """Return ``np.lexsort(keys)``, sorting by the lesser keys only where the last is tied."""
    order = np.argsort(keys[-1], kind="stable")
    ordered = keys[-1][order]
    rises = np.r_[True, ordered[1:] > ordered[:-1], True]
    is_tied = ~(rises[1:] & rises[:-1])
    tied = order[is_tied]
    order[is_tied] = tied[np.lexsort([key[tied] for key in keys])]
    return order


def spaced_rows(groups: Groups, count: int) -> Array:
    """Return the indices ``(groups, count)`` of rows evenly spaced through each group."""
    steps = groups.sizes[:, None] * (2 * np.arange(count) + 1) // (2 * count)
    return np.asarray(groups.starts[:, None] + steps)


def thinned(groups: Groups, most: int) -> Groups:
    """Keep at most so many evenly spaced rows of each group."""
    sizes = np.minimum(groups.sizes, most)
    owners = np.repeat(np.arange(len(groups)), sizes)
    steps = groups.sizes[owners] * (2 * spans(0, sizes) + 1) // (2 * sizes[owners])
    return Groups(groups.rows.take(groups.starts[owners] + steps, axis=0), sizes)


def deal(targets: Array, folds: int) -> Array:
    """Deal groups, already shuffled, into folds so that each class is spread evenly."""
    dealt = np.empty(len(targets), dtype=int)
    order = np.argsort(by_appearance(targets)[1], kind="stable")
    dealt[order] = np.arange(len(targets)) % folds
    return np.where(np.bincount(targets)[targets] > 1, dealt, NEVER_HELD_OUT)


def affordable(groups: Groups | Summaries, numbers: int) -> float:
    """Return the share of the groups that would hold so many numbers."""
    return numbers / (groups.rows if isinstance(groups, Groups) else groups.scatters).size


def fair_sample(targets: Array, count: float, spare_rare: bool = True) -> Array:
    """Mark about ``count`` shuffled groups, in proportion to the classes."""
    counts = np.bincount(targets)
    least = max(2, count / (4 * len(counts))) if spare_rare else 0
    quotas = np.maximum(counts * count / len(targets), least)
    places = np.empty(len(targets), dtype=int)
    places[np.argsort(targets, kind="stable")] = spans(0, counts)
    return np.asarray(places < quotas[targets])


def runs(groups: Groups, owners: Array, offsets: Array, size: Array | int) -> Groups:
    """Return runs of ``size`` rows from ``offsets`` in ``owners``; a shorter group comes whole."""
    return groups.runs(groups.starts[owners] + offsets, np.minimum(groups.sizes[owners], size))


def pieces(groups: Groups, sizes: Array, most: int) -> tuple[Groups, Array]:
    """Cut each group into at most ``most`` evenly spaced runs of its own size among ``sizes``.

    Returns the runs, and the group of each.
    """
    counts = np.clip(np.rint(groups.sizes / sizes).astype(int), 1, most)
    owners = np.repeat(np.arange(len(groups)), counts)
    room = np.maximum(groups.sizes - sizes, 0)[owners]
    offsets = room * spans(0, counts) // np.maximum(counts - 1, 1)[owners]
    return runs(groups, owners, offsets, sizes[owners]), owners
