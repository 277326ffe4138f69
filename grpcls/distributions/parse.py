"""Distributions as a spec writes them."""

from typing import Annotated, Any

from grpcls.core.errors import InputError, inside
from grpcls.core.protocols import Distribution
from grpcls.core.settings import Parser, as_mapping, build, convert, convert_at, settings_of
from grpcls.distributions import DISTRIBUTIONS
from grpcls.distributions.modified import Shifted


def parse_distribution(given: Any) -> Distribution:
    """Build a distribution from its name, from a mapping with its keys, or accept an object."""
    if hasattr(given, "sample") and not isinstance(given, type):
        ready: Distribution = given
        return ready
    keys = {"distribution": given} if isinstance(given, str) else as_mapping(given)
    if "distribution" not in keys:
        raise InputError('"distribution" is missing. Add it, as in {distribution: normal}.')
    name = keys.pop("distribution")
    with inside("distribution"):
        cls = name if isinstance(name, type) else DISTRIBUTIONS.find(convert(name, str))
    if cls is not None and "shift" in settings_of(cls):
        return _checked(build(cls, keys))
    shift = convert_at("shift", keys.pop("shift", 0), float)
    if cls is None:
        from grpcls.distributions.scipy_family import scipy_family

        return scipy_family(str(name).lower(), keys, shift)
    base = _checked(build(cls, keys))
    return Shifted(base, shift) if shift else base


def _checked(built: Any) -> Distribution:
    if not hasattr(built, "sample"):
        raise InputError(f'"{type(built).__name__}" is no distribution. Give it a sample method.')
    distribution: Distribution = built
    return distribution


AnyDistribution = Annotated[Distribution, Parser(parse_distribution, "distribution")]
"""The type of a spec key that holds a distribution."""
