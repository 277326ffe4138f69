"""Numerical integrals of functions that take whole arrays of nodes at once."""

import math
from collections.abc import Callable

import numpy as np

from grpcls.core.arrays import Array

NEGLIGIBLE = 32.0
"""Where the log integrand is this far below its peak, it adds nothing."""
SEARCH_NODES = 17
REACH = 200.0


def log_integral(log_integrand: Callable[[Array], Array], stack: tuple[int, ...] = ()) -> Array:
    """Return the logarithm of the integral of ``exp(log_integrand(x))``, for ``|x| < REACH``.

    The function takes nodes ``(count, *stack)``. A coarse grid closes in on the peak, and then
    the trapezoid rule converges geometrically, as it does for any smooth, vanishing integrand.
    """
    low, high = np.full(stack, -REACH), np.full(stack, REACH)
    while True:
        nodes, step = np.linspace(low, high, SEARCH_NODES, retstep=True)
        values = log_integrand(nodes)
        matters = ~(values < values.max(axis=0) - NEGLIGIBLE)
        first = np.maximum(matters.argmax(axis=0) - 1, 0)
        last = np.maximum(matters[::-1].argmax(axis=0) - 1, 0)
        low, high = low + first * step, high - last * step
        if np.all((first + last < SEARCH_NODES // 2) | (step < 1e-9)):
            break
    nodes, step = np.linspace(low, high, max(64, math.ceil(3 * np.max(high - low))), retstep=True)
    values = log_integrand(nodes)
    peak = values.max(axis=0)
    return np.asarray(peak + np.log(np.exp(values - peak).sum(axis=0) * step))


def tanh_sinh(count: int) -> tuple[Array, Array]:
    """Return the nodes and weights of a rule on (0, 1) that bears singularities at the ends."""
    grid, step = np.linspace(-3, 3, count, retstep=True)
    nodes = 1 / (1 + np.exp(-np.pi * np.sinh(grid)))
    return nodes, step * np.pi * np.cosh(grid) * nodes * nodes[::-1]
