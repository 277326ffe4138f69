"""Labelled groups, and the priors of their classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Dataset, Feature, are_states
from grpcls.core.errors import InputError, inside, listed
from grpcls.core.priors import GivenPriors, class_priors
from grpcls.core.ragged import Groups, Summaries
from grpcls.core.settings import convert

Priors: TypeAlias = str | Mapping[str, float] | Sequence[float] | None
"""``"equal"``, ``"A=0.7,B=0.3"``, the same as a mapping or a list, or None for the default."""


@dataclass(frozen=True, eq=False)
class Training:
    """Groups with the index of each one's class."""

    source: str
    classes: tuple[str, ...]
    features: tuple[Feature, ...]
    groups: Groups | Summaries
    targets: Array
    table_rows: int = 0

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """Collect a table's labelled groups."""
        rows = int(data.groups.sizes.sum())
        whole = cls(data.source, data.classes, data.features, data.groups, data.targets, rows)
        return whole.take(data.labelled)

    @property
    def counts(self) -> Array:
        """The number of groups in each class."""
        return np.bincount(self.targets, minlength=len(self.classes))

    @property
    def rows(self) -> Groups:
        """The groups, where they are known not to be summaries."""
        assert isinstance(self.groups, Groups)
        return self.groups

    @property
    def is_sequence(self) -> bool:
        """Whether the lone feature is text, and some group has a succession of its values."""
        return are_states(self.features) and bool(self.groups.sizes.max() > 1)

    def take(self, chosen: Array) -> Self:
        """Keep some groups, and the whole list of classes."""
        return replace(self, groups=self.groups.take(chosen), targets=self.targets[chosen])

    def check_classes(self) -> None:
        """Refuse to learn from fewer than two classes."""
        if not self.classes:
            raise InputError(
                f"{self.source}: no group has a label, so there is nothing to learn from. Label "
                "some groups, name the column with --label, or give --train FILE or --model FILE."
            )
        if len(self.classes) == 1:
            raise InputError(
                f"{self.source}: every labelled group is {listed(self.classes)}. "
                "Add groups of at least one other class."
            )


def resolve_priors(given: Priors, classes: Sequence[str], counts: Array) -> tuple[float, ...]:
    """Return each class's prior. By default it is the class's share of ``counts``."""
    if given is None:
        return tuple((counts / counts.sum()).tolist())
    with inside("priors"):
        is_typed = isinstance(given, str) and given != "equal"
        priors = convert(_pairs(str(given)) if is_typed else given, GivenPriors)
    return class_priors(priors, classes)


def _pairs(text: str) -> dict[str, str]:
    """Split ``A=0.7,B=0.3``. A name may itself hold commas and equals signs."""
    pairs: dict[str, str] = {}
    pending = ""
    for piece in text.split(","):
        name, equals, weight = (pending + piece).rpartition("=")
        if not equals:
            pending += piece + ","
        elif name.strip() in pairs:
            raise InputError(f'"{name.strip()}" is given twice. Keep one.')
        else:
            pairs[name.strip()], pending = weight, ""
    if pending:
        raise InputError(f'cannot read "{text[:60]}". Write equal, or A=0.7,B=0.3.')
    return pairs
