import numpy as np
from numpy.testing import assert_allclose

from grpcls.core.draws import standard_normal


def test_the_compiled_draws_are_numpys_own():
    ours, numpys = np.random.default_rng(1), np.random.default_rng(1)
    assert_allclose(standard_normal(ours, (50, 400)), numpys.standard_normal((50, 400)), 1e-14)
    assert ours.random() == numpys.random()
