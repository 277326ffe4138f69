"""The tree of contexts, and the compiled loops that fill it and read it.

A context is read backwards from the root, which is the empty one (one root for each class and, if
wanted, each position). Only what was seen is stored, in a hash table, so memory follows the data
and not ``states ** order``.
"""

import math

import numpy as np

from grpcls.core.arrays import GAP, Array
from grpcls.core.kernel import kernel

END = GAP - 1
"""Closes a sequence where several are joined. It breaks the context and resets the position."""

_KEY, _COUNT = 0, 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_NEAR_UNDERFLOW = 1e-90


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
def count_into(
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
def score_into(
    table: Array,
    sequences: Array,
    owners: Array,
    stride: int,
    states: int,
    backoffs: Array,
    out: Array,
) -> None:
    """Add log probabilities to ``out``, ``(sequences, classes, orders, backoffs)``."""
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
