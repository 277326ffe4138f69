"""The closed forms behind the homogeneity tests, against reference values and SciPy."""

import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

from grpcls.theory import kiefer, partition, rank_sums, two_objects
from grpcls.theory.contingency import contingency, miss_bounds, pearson_miss


def test_kiefers_limit_laws():
    assert_allclose(kiefer.kolmogorov_tail(np.array(2.0), 3), 0.2564259216)
    assert_allclose(kiefer.cramer_von_mises_tail(np.array(0.75), 2), 0.04939186559)
    assert_allclose(kiefer.cramer_von_mises_tail(np.array(1.25), 4), 0.04748775775)


def test_for_two_samples_they_are_the_usual_laws():
    values = np.array([0.2, 1, 4, 30])
    expected = stats.kstwobign.sf(np.sqrt(values))
    assert_allclose(kiefer.kolmogorov_tail(values, 1), expected, rtol=1e-6)
    points = np.array([0.34730, 0.46136, 0.74346])  # Anderson and Darling's table
    assert_allclose(kiefer.cramer_von_mises_tail(points, 1), [0.1, 0.05, 0.01], rtol=1e-4)


def test_type_two_errors():
    assert_allclose(miss_bounds(np.array(4), 0.02), [0.4920348216, 0.1897545807, 0.166487228])
    table = contingency(np.array([[10, 6, 4], [8, 8, 4], [3, 6, 11]]))
    assert_allclose(pearson_miss(table), 0.3215991021)


def test_rank_sum_laws():
    assert_allclose(rank_sums.null_rank_sum_cdf(5, 10)[20 - 10], 0.0158485504)
    assert_allclose(rank_sums.normal_rank_sum_cdf(20, 5, 10), 0.01682, atol=5e-6)
    assert_allclose(rank_sums.exponential_rank_law(3, 3), [1 / 7, 3 / 14, 9 / 14])


def test_the_general_rank_law_agrees_with_the_exponential_one():
    nodes, weights = np.polynomial.legendre.leggauss(20)
    shares_below = stats.expon.cdf(stats.expon.ppf((nodes + 1) / 2, scale=3))
    found = rank_sums.odd_rank_law(5, shares_below, weights)
    assert_allclose(found, rank_sums.exponential_rank_law(5, 3))


def test_levels_of_the_modified_wilcoxon_rule():
    assert_allclose(rank_sums.family_levels(3, 4, exact=True)[0], 0.06944444444)
    assert_allclose(rank_sums.rank_sum_threshold(5, 10, 0.05, exact=True), [18, 0.04022475069])
    assert_allclose(rank_sums.rank_sum_threshold(5, 10, 0.05), [18, 0.041879552])
    assert_allclose(rank_sums.family_levels(5, 10, exact=True)[20 - 10], 0.1416877128)
    assert len(rank_sums.joint_law(5, 10).sums) == 13771


def test_randomised_powers():
    law = rank_sums.exponential_rank_law(5, 3)
    found = [rank_sums.randomised_power(s, law, 10, 0.01) for s in (np.arange(5), np.log(law))]
    assert_allclose(found, [0.495, 0.551], atol=5e-4)


def test_two_objects():
    assert two_objects.best_threshold(0.2, 20) == 6
    assert_allclose(two_objects.rank_errors(0.2, 20, 6), [0.1153182983, 0.08669066856])
    assert_allclose(two_objects.spread_inversion(1, 3), 0.2048327647)
    inversion = two_objects.shift_inversion(2)
    assert_allclose(inversion, 0.07864960353)
    assert_allclose(np.mean(two_objects.rank_errors(inversion, 20, 4)), 0.01448124387)
    assert_allclose(np.mean(two_objects.midpoint_errors(2, 1, 3, 20)), 0.3856266202)


def test_the_bayes_odds_of_a_pair_match_its_joint_density():
    means, covariance = np.array([0.4, -0.9]), 1.5**2 + np.eye(2) * 2**2 / 10

    def density(*centres):
        return sum(stats.multivariate_normal(each, covariance).pdf(means) for each in centres)

    expected = np.log(density([1, -1], [-1, 1]) / density([1, 1], [-1, -1]))
    assert_allclose(two_objects.log_odds_of_mixed(*means, 2, 2, 1.5, 10), expected)


def test_errors_of_placing_and_selecting():
    assert_allclose(partition.crossing_errors(1, 5), [0.03103497993, 0.01267365934])
    found = [partition.exponential_selection(2, 3, 4, rounds) for rounds in (1, 5)]
    assert_allclose(found, [0.4155844156, 0.9093712554])
