import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from grpcls.core.decision import probabilities, winners


def test_winners_are_the_best_the_tied_or_none():
    scores = np.array(
        [
            [1e-30, 2e-30, -np.inf],
            [0.1 + 0.2, 0.3, 0],
            [np.inf, 0, 1],
            [-np.inf, -np.inf, -np.inf],
            [1, np.nan, 0],
        ]
    )
    assert_array_equal(winners(scores), [[0, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 0], [0, 0, 0]])


def test_probabilities_survive_huge_scores():
    scores = np.random.default_rng(1).normal(-1e6, 300, size=(4, 5, 3))
    assert_allclose(probabilities(scores), softmax(scores, axis=-1))
