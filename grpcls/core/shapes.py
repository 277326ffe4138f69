"""Vectors and covariance matrices, from the several ways in which a user can give them."""

from typing import Annotated

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_FEATURES
from grpcls.core.linalg import Definite, asymmetric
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
