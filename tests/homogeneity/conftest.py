import numpy as np
import pytest


@pytest.fixture
def three():
    """Three objects in four rounds, as one group."""
    return np.array([[[1.2, 0.7, 2.1, 1.6], [0.9, 1.8, 1.4, 0.4], [3.0, 1.5, 4.2, 2.6]]])


@pytest.fixture
def five():
    """Five objects of three classes in three rounds, as one group."""
    rows = [[1, 1.4, 2.2], [4.6, 5.2, 5.5], [8.3, 9, 8.6], [1.2, 1.7, 1.9], [1.5, 3.9, 1.1]]
    return np.array([rows])


@pytest.fixture
def rng():
    return np.random.default_rng(1)
