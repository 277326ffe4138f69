"""Each group described by a fixed number of numbers, for classifiers that take one row."""

from collections.abc import Callable

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.linalg import diagonal, gram
from grpcls.core.ragged import Groups, Summaries

MOST_CORRELATED = 12
"""Beyond this many columns their pairs would swamp every other summary."""
FLOOR = 0.1
"""A spread that is negligible in a standardised column."""


def profiles(groups: Groups | Summaries, stages: int) -> dict[str, Array]:
    """Return tables ``(groups, columns)``. Summaries give only those that moments determine.

    The ``course`` of a group is its mean in each of ``stages`` equal spans of time. A group's size
    is left out on purpose: it more often tells how the data were collected than what they are.
    """
    if isinstance(groups, Summaries):
        covariances = groups.scatters / groups.sizes[:, None, None]
        return _of_moments(groups.means, np.maximum(diagonal(covariances), 0), lambda: covariances)
    tables: dict[str, Array] = {}
    for members, rows in groups.stacks():
        for name, values in _of_rows(rows, stages).items():
            if name not in tables:
                tables[name] = np.empty((len(groups), values[0].size))
            tables[name][members] = values.reshape(len(members), -1)
    return tables


def _of_moments(
    means: Array, variances: Array, covariances: Callable[[], Array]
) -> dict[str, Array]:
    """The covariances are computed only for few columns."""
    tables = {"mean": means, "spread": np.log(np.sqrt(variances) + FLOOR)}
    if 1 < means.shape[-1] <= MOST_CORRELATED:
        first, second = np.triu_indices(means.shape[-1], 1)
        sd = np.sqrt(variances + FLOOR**2)
        tables["correlation"] = covariances()[:, first, second] / (sd[:, first] * sd[:, second])
    return tables


def _of_rows(rows: Array, stages: int) -> dict[str, Array]:
    size = rows.shape[1]
    means = rows.mean(axis=1)
    centred = rows - means[:, None]
    variances = np.einsum("gti,gti->gi", centred, centred) / size
    tables = _of_moments(means, variances, lambda: gram(centred) / size)
    ordered, thirds = np.sort(rows, axis=1), _averaging(size, 3) @ rows
    lagged = np.einsum("gti,gti->gi", centred[:, 1:], centred[:, :-1]) / size
    steps = np.abs(np.diff(rows, axis=1)).sum(axis=1) / max(1, size - 1)
    quartiles = (size - 1) * np.array([0.25, 0.5, 0.75])
    below, above = ordered[:, quartiles.astype(int)], ordered[:, np.ceil(quartiles).astype(int)]
    return tables | {
        "extremes": ordered[:, [0, -1]],
        "quartiles": (below + above) / 2,
        "thirds": thirds,
        "course": _averaging(size, stages) @ rows,
        "dynamics": np.hstack(
            [lagged / (variances + 1e-3), np.log(steps + FLOOR / 2), thirds[:, 2] - thirds[:, 0]]
        ),
    }


def _averaging(size: int, spans: int) -> Array:
    """Return the matrix ``(spans, size)`` that averages rows over equal spans of time."""
    edges = np.linspace(0, size, spans + 1)
    covered = np.clip(edges[:, None] - np.arange(size), 0, 1)
    return np.asarray(np.diff(covered, axis=0) * spans / size)
