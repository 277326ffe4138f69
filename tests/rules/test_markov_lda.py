from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from grpcls.core.arrays import GAP
from grpcls.core.decision import probabilities
from grpcls.core.protocols import Problem
from grpcls.distributions.esm import Esm
from grpcls.rules.markov_lda import MarkovLda
from grpcls.rules.markov_lda_report import MOST_REPORTED
from grpcls.theory.esm import SUBCLASSES


def adapted(features, states):
    problem = Problem(SUBCLASSES, ("state",), (0.25,) * 4, tuple(map(str, range(states))))
    return MarkovLda(features).adapt(problem), problem


def draw(states, count, size, seed):
    rng = np.random.default_rng(seed)
    return [Esm(name, states, Fraction(1, 40)).sample(rng, count, size) for name in SUBCLASSES]


def fitted(rule, samples):
    return rule.fit([rule.statistic.pool([rule.statistic.reduce(rows)]) for rows in samples])


def shares(samples, offsets):
    steps = -np.diff(np.concatenate(samples)[..., 0])
    return np.mean(steps[..., None] == np.array(offsets), axis=1)


@pytest.mark.parametrize(
    ("features", "offsets"), [("working-set", range(-1, 2)), ("all", range(-4, 4))]
)
def test_probabilities_match_scikit_learn(features, offsets):
    train, new = draw(5, 50, 30, seed=1), draw(5, 10, 30, seed=2)
    peer = LinearDiscriminantAnalysis("lsqr").fit(shares(train, offsets), np.repeat(range(4), 50))
    unbiased = (200 - 4) / 200  # scikit-learn divides the scatter by all 200 sequences
    expected = probabilities(peer.decision_function(shares(new, offsets)) * unbiased)
    rule, _ = adapted(features, 5)
    scores = rule.score(fitted(rule, train), rule.statistic.reduce(np.concatenate(new)))
    assert_allclose(probabilities(scores), expected, atol=1e-5)


def test_a_sequence_with_no_transition_teaches_nothing_and_favours_no_class():
    rule, _ = adapted("working-set", 5)
    train, still = draw(5, 10, 4, seed=1), np.array([[0, GAP, 1, GAP]])[..., None]
    model = fitted(rule, train)
    assert_allclose(fitted(rule, [np.r_[rows, still] for rows in train]).weights, model.weights)
    assert not rule.score(model, rule.statistic.reduce(still)).any()


def test_a_batch_of_trials_is_fitted_as_each_would_be_alone():
    rule, _ = adapted("all", 4)
    batch = [rows.reshape(20, 3, 25, 1) for rows in draw(4, 60, 25, seed=1)]
    alone = [fitted(rule, [rows[:, trial] for rows in batch]).intercepts for trial in range(3)]
    assert_allclose(fitted(rule, batch).intercepts, alone, rtol=1e-6)


def test_the_report_leaves_out_the_feature_that_the_others_determine():
    rule, problem = adapted("all", 5)
    train = draw(5, 50, 30, seed=1)
    table = shares(train, range(-4, 4))
    within = sum(np.cov(part.T) * 49 for part in np.split(table, 4))
    expected = np.linalg.det(within) / np.linalg.det(np.cov(table.T) * 199)
    first, *_, last = rule.explain(fitted(rule, train), problem)
    assert first.startswith(f"Wilks' lambda {expected:.5g} on 200 sequences; Rao's F(24, ")
    assert last.endswith("fixed by the others: 1.")


def test_the_report_of_many_features_is_short():
    rule, problem = adapted("all", 20)
    lines = rule.explain(fitted(rule, draw(20, 50, 200, seed=1)), problem)
    assert sum(line.startswith("Feature k") for line in lines) == MOST_REPORTED
