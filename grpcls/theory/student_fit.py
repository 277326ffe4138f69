"""The maximum-likelihood fit of Student's T law, by reweighting the rows."""

from collections.abc import Sequence

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import BLOCK, Definite, gram, squared_length

TOLERANCE = 1e-9
"""The fit has converged when a step moves it by less than this, in units of its own scale."""
MAX_STEPS = 2000
NEAR = 0.5
"""A step shorter than this can be lengthened by half, and leave the scale positive definite."""
COLLAPSE = 230
"""A log determinant that falls by this much is on its way to minus infinity."""
BLOCK_NUMBERS = 2**16
"""A long sample is gone through in blocks that stay in the processor's cache."""


def fit_student(
    samples: Sequence[Array], df: float, tolerance: float = TOLERANCE
) -> tuple[list[Array], Array]:
    """Return each sample's centre and the scale matrix that they share.

    Each step takes the moments of the rows ``(..., size, dim)`` with the weights
    ``1 / (df + distance)``. A trial leaves the loop once it has converged. The scale is NaN where
    it never does: it collapses when too many rows lie in one plane.

    Near the answer a step leaves about ``2 / (df + dim + 2)`` of the error, so it is lengthened to
    make up for that, as in Fisher's scoring.
    """
    stack, dim = samples[0].shape[:-2], samples[0].shape[-1]
    samples = [rows.reshape(-1, *rows.shape[-2:]) for rows in samples]
    size = sum(rows.shape[1] for rows in samples)
    stride = min(1.5, 1 + 2 / (df + dim) + dim / (2 * size))
    origins = np.array([np.einsum("tki->ti", rows) / rows.shape[1] for rows in samples])
    blocks = list(map(_blocks, samples, origins))
    scatter = sum(_product(block, block.mT) for own in blocks for block in own)
    scale, active = Definite(np.asarray(scatter) / size), np.arange(origins.shape[1])
    floors = scale.log_det - COLLAPSE
    centres, scales = np.zeros_like(origins), np.full_like(scale.matrix, np.nan)
    for _ in range(MAX_STEPS):
        moves, growth = _step(blocks, centres[:, active], scale, df)
        lengths = np.sqrt(
            np.einsum("sti,sti->t", moves, moves) + np.einsum("tij,tij->t", growth, growth)
        )
        strides, lower = np.where(lengths < NEAR, stride, 1)[:, None], scale.lower
        centres[:, active] += strides * np.einsum("tij,stj->sti", lower, moves)
        growth = _product(_product(lower, growth), lower.mT)
        matrices = scale.matrix + strides[..., None] * growth
        settled = lengths <= tolerance
        scales[active[settled]] = matrices[settled]
        going = (lengths > tolerance) & (scale.log_det > floors[active])
        if not going.any():
            break
        if not going.all():
            blocks = [[block[going] for block in own] for own in blocks]
        scale, active = Definite(matrices[going]), active[going]
    return list((origins + centres).reshape(-1, *stack, dim)), scales.reshape(*stack, dim, dim)


def _blocks(rows: Array, origins: Array) -> list[Array]:
    """Cut a sample into blocks ``(trials, dim, size)`` about its origin, the long axis last."""
    size, dim = rows.shape[1:]
    parts = np.array_split(rows, 1 + size // max(BLOCK_NUMBERS // dim, 2**10), axis=1)
    return [np.subtract(part.mT, origins[..., None], order="C") for part in parts]


def _step(
    blocks: Sequence[Sequence[Array]], centres: Array, scale: Definite, df: float
) -> tuple[Array, Array]:
    """Return the change of each centre and that of the scale, which whitens both."""
    whitener = np.ascontiguousarray(scale.whitener)
    masses, pulls = np.zeros(centres.shape[:2]), np.zeros_like(centres)
    scatter = np.zeros_like(whitener)
    for own, centre, mass, pull in zip(blocks, centres, masses, pulls, strict=True):
        for block in own:
            white = _product(whitener, block - centre[..., None])
            weights = 1 / (df + squared_length(white.mT))
            mass += np.einsum("tk->t", weights)
            pull += np.einsum("tik,tk->ti", white, weights)
            if white.shape[1] > BLOCK:  # a matrix times its own transpose takes half the work
                scatter += gram(np.multiply(white, np.sqrt(weights)[:, None], out=white).mT)
            else:
                scatter += _product(white * weights[:, None], white.mT)
    spread = scatter / masses.sum(axis=0)[:, None, None]
    return pulls / masses[..., None], spread - np.eye(centres.shape[-1])


def _product(left: Array, right: Array) -> Array:
    """Multiply stacks of matrices. On a line, BLAS would take longer to call than to run."""
    return np.asarray(
        np.einsum("tij,tjk->tik", left, right) if left.shape[1] == 1 else left @ right
    )
