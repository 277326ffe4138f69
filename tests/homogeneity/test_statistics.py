"""Each test against reference values, SciPy and plain enumeration."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from grpcls.core.errors import InputError
from grpcls.homogeneity import TESTS, make_test
from grpcls.homogeneity.association import associations, mean_tau
from grpcls.homogeneity.pearson import Pearson
from grpcls.homogeneity.pooled import Pool
from grpcls.homogeneity.ranks import Ranks

NAMES = list(TESTS.homes)
SMALL = arrays(
    float,
    st.tuples(st.just(3), st.integers(2, 4), st.integers(2, 4)),
    elements=st.sampled_from([0.0, 1, 2, 3, 5, 8, np.nan]),
)


def run(name, readings, **options):
    return make_test(name, options).run(np.asarray(readings, dtype=float))


def with_counts(counts):
    """Return one group whose objects have these counts of the values 0, 1, ..."""
    return np.array([[np.repeat(np.arange(len(row)), row) for row in counts]], dtype=float)


@pytest.mark.parametrize(
    ("name", "statistic", "p_value"),
    [
        ("concordance", 0.4375, 354 / 1296),
        ("kolmogorov", 1.5, 7056 / 34650),
        ("cramer-von-mises", 11 / 18, 4206 / 34650),
    ],
)
def test_exact_p_values(name, statistic, p_value, three):
    found = run(name, three)
    assert_allclose([found.statistic[0], found.p_value[0]], [statistic, p_value], rtol=1e-12)
    assert found.method[0] == "exact"


def test_three_rounds_reject_by_concordance_and_never_by_rank_sums(five):
    assert_allclose(np.ravel(run("concordance", five)[:2]), [0.8222222222, 0.01506944444])
    assert_allclose(run("rank-sum", five).p_value, 0.0775)


@pytest.mark.parametrize(
    ("counts", "chi_square", "p_value"),
    [
        ([[10, 6, 4], [8, 8, 4], [3, 6, 11]], 9.272180451, 0.05464488727),
        ([[10, 0, 5], [5, 0, 10]], 10 / 3, 0.06788915486),
        ([[50, 1], [1, 50]], 94.15686275, 2.915e-22),
    ],
)
def test_pearson_on_counts(counts, chi_square, p_value):
    found = run("pearson", with_counts(counts))
    assert_allclose(found.statistic, chi_square)
    assert_allclose(found.p_value, p_value, rtol=2e-4)


def test_pearson_matches_scipy_on_given_edges(rng):
    readings, edges = rng.normal(size=(1, 4, 90)), [-0.6, 0, 0.7]
    counts = [np.bincount(np.digitize(row, edges)) for row in readings[0]]
    assert_allclose(
        np.ravel(run("pearson", readings, edges=edges)[:2]), stats.chi2_contingency(counts)[:2]
    )


@given(SMALL, st.integers(2, 5))
def test_pearson_puts_a_tie_in_the_bin_of_its_middle(readings, bins):
    pool = Pool(readings)
    for values, found in zip(pool.values, Pearson(bins=bins).cells(pool), strict=True):
        read = values[~np.isnan(values)]
        expected = np.floor((stats.rankdata(read) - 0.5) * bins / len(read))
        if len(set(read)) <= bins:
            expected = stats.rankdata(read, "dense") - 1
        assert_array_equal(found[~np.isnan(values)], expected)


@pytest.mark.parametrize("objects", [5, 60])
@pytest.mark.parametrize("digits", [0, 9])
def test_concordance_matches_friedman(objects, digits, rng):
    readings = rng.normal(size=(30, objects, 20)).round(digits)
    expected = stats.friedmanchisquare(*readings.swapaxes(0, 1), axis=-1)
    found = run("concordance", readings)
    assert_allclose(found.statistic * 20 * (objects - 1), expected.statistic)
    assert_allclose(found.p_value, expected.pvalue)


def test_concordance_is_corrected_for_ties():
    ranks = Ranks(np.array([[1.0, 1, 2], [1, 2, 3], [2, 2, 2], [1, 3, 2]]).T[None])
    assert_allclose([ranks.concordance[0], ranks.friedman[0]], [21 / 44, 42 / 11])


def test_pairs_of_unequal_sizes_match_scipy(rng):
    readings = rng.normal(size=(1, 2, 8)) + np.array([[0], [1]])
    readings[0, 1, 6:] = np.nan
    samples = readings[0, 0], readings[0, 1, :6]
    distance, p_value = stats.ks_2samp(*samples, method="exact")
    assert_allclose(np.ravel(run("kolmogorov", readings)[:2]), [48 / 14 * distance**2, p_value])
    expected = stats.cramervonmises_2samp(*samples, method="exact")
    found = run("cramer-von-mises", readings)
    assert_allclose(np.ravel(found[:2]), [expected.statistic, expected.pvalue])


def test_a_pair_gets_the_sign_test(rng):
    readings = rng.normal(size=(1, 2, 41)).round()
    larger, smaller = (np.sum(readings[0, i] > readings[0, 1 - i]) for i in (0, 1))
    expected = stats.binomtest(larger, larger + smaller).pvalue
    assert_allclose(run("concordance", readings).p_value, expected)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("concordance", {}),
        ("rank-sum", {}),
        ("kolmogorov", {"within_rounds": True}),
        ("pearson", {"within_rounds": True}),
    ],
)
def test_ties_and_gaps_match_plain_enumeration(name, options):
    readings = np.array([[1, 2, 1, np.nan], [1, 3, 4, 2], [5, 6, 3, 7]])
    choices = [
        [order for order in permutations(column) if np.isnan(order[0]) == np.isnan(column[0])]
        for column in readings.T
    ]
    shuffled = np.array(list(product(*choices))).swapaxes(1, 2)
    statistics = run(name, shuffled, method="asymptotic").statistic
    found = run(name, readings[None], **options)
    assert found.method[0] == "exact"
    assert_allclose(found.p_value, np.mean(statistics >= found.statistic - 1e-9))


@pytest.mark.parametrize("name", ["concordance", "rank-sum", "kolmogorov", "cramer-von-mises"])
def test_random_shuffles_come_near_the_exact_p_value(name, three):
    tied = three.round()
    exact, sampled = run(name, tied, method="exact"), run(name, tied, method="permutation")
    assert sampled.method[0] == "permutation"
    assert_allclose(sampled.p_value, exact.p_value, rtol=4 / np.sqrt(500))  # 4 standard errors


def test_a_p_value_from_shuffles_is_never_zero():
    separated = np.arange(4.0)[None, :, None].repeat(12, axis=-1)
    assert run("kolmogorov", separated, permutations=99).p_value[0] == 0.01


def test_too_many_arrangements_are_refused(rng):
    with pytest.raises(InputError, match="arrangements"):
        run("kolmogorov", rng.normal(size=(1, 5, 20)), method="exact")


def test_bonferroni_is_just_above_the_exact_level(rng):
    readings = rng.normal(size=(1, 4, 5)).round() + np.array([0, 0, 0, 3])[:, None]
    exact, bound = (run("rank-sum", readings, method=m).p_value for m in ("exact", "bonferroni"))
    assert exact <= bound + 1e-12 <= 1.3 * exact


def test_likelihood_ratios(three):
    assert_allclose(np.exp(run("likelihood-ratio", three, ratio=3).statistic), 1.625650771)
    pair = np.array([[np.arange(20) < 6, np.full(20, 0.5)]])
    assert_allclose(np.exp(run("likelihood-ratio", pair, ratio=4).statistic), 1.475762044)


def test_the_likelihood_ratio_stops_at_its_first_crossing():
    readings = np.array([[np.arange(20) < 10, np.full(20, 0.5)]])
    test = make_test("likelihood-ratio", {"rank_law": [0.2, 0.8]})
    assert test.describe(readings, 0.05)["stopped_at"][0] == 8  # 1.6^8 / 2 is the first past 20
    assert_allclose(test.run(readings).p_value, 2 / (1.6**10 + 0.4**10))


def test_measures_of_association(three):
    found = associations(three, Pearson())
    assert_allclose([found["kendall_w"], found["kendall_tau"]], [[0.4375], [1 / 3]])
    counted = with_counts([[10, 6, 4], [8, 8, 4], [3, 6, 11]])
    assert_allclose(associations(counted, Pearson())["chuprov_t"], 0.2779715281)


def test_mean_tau_matches_scipy_with_ties(rng):
    rounds = rng.normal(size=(5, 9)).round()
    expected = np.mean([stats.kendalltau(*pair).statistic for pair in permutations(rounds, 2)])
    assert_allclose(mean_tau(rounds.T[None]), expected)


@pytest.mark.parametrize("name", NAMES)
@given(readings=SMALL)
def test_a_p_value_depends_on_its_own_group_alone(name, readings):
    options = {} if name in ("auto", "likelihood-ratio") else {"permutations": 600}
    together = run(name, readings, **options).p_value
    assert_array_equal(together, [run(name, one[None], **options).p_value[0] for one in readings])
    assert not ((together <= 0) | (together > 1 + 1e-12)).any()


@pytest.mark.parametrize("name", ["auto", "concordance", "rank-sum", "likelihood-ratio"])
@given(seed=st.integers(0, 1000), scale=st.sampled_from([1e-6, 1, 1e6]))
def test_rank_tests_ignore_a_rounds_gain_and_offset_and_the_order_of_objects(name, seed, scale):
    rng = np.random.default_rng(seed)
    readings = rng.normal(size=(2, 4, 16)) + np.arange(4)[:, None] * rng.random()
    moved = scale * (readings * rng.lognormal(size=16) + 100 * rng.normal(size=16))
    assert_allclose(run(name, moved[:, ::-1]).p_value, run(name, readings).p_value, rtol=1e-6)


def test_with_gaps_the_freedom_is_the_statistics_null_mean(rng):
    readings = rng.normal(size=(4000, 4, 20))
    readings[:, :2, :12] = readings[:, 3, 17:] = np.nan
    ranks = Ranks(readings)
    assert 2 < ranks.freedom[0] < 3
    margin = 4 * np.sqrt(2 * 3 / 4000)  # 4 standard errors
    assert abs(ranks.friedman.mean() - ranks.freedom[0]) < margin
