import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

from grpcls.theory.student_errors import bounds, overlap, shared_scale_error


def test_reference_values():
    odds = math.log(0.3 / 0.7)
    errors = [shared_scale_error(2, 5, 2, 3, log_odds) for log_odds in (0, odds, -odds)]
    assert_allclose(errors[0], 0.07190540436, rtol=1e-9)
    assert_allclose(0.3 * errors[1] + 0.7 * errors[2], 0.06462476059, rtol=1e-9)
    assert_allclose(overlap(2, 5, 2), 0.7019102117, rtol=1e-9)
    expected = [0.03084876776, 0.05188545768, 0.08696565536, 0.1729078404]
    assert_allclose(bounds(2, 5, 2, 3), expected, rtol=1e-9)


@pytest.mark.parametrize(("dim", "size"), [(1, 1), (2, 1), (3, 10)])
@pytest.mark.parametrize("log_odds", [-1.5, -0.05, 0.05, 1.5])
def test_the_ball_has_the_probability_of_a_mixed_noncentral_chi_square(dim, size, log_odds):
    separation, df = 3 * math.sqrt(size), 4
    ratio = math.exp(-2 * abs(log_odds) / (df + dim * size))
    centre = -ratio * separation / (1 - ratio) - (separation if log_odds > 0 else 0)
    room = ratio * (separation / (1 - ratio)) ** 2 - df
    precisions = np.exp(np.linspace(-14, 3, 60))
    wrong = (stats.ncx2.cdf if log_odds > 0 else stats.ncx2.sf)(
        room * precisions, dim * size, centre**2 * precisions
    )
    density = stats.gamma.pdf(precisions, df / 2, scale=2 / df) * precisions
    expected = integrate.trapezoid(wrong * density, np.log(precisions))
    assert_allclose(shared_scale_error(3, df, dim, size, log_odds), expected, rtol=1e-6)


@pytest.mark.parametrize("log_odds", [-1e-9, 1e-9])
def test_nearly_equal_priors_give_nearly_the_plane(log_odds):
    assert_allclose(shared_scale_error(2, 5, 2, 3, log_odds), shared_scale_error(2, 5, 2, 3))


def test_a_rare_class_with_heavy_tails_is_never_chosen():
    assert [shared_scale_error(0.5, 3, 1, 1, log_odds) for log_odds in (-3, 3)] == [1, 0]


@pytest.mark.parametrize(("distance", "df"), [(0.5, 1), (3, 5), (30, 25)])
def test_overlap_is_the_integral_of_the_geometric_mean(distance, df):
    def root(x):
        return math.sqrt(stats.t.pdf(x, df) * stats.t.pdf(x - distance, df))

    half = integrate.quad(root, -np.inf, distance / 2, epsabs=0)[0]
    assert_allclose(overlap(distance, df, 1), 2 * half)


def test_the_bounds_enclose_the_error_of_one_row_under_unequal_priors():
    odds = special.logit(0.3)
    error = 0.3 * shared_scale_error(2, 5, 2, 1, odds) + 0.7 * shared_scale_error(2, 5, 2, 1, -odds)
    found = bounds(2, 5, 2, 1, 0.3)
    assert max(found[:2]) < error < min(found[2:])
