"""What the rules share that put a group on one side or the other of a threshold."""

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.protocols import Problem


def sides(lean: Array) -> Array:
    """Return the two classes' scores for a statistic that is positive for the second class."""
    return np.array([-lean, lean]).transpose(*range(1, lean.ndim + 1), 0)


def check_two_classes(problem: Problem, cure: str) -> None:
    """Refuse a problem with more than two classes."""
    if len(problem.classes) != 2:
        raise InputError(f"this rule takes two classes, not {len(problem.classes)}. {cure}")


def check_order_known(problem: Problem) -> None:
    """Refuse the option ``ordered`` unless a spec lists two classes on a line."""
    if problem.truth is None:
        raise InputError("a file does not list its classes lowest first. Remove it.", "ordered")
    if len(problem.classes) != 2 or len(problem.features) != 1:
        raise InputError("only two classes on a line have an order. Remove it.", "ordered")
