"""The value of an error formula."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grpcls.core.protocols import Problem
from grpcls.core.results import TOTAL, Method


class Formula(NamedTuple):
    """The error for one class, or the total error."""

    part: str
    method: Method
    error: float


def by_class(problem: Problem, method: Method, errors: Sequence[float]) -> Iterator[Formula]:
    """Yield each class's error, then their total under the priors."""
    for name, error in zip(problem.classes, errors, strict=True):
        yield Formula(name, method, float(error))
    total = sum(prior * error for prior, error in zip(problem.priors, errors, strict=True))
    yield Formula(TOTAL, method, float(total))
