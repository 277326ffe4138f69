"""What the ensemble asks of the classifiers in it, and the form in which they see groups."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.ragged import Groups, Summaries


@dataclass(frozen=True, eq=False)
class Sample:
    """Prepared groups, and tables ``(groups, columns)`` that describe each of them."""

    groups: Groups | Summaries
    tables: Mapping[str, Any]
    views: Mapping[str, Groups | Summaries] = field(default_factory=dict)
    """The same groups in fewer columns."""

    def take(self, mask: Array) -> Self:
        tables = {name: table[mask] for name, table in self.tables.items()}
        views = {name: view.take(mask) for name, view in self.views.items()}
        return type(self)(self.groups.take(mask), tables, views)

    @property
    def rows(self) -> Groups:
        """The groups, for a member that only serves tables of rows."""
        assert isinstance(self.groups, Groups)
        return self.groups

    def joined(self, names: Sequence[str]) -> Array:
        """Put side by side those of the named tables that these groups have."""
        return np.hstack([self.tables[name] for name in names if name in self.tables])


class Member(Protocol):
    """A trained classifier. Its scores ignore priors, and may be on any scale."""

    def scores(self, sample: Sample, /) -> Array:
        """Return ``(groups, classes)``, or ``(opinions, groups, classes)`` if it has several."""


Trainer = Callable[[Sample, Array], Member]
"""Trains a member on groups and their classes ``0, 1, ...``, all of which are present."""


class Committee(Protocol):
    """The members that suit one kind of data, and how groups are prepared for them."""

    @property
    def trainers(self) -> Mapping[str, Trainer]:
        """Each member under the name that users see."""

    @property
    def witnesses(self) -> Collection[str]:
        """The members whose last opinion falls for every class as a group gets stranger.

        Other scores only compare classes with each other.
        """

    @property
    def used(self) -> tuple[Feature, ...]:
        """The features that vary, and so are used."""

    @property
    def treatments(self) -> Mapping[str, Sequence[str]]:
        """The names of those that are not taken as they are, under what is done to them."""

    def prepare(self, groups: Groups | Summaries, /) -> Sample: ...
