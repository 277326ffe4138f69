"""Linear algebra on stacks of positive definite matrices, ``(..., dim, dim)``.

LAPACK spends longer entering a small matrix than factoring it. Many small matrices therefore go
in lock step, one column of all of them at a time, held so that the stack's axes are contiguous
in memory. A matrix that is not positive definite gives NaN, never an exception or a warning.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grpcls.core.arrays import Array

SINGULAR = 1e-13
"""A pivot below this share of its diagonal entry is rounding error. A share has no units."""
BLOCK = 32
"""Larger triangles are halved, which leaves most of the work to matrix products."""


def in_lock_step(stack: tuple[int, ...], dim: int) -> bool:
    """Tell whether a stack of this shape is quicker in lock step than matrix by matrix."""
    return dim <= 20 and math.prod(stack) >= 20 * dim


def entries_last(array: Array, axes: int = 2) -> Array:
    """View an array whose first ``axes`` axes index the entries as an ordinary stack."""
    return array.transpose(*range(axes, array.ndim), *range(axes))


def cholesky(matrices: Array) -> Array:
    """Return lower triangular factors. A failed one has NaN as its last diagonal entry."""
    if in_lock_step(matrices.shape[:-2], matrices.shape[-1]):
        return _cholesky_in_lock_step(matrices)
    try:
        lower = np.linalg.cholesky(matrices)
    except np.linalg.LinAlgError:  # one failure spoils the whole call
        lower = np.full(matrices.shape, np.nan)
        for index in np.ndindex(matrices.shape[:-2]):
            with suppress(np.linalg.LinAlgError):
                lower[index] = np.linalg.cholesky(matrices[index])
    lower[~(diagonal(lower) ** 2 > SINGULAR * diagonal(matrices)).all(axis=-1)] = np.nan
    return lower


def _cholesky_in_lock_step(matrices: Array) -> Array:
    entries = np.moveaxis(matrices, (-2, -1), (0, 1))
    lower = np.zeros(entries.shape)
    for j in range(len(entries)):
        column = entries[j:, j]
        if j:
            column = column - np.einsum("ik...,k...->i...", lower[j:, :j], lower[j, :j])
        pivot = np.where(column[0] > SINGULAR * entries[j, j], column[0], np.nan)
        np.multiply(column, 1 / np.sqrt(pivot), out=lower[j:, j])
    return entries_last(lower)


def diagonal(matrices: Array) -> Array:
    """View the diagonals, ``(..., dim)``."""
    return matrices.diagonal(axis1=-2, axis2=-1)


def asymmetric(matrices: Array) -> Array:
    """Mark the matrices that differ from their transposes by more than rounding."""
    sd = np.sqrt(np.abs(diagonal(matrices)))
    allowed = 1e-6 * sd[..., None] * sd[..., None, :]
    return np.asarray((np.abs(matrices - matrices.mT) > allowed).any(axis=(-2, -1)))


def gram(rows: Array) -> Array:
    """Return the sum of the outer products of ``rows``, ``(..., count, dim)``."""
    count, dim = rows.shape[-2:]
    is_stack_innermost = (
        rows.itemsize in rows.strides[:-2] and rows.itemsize not in rows.strides[-2:]
    )
    if dim == 1 or count <= 1 or (is_stack_innermost and in_lock_step(rows.shape[:-2], dim)):
        return np.asarray(np.einsum("...ki,...kj->...ij", rows, rows))
    return np.asarray(rows.mT @ rows)


def squared_length(vectors: Array) -> Array:
    """Return the sum of squares over the last axis."""
    return np.asarray(np.einsum("...i,...i->...", vectors, vectors))


def transform(vectors: Array, matrix: Array) -> Array:
    """Multiply every vector ``(..., dim)`` by one matrix, in a single BLAS call."""
    if matrix.size == 1:
        return np.asarray(vectors * matrix[0, 0])
    flat = vectors.reshape(-1, vectors.shape[-1])
    return np.asarray(flat @ matrix.T).reshape(*vectors.shape[:-1], len(matrix))


def _transform_by_triangle(vectors: Array, lower: Array) -> Array:
    """Transform by a lower triangle, skipping the zeros of a large one a band at a time."""
    if len(lower) <= 2 * BLOCK:
        return transform(vectors, lower)
    flat = vectors.reshape(-1, len(lower))
    out = np.empty(flat.shape)
    for start in range(0, len(lower), BLOCK):
        end = start + BLOCK
        np.matmul(flat[:, :end], lower[start:end, :end].T, out=out[:, start:end])
    return out.reshape(vectors.shape)


@dataclass(frozen=True, eq=False)
class Definite:
    """Positive definite matrices ``P = L L'``, factored once, when first needed."""

    matrix: Array

    @cached_property
    def lower(self) -> Array:
        return cholesky(self.matrix)

    @cached_property
    def log_det(self) -> Array:
        return np.asarray(2 * np.log(diagonal(self.lower)).sum(axis=-1))

    @cached_property
    def whitener(self) -> Array:
        """The inverse of ``L``."""
        dim = self.matrix.shape[-1]
        if in_lock_step(self.matrix.shape[:-2], dim):
            return _substitute(self.lower[..., None, :, :], np.eye(dim)).mT
        return _invert(self.lower)

    @cached_property
    def _precision(self) -> Array:
        return gram(self.whitener)

    def whiten(self, vectors: Array) -> Array:
        """Return ``L^-1 v`` for one vector ``(..., dim)`` per matrix."""
        *stack, dim, _ = self.matrix.shape
        if math.prod(stack) == 1 and vectors.ndim > len(stack):
            return self._whiten_by_one(vectors)
        if dim == 1:
            return np.asarray(vectors / self.lower[..., 0])
        if in_lock_step(tuple(stack), dim):
            return _substitute(self.lower, vectors)
        if "whitener" in vars(self) or vectors.size > self.matrix.size:  # paid for, or worth it
            return np.asarray(np.matvec(self.whitener, vectors))
        return _solve(self.lower, vectors)

    def whiten_rows(self, rows: Array) -> Array:
        """Return ``L^-1 v`` for many rows ``(..., count, dim)`` per matrix."""
        if self.matrix.ndim == 2:
            return self._whiten_by_one(rows)
        return np.asarray(rows @ np.ascontiguousarray(self.whitener.mT))

    def _whiten_by_one(self, vectors: Array) -> Array:
        """Whiten any number of vectors by a lone matrix."""
        whitener = self.whitener.reshape(self.matrix.shape[-2:])
        if self._is_large_diagonal:
            return np.asarray(vectors * diagonal(whitener))
        return _transform_by_triangle(vectors, whitener)

    @cached_property
    def _is_large_diagonal(self) -> bool:
        return bool(BLOCK < self.matrix.shape[-1] == np.count_nonzero(self.whitener))

    def distance(self, vectors: Array) -> Array:
        """Return the squared Mahalanobis length ``v' P^-1 v``."""
        return squared_length(self.whiten(vectors))

    def trace(self, others: Array) -> Array:
        """Return ``tr(P^-1 A)`` for symmetric matrices ``A``."""
        return np.asarray(np.einsum("...ij,...ij->...", self._precision, others))


@dataclass(frozen=True, eq=False)
class Updated:
    """``P + sign * R'R`` for a few rows ``R``, by Woodbury's identity: no new large factor."""

    base: Definite
    white_rows: Array
    sign: int

    @cached_property
    def _inner(self) -> Definite:
        count = self.white_rows.shape[-2]
        return Definite(np.eye(count) + self.sign * gram(self.white_rows.mT))

    @property
    def log_det(self) -> Array:
        return np.asarray(self.base.log_det + self._inner.log_det)

    def distance(self, vectors: Array) -> Array:
        white = self.base.whiten(vectors)
        overlap = np.einsum("...ki,...i->...k", self.white_rows, white)
        distance = squared_length(white) - self.sign * self._inner.distance(overlap)
        return np.asarray(np.maximum(distance, 0))


def _substitute(lower: Array, vectors: Array) -> Array:
    """Solve ``L x = v`` for the whole stack, one coordinate at a time."""
    *stack, dim = np.broadcast_shapes(lower.shape[:-1], vectors.shape)
    solved = entries_last(np.empty((dim, *stack)), axes=1)
    for i in range(dim):
        known = np.einsum("...k,...k->...", lower[..., i, :i], solved[..., :i])
        np.divide(vectors[..., i] - known, lower[..., i, i], out=solved[..., i])
    return solved


def _solve(lower: Array, vectors: Array) -> Array:
    """Solve ``L x = v`` matrix by matrix."""
    dim = lower.shape[-1]
    if dim <= BLOCK:
        # Reversed, the triangle is an upper one, for which LAPACK exchanges no rows.
        return np.linalg.solve(lower[..., ::-1, ::-1], vectors[..., ::-1, None])[..., ::-1, 0]
    half = dim // 2
    first = _solve(lower[..., :half, :half], vectors[..., :half])
    rest = vectors[..., half:] - np.matvec(lower[..., half:, :half], first)
    return np.concatenate([first, _solve(lower[..., half:, half:], rest)], axis=-1)


def _invert(lower: Array) -> Array:
    """Invert lower triangles matrix by matrix."""
    dim = lower.shape[-1]
    if dim <= BLOCK:
        return np.linalg.inv(lower.mT).mT
    half, inverse = dim // 2, np.zeros(lower.shape)
    first = inverse[..., :half, :half] = _invert(lower[..., :half, :half])
    second = inverse[..., half:, half:] = _invert(lower[..., half:, half:])
    inverse[..., half:, :half] = second @ -(lower[..., half:, :half] @ first)
    return inverse
