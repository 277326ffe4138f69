"""A user's table after reading: named groups, their labels and their checked values."""

from collections.abc import Sequence
from dataclasses import dataclass

from grpcls.core.ragged import Groups, Summaries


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
    names: tuple[str, ...]
    labels: tuple[str | None, ...]
    """Each group's label as typed, or None for a group to classify."""
    features: tuple[Feature, ...]
    groups: Groups | Summaries
    notes: tuple[str, ...] = ()
    """What the reader assumed or left out, to be shown to the user."""

    @property
    def is_sequence(self) -> bool:
        return are_states(self.features)
