"""Random rows of a subclass's matrices, drawn as Polya urns.

A row is an urn of ``1 / D`` balls, each of which names a next state. The first balls name the
allowed states, one each, and every further ball copies a random earlier one. All the ways to share
the balls among the states are then equally likely.

The kernels take the rows as ``columns``, of which the first ``entries[row]`` are allowed.
"""

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.kernel import kernel

_MOST_OUTCOMES = 2**26
"""Of the picks that share one uniform number. Its other 27 bits keep their bias below 1e-8."""
_LANES = 64
"""Urns filled in turn, so that the processor overlaps their draws."""


@kernel
def fill_urns(rng: Generator, columns: Array, entries: Array, urns: Array) -> None:
    """Draw every ball of ``urns``, ``(chains, states, units)``."""
    rests, picks = np.empty(_LANES), np.empty(_LANES, np.uint16)
    for block in range(0, len(urns), _LANES):
        own = urns[block : block + _LANES]
        outcomes = np.inf  # of the picks that the present uniform numbers have given
        for row in range(len(columns)):
            for ball in range(entries[row]):
                for lane in range(len(own)):
                    own[lane, row, ball] = columns[row, ball]
            for ball in range(entries[row], urns.shape[2]):
                outcomes *= ball
                if outcomes > _MOST_OUTCOMES:
                    for lane in range(len(own)):
                        rests[lane] = rng.random()
                    outcomes = ball
                for lane in range(len(own)):
                    scaled = rests[lane] * ball
                    picks[lane] = whole = np.int32(scaled)
                    rests[lane] = scaled - whole
                for lane in range(len(own)):
                    own[lane, row, np.uint64(ball)] = own[lane, row, picks[lane]]


@kernel
def walk_urns(
    rng: Generator,
    columns: Array,
    entries: Array,
    units: int,
    first: Array,
    size: int,
    rows: Array | None,
    counts: Array | None,
) -> None:
    """Run sequences as ``Chain.run`` does, drawing a ball only when a step first picks it.

    The further balls are exchangeable, so one that is still unknown may be taken for the next.
    """
    further = np.empty((len(columns), min(units, size)), np.uint16)
    drawn, owners = np.zeros_like(entries), np.full(len(columns), -1)
    for sequence in range(len(first)):
        state = first[sequence]
        for time in range(1, size):
            if owners[state] != sequence:
                owners[state], drawn[state] = sequence, 0
            fixed = entries[state]
            known = fixed + drawn[state]
            is_new = rng.random() * units >= known
            ball = int(rng.random() * known)
            target = columns[state, ball] if ball < fixed else further[state, ball - fixed]
            further[state, drawn[state]] = target
            drawn[state] += is_new
            if rows is not None:
                rows[sequence, time] = target
            if counts is not None:
                counts[sequence, state, target] += 1
            state = target
