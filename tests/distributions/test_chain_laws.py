from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chisquare

from grpcls.core.errors import InputError
from grpcls.core.settings import build
from grpcls.core.transitions import Transitions
from grpcls.distributions.esm import Esm
from grpcls.distributions.esm_urns import fill_urns
from grpcls.distributions.markov import Automaton, Markov
from grpcls.theory.chains import limit_features
from grpcls.theory.esm import SUBCLASSES

COARSE = ((0.5, 0, 0.5), (0.1, 0.7, 0.2), (0, 0.3, 0.7))
FINE = ((0.50001, 0.49999, 0), (0.004, 0.0071, 0.9889), (0.31416, 0, 0.68584))
FOUR_SIGMA = 6e-5


def every_row(allowed, units):
    heads = np.array(list(product(range(units + 1), repeat=len(allowed) - 1)))
    rows = np.c_[heads, units - heads.sum(axis=1)]
    return rows[(np.sign(rows) == allowed).all(axis=1)] / units


def every_path(states, size):
    return np.array(list(product(range(states), repeat=size)))


def path_chances(choices, start, size):
    """The chance of every path, when each row is one of its equally likely choices."""
    chances = []
    for path in every_path(len(start), size):
        counts = np.zeros((len(start), len(start)))
        for pair in pairwise(path):
            counts[pair] += 1
        means = [
            np.prod(rows**own, axis=1).mean() for rows, own in zip(choices, counts, strict=True)
        ]
        chances.append(start[path[0]] * np.prod(means))
    return np.array(chances)


def assert_follows(codes, chances):
    seen, expected = np.bincount(codes, minlength=len(chances)), chances * len(codes)
    assert not seen[chances == 0].any()
    common = expected >= 10
    scale = seen[common].sum() / expected[common].sum()
    assert chisquare(seen[common], scale * expected[common]).pvalue > FOUR_SIGMA


def assert_law(law, chances, drawn_size):
    """Check the first four states of drawn sequences, and the density of all such paths."""
    rows = law.sample(np.random.default_rng(1), 20_000, drawn_size)
    assert_follows(np.ravel_multi_index(rows[:, :4, 0].T, (3,) * 4), chances)
    assert_allclose(np.exp(law.log_density(every_path(3, 4)[..., None])), chances)


@pytest.mark.parametrize("matrix", [COARSE, FINE], ids=["table", "search"])
def test_a_given_chain_has_the_law_of_its_matrix(matrix):
    start = (0.2, 0.3, 0.5)
    assert_law(Markov(matrix, start), path_chances(np.array(matrix)[:, None], start, 4), 4)


@pytest.mark.parametrize("subclass", SUBCLASSES)
@pytest.mark.parametrize(
    ("units", "size", "tabulates"),
    [(3, 4, True), (8, 4, False), (8, 5, True), (100, 4, False), (100, 60, True)],
)
def test_esm_averages_over_every_matrix_on_each_path(subclass, units, size, tabulates):
    law = Esm(subclass, 3, Fraction(1, units))
    assert bool(law.table_width(size)) == tabulates
    choices = [every_row(allowed, units) for allowed in law.mask]
    assert_law(law, path_chances(choices, [1 / 3] * 3, 4), size)


def test_every_row_is_equally_likely():
    rng, law = np.random.default_rng(1), Esm("lower-triangular", 3, Fraction(1, 16))
    urns = np.empty((20_000, 3, 16), np.uint16)
    fill_urns(rng, np.tile(np.arange(3, dtype=np.uint16), (3, 1)), np.array([3, 3, 3]), urns)
    for rows in (np.eye(3)[urns[:, 2]].mean(axis=1), law.draw_matrices(rng, 20_000)[:, 2]):
        found, counts = np.unique(rows, axis=0, return_counts=True)
        assert_array_equal(found, every_row([1, 1, 1], 16))
        assert chisquare(counts).pvalue > FOUR_SIGMA


@pytest.mark.parametrize(
    ("law", "size"),
    [
        (Markov(COARSE), 700),
        (Markov(FINE), 700),
        (Markov(((0, 1), (1, 0))), 9),
        (Esm("block-right", 3, Fraction(1, 20)), 1),
        (Esm("block-right", 5, Fraction(1, 20)), 8),
        (Esm("block-right", 5, Fraction(1, 20)), 602),
        (Esm("upper-triangular", 4, Fraction(1, 10**6)), 200),
    ],
)
def test_counts_drawn_directly_are_those_of_the_rows(law, size):
    statistic = Transitions(law.state_count + 1)  # another class may have more states
    direct = law.shortcut(statistic, size).draw(np.random.default_rng(1), (7, 10))
    rows = law.sample(np.random.default_rng(1), 70, size).reshape(7, 10, size, 1)
    for found, expected in zip(direct, statistic.reduce(rows), strict=True):
        assert_array_equal(found, expected)


@pytest.mark.parametrize("matrix", [COARSE, FINE], ids=["table", "search"])
def test_a_long_sequence_steps_by_its_matrix_and_tends_to_the_limit_features(matrix):
    path = Markov(matrix).sample(np.random.default_rng(1), 1, 400_000)[0, :, 0]
    for state, row in enumerate(matrix):
        assert_follows(path[1:][path[:-1] == state], np.array(row))
    shares = np.bincount(2 - np.diff(path), minlength=5) / len(path)
    assert_allclose(shares, limit_features(np.array(matrix)), atol=0.006)  # over 4 s.e.


def test_automata_and_matrices_convert_both_ways():
    automaton = Automaton(((1, 2, 0), (0, 0, 0)), (0.75, 0.25), "stationary")
    chain = automaton.to_markov()
    assert chain.matrix == ((0.25, 0.75, 0), (0.25, 0, 0.75), (1, 0, 0))
    assert_allclose(chain.to_automaton().transition_matrix, chain.matrix)
    assert_allclose(automaton.start_law, np.array([16, 12, 9]) / 37)
    assert chain.is_ergodic
    assert not Markov(((1, 0), (0.5, 0.5))).is_ergodic


@pytest.mark.parametrize(
    ("law", "keys", "message"),
    [
        (Markov, {"matrix": [[1, 0], [0.2, 0.6]]}, r"matrix\[1\].*sum to 0.8.*\[0.25, 0.75\]"),
        (Markov, {"matrix": [[1, 0], [1.5, -0.5]]}, "-0.5 is no probability"),
        (Markov, {"matrix": [[1, 0], [1]]}, "Give 2"),
        (Markov, {"matrix": []}, "0 rows"),
        (Markov, {"matrix": [[1, 0], [1, 0]], "start": [1]}, "start: there are 2 states"),
        (Markov, {"matrix": [[1, 0], [1, 0]], "start": "stationary"}, "state 0 to state 1"),
        (Automaton, {"table": [[0, 1], [2, 0]]}, r"table\[1\].*from 0 to 1"),
        (Automaton, {"table": [[0, 1]], "probabilities": [0.5, 0.5]}, "has 1 inputs"),
        (Esm, {"subclass": "block-left", "n": 5, "D": 0.03}, "D = 1/33"),
    ],
)
def test_impossible_chains_are_refused(law, keys, message):
    with pytest.raises(InputError, match=message):
        build(law, keys)
