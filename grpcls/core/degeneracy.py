"""Why a scatter matrix is singular, in words that name the columns."""

from collections.abc import Sequence

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import listed
from grpcls.core.linalg import Definite, diagonal

COLLINEAR = 1e-11
"""A column is collinear with others if they leave less than this share of its variance."""
ROUNDING = 4 * np.finfo(float).eps
"""Differences below this share of a value are the rounding of that value."""


def degeneracy(scatter: Array, size: float, level: Array, columns: Sequence[str]) -> str | None:
    """Describe the constant or collinear columns of a scatter of ``size`` rows, if it has any.

    ``level`` is the magnitude of each column's values. Neither test depends on the units.
    """
    spread = diagonal(scatter)
    if not (finite := np.isfinite(spread)).all():
        return f"{_subject(columns, ~finite)} too large to square"
    noise = size * (ROUNDING * level) ** 2
    if (constant := spread <= noise).any():
        return f"{_subject(columns, constant)} constant"
    correlation = scatter / np.outer(np.sqrt(spread), np.sqrt(spread))
    floor = np.diag(COLLINEAR + noise / spread)
    if not np.isnan(Definite(correlation - floor).log_det):
        return None
    values, vectors = np.linalg.eigh(correlation - floor)
    involved = np.linalg.norm(vectors[:, values <= max(values[0], 0)], axis=1) > 1e-4
    return f"{_subject(columns, involved)} collinear"


def _subject(columns: Sequence[str], chosen: Array) -> str:
    names = dict.fromkeys(columns[index] for index in np.flatnonzero(chosen).tolist())
    return f"column {listed(names)} is" if len(names) == 1 else f"columns {listed(names)} are"
