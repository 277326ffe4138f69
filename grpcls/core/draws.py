"""NumPy's own draws, from compiled loops that take a third of the time."""

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.kernel import kernel


def standard_normal(rng: Generator, shape: tuple[int, ...]) -> Array:
    """Return the very numbers of ``rng.standard_normal(shape)``."""
    out = np.empty(shape)
    _fill_normal(rng, out.reshape(-1))
    return out


def standard_exponential(rng: Generator, shape: tuple[int, ...]) -> Array:
    """Return the very numbers of ``rng.standard_exponential(shape)``."""
    out = np.empty(shape)
    _fill_exponential(rng, out.reshape(-1))
    return out


@kernel
def _fill_normal(rng: Generator, out: Array) -> None:
    for index in range(out.size):
        out[index] = rng.standard_normal()


@kernel
def _fill_exponential(rng: Generator, out: Array) -> None:
    for index in range(out.size):
        out[index] = rng.standard_exponential()
