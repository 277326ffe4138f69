from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from grpcls.core.arrays import GAP
from grpcls.core.transitions import Transitions


def counted(sequence, states):
    matrix = np.zeros((states, states), int)
    for source, target in pairwise(sequence):
        if GAP not in (source, target):
            matrix[source, target] += 1
    return matrix.ravel()


def dense(counts, states):
    return counts.add_up(np.arange(states**2), states**2)


@pytest.mark.parametrize(("states", "size"), [(3, 1), (3, 40), (30, 1), (30, 2), (30, 40)])
def test_short_and_full_lists_of_counts_match_a_loop(states, size):
    paths = np.random.default_rng(1).choice([GAP, 0, 1, states - 1], (4, 5, size))
    counts = Transitions(states).reduce(paths[..., None])
    assert_array_equal(dense(counts, states), np.apply_along_axis(counted, -1, paths, states))
    assert_array_equal(counts.first, paths[..., 0])
    assert counts.counts.shape[-1] == (9 if states == 3 else size - 1)


def test_no_transition_crosses_a_gap():
    counts = Transitions(2).reduce(np.array([0, 1, GAP, 0, 1, 0])[:, None])
    assert counts.counts.tolist() == [0, 2, 1, 0]


def test_codes_are_counted_as_the_states_that_they_stand_for():
    counts = Transitions(3, numbers=(2, 0)).reduce(np.array([0, 1, GAP, 1, 1])[:, None])
    assert_array_equal(counts.counts, counted([2, 0, GAP, 0, 0], 3))


@given(st.lists(st.lists(st.integers(GAP, 6), min_size=1, max_size=15), min_size=1, max_size=4))
def test_pooling_adds_counts_and_never_joins_sequences(sequences):
    statistic = Transitions(7)
    pooled = statistic.pool([statistic.reduce(np.array([s])[..., None]) for s in sequences])
    assert_array_equal(pooled.counts, sum(counted(s, 7) for s in sequences))
