import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

from grpcls.theory.quadratic_forms import upper_tail
from grpcls.theory.quadrature import log_integral


@pytest.mark.parametrize("df", [0.5, 1, 7, 1000, 10**6])
@pytest.mark.parametrize("tail", [0.99, 0.5, 1e-3, 1e-30])
def test_both_tails_of_a_chi_square(df, tail):
    zero = np.zeros(1)
    assert_allclose(upper_tail(zero + 3, df, zero, 3 * stats.chi2.isf(tail, df)), tail, rtol=1e-8)
    if (low := stats.chi2.ppf(tail, df)) > 1e-12:
        assert_allclose(upper_tail(zero - 3, df, zero, -3 * low), tail, rtol=1e-8)


@pytest.mark.parametrize("weight", [-2, -0.01, 0.01, 2])
@pytest.mark.parametrize("threshold", [-3, -0.2, 0, 1, 9])
def test_a_noncentral_term(weight, threshold):
    centrality = (1.5 / (2 * weight)) ** 2
    law = stats.ncx2(1, centrality)
    expected = (law.sf if weight > 0 else law.cdf)(threshold / weight + centrality)
    found = upper_tail(np.array([weight]), 1, np.array([1.5]), threshold)
    assert_allclose(found, expected, rtol=1e-7)


@pytest.mark.parametrize("slope", [1e-6, 1, 30])
def test_a_purely_normal_term_beside_a_square(slope):
    def integrand(z):
        return stats.norm.pdf(z) * stats.chi2.sf(2 - slope * z, 3)

    expected = integrate.quad(integrand, -9, 9, points=[min(2 / slope, 8)], epsabs=1e-12)[0]
    found = upper_tail(np.array([1, 1e-16]), 3, np.array([0, slope]), 2)
    assert_allclose(found, expected, rtol=1e-8)


def test_opposite_weights_give_an_f_ratio():
    assert_allclose(upper_tail(np.array([1, -4]), 1, np.zeros(2), 0), stats.f.sf(4, 1, 1))


def test_log_integral_finds_wide_and_narrow_peaks_in_one_stack():
    shapes = np.array([0.5, 3, 1e3, 1e7])
    found = log_integral(lambda x: shapes * x - np.exp(x), shapes.shape)
    assert_allclose(found, special.gammaln(shapes), rtol=1e-8)
