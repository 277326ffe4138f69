import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from grpcls.core.arrays import GAP
from grpcls.core.protocols import Problem
from grpcls.core.ragged import Groups
from grpcls.rules.markov_chain import MarkovChain
from grpcls.rules.markov_contexts import (
    count_contexts,
    count_groups,
    group_likelihoods,
    log_likelihoods,
)

sequences = st.lists(st.lists(st.integers(GAP, 2), min_size=1, max_size=12), min_size=1, max_size=4)


def as_groups(paths):
    return Groups(np.concatenate(paths)[:, None], np.array([len(path) for path in paths]))


def events(path, order, position):
    """Yield each state with its contexts, the shortest first."""
    for time, state in enumerate(path):
        pasts = [tuple(path[time - depth : time]) for depth in range(min(order, time) + 1)]
        if state != GAP:
            yield state, [(time * position, past) for past in pasts if GAP not in past]


def plain_log_likelihood(train, path, states, order, position, backoff):
    seen = Counter()
    for known in train:
        for state, contexts in events(known, order, position):
            seen.update([*contexts, *((context, state) for context in contexts)])
    total = 0.0
    for state, contexts in events(path, order, position):
        chance = 1 / states
        for context in contexts:
            chance = (seen[context, state] + backoff * chance) / (seen[context] + backoff)
        total += math.log(chance)
    return total


def assert_matches_counting(classes, new, states, position):
    contexts = count_groups(list(map(as_groups, classes)), states, 3, position)
    scores = group_likelihoods(contexts, as_groups(new), [0.5, 8])
    for at in np.ndindex(scores.shape):
        path, train, order, backoff = new[at[0]], classes[at[1]], at[2], [0.5, 8][at[3]]
        expected = plain_log_likelihood(train, path, states, order, position, backoff)
        assert scores[at] == pytest.approx(expected)


@given(sequences, sequences, sequences, st.booleans())
def test_every_order_and_backoff_matches_plain_counting(first, second, new, position):
    assert_matches_counting([first, second], new, 3, position)


@pytest.mark.parametrize("order", [0, 1, 3])
def test_a_sequence_long_enough_to_be_scored_by_windows_matches_plain_counting(order):
    first, second, new = np.random.default_rng(order).integers(GAP, 3, (3, 5000)).tolist()
    contexts = count_groups([as_groups([first]), as_groups([second])], 3, order, False)
    scores = group_likelihoods(contexts, as_groups([new, new[::-1]]), [0.5, 8])
    for group, label, own, trial in np.ndindex(scores.shape):
        train, path = [first, second][label], [new, new[::-1]][group]
        expected = plain_log_likelihood([train], path, 3, own, False, [0.5, 8][trial])
        assert scores[group, label, own, trial] == pytest.approx(expected)


def test_a_table_that_must_grow_and_a_product_that_would_underflow():
    paths = np.random.default_rng(1).integers(40, size=(3, 600)).tolist()
    assert_matches_counting([paths[:1], paths[1:2]], paths[1:], 40, position=False)


@pytest.mark.parametrize("position", [False, True])
def test_a_batch_of_trials_is_scored_as_each_would_be_alone(position):
    first, second, new = np.random.default_rng(1).integers(3, size=(3, 4, 30, 1))

    def scores(at):
        contexts = count_contexts([first[at], second[at]], 3, 2, position)
        return log_likelihoods(contexts, new[at], [2.0])

    assert_allclose(scores(slice(None)), [scores(trial) for trial in range(4)])


def test_the_chances_of_all_sequences_sum_to_one():
    train = np.random.default_rng(1).integers(3, size=(50, 1))
    paths = np.array(list(np.ndindex((3,) * 5)))[..., None]
    scores = log_likelihoods(count_contexts([train], 3, 3, False), paths, [0.7])
    assert_allclose(np.exp(scores).sum(axis=0), 1)


def settled(rule, classes, states):
    alphabet = tuple(map(str, range(states)))
    training = tuple(map(as_groups, classes))
    return rule.adapt(Problem(("a", "b"), ("state",), (0.5, 0.5), alphabet, training=training))


def lagged(rng, lag, flips):
    """Bits that repeat the one ``lag`` places back, but for some flips."""
    changes = rng.random((100, 8, lag)) < flips
    changes[:, 0] = rng.random((100, lag)) < 0.5
    return (np.cumsum(changes, axis=1) % 2).reshape(100, -1)


@pytest.mark.parametrize("lag", [2, 3])
def test_cross_validation_finds_the_order_at_which_classes_differ(lag):
    rng = np.random.default_rng(1)
    classes = [lagged(rng, lag, 0.25), lagged(rng, lag, 0.75)]
    assert settled(MarkovChain(), classes, 2).settings[::2] == (lag, False)
    assert settled(MarkovChain(order=1), classes, 2).order == 1


def test_cross_validation_finds_classes_that_differ_only_by_position():
    classes = np.random.default_rng(1).integers(4, size=(2, 100, 20))
    classes[0, :, 5], classes[1, :, 12] = 0, 0
    assert settled(MarkovChain(), classes, 4).position


def test_repeated_evidence_is_tempered():
    rng = np.random.default_rng(1)
    classes = [(rng.random((300, 5)) < p).astype(int).repeat(6, axis=1) for p in (0.35, 0.65)]
    rule = settled(MarkovChain(order=0, position=False), classes, 2)
    assert 4 < rule.temperature < 9  # each bit is counted six times
