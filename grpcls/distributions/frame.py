"""The centre and the shape of a law of vectors, from the several ways a spec can give them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, inside
from grpcls.core.limits import MAX_FEATURES
from grpcls.core.linalg import Definite, asymmetric, transform
from grpcls.core.settings import Matrix, Positive, Range, Vector

Dim = Annotated[int, Range(1, MAX_FEATURES)]
Shape = Positive | Vector | Matrix
"""A matrix, its diagonal, or a number that multiplies the identity."""


def common_dim(dim: int | None, **values: object) -> int:
    """Return the dimension on which ``dim`` and all the lists among ``values`` agree."""
    for key, value in values.items():
        if isinstance(value, tuple | list | np.ndarray):
            if not 1 <= len(value) <= MAX_FEATURES:
                raise InputError(f"found {len(value)} entries. Give 1 to {MAX_FEATURES:,}.", key)
            if dim not in (None, len(value)):
                raise InputError(
                    f"found {len(value)} entries for {dim} dimensions. Give {dim}.", key
                )
            dim = len(value)
    return dim or 1


def square(given: float | Vector | Matrix, dim: int) -> Array:
    """Return the matrix that ``given`` stands for."""
    if isinstance(given, tuple) and any(np.size(row) != dim for row in given if np.ndim(row)):
        raise InputError(f"the matrix is not square. Give {dim} rows of {dim} numbers.")
    values = np.asarray(given, dtype=float)
    return values if values.ndim == 2 else np.diag(np.broadcast_to(values, dim))


def definite(given: Shape, dim: int) -> Definite:
    """Return the matrix that ``given`` stands for, if it can be a covariance."""
    matrix = square(given, dim)
    if not np.isfinite(matrix).all():
        raise InputError("the spread is too large to compute with. Use larger units.")
    if asymmetric(matrix):
        raise InputError("the matrix is not symmetric. Make entry i, j equal to entry j, i.")
    checked = Definite(matrix)
    if not np.isfinite(checked.log_det):
        raise InputError(
            "the matrix is not positive definite. Make its diagonal positive, "
            "and large enough for the other entries."
        )
    return checked


def require_df(df: float, dim: int) -> None:
    """Refuse degrees of freedom that would make a Wishart matrix singular."""
    if df <= dim - 1:
        raise InputError(f"{df:g} is too few for {dim} dimensions. Give more than {dim - 1}.", "df")


@dataclass(frozen=True, eq=False)
class Frame:
    """The map ``z -> centre + L z`` from a standard law to one with the shape ``L L'``."""

    centre: Array
    shape: Definite

    @classmethod
    def of(cls, dim: int | None, mean: float | Vector, shift: float = 0, **shape: Shape) -> "Frame":
        """Check a spec's keys. ``shape`` holds one, under the name that the user types."""
        dim = common_dim(dim, mean=mean, **shape)
        centre = np.full(dim, mean, dtype=float)
        centre[0] += shift
        [(key, given)] = shape.items()
        with inside(key):
            return cls(centre, definite(given, dim))

    @property
    def dim(self) -> int:
        return len(self.centre)

    @property
    def first_sd(self) -> float:
        """The scale of the first coordinate."""
        return float(self.shape.lower[0, 0])

    def is_like(self, other: "Frame") -> bool:
        """Tell whether the two have the same shape."""
        return np.array_equal(self.shape.matrix, other.shape.matrix)

    def distance_to(self, other: "Frame") -> float:
        """Return the Mahalanobis distance between the centres."""
        return float(np.sqrt(self.shape.distance(self.centre - other.centre)))

    @cached_property
    def _sds(self) -> Array | None:
        """The diagonal of ``L``, if it has no other entries."""
        lower = self.shape.lower
        return np.diag(lower) if np.count_nonzero(lower) == self.dim else None

    def stretch(self, vectors: Array) -> Array:
        """Return ``L z``, overwriting ``vectors`` where that is quicker."""
        if self._sds is None:
            return transform(vectors, self.shape.lower)
        if (self._sds != 1).any():
            vectors *= self._sds
        return vectors

    def stretch_columns(self, columns: Array) -> Array:
        """The same for vectors that lie along the first axis."""
        if self._sds is None:
            return np.tensordot(self.shape.lower, columns, axes=1)
        return self.stretch(columns.T).T

    def move(self, vectors: Array) -> Array:
        """Add the centre, in place."""
        if self.centre.any():
            vectors += self.centre
        return vectors
