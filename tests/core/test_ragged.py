import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from grpcls.core.arrays import GAP
from grpcls.core.ragged import Groups, by_appearance


@given(st.lists(st.integers(0, 4), max_size=12))
def test_stacks_and_selections_hold_each_groups_own_rows(sizes):
    parts = [np.arange(2.0 * size).reshape(size, 2) + 100 * i for i, size in enumerate(sizes)]
    groups = Groups(np.concatenate([np.empty((0, 2)), *parts]), np.array(sizes, dtype=int))
    backwards = groups.take(np.arange(len(sizes))[::-1])
    seen = {
        i: rows
        for members, stack in backwards.stacks()
        for i, rows in zip(members, stack, strict=True)
    }
    assert len(seen) == np.count_nonzero(sizes)
    for index, rows in seen.items():
        assert_array_equal(rows, parts[-1 - index])


@given(
    st.lists(st.sampled_from([0, 1, 2, 3, 9, 20_000]), max_size=12), st.sampled_from([int, float])
)
def test_padded_stacks_end_short_groups_in_missing_rows(sizes, dtype):
    groups = Groups(np.arange(sum(sizes), dtype=dtype)[:, None], np.array(sizes, dtype=int))
    stacks = list(groups.stacks(padded=True))
    assert len(stacks) == any(0 < size < 10 for size in sizes) + (20_000 in sizes)
    assert sum(len(members) for members, _ in stacks) == np.count_nonzero(sizes)
    for members, stack in stacks:
        for index, rows in zip(members, stack[..., 0], strict=True):
            assert_array_equal(rows[: sizes[index]], sum(sizes[:index]) + np.arange(sizes[index]))
            assert_array_equal(rows[sizes[index] :], GAP if dtype is int else np.nan)


@given(st.lists(st.sampled_from("abcd"), min_size=1))
def test_values_are_numbered_as_they_first_appear(values):
    distinct = list(dict.fromkeys(values))
    firsts, numbers = by_appearance(np.array(values))
    assert firsts.tolist() == list(map(values.index, distinct))
    assert numbers.tolist() == list(map(distinct.index, values))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=1, max_size=12))
def test_parting_selects_each_code_in_turn(pairs):
    sizes, codes = np.transpose(pairs)
    groups = Groups(np.arange(sizes.sum())[:, None], sizes)
    for code, part in zip(range(4), groups.parted(codes, 4), strict=True):
        assert part.sizes.tolist() == sizes[codes == code].tolist()
        assert part.rows.tolist() == groups.rows[codes[groups.owners] == code].tolist()
