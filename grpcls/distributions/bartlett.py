"""Wishart matrices by Bartlett's decomposition, at a cost that ignores the degrees of freedom."""

import math

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.kernel import kernel
from grpcls.core.linalg import entries_last, gram, in_lock_step
from grpcls.distributions.frame import Frame


def draw_wishart(frame: Frame, df: float, rng: Generator, stack: tuple[int, ...]) -> Array:
    """Draw matrices ``(*stack, dim, dim)`` with the frame's shape as scale; ``df > dim - 1``."""
    dim = frame.dim
    root = np.zeros((dim, dim, math.prod(stack)))
    _fill_roots(rng, float(df), root)
    root = frame.stretch_columns(root)
    if not in_lock_step(stack, dim):
        return gram(np.ascontiguousarray(root.T)).reshape(*stack, dim, dim)
    _square(root)
    return entries_last(root.reshape(dim, dim, *stack))


@kernel
def _fill_roots(rng: Generator, df: float, root: Array) -> None:
    """Draw lower triangles: normal, with a chi variable of ``df - i`` degrees at ``i, i``."""
    for i in range(len(root)):
        for j in range(i):
            for trial in range(root.shape[2]):
                root[i, j, trial] = rng.standard_normal()
        _fill_chi(rng, df - i, root[i, i])


@kernel
def _fill_chi(rng: Generator, df: float, out: Array) -> None:
    """Marsaglia and Tsang's gamma sampler. Set up once for all draws, it is thrice as quick."""
    boosted = df < 2  # the method needs a shape of 1 or more
    centre = df / 2 + boosted - 1 / 3
    slope = 1 / math.sqrt(9 * centre)
    for index in range(len(out)):
        while True:
            normal, uniform = rng.standard_normal(), rng.random()
            cube = (1 + slope * normal) ** 3
            if cube > 0 and (
                uniform < 1 - 0.0331 * normal**4
                or math.log(uniform) < normal**2 / 2 + centre * (1 - cube + math.log(cube))
            ):
                break
        out[index] = math.sqrt(2 * centre * cube)
        if boosted:
            out[index] *= rng.random() ** (1 / df)


@kernel
def _square(root: Array) -> None:
    """Replace lower triangles ``L`` by ``L L'``, starting from the corner that none else needs."""
    for i in range(len(root) - 1, -1, -1):
        for j in range(i, -1, -1):
            entry = root[i, j] * root[j, j]
            for k in range(j):
                for trial in range(len(entry)):
                    entry[trial] += root[i, k, trial] * root[j, k, trial]
            for trial in range(len(entry)):
                root[i, j, trial] = root[j, i, trial] = entry[trial]
