import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from grpcls.core.matrices import MatrixSum, pack, triangle_side, unpack
from grpcls.core.moments import Mean, MeanAndScatter, moments_of


@given(
    st.lists(st.tuples(st.integers(1, 4), st.integers(1, 7)), min_size=1, max_size=4),
    st.sampled_from([1, 3, 12]),
)
def test_merged_summaries_equal_pooled_rows(shapes, dim):
    rng = np.random.default_rng(1)
    stacks = [rng.normal(count, size=(count, size, dim)) for count, size in shapes]
    rows = np.concatenate([stack.reshape(-1, dim) for stack in stacks])
    centred = rows - rows.mean(axis=0)
    for statistic in (Mean(), MeanAndScatter()):
        pooled = statistic.pool([statistic.reduce(stack) for stack in stacks])
        assert pooled.size == len(rows)
        assert_allclose(pooled.mean, rows.mean(axis=0))
    assert_allclose(pooled.scatter, centred.T @ centred, atol=1e-12)


@pytest.mark.parametrize("stack", [(3,), (200,), (2, 100), (100, 2)])
@pytest.mark.parametrize(("size", "dim"), [(2, 1), (2, 3), (24, 7), (25, 2)])
def test_every_layout_gives_the_plain_moments(stack, size, dim):
    rows = np.random.default_rng(5).integers(-99, 99, (*stack, size, dim), dtype=np.int8)
    found, centred = moments_of(rows), rows - rows.mean(axis=-2, keepdims=True)
    assert_allclose(found.mean, rows.mean(axis=-2), atol=1e-12)
    assert_allclose(found.scatter, centred.mT @ centred, atol=1e-9)


def test_pooling_keeps_the_trial_axis():
    rows = np.random.default_rng(2).normal(size=(3, 5, 4, 2))
    statistic = MeanAndScatter()
    pooled = statistic.pool([statistic.reduce(rows)])
    assert_allclose(pooled.scatter[4], 11 * np.cov(rows[:, 4].reshape(12, 2).T))


@pytest.mark.parametrize("dim", [2, 20])
def test_an_offset_costs_no_digits_and_a_constant_column_has_no_scatter(dim):
    rows = np.random.default_rng(3).integers(-9, 9, size=(3, 7, dim)).astype(float)
    moved = rows + 1e9
    moved[..., 0] = 0.1
    statistic = MeanAndScatter()
    near, far = statistic.reduce(rows), statistic.reduce(moved)
    assert_allclose(far.scatter[:, 1:, 1:], near.scatter[:, 1:, 1:], atol=1e-11)
    assert not statistic.pool([far]).scatter[0].any()


def test_a_matrix_is_its_upper_triangle_row_by_row():
    matrix = unpack(np.arange(1, 7))
    assert matrix.tolist() == [[1, 2, 3], [2, 4, 5], [3, 5, 6]]
    assert pack(matrix).tolist() == [1, 2, 3, 4, 5, 6]
    assert [triangle_side(count) for count in (1, 2, 3, 4, 6, 36)] == [1, None, 2, None, 3, 8]


def test_merged_matrix_sums_equal_the_sum_of_all():
    rows, statistic = np.random.default_rng(4).normal(size=(11, 3)), MatrixSum(4)
    stacks = [rows[:6].reshape(3, 2, 3), rows[None, 6:]]
    size, total = statistic.pool([statistic.reduce(stack) for stack in stacks])
    assert size == 11
    assert_allclose(total, unpack(rows).sum(axis=0))


@pytest.mark.parametrize("count", [8, 64])
@given(st.integers(0, 99), st.sampled_from([1, 2, 6, 40]), st.sampled_from([1, 3, 12]))
def test_absent_rows_count_for_nothing_wherever_they_stand(count, seed, size, dim):
    rng = np.random.default_rng(seed)
    rows, absent = 1e6 + rng.normal(size=(count, size, dim)), rng.random((count, size)) < 0.4
    rows[absent] = np.nan
    found = moments_of(rows, absent)
    for index, group in enumerate(rows):
        kept = group[~absent[index]]
        mean = kept.sum(axis=0) / max(1, len(kept))
        assert found.size[index] == len(kept)
        assert_allclose(found.mean[index], mean, rtol=1e-14)
        assert_allclose(found.scatter[index], (kept - mean).T @ (kept - mean), atol=1e-8)
