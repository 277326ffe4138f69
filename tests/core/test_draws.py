import numpy as np
import pytest
from numpy.testing import assert_allclose

from grpcls.core import draws


@pytest.mark.parametrize("law", ["standard_normal", "standard_exponential"])
def test_the_compiled_draws_are_numpys_own(law):
    ours, numpys = np.random.default_rng(1), np.random.default_rng(1)
    assert_allclose(getattr(draws, law)(ours, (50, 400)), getattr(numpys, law)((50, 400)), 1e-14)
    assert ours.random() == numpys.random()
