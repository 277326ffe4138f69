"""Counts of what follows each context, and the smoothed chains that they define.

A context is the run of states before a state, read backwards. The contexts form a tree whose root
is the empty context (one root for each class and, if wanted, each position). Only what was seen is
stored, in a hash table, so memory follows the data and not ``states ** order``.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import GAP, Array
from grpcls.core.kernel import kernel
from grpcls.core.rows import join_rows

END = GAP - 1
"""Closes a sequence where several are joined. It breaks the context and resets the position."""

_KEY, _COUNT = 0, 1
_GREATEST_LOAD = 0.6
_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_NEAR_UNDERFLOW = 1e-90
_MOST_STEPS = 2**22
"""Numbers in the table of every window's scores."""


@dataclass(frozen=True)
class Sequences:
    """Keep the states as they are. Pooling joins sequences with :data:`END` between them."""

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
            room = _count(table, room, sequences, owners, stride, states, order)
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


def _state_by_state(contexts: Contexts, rows: Array, backoffs: Sequence[float]) -> Array:
    table, roots, states, order, position = contexts
    leading = np.broadcast_shapes(roots.shape[:-1], rows.shape[:-2])
    classes = roots.shape[-1]
    owners = np.array(np.broadcast_to(roots, (*leading, classes))).reshape(-1, classes)
    out = np.zeros((*owners.shape, order + 1, len(backoffs)))
    stride = roots.size if position else 0
    _score(table, _flat(rows, leading), owners, stride, states, np.array(backoffs, float), out)
    return out.reshape(*leading, *out.shape[1:])


def _flat(rows: Array, leading: tuple[int, ...]) -> Array:
    """Lay sequences out as the kernels take them, ``(sequences, size)``."""
    shape = (*leading, rows.shape[-2])
    flat = np.array(np.broadcast_to(rows[..., 0], shape), np.int32, order="C")
    return flat.reshape(math.prod(leading), shape[-1])


@kernel
def _find(table: Array, key: int) -> int:
    """Return the slot that holds ``key``, or the empty slot where it belongs."""
    last = len(table) - 1
    slot = int((np.uint64(key) * np.uint64(_GOLDEN_RATIO)) >> np.uint64(32)) & last
    while table[slot, _KEY] != key and table[slot, _KEY] != 0:
        slot = (slot + 1) & last
    return slot


@kernel
def _root_key(owner: int, place: int, stride: int) -> int:
    return -1 - owner - place * stride


@kernel
def _child_key(node: int, states: int, state: int, follows: bool) -> int:
    """Name a context lengthened by an older ``state``, or followed by ``state``."""
    return 1 + 2 * (node * states + state) + follows


@kernel
def _count(
    table: Array, room: int, sequences: Array, owners: Array, stride: int, states: int, order: int
) -> int:
    """Add sequences to the table, and return the room that is left. With none left, give up."""
    for index in range(len(sequences)):
        sequence = sequences[index]
        start = run = 0
        for time in range(len(sequence)):
            if room <= 0:
                return 0
            state = sequence[time]
            if state < 0:
                start, run = time + 1 if state == END else start, 0
                continue
            key = _root_key(owners[index], time - start, stride)
            for depth in range(min(run, order) + 1):
                node = _find(table, key)
                room -= table[node, _KEY] == 0
                table[node, _KEY] = key
                table[node, _COUNT] += 1
                key = _child_key(node, states, state, True)
                leaf = _find(table, key)
                room -= table[leaf, _KEY] == 0
                table[leaf, _KEY] = key
                table[leaf, _COUNT] += 1
                key = _child_key(node, states, sequence[max(0, time - depth - 1)], False)
            run += 1
    return room


@kernel
def _score(
    table: Array,
    sequences: Array,
    owners: Array,
    stride: int,
    states: int,
    backoffs: Array,
    out: Array,
) -> None:
    orders = out.shape[2]
    seen, followed = np.zeros(orders), np.zeros(orders)
    product = np.ones((orders, len(backoffs)))  # saves a logarithm for each state
    for label in range(owners.shape[1]):
        for index in range(len(sequences)):
            sequence = sequences[index]
            run = 0
            for time in range(len(sequence)):
                state = sequence[time]
                if state < 0:
                    run = 0
                    continue
                key = _root_key(owners[index, label], time, stride)
                known = 0
                while known < orders and known <= run:
                    node = _find(table, key)
                    if table[node, _KEY] == 0:
                        break
                    seen[known] = table[node, _COUNT]
                    leaf = _find(table, _child_key(node, states, state, True))
                    followed[known] = table[leaf, _COUNT]
                    known += 1
                    key = _child_key(node, states, sequence[max(0, time - known)], False)
                run += 1
                for trial, weight in enumerate(backoffs):
                    chance = 1 / states
                    for order in range(orders):
                        if order < known:
                            chance = (followed[order] + weight * chance) / (seen[order] + weight)
                        product[order, trial] *= chance
                        if product[order, trial] < _NEAR_UNDERFLOW:
                            out[index, label, order, trial] += math.log(product[order, trial])
                            product[order, trial] = 1
            for order in range(orders):
                for trial in range(len(backoffs)):
                    out[index, label, order, trial] += math.log(product[order, trial])
                    product[order, trial] = 1


@kernel
def _add_steps(steps: Array, sequences: Array, base: int, out: Array) -> None:
    """Add up the rows of ``steps``. A window's row has its states as digits, and 0 for a gap."""
    for index, sequence in enumerate(sequences):
        window = 0
        for state in sequence:
            window = (window * base + max(state, GAP) - GAP) % len(steps)
            for column in range(steps.shape[1]):
                out[index, column] += steps[window, column]
