"""Selecting a known number of objects of one class."""

from dataclasses import dataclass, replace

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, unknown
from grpcls.homogeneity.centres import mean, median
from grpcls.homogeneity.labelling import Composition
from grpcls.homogeneity.posterior import log_of_others
from grpcls.homogeneity.splitting import Splitting

ENDS = ("lowest", "highest")


@dataclass(frozen=True)
class Selection:
    """Select ``count`` objects by the best means that what is known allows.

    The ``target`` is one of :data:`ENDS`, a class, or unknown. Each method marks
    ``(groups, objects)``, and marks nothing in a group whose choice is ambiguous.
    """

    count: int
    target: str | None
    composition: Composition
    splitting: Splitting
    modelled: tuple[str, ...] = ()
    """The classes whose densities are known."""

    def __post_init__(self) -> None:
        known = (*ENDS, *self.composition.classes, *self.modelled)
        if self.target is not None and self.target not in known:
            raise unknown("target", self.target, known, "target")
        if self.composition.counts.get(self.target or "", self.count) != self.count:
            raise InputError(f'the counts give "{self.target}" another number. Mend one.', "select")

    @property
    def is_modelled(self) -> bool:
        return self.target in self.modelled

    def by_likelihood(self, log_weights: Array) -> Array:
        """Select the objects whose odds of the target class are highest."""
        with np.errstate(invalid="ignore"):
            odds = log_weights - log_of_others(log_weights)
        return block(-odds[..., self.modelled.index(self.target)], self.count)

    def by_score(self, readings: Array) -> Array:
        """Select by the mean of each object's readings."""
        values = self.splitting.levelled(readings)
        scores, everyone = mean(values, axis=-1)[..., 0], np.ones(len(values), dtype=bool)
        classes, counts = self.composition.classes, self.composition.counts
        if self.target is None:
            return _cluster_of_size(self.splitting.split(values, everyone).clusters, self.count)
        if self.target not in classes:
            return block(scores if self.target == "lowest" else -scores, self.count)
        place = classes.index(self.target)
        if counts:
            chosen = block(scores, self.count, sum(counts[name] for name in classes[:place]))
            objects = np.isfinite(scores).sum(axis=-1, keepdims=True)
            return np.asarray(chosen & (objects == sum(counts.values())))
        if place in (0, len(classes) - 1):
            return block(-scores if place else scores, self.count)
        clusters = replace(self.splitting, clusters=len(classes)).split(values, everyone).clusters
        complete = clusters.max(axis=-1, keepdims=True) == len(classes) - 1
        centres = median(np.where((clusters == place) & complete, scores, np.nan), axis=-1)
        return block(np.abs(scores - centres), self.count)


def block(scores: Array, count: int, skipped: int = 0) -> Array:
    """Mark the ``count`` lowest scores after the ``skipped`` lowest, unless an end is tied."""
    if skipped + count > scores.shape[-1]:
        return np.zeros(scores.shape, dtype=bool)
    ordered = np.sort(scores, axis=-1)
    first, last = ordered[:, skipped, None], ordered[:, skipped + count - 1, None]
    chosen = (first <= scores) & (scores <= last)
    return np.asarray(chosen & (chosen.sum(axis=-1, keepdims=True) == count))


def _cluster_of_size(clusters: Array, count: int) -> Array:
    """Mark the cluster whose size is nearest to ``count``, in groups that have several."""
    indices = range(max(clusters.max(), 0) + 1)
    sizes = np.stack([(clusters == index).sum(axis=-1) for index in indices], axis=-1)
    nearest = block(np.where(sizes > 0, np.abs(sizes - count), np.nan), 1)
    nearest &= np.count_nonzero(sizes, axis=-1, keepdims=True) > 1
    return np.asarray(np.take_along_axis(nearest, clusters, axis=-1) & (clusters >= 0))
