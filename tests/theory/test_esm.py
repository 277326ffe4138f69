from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from grpcls.core.errors import InputError
from grpcls.theory import esm
from grpcls.theory.chains import subclass_mask, unreachable


def by_definition(subclass, n):
    (i, j), h = np.indices((n, n)), n // 2
    return {
        "lower-triangular": (j <= i) | (i == 0) & (j == n - 1),
        "upper-triangular": (j >= i) | (i == n - 1) & (j == 0),
        "block-right": ((i < h) == (j < h)) | (np.minimum(i, j) == h - 1) & (abs(i - j) == 1),
        "block-left": (i < h) != (j < h),
    }[subclass]


@pytest.mark.parametrize("subclass", esm.SUBCLASSES)
def test_masks_follow_the_definitions_and_are_ergodic(subclass):
    for states in range(3, 13):
        mask = subclass_mask(subclass, states)
        assert_array_equal(mask, by_definition(subclass, states))
        assert unreachable(mask) is None


@pytest.mark.parametrize("subclass", esm.SUBCLASSES)
@pytest.mark.parametrize(("states", "units"), [(3, 6), (4, 5)])
def test_ranges_are_the_extremes_over_every_matrix(subclass, states, units):
    rows = [row for row in product(range(units + 1), repeat=states) if sum(row) == units]
    mask = by_definition(subclass, states)
    choices = [[row for row in rows if np.array_equal(np.sign(row), own)] for own in mask]
    matrices = np.array(list(product(*choices))) / units
    for k, ends in esm.feature_ranges(subclass, states, units).items():
        values = np.trace(matrices, -k, 1, 2) / states
        has_forced_entry = (subclass, states) == ("block-left", 3) and k > 0
        least = values.min() / units if has_forced_entry else values.min()  # D stands for its 1
        assert_allclose(ends, (least, values.max()))


@pytest.mark.parametrize("states", [3, 4, 7])
def test_margins_are_the_positive_minimum_where_the_other_is_zero(states):
    for pair, margins in esm.margins(states).items():
        for k in esm.offsets(states):
            low, high = sorted(np.trace(by_definition(name, states), -k) for name in pair)
            assert margins.get(k, 0) == (0 if low else high)


@pytest.mark.parametrize("states", [*range(3, 13), 101])
def test_working_set_and_tolerance(states):
    assert esm.working_set(states) == (-1, 0, 1)
    assert esm.tolerance(states, 200) == pytest.approx((states - 1) / 200 / states)


@pytest.mark.parametrize(
    ("states", "discreteness", "cure"),
    [
        (5, "0.03", "D = 1/33"),
        (5, "0.051", "D = 0.05"),
        (5, "0.25", "D = 0.2, or n = 4"),
        (6, "0.3", "D = 1/6"),
        (2, "0.05", "n = 3"),
        (5, "0", "at least 1e-09"),
        (10**6, "1e-7", "at most n = 2000"),
    ],
)
def test_impossible_values_are_refused_with_the_nearest_valid_one(states, discreteness, cure):
    with pytest.raises(InputError, match=rf"{cure}\.$"):
        esm.count_units(states, Fraction(discreteness))


def test_a_third_may_be_given_as_a_float():
    assert esm.count_units(3, Fraction(1 / 3)) == 3
