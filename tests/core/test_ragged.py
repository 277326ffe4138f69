import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from grpcls.core.ragged import Groups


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
