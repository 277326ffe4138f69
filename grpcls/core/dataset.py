"""A user's table after reading: named groups, their labels and their checked values."""

from dataclasses import dataclass

from grpcls.core.arrays import Array
from grpcls.core.ragged import Groups


@dataclass(frozen=True)
class Feature:
    """A column. A text column has ``levels``, and its values are indices into them."""

    name: str
    levels: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Summaries:
    """Groups known only by their sizes, means ``(groups, dim)`` and scatter matrices."""

    sizes: Array
    means: Array
    scatters: Array


@dataclass(frozen=True, eq=False)
class Dataset:
    """Groups in the order in which they first appear. Values are floats, NaN where missing."""

    source: str
    """What to call the table in a message."""
    names: tuple[str, ...]
    labels: tuple[str | None, ...]
    """Each group's label as typed, or None for a group to classify."""
    features: tuple[Feature, ...]
    groups: Groups | Summaries
    notes: tuple[str, ...] = ()
    """What the reader assumed or left out, to be shown to the user."""

    @property
    def is_sequence(self) -> bool:
        """Whether each row is one state of a sequence: the lone feature is text."""
        return len(self.features) == 1 and self.features[0].levels is not None
