from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import grpcls
from grpcls.core.arrays import GAP
from grpcls.core.decision import probabilities
from grpcls.core.transitions import Transitions
from grpcls.distributions.esm import Esm
from grpcls.rules.markov_subclass import MarkovSubclass
from grpcls.theory.chains import subclass_mask
from grpcls.theory.esm import SUBCLASSES


def posteriors(rows, states):
    rule = MarkovSubclass(_transitions=Transitions(states))
    return probabilities(rule.score(rule.fit([]), rule.statistic.reduce(rows)))


def predicted_step_by_step(path, mask):
    """Laplace's rule of succession, which is the flat Dirichlet prior's prediction."""
    weights, chance = mask.astype(float), 1.0
    for source, target in pairwise(path):
        if GAP not in (source, target):
            chance *= weights[source, target] / weights[source].sum()
            weights[source, target] += 1
    return chance


@pytest.mark.parametrize(("states", "size"), [(3, 6), (5, 1), (5, 7), (12, 5)])
def test_posteriors_match_sequential_prediction(states, size):
    rng = np.random.default_rng(1)
    laws = [Esm(name, states, Fraction(1, 20)) for name in SUBCLASSES]
    rows = np.concatenate([law.sample(rng, 25, size) for law in laws])
    rows[rng.random(rows.shape) < 0.1] = GAP
    masks = [subclass_mask(name, states) for name in SUBCLASSES]
    chances = np.array([[predicted_step_by_step(p, m) for m in masks] for p in rows[..., 0]])
    assert_allclose(posteriors(rows, states), chances / chances.sum(axis=1, keepdims=True))


@given(st.lists(st.integers(0, 5), min_size=1, max_size=5))
def test_reversing_the_numbering_swaps_the_triangles(path):
    rows = np.array(path)[:, None]
    assert_allclose(posteriors(5 - rows, 6), posteriors(rows, 6)[[1, 0, 2, 3]])


def test_eight_states_do_as_well_as_the_best_possible_rule():
    classes = {s: {"distribution": "esm", "subclass": s, "n": 5, "D": 0.05} for s in SUBCLASSES}
    spec = {"classes": classes, "group_size": 8, "rules": ["markov-subclass", "optimal"]}
    table = grpcls.simulate(spec, trials=5000, seed=1, workers=1).table()
    errors = [row["error"] for row in table if row["class"] == "total"]
    assert errors == pytest.approx([0.032, 0.032], abs=0.006)  # 4 s.e., the reference's included
