"""Naming the clusters of a group from what is known of the classes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, permutations
from typing import Annotated, NamedTuple

import numpy as np

from grpcls.core.errors import InputError, listed
from grpcls.core.settings import Positive, Range

MOST_ORDERED, MOST_UNORDERED = 16, 8
"""The most classes whose every labelling is weighed, with and without their order."""


class Label(NamedTuple):
    """The classes that a cluster has in the likeliest labellings. Several make it ambiguous."""

    classes: tuple[str, ...]
    probability: float
    """That the cluster has any one of these classes, the likeliest."""


@dataclass(frozen=True)
class Composition:
    """What is known of the classes.

    Parameters
    ----------
    classes
        Their names, in the order of rising means.
    shares
        Their expected shares of the objects.
    counts
        Their exact numbers of objects in every group.
    """

    classes: tuple[str, ...] = ()
    shares: Mapping[str, Positive] = field(default_factory=dict)
    counts: Mapping[str, Annotated[int, Range(least=1)]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.shares and self.counts:
            raise InputError("exact counts leave shares nothing to say. Remove these.", "shares")
        if len(set(self.classes)) < len(self.classes):
            raise InputError("a class is named twice. Name each once.", "classes")
        for key, named in (("shares", self.shares), ("counts", self.counts)):
            if self.classes and named and named.keys() != set(self.classes):
                raise InputError(f"give one for each of the classes {listed(self.classes)}.", key)
        if len(self.names) > (MOST_ORDERED if self.classes else MOST_UNORDERED):
            raise InputError(
                f"{len(self.names)} classes are too many to label. Give at most {MOST_UNORDERED}, "
                f"or {MOST_ORDERED} in the order of their means."
            )

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.classes or tuple(self.shares or self.counts)

    def labels(self, sizes: tuple[int, ...]) -> list[Label]:
        """Label clusters of these sizes, in the order of their means; nothing if none fits.

        Each cluster gets its own class. A labelling must keep the known order and match the
        known counts, and its posterior is proportional to the product of ``share ** size``.
        """
        arrange = combinations if self.classes else permutations
        maps = np.array(list(arrange(range(len(self.names)), len(sizes))), dtype=np.intp)
        if self.counts and len(maps):
            counts = np.array([self.counts[name] for name in self.names])
            maps = maps[(counts[maps] == sizes).all(axis=-1)]
        if not len(maps):
            return []
        scores = np.array([math.log(self.shares.get(name, 1)) for name in self.names])[maps] @ sizes
        weights = np.exp(scores - scores.max())
        labels = []
        for column in maps.T:
            likeliest = np.unique(column[np.isclose(weights, 1, rtol=0, atol=1e-9)])
            chance = np.bincount(column, weights)[likeliest].max() / weights.sum()
            labels.append(
                Label(tuple(self.names[index] for index in likeliest), min(1.0, float(chance)))
            )
        return labels
