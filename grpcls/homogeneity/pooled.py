"""What the tests on a group's pooled readings share.

They compare whole distributions and take any number of readings of each object. They assume
independent readings in steady conditions, unless told to shuffle within rounds only.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.ragged import run_heads
from grpcls.homogeneity.design import Design
from grpcls.homogeneity.protocols import View
from grpcls.homogeneity.resampling import Resampled


@dataclass(frozen=True, eq=False)
class Pool:
    """Each group's readings in rising order, ``(groups, objects * rounds)``, the missing last."""

    readings: Array

    @cached_property
    def values(self) -> Array:
        flat = self.readings.reshape(len(self.readings), -1)
        if "places" not in vars(self):  # sorting is several times quicker than finding the order
            return np.sort(flat)
        return np.asarray(flat.take(self.places + np.c_[: flat.size : flat.shape[1]]))

    @cached_property
    def places(self) -> Array:
        """Where each stands among its group's readings, object after object."""
        return self.readings.reshape(len(self.readings), -1).argsort()

    @property
    def owners(self) -> Array:
        return np.asarray(self.places // self.readings.shape[-1])

    @cached_property
    def sizes(self) -> Array:
        """``(groups, objects)``: the readings of each object."""
        return np.asarray(np.count_nonzero(~np.isnan(self.readings), axis=-1))

    def under(self, cuts: Array) -> Array:
        """Count each object's readings under its group's ``cuts``, as ``(groups, objects, cuts)``.

        All of them lie under a NaN. The binary searches run in lock step.
        """
        ordered, rounds = np.sort(self.readings).ravel(), self.readings.shape[-1]
        firsts = rounds * np.arange(self.sizes.size).reshape(*self.sizes.shape, 1)
        under = np.zeros((*self.sizes.shape, cuts.shape[-1]), dtype=np.intp)
        for step in 2 ** np.arange(rounds.bit_length())[::-1]:
            ahead = np.minimum(under + step, rounds)
            under += (ahead - under) * (ordered[firsts + ahead - 1] < cuts[:, None])
        return np.where(np.isnan(cuts[:, None]), self.sizes[..., None], under)

    @property
    def weights(self) -> Array:
        return np.asarray((self.sizes > 0) / np.maximum(self.sizes, 1))

    @property
    def plain(self) -> Array:
        """Mark the groups with no tie and no gap."""
        return np.asarray((self.values[:, 1:] > self.values[:, :-1]).all(axis=-1))

    @property
    def defined(self) -> Array:
        """Mark the groups in which two objects were read, and two readings differ."""
        differ = (self.values[:, 1:] > self.values[:, :-1]).any(axis=-1)
        return np.asarray(differ & (np.count_nonzero(self.sizes, axis=-1) > 1))


def run_lengths(keys: Array) -> Array:
    """Put the length of each run of equal keys at the run's last place, and 0 elsewhere."""
    places = np.arange(keys.shape[-1])
    heads = run_heads(keys)
    firsts = np.maximum.accumulate(heads * places, axis=-1)
    is_last = np.roll(heads, -1, axis=-1) & ~np.isnan(keys)
    return np.asarray((places + 1.0 - firsts) * is_last)


@dataclass(frozen=True)
class Pooled(Resampled):
    """A test on pooled readings. ``within_rounds`` keeps it valid when conditions drift."""

    within_rounds: bool = False

    kind: ClassVar[int]

    def __post_init__(self) -> None:
        if self.within_rounds and self.method == "asymptotic":
            raise InputError("shuffles within rounds have no limit law. Remove it.", "method")

    @abstractmethod
    def cells(self, pool: Pool) -> Array:
        """Return a key for each sorted reading, equal for those that the test takes as equal."""

    def views(self, readings: Array) -> list[View]:
        return [View("level", readings)]

    def design(self, readings: Array) -> Design:
        pool = Pool(readings[None])
        read = slice(pool.sizes.sum())
        lengths = run_lengths(self.cells(pool))[0, read]
        if not self.within_rounds:
            sizes = np.sort(pool.sizes[pool.sizes > 0])
            owners = np.repeat(np.arange(len(sizes)), sizes)
            return Design.of(self.kind, owners, lengths, 1 / sizes, np.zeros_like(owners))
        # Sorting the owners within ties makes the design independent of the sort's own choices.
        order = np.lexsort((pool.places[0, read], pool.values[0, read]))
        owners, rounds = np.divmod(pool.places[0, order], readings.shape[-1])
        return Design.of(self.kind, owners, lengths, pool.weights[0], rounds)

    def oddness(self, readings: Array) -> Array:
        """Return each object's share of the distance between distributions, at 20 quantiles."""
        pool = Pool(readings)
        places = pool.sizes.sum(axis=-1, keepdims=True) * np.arange(1, 40, 2) // 40
        cuts = np.take_along_axis(pool.values, places, axis=-1)
        under = pool.under(np.nextafter(cuts, np.inf))
        shares = under.sum(axis=1) / np.maximum(pool.sizes.sum(axis=-1, keepdims=True), 1)
        gaps = under - pool.sizes[..., None] * shares[:, None]
        return np.asarray(np.square(gaps).mean(axis=-1) * pool.weights)

    def takes_limit(self, sound: Array) -> Array:
        return super().takes_limit(sound & (not self.within_rounds))
