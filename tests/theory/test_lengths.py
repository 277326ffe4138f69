import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint, samplesize_confint_proportion

from grpcls.theory.lengths import binomial_length, needed_length, normal_length

SHARES = np.array([0, 0.003, 0.02, 0.041, 0.11, 0.3, 0.5, 0.77, 0.99, 1])


def test_normal_length_matches_statsmodels():
    trials = samplesize_confint_proportion(SHARES, 0.04, alpha=0.05)
    assert normal_length(SHARES, 0.04, 0.95).tolist() == (np.ceil(trials) + 1).tolist()


@pytest.mark.parametrize(("tolerance", "confidence"), [(0.04, 0.95), (0.09, 0.99), (0.22, 0.8)])
def test_binomial_length_matches_a_scan_of_clopper_pearson_intervals(tolerance, confidence):
    trials = np.arange(1, int(2 / tolerance**2) + 50)
    for share, length in zip(SHARES, binomial_length(SHARES, tolerance, confidence), strict=True):
        low, high = proportion_confint(np.rint(share * trials), trials, 1 - confidence, "beta")
        last_failure = trials[np.maximum(share - low, high - share) > tolerance].max()
        assert length == last_failure + 2  # one more trial, and the first state


def test_rare_and_nearly_certain_features_take_the_binomial_length():
    shares = np.array([0, 0.02, 0.1, 0.5, 0.99])
    exact, normal = binomial_length(shares, 0.04, 0.95), normal_length(shares, 0.04, 0.95)
    assert needed_length(shares, 0.04, 0.95).tolist() == [*exact[:2], normal[2], 602, exact[4]]


@given(st.integers(0, 101))
def test_a_share_and_its_complement_need_the_same_length(count):
    one, other = needed_length(np.array([count, 101 - count]) / 101, 0.05, 0.95)
    assert one == other
