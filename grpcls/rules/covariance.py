"""Families of classes that share one estimated covariance."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar

from grpcls.core.linalg import Definite
from grpcls.core.moments import Moments
from grpcls.theory.densities import Centre

T = TypeVar("T")

Fallback = Literal["bayes", "abstain"]
"""What an unbiased rule does when its estimate is zero for every class."""


class Family(NamedTuple):
    """Classes that share one matrix: a scatter with ``df`` degrees of freedom, or a covariance."""

    matrix: Definite
    df: float
    centres: tuple[Centre, ...]


def sharing(train: Sequence[T], common: bool) -> list[Sequence[T]]:
    """Split the classes into sets that share a matrix."""
    return [train] if common else [[part] for part in train]


def families(train: Sequence[Moments], common: bool) -> list[Family]:
    """Return each class's own scatter, or a single one that pools them all."""
    return [
        Family(
            Definite(sum((part.scatter for part in parts[1:]), parts[0].scatter)),
            sum(part.size - 1 for part in parts),
            tuple(Centre(part.mean, part.size) for part in parts),
        )
        for parts in sharing(train, common)
    ]
