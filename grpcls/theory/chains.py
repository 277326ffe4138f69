"""Stochastic matrices: their checks, stationary laws, automata and features."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, inside
from grpcls.core.limits import MAX_STATES
from grpcls.theory.esm import Subclass, allowed, offsets

ROUNDING = 1e-9
"""Probabilities that differ by less are the same number, written with rounding."""


def as_law(probabilities: Sequence[float]) -> Array:
    """Return checked probabilities, or refuse them and show the nearest valid ones."""
    law = np.array(probabilities, dtype=float)
    if not (law >= 0).all():
        raise InputError(f"{law.min():g} is no probability. Use a number from 0 to 1.")
    total = law.sum()
    if not 0 < total < np.inf:
        raise InputError(f"the probabilities sum to {total:g}. Make them sum to 1.")
    if abs(total - 1) > ROUNDING:
        shown = ", ".join(f"{share:.12g}" for share in law[:12] / total)
        raise InputError(
            f"the probabilities sum to {total:.12g}, not 1. The nearest valid ones in the same "
            f"proportions are [{shown}{', ...' * (len(law) > 12)}]."
        )
    return np.asarray(law / total)


def as_stochastic(rows: Sequence[Sequence[float]]) -> Array:
    """Return a checked transition matrix: square, with rows that are laws."""
    if not 1 <= len(rows) <= MAX_STATES:
        raise InputError(f"the matrix has {len(rows)} rows. Give from 1 to {MAX_STATES} states.")
    laws = []
    for state, row in enumerate(rows):
        with inside(state):
            if len(row) != len(rows):
                raise InputError(f"the row has {len(row)} entries. Give {len(rows)}, one per row.")
            laws.append(as_law(row))
    return np.stack(laws)


def common_units(matrix: Array, most: int) -> int | None:
    """Return the least ``1 / D`` of at most ``most`` such that every entry is a multiple of D."""
    units = 1
    for entry in np.unique(matrix):
        fraction = Fraction(entry).limit_denominator(most)
        units = math.lcm(units, fraction.denominator)
        if units > most or not math.isclose(fraction, entry, rel_tol=ROUNDING):
            return None
    return units


def unreachable(matrix: Array) -> tuple[int, int] | None:
    """Return two states such that the chain never gets from the first to the second, if any.

    The paper calls a chain with no such pair ergodic, even if it is periodic.
    """
    for forward, links in ((True, matrix > 0), (False, matrix.T > 0)):
        reached = frontier = np.arange(len(matrix)) == 0
        while frontier.any():
            frontier = links[frontier].any(axis=0) & ~reached
            reached = reached | frontier
        if not reached.all():
            lost = int(reached.argmin())
            return (0, lost) if forward else (lost, 0)
    return None


def check_ergodic(matrix: Array) -> None:
    """Refuse a chain that has no single stationary law on all of its states."""
    if pair := unreachable(matrix):
        raise InputError(
            f"the chain is not ergodic: it never gets from state {pair[0]} to state {pair[1]}. "
            "Give a path between them a positive probability."
        )


def stationary_law(matrices: Array) -> Array:
    """Return the stationary laws ``(..., states)`` of ergodic matrices ``(..., states, states)``.

    States are removed one by one (Grassmann, Taksar and Heyman). Nothing is subtracted, so a chain
    that is nearly reducible loses no accuracy.
    """
    work = np.array(matrices, dtype=float)
    states = work.shape[-1]
    for last in range(states - 1, 0, -1):
        work[..., :last, last] /= work[..., last, :last].sum(axis=-1, keepdims=True)
        work[..., :last, :last] += work[..., :last, last, None] * work[..., last, None, :last]
    law = np.zeros(work.shape[:-1])
    law[..., 0] = 1
    for state in range(1, states):
        law[..., state] = np.sum(law[..., :state] * work[..., :state, state], axis=-1)
        law /= law.sum(axis=-1, keepdims=True)
    return law


def automaton_matrix(probabilities: Array, table: Array) -> Array:
    """Return the matrix (2) of an automaton whose input ``u`` takes ``s`` to ``table[u, s]``."""
    states = table.shape[1]
    matrix = np.zeros((states, states))
    np.add.at(matrix, (np.arange(states), table), probabilities[:, None])
    return matrix


def matrix_automaton(matrix: Array) -> tuple[Array, Array]:
    """Return the input probabilities and the table of an automaton that has this matrix.

    Every row cuts the unit interval into its entries. An input is a piece that no row cuts further.
    """
    ends = np.cumsum(matrix, axis=-1).round(14)
    ends /= ends[:, -1:]
    cuts = np.union1d(ends, [0])
    table = [np.searchsorted(row, cuts[:-1], side="right") for row in ends]
    return np.diff(cuts), np.stack(table, axis=-1)


def subclass_mask(subclass: Subclass, states: int) -> Array:
    """Mark the entries ``(states, states)`` that a subclass allows."""
    mask = np.zeros((states, states), dtype=bool)
    for row in range(states):
        for run in allowed(subclass, states, row):
            mask[row, run.start : run.stop] = True
    return mask


def paper_features(matrices: Array) -> Array:
    """Return (4), ``F_k = sum(p_ij for i - j = k) / n``, as ``(..., 2 n - 1)``."""
    return _diagonal_sums(matrices) / int(matrices.shape[-1])


def limit_features(matrices: Array) -> Array:
    """Return what the observed features tend to: ``L_k = sum(pi_i p_ij for i - j = k)``.

    The paper takes them to tend to (4), which holds when the stationary law ``pi`` is uniform.
    """
    return _diagonal_sums(stationary_law(matrices)[..., None] * matrices)


def _diagonal_sums(matrices: Array) -> Array:
    sums = [np.trace(matrices, -offset, -2, -1) for offset in offsets(matrices.shape[-1])]
    return np.stack(sums, axis=-1)
