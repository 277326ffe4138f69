import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy.linalg import null_space
from scipy.sparse.csgraph import connected_components, shortest_path

from grpcls.theory import chains

weights = st.integers(1, 5).flatmap(lambda n: arrays(int, (n, n), elements=st.integers(0, 3)))
matrices = weights.map(lambda w: w + np.diag(w.sum(axis=1) == 0)).map(
    lambda w: w / w.sum(axis=1, keepdims=True)
)


@given(matrices)
def test_ergodicity_agrees_with_scipy(matrix):
    pair = chains.unreachable(matrix)
    assert (pair is None) == (connected_components(matrix, connection="strong")[0] == 1)
    assert pair is None or shortest_path(matrix)[pair] == np.inf


@given(matrices)
def test_a_matrix_survives_the_trip_through_an_automaton(matrix):
    probabilities, table = chains.matrix_automaton(matrix)
    simple = np.eye(len(matrix))[table]
    assert_allclose(np.tensordot(probabilities, simple, 1), matrix, atol=1e-13)
    assert_allclose(chains.automaton_matrix(probabilities, table), matrix, atol=1e-13)
    assert (matrix[np.arange(len(matrix)), table] > 0).all()


def test_stationary_laws_match_the_null_space():
    stack = np.random.default_rng(1).dirichlet(np.ones(6), (4, 6))
    for matrix, law in zip(stack, chains.stationary_law(stack), strict=True):
        vector = null_space(matrix.T - np.eye(6))[:, 0]
        assert_allclose(law, vector / vector.sum())


def test_a_nearly_reducible_chain_keeps_its_stationary_law():
    assert_allclose(chains.stationary_law(np.array([[1, 1e-18], [3e-18, 1]])), [0.75, 0.25])


def test_the_papers_features_are_not_the_limit():
    matrix = np.array([[0.9, 0.1], [0.4, 0.6]])  # the stationary law is 0.8, 0.2
    assert_allclose(chains.paper_features(matrix), [0.05, 0.75, 0.2])
    assert_allclose(chains.limit_features(matrix), [0.08, 0.84, 0.08])


@pytest.mark.parametrize(
    ("row", "units"), [([0.25, 0.75], 4), ([1 / 3, 1 / 6, 0.5], 6), ([0.001, 0.999], None)]
)
def test_common_units(row, units):
    assert chains.common_units(np.array([row]), most=100) == units
