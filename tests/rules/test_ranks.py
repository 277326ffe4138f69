import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from grpcls.core.decision import as_seen, winners
from grpcls.rules.nearest_mean import NearestMean
from grpcls.rules.ranks import LocationScale, RankNearest, RankSum, ScoresNearest, ScoresSum

RULES = [RankSum(), RankNearest(), ScoresSum(), ScoresNearest(), LocationScale()]
samples = st.lists(st.integers(-5, 5), min_size=1, max_size=12).map(lambda x: np.c_[x])


def scores(rule, train, group):
    summaries = [rule.statistic.reduce(rows) for rows in train]
    seen = as_seen(rule.statistic, summaries, rule.statistic.reduce(group))
    return rule.score(rule.fit(summaries), seen)


def verdicts(rule, train, group):
    """Return -1 for the first of two classes, 1 for the second and 0 for a tie."""
    return np.diff(winners(scores(rule, train, group)).astype(int))[..., 0]


@pytest.fixture(scope="module")
def drawn():
    low, high, group = np.random.default_rng(1).normal(size=(3, 2000, 9, 1))
    return [low, high + 0.5], group[:, :6] + 0.25


def whitney(train, group):
    return [stats.mannwhitneyu(group, rows, axis=1, method="asymptotic")[0][:, 0] for rows in train]


def normal_scores(train, group):
    placements = [(group.mT < rows).sum(axis=-1) for rows in train]
    return [stats.norm.ppf((r + 0.5) / (group.shape[1] + 1)).mean(axis=-1) for r in placements]


@pytest.mark.parametrize(("threshold", "bound"), [("unbiased", 6 * 9), ("paper", 7 * 9)])
@pytest.mark.parametrize("cls", [RankSum, lambda *keys: ScoresSum(*keys, scores="linear")])
def test_rule_7_compares_the_sum_of_u_with_its_threshold(drawn, cls, threshold, bound):
    expected = np.sign(sum(whitney(*drawn)) - bound)
    assert (expected == 0).any()
    assert_array_equal(verdicts(cls(True, threshold), *drawn), expected)


@pytest.mark.parametrize("size", [4096, 5119])
@pytest.mark.parametrize("decimals", [0, 9])
def test_the_order_of_long_samples_is_that_of_their_u_however_close(size, decimals):
    low, high = np.random.default_rng(2).normal(size=(2, size, 1))
    rule, shifts = RankSum(), np.r_[-1, np.linspace(-0.06, 0.06, 121), 1]
    for shift in shifts:
        train = [low.round(decimals), (high + shift).round(decimals)]
        u = stats.mannwhitneyu(*train[::-1]).statistic
        weights = rule.fit([rule.statistic.reduce(rows) for rows in train])
        assert np.sign(weights) == np.sign(u - size**2 / 2)


def test_rule_8_takes_the_u_nearest_its_middle(drawn):
    low, high = (abs(u - 27) for u in whitney(*drawn))
    assert_array_equal(verdicts(RankNearest(), *drawn), np.sign(low - high))


def test_rules_10_and_11_use_normal_scores(drawn):
    low, high = normal_scores(*drawn)
    assert_array_equal(verdicts(ScoresSum(True), *drawn), -np.sign((low + high).round(10)))
    nearer = np.sign((abs(low) - abs(high)).round(10))
    assert_array_equal(verdicts(ScoresNearest(), *drawn), nearer)


def test_a_learned_order_flips_the_rule_when_training_is_reversed(drawn):
    (low, high), group = drawn
    order = np.sign(whitney([low], high)[0] - 81 / 2)
    assert (order < 0).any()
    assert_array_equal(verdicts(RankSum(), *drawn), order * verdicts(RankSum(True), *drawn))
    assert_array_equal(verdicts(RankSum(), [high, low], group), -verdicts(RankSum(), *drawn))


def test_the_mean_rule_is_the_midpoint_rule(drawn):
    (low, high), group = ([rows.mean(axis=(1, 2)) for rows in drawn[0]], drawn[1].mean(axis=(1, 2)))
    side = np.sign(2 * group - low - high)
    assert_array_equal(verdicts(NearestMean(ordered=True), *drawn), side)
    assert_array_equal(verdicts(NearestMean(), *drawn), side * np.sign(high - low))


def test_the_location_scale_distance_is_cucconis():
    rng = np.random.default_rng(2)
    group, train = rng.normal(size=7), rng.normal(1, 3, size=12)
    ranks, total = stats.rankdata(np.r_[group, train])[:7], 19
    centre = 7 * (total + 1) * (2 * total + 1)
    scale = np.sqrt(7 * 12 * (total + 1) * (2 * total + 1) * (8 * total + 11) / 5)
    u, v = ((6 * (r**2).sum() - centre) / scale for r in (ranks, total + 1 - ranks))
    rho = 2 * (total**2 - 4) / ((2 * total + 1) * (8 * total + 11)) - 1
    cucconi = (u**2 + v**2 - 2 * rho * u * v) / (2 * (1 - rho**2))
    assert_allclose(scores(LocationScale(), [np.c_[train]], np.c_[group]), [-2 * cucconi])


@pytest.mark.parametrize("rule", RULES, ids=repr)
@given(samples, samples, samples)
def test_answers_ignore_the_scale_of_values_and_the_order_of_classes(rule, low, high, group):
    plain = verdicts(rule, [low, high], group)
    assert verdicts(rule, [np.exp(low), np.exp(high)], np.exp(group)) == plain
    assert verdicts(rule, [-low, -high], -group) == plain
    assert verdicts(rule, [high, low], group) == -plain


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_equal_values_everywhere_are_a_tie(rule):
    assert verdicts(rule, [np.ones((4, 1)), np.ones((7, 1))], np.ones((3, 1))) == 0


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_features_that_move_in_opposite_ways_add_their_evidence(rule):
    low, high, group = np.random.default_rng(3).normal(size=(3, 50, 60, 3))
    shift = np.array([1, -1, 0])
    assert (verdicts(rule, [low, high + shift], group + shift) == 1).all()
