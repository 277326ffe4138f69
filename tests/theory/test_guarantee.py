from itertools import product

import numpy as np
import pytest

from grpcls.core.decision import winners
from grpcls.distributions.markov import Markov
from grpcls.rules.markov_subclass import MarkovSubclass
from grpcls.theory import guarantee
from grpcls.theory.chains import subclass_mask
from grpcls.theory.esm import SUBCLASSES, paper_length
from grpcls.theory.guarantee import guaranteed_length


def masks_of(subclass, states):
    rivals = [subclass_mask(name, states) for name in SUBCLASSES if name != subclass]
    return subclass_mask(subclass, states), np.array(rivals)


def plain_length(subclass, states, units, confidence):
    """The recursion as it is written, over every set of rivals and every entry."""
    own, rivals = masks_of(subclass, states)
    left = np.arange(8)[:, None, None] & np.tensordot([1, 2, 4], rivals, 1)
    values, length = np.sign(np.arange(8.0))[:, None].repeat(states, axis=1), 1
    while values[7].max() > 1 - confidence:
        after = values[left, np.arange(states)] * own
        values = after.sum(axis=-1) / units + (1 - own.sum(axis=1) / units) * after.max(axis=-1)
        length += 1
    return length


def adverse_matrices(subclass, states, units):
    """Every matrix that gives all of a row's spare units to one entry."""
    own, _ = masks_of(subclass, states)
    favourites = np.array(list(product(*map(np.flatnonzero, own))))
    return (own + np.eye(states)[favourites] * (units - own.sum(axis=1))[:, None]) / units


def survival(matrices, subclass, length):
    """The exact chance, from each start, that some rival allows the whole sequence."""
    _, rivals = masks_of(subclass, matrices.shape[-1])
    total = 0
    for chosen in list(product([False, True], repeat=3))[1:]:
        powers = np.linalg.matrix_power(matrices * rivals[list(chosen)].all(axis=0), length - 1)
        total -= (-1) ** sum(chosen) * powers.sum(axis=-1)
    return total


@pytest.mark.parametrize(
    ("states", "units", "confidence", "paper", "guaranteed"),
    [
        (5, 20, 0.95, 602, 397),
        (5, 20, 0.99, 1038, 610),
        (4, 20, 0.95, 684, 597),
        (6, 20, 0.95, 555, 298),
        (10, 20, 0.95, 476, 148),
        (5, 10, 0.95, 152, 98),
        (3, 20, 0.95, 866, 1196),
    ],
)
def test_reference_lengths(states, units, confidence, paper, guaranteed):
    assert paper_length(states, units, confidence) == paper
    assert max(guaranteed_length(s, states, units, confidence) for s in SUBCLASSES) == guaranteed


@pytest.mark.parametrize("subclass", SUBCLASSES)
@pytest.mark.parametrize("case", [(3, 3, 0.9), (4, 9, 0.5), (7, 30, 0.999), (12, 12, 0.95)])
def test_shared_sums_match_the_plain_recursion(subclass, case):
    assert guaranteed_length(subclass, *case) == plain_length(subclass, *case)


@pytest.mark.parametrize("subclass", SUBCLASSES)
def test_compiled_leaps_match_the_plain_recursion(subclass, monkeypatch):
    monkeypatch.setattr(guarantee, "_INTERPRETED_WORK", 1000)
    assert guaranteed_length(subclass, 5, 100, 0.95) == plain_length(subclass, 5, 100, 0.95)


@pytest.mark.parametrize("subclass", SUBCLASSES)
def test_the_guarantee_holds_on_the_worst_matrix_and_is_nearly_attained(subclass):
    length, matrices = guaranteed_length(subclass, 5, 20, 0.95), adverse_matrices(subclass, 5, 20)
    risks = survival(matrices, subclass, length)
    worst, start = np.unravel_index(risks.argmax(), risks.shape)
    assert 0.04 < risks.max() <= 0.05

    trials = 10_000
    law = Markov(matrices[worst].tolist(), np.eye(5)[start].tolist())
    rule = MarkovSubclass(_transitions=law.sufficient)
    counts = rule.statistic.reduce(law.sample(np.random.default_rng(1), trials, length))
    scores = rule.score(rule.fit([]), counts)
    contested = np.mean(np.isfinite(scores).sum(axis=-1) > 1)
    assert contested == pytest.approx(risks.max(), abs=4 * np.sqrt(0.05 * 0.95 / trials))  # 4 s.e.
    assert np.mean(~winners(scores)[:, SUBCLASSES.index(subclass)]) <= contested
