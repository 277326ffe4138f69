"""The centre and the shape of a law of vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import inside
from grpcls.core.linalg import Definite, transform
from grpcls.core.settings import Vector
from grpcls.core.shapes import Shape, common_dim, definite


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
