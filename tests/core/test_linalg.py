import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from grpcls.core.linalg import Definite, Updated, gram

# One matrix, a few for LAPACK, many in lock step, and large ones.
STACKS = [((), 3), ((4,), 3), ((2, 100), 5), ((300,), 1), ((3,), 40), ((1,), 75), ((), 75)]


def random_matrices(stack, dim):
    return gram(np.random.default_rng(dim).normal(size=(*stack, dim + 3, dim)))


@pytest.mark.parametrize(("stack", "dim"), STACKS)
def test_definite_matches_explicit_inverses(stack, dim):
    matrices = random_matrices(stack, dim)
    vectors = np.random.default_rng(1).normal(size=(6, *stack, dim))
    rows = np.moveaxis(vectors, 0, -2)
    inverse, definite = np.linalg.inv(matrices), Definite(matrices)
    distances = np.einsum("...i,...ij,...j->...", vectors, inverse, vectors)
    assert_allclose(definite.lower, np.linalg.cholesky(matrices), atol=1e-12)
    assert_allclose(definite.log_det, np.linalg.slogdet(matrices).logabsdet, atol=1e-10)
    assert_allclose(definite.distance(vectors[0]), distances[0])
    assert_allclose(definite.distance(vectors), distances)
    assert_allclose(definite.trace(gram(rows)), distances.sum(axis=0))
    assert_allclose(np.sum(definite.whiten_rows(rows) ** 2, axis=(-2, -1)), distances.sum(axis=0))


@pytest.mark.parametrize("corner", [0, 0.5])
def test_a_large_matrix_whitens_alike_whether_or_not_it_is_diagonal(corner):
    matrix, rows = np.diag(np.arange(1.0, 41)), np.random.default_rng(1).normal(size=(6, 40))
    matrix[0, -1] = matrix[-1, 0] = corner
    expected = np.linalg.solve(np.linalg.cholesky(matrix), rows.T).T
    assert_allclose(Definite(matrix).whiten_rows(rows), expected)


@pytest.mark.parametrize("count", [5, 500])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_bad_matrix_gives_nan_and_spares_the_others(count, unit):
    matrices = random_matrices((count,), 3)
    matrices[0] = gram(np.array([[0.1, 0.7, 0.3], [0.3, 0.2, 0.9]]))
    matrices[1] = np.diag([-1, -1, 1])  # its determinant is positive
    matrices[2] = 0
    units = np.array([unit, 1, 1 / unit])
    definite = Definite(matrices * np.outer(units, units))
    for values in (definite.log_det, definite.distance(units), definite.trace(np.eye(3))):
        assert_array_equal(np.isnan(values), np.arange(count) < 3)


@pytest.mark.parametrize(("stack", "dim"), [((), 6), ((2,), 6), ((), 50), ((2,), 50)])
def test_distances_survive_columns_in_very_different_units(stack, dim):
    matrix, units = random_matrices(stack, dim), np.geomspace(1e-9, 1e9, dim)
    scaled = Definite(matrix * np.outer(units, units)).distance(units)
    assert_allclose(scaled, Definite(matrix).distance(np.ones(dim)), rtol=1e-11)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_low_rank_update_matches_a_new_factor(sign):
    base = Definite(random_matrices((), 12) + 3 * np.eye(12))
    rows = np.random.default_rng(2).normal(size=(40, 3, 12)) / 5
    updated = Updated(base, base.whiten_rows(rows), sign)
    plain = Definite(base.matrix + sign * gram(rows))
    assert_allclose(updated.log_det, plain.log_det, equal_nan=False)
    assert_allclose(updated.distance(np.ones(12)), plain.distance(np.ones(12)))
