"""Counts of what follows each context, and the smoothed chains that they define.

A context is the run of states before a state. :mod:`.markov_tree` stores them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import GAP, Array
from grpcls.core.kernel import kernel
from grpcls.core.ragged import Groups
from grpcls.core.rows import join_rows
from grpcls.rules.markov_tree import END, count_into, score_into

_GREATEST_LOAD = 0.6
_MOST_STEPS = 2**22
"""Numbers in the table of every window's scores."""


@dataclass(frozen=True)
class Sequences:
    """Keep the states as they are. Pooling joins sequences with :data:`END` between them."""

    pooling = "padded"

    def reduce(self, rows: Array) -> Array:
        return rows

    def pool(self, stacks: Sequence[Array]) -> Array:
        ends = [np.full((*stack.shape[:-2], 1, 1), END, np.int32) for stack in stacks]
        return join_rows([np.concatenate(pair, axis=-2) for pair in zip(stacks, ends, strict=True)])


class Contexts(NamedTuple):
    """How often each context, and each state after it, was seen in each class."""

    table: Array
    """``(slots, 2)``: a node's key and its count. A node is known by its slot."""
    roots: Array
    """``(..., classes)``: a number for each training sample."""
    states: int
    order: int
    position: bool


def count_contexts(train: Sequence[Array], states: int, order: int, position: bool) -> Contexts:
    """Count contexts of up to ``order`` states in each class's sequences ``(..., size, 1)``."""
    leading = np.broadcast_shapes(*(sample.shape[:-2] for sample in train))
    roots = np.arange(math.prod(leading) * len(train)).reshape(*leading, len(train))
    stride = roots.size if position else 0
    samples = [
        (_flat(sample, leading), roots[..., index].flatten()) for index, sample in enumerate(train)
    ]
    # Start with room for every possible node, or two for each observation if that is less.
    observations = sum(sequences.size for sequences, _ in samples)
    possible = math.inf if position else 2 * roots.size * states ** (order + 1)
    slots = 2 ** max(8, int(min(possible, 2 * observations) / _GREATEST_LOAD).bit_length())
    while True:
        table = np.zeros((slots, 2), np.int64)
        room = int(slots * _GREATEST_LOAD)
        for sequences, owners in samples:
            room = count_into(table, room, sequences, owners, stride, states, order)
        if room > 0:
            return Contexts(table, roots, states, order, position)
        slots *= 2


def log_likelihoods(contexts: Contexts, rows: Array, backoffs: Sequence[float]) -> Array:
    """Score sequences under each class's chain of every order, with every back-off weight.

    With ``c`` the counts, ``u`` a context, ``u'`` the same without its oldest state and ``a`` the
    weight, ``P(s | u) = (c(u s) + a P(s | u')) / (c(u) + a)``. Below order 0 lies the uniform law.

    Parameters
    ----------
    contexts
        The training counts, whose leading axes broadcast against those of ``rows``.
    rows
        Sequences ``(..., size, 1)``. A gap adds nothing, and no context reaches across it.
    backoffs
        The weights to try.

    Returns
    -------
    ndarray
        Log probabilities ``(..., classes, order + 1, len(backoffs))``.
    """
    _, roots, states, order, position = contexts
    windows = (states + 1) ** (order + 1)
    numbers = windows * roots.size * (order + 1) * len(backoffs)
    if position or roots.ndim > 1 or 4 * (order + 1) * windows > rows.size or numbers > _MOST_STEPS:
        return _state_by_state(contexts, rows, backoffs)
    # One model meets the same windows again and again, so the last state of each is scored once.
    every = np.indices((states + 1,) * (order + 1)).reshape(order + 1, -1, 1).swapaxes(0, 1) + GAP
    whole, start = (_state_by_state(contexts, part, backoffs) for part in (every, every[:, :-1]))
    steps, leading = (whole - start).reshape(windows, -1), rows.shape[:-2]
    out = np.zeros((math.prod(leading), steps.shape[1]))
    _add_steps(steps, _flat(rows, leading), states + 1, out)
    return out.reshape(*leading, *whole.shape[1:])


def count_groups(training: Sequence[Groups], states: int, order: int, position: bool) -> Contexts:
    """Count the contexts in each class's sequences, which may differ in length."""
    joined = [
        np.insert(groups.rows.astype(np.int32), np.cumsum(groups.sizes), END, axis=0)
        for groups in training
    ]
    return count_contexts(joined, states, order, position)


def group_likelihoods(contexts: Contexts, groups: Groups, backoffs: Sequence[float]) -> Array:
    """Return log probabilities ``(groups, classes, order + 1, len(backoffs))`` of any sequences."""
    scores = np.zeros((len(groups), contexts.roots.size, contexts.order + 1, len(backoffs)))
    for members, rows in groups.stacks(padded=True):
        scores[members] = log_likelihoods(contexts, rows, backoffs)
    return scores


def _state_by_state(contexts: Contexts, rows: Array, backoffs: Sequence[float]) -> Array:
    table, roots, states, order, position = contexts
    leading = np.broadcast_shapes(roots.shape[:-1], rows.shape[:-2])
    classes = roots.shape[-1]
    owners = np.array(np.broadcast_to(roots, (*leading, classes))).reshape(-1, classes)
    out = np.zeros((*owners.shape, order + 1, len(backoffs)))
    stride = roots.size if position else 0
    score_into(table, _flat(rows, leading), owners, stride, states, np.array(backoffs, float), out)
    return out.reshape(*leading, *out.shape[1:])


def _flat(rows: Array, leading: tuple[int, ...]) -> Array:
    """Lay sequences out as the kernels take them, ``(sequences, size)``."""
    shape = (*leading, rows.shape[-2])
    flat = np.array(np.broadcast_to(rows[..., 0], shape), np.int32, order="C")
    return flat.reshape(math.prod(leading), shape[-1])


@kernel
def _add_steps(steps: Array, sequences: Array, base: int, out: Array) -> None:
    """Add up the rows of ``steps``. A window's row has its states as digits, and 0 for a gap."""
    for index, sequence in enumerate(sequences):
        window = 0
        for state in sequence:
            window = (window * base + max(state, GAP) - GAP) % len(steps)
            for column in range(steps.shape[1]):
                out[index, column] += steps[window, column]
