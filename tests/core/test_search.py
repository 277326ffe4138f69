import pytest
from hypothesis import given
from hypothesis import strategies as st

from grpcls.core.search import least_positive, least_whole


@given(st.integers(1, 1100))
def test_the_least_whole_number_is_found_without_going_far_past_it(answer):
    tried = []
    found = least_whole(lambda value: tried.append(value) or value >= answer, 1000)
    assert found == (answer if answer <= 1000 else None)
    assert max(tried) < 2 * answer


@pytest.mark.parametrize("answer", [0, 1e-7, 0.3, 1, 777.7])
def test_the_least_real_number_is_found(answer):
    assert least_positive(lambda value: value >= answer, 1000, 1e-9) == pytest.approx(answer, 2e-9)
