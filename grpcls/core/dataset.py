"""A user's table after reading: named groups, their labels and their checked values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from grpcls.core.arrays import GAP, Array
from grpcls.core.ragged import Groups, Summaries

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True)
class Feature:
    """A column. A text column has ``levels``, and its values are indices into them."""

    name: str
    levels: tuple[str, ...] | None = None


def are_states(features: Sequence[Feature]) -> bool:
    """Tell whether each row is one state of a sequence: the lone feature is text."""
    return len(features) == 1 and features[0].levels is not None


@dataclass(frozen=True, eq=False)
class Dataset:
    """Groups in the order in which they first appear. Values are floats, NaN where missing."""

    source: str
    """What to call the table in a message."""
    names: "polars.Series"
    classes: tuple[str, ...]
    """The labels as typed, in alphabetical order."""
    targets: Array
    """The index of each group's class, or ``GAP`` for a group to classify."""
    features: tuple[Feature, ...]
    groups: Groups | Summaries
    notes: tuple[str, ...] = ()
    """What the reader assumed or left out, to be shown to the user."""

    @property
    def is_sequence(self) -> bool:
        return are_states(self.features)

    @property
    def labels(self) -> Array:
        """Each group's label, or None."""
        return np.array([*self.classes, None], dtype=object)[self.targets]

    @property
    def labelled(self) -> Array:
        return np.asarray(self.targets != GAP)

    def unlabelled(self) -> Self:
        """Keep the groups to classify, and the whole list of classes."""
        chosen = ~self.labelled
        names, targets = self.names[np.flatnonzero(chosen)], self.targets[chosen]
        return replace(self, names=names, targets=targets, groups=self.groups.take(chosen))
