from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from grpcls.core.ragged import Groups
from grpcls.distributions.exponential import Exponential
from grpcls.homogeneity.posterior import Models


@pytest.mark.parametrize(("prior", "expected"), [(None, 0.086792872), (0.5, 0.2218658648)])
def test_two_exponential_classes(prior, expected, three):
    models = Models(("a", "b"), (Exponential(1), Exponential(3)), (0.5, 0.5))
    weights = models.log_weights(Groups(three.reshape(-1, 1), np.full(3, 4)))
    assert_allclose(models.posterior(weights[None], prior).homogeneous, expected)


def test_it_matches_a_sum_over_all_labellings(rng):
    weights = rng.random((4, 3))
    joint = {way: weights[range(4), way].prod() for way in product(range(3), repeat=4)}
    pure = np.array([joint[(label,) * 4] for label in range(3)])
    found = Models((), (), (0.2, 0.3, 0.5)).posterior(np.log(weights)[None] - 5000, None)
    assert_allclose(found.homogeneous, pure.sum() / sum(joint.values()))
    assert_allclose(found.classes[0], pure / pure.sum())
