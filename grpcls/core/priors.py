"""Priors, and other values that are given class by class."""

from collections.abc import Collection, Mapping
from typing import Literal, TypeAlias, TypeVar

from grpcls.core.errors import InputError, inside, unknown
from grpcls.core.settings import Level

T = TypeVar("T")

GivenPriors: TypeAlias = Literal["equal"] | Mapping[str, Level] | tuple[Level, ...]


def per_class(values: Mapping[str, T] | tuple[T, ...], classes: Collection[str]) -> tuple[T, ...]:
    """Put values given by name, or in a list, in the order of the classes."""
    if isinstance(values, Mapping):
        for name in values:
            if name not in classes:
                raise unknown("class", name, classes, name)
        values = tuple(values[name] for name in classes if name in values)
    if len(values) != len(classes):
        raise InputError(f"found {len(values)} for {len(classes)} classes. Give one for each.")
    return values


def class_priors(given: GivenPriors, classes: Collection[str]) -> tuple[float, ...]:
    """Return each class's prior, refusing a set that does not add to 1."""
    if isinstance(given, str):
        return (1 / len(classes),) * len(classes)
    with inside("priors"):
        priors = per_class(given, classes)
        if abs(sum(priors) - 1) > 1e-6:
            raise InputError(
                f"they add to {sum(priors):.6g}. Make them add to 1; you can write 1/3."
            )
    return priors
