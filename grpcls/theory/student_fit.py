"""The maximum-likelihood fit of Student's T law, by reweighting the rows."""

from collections.abc import Sequence

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import BLOCK, Definite, diagonal, gram, squared_length
from grpcls.core.ragged import BLOCK_NUMBERS

TOLERANCE = 1e-9
"""The fit has converged when a step moves it by less than this, in units of its own scale."""
MAX_STEPS = 2000
NEAR = 0.5
"""A step shorter than this can be lengthened by half, and leave the scale positive definite."""
COLLAPSE = 1e-50
"""A spread that falls to this share of the sample's own is on its way to zero."""


def fit_student(
    samples: Sequence[Array], df: float, tolerance: float = TOLERANCE
) -> tuple[list[Array], Array]:
    """Return each sample's centre and the scale matrix that they share.

    Each step takes the moments of the rows ``(..., size, dim)`` with the weights
    ``1 / (df + distance)``. A trial leaves the loop once it has converged. The scale is NaN where
    it never does: it collapses when too many rows lie in one plane.

    Near the answer a step leaves about ``2 / (df + dim + 2)`` of the error, and in a small sample
    up to ``dim / size`` more. It is lengthened to make up for that, as in Fisher's scoring.
    """
    stack, dim = samples[0].shape[:-2], samples[0].shape[-1]
    samples = [rows.reshape(-1, *rows.shape[-2:]) for rows in samples]
    size = sum(rows.shape[1] for rows in samples)
    stride = min(1.5, 1 + 2 / (df + dim) + dim / (2 * size))
    centres = np.array([np.einsum("tki->ti", rows) / rows.shape[1] for rows in samples])
    blocks = list(map(_blocks, samples, centres))
    scatter = sum(_product(block, block.mT) for own in blocks for block in own)
    scale, active = Definite(np.asarray(scatter) / size), np.arange(centres.shape[1])
    floors = COLLAPSE * diagonal(scale.lower)
    moves, scales = np.zeros_like(centres), np.full_like(scale.matrix, np.nan)
    for _ in range(MAX_STEPS):
        pulls, growth = _step(blocks, moves, scale, df)
        lengths = np.sqrt(
            np.einsum("sti,sti->t", pulls, pulls) + np.einsum("tij,tij->t", growth, growth)
        )
        strides, lower = np.where(lengths < NEAR, stride, 1)[:, None], scale.lower
        moves = strides * np.einsum("tij,stj->sti", lower, pulls)
        centres[:, active] += moves
        growth = _product(_product(lower, growth), lower.mT)
        matrices = scale.matrix + strides[..., None] * growth
        settled = lengths <= tolerance
        scales[active[settled]] = matrices[settled]
        going = (lengths > tolerance) & (diagonal(lower) > floors[active]).all(axis=-1)
        if not going.any():
            break
        if not going.all():
            blocks = [[block[going] for block in own] for own in blocks]
        scale, active, moves = Definite(matrices[going]), active[going], moves[:, going]
    return list(centres.reshape(-1, *stack, dim)), scales.reshape(*stack, dim, dim)


def _blocks(rows: Array, centres: Array) -> list[Array]:
    """Cut a sample into blocks ``(trials, dim, size)`` about its centre, the long axis last."""
    size, dim = rows.shape[1:]
    parts = np.array_split(rows, 1 + size // max(BLOCK_NUMBERS // dim, 2**10), axis=1)
    return [np.subtract(part.mT, centres[..., None], order="C") for part in parts]


def _step(
    blocks: Sequence[Sequence[Array]], moves: Array, scale: Definite, df: float
) -> tuple[Array, Array]:
    """Return the next change of each centre and that of the scale, which whitens both.

    The blocks first follow the centres' last ``moves``, so that no offset limits the precision.
    """
    whitener = np.ascontiguousarray(scale.whitener)
    masses, pulls = np.zeros(moves.shape[:2]), np.zeros_like(moves)
    scatter = np.zeros_like(whitener)
    for own, move, mass, pull in zip(blocks, moves, masses, pulls, strict=True):
        for block in own:
            block -= move[..., None]
            white = _product(whitener, block)
            weights = 1 / (df + squared_length(white.mT))
            mass += np.einsum("tk->t", weights)
            pull += np.einsum("tik,tk->ti", white, weights)
            if white.shape[1] > BLOCK:  # a matrix times its own transpose takes half the work
                scatter += gram(np.multiply(white, np.sqrt(weights)[:, None], out=white).mT)
            else:
                scatter += _product(white * weights[:, None], white.mT)
    spread = scatter / masses.sum(axis=0)[:, None, None]
    return pulls / masses[..., None], spread - np.eye(moves.shape[-1])


def _product(left: Array, right: Array) -> Array:
    """Multiply stacks of matrices. On a line, BLAS would take longer to call than to run."""
    return np.asarray(
        np.einsum("tij,tjk->tik", left, right) if left.shape[1] == 1 else left @ right
    )
