"""The parts of auto, each against a plain computation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.optimize import approx_fprime
from sklearn.covariance import LedoitWolf
from sklearn.ensemble import ExtraTreesClassifier

from grpcls.core.ragged import Groups
from grpcls.groups.auto.blend import Truths, calibrate, log_posteriors, unlike
from grpcls.groups.auto.profiles import profiles
from grpcls.groups.auto.scaling import Curve
from grpcls.groups.auto.sequences import Vocabulary
from grpcls.groups.auto.tabular import DEPTH, TREES, Discriminant, Forest
from grpcls.groups.sampling import NEVER_HELD_OUT, deal, fair_sample, pieces, shuffled, thinned

SIZES = st.lists(st.integers(1, 40), min_size=1, max_size=12).map(np.array)
TARGETS = SIZES.map(lambda counts: np.repeat(np.arange(len(counts)), counts))


def numbered(sizes):
    return Groups(np.arange(sizes.sum(), dtype=float)[:, None], sizes)


@given(TARGETS, st.integers(2, 7))
def test_folds_spread_each_class_and_never_empty_one(targets, folds):
    dealt = deal(targets, folds)
    for code, count in enumerate(np.bincount(targets)):
        if count == 1:
            assert dealt[targets == code] == NEVER_HELD_OUT
        else:
            assert np.ptp(np.bincount(dealt[targets == code], minlength=folds)) <= 1


@given(TARGETS, st.integers(1, 50))
def test_a_sample_keeps_two_groups_of_every_class(targets, count):
    kept = np.bincount(targets[fair_sample(targets, count)])
    assert np.all(kept >= np.minimum(np.bincount(targets), 2))


@given(SIZES, st.integers(1, 9))
def test_pieces_are_runs_and_thinned_rows_are_distinct_within_their_group(sizes, size):
    groups = numbered(sizes)
    cut, owners = pieces(groups, np.full(len(sizes), size), 4)
    assert_array_equal(groups.owners[cut.rows[:, 0].astype(int)], owners[cut.owners])
    assert_array_equal(np.diff(cut.rows[:, 0])[np.diff(cut.owners) == 0], 1)
    few = thinned(groups, size)
    assert_array_equal(groups.owners[few.rows[:, 0].astype(int)], few.owners)
    assert np.all(np.diff(few.rows[:, 0]) > 0)


@given(SIZES)
def test_shuffling_depends_on_contents_alone(sizes):
    groups = numbered(sizes)
    both = [groups, groups.take(np.arange(len(sizes))[::-1])]
    assert_array_equal(*(each.take(shuffled(each, np.random.default_rng(1))).rows for each in both))


@given(st.integers(0, 99), st.integers(1, 60), st.sampled_from([2, 30, 10**6]))
def test_shuffling_starts_from_the_order_of_all_the_values(seed, count, distinct):
    rows = np.random.default_rng(seed).integers(distinct, size=(count, 3)).astype(float)
    rows[rows == 1] = np.nan
    found = shuffled(Groups(rows, np.ones(count, dtype=int)), np.random.default_rng(1))
    assert_array_equal(found, np.random.default_rng(1).permutation(np.lexsort(rows.T)))


def test_the_forest_is_that_of_scikit_learn():
    table, new = np.random.default_rng(1).normal(size=(2, 90, 4))
    targets = np.arange(90) % 3
    plain = ExtraTreesClassifier(
        TREES, max_depth=DEPTH, min_samples_leaf=3, max_features=2, random_state=0
    ).fit(table, targets)
    expected = np.log(3 * plain.predict_proba(new) + 0.1)
    assert_allclose(Forest(table, targets, leaf=3).scores(new), expected, atol=1e-12)


@pytest.mark.parametrize("power", [0.0, 0.5, 1.5, 2.0])
def test_curves_are_yeo_johnson_with_the_right_slope(power):
    values = np.linspace(-4, 9, 12)
    assert_allclose(Curve(1, 2, power)(values), stats.yeojohnson((values - 1) / 2, power), 1e-6)
    curve = Curve(0, 1, power, tail=2)
    slopes = np.diag(approx_fprime(values, curve))
    assert_allclose(np.exp(curve.with_log_slope(values)[1]), slopes, rtol=1e-4)


def test_profiles_match_numpy():
    rows = np.random.default_rng(1).normal(size=(15, 2))
    tables, last = profiles(Groups(rows, np.array([3, 12])), 4), rows[3:]
    assert_allclose(tables["mean"][1], last.mean(axis=0))
    assert_allclose(tables["extremes"][1], np.r_[last.min(axis=0), last.max(axis=0)])
    assert_allclose(tables["course"][1], last.reshape(4, 3, 2).mean(axis=1).ravel())
    assert_allclose(tables["thirds"][0], rows[:3].ravel())


@pytest.mark.parametrize("width", [4, 60])
def test_the_discriminant_shrinks_as_ledoit_and_wolf_do(width):
    rng = np.random.default_rng(2)
    table, targets = rng.normal(size=(40, width)) + rng.normal(size=(40, 1)), np.arange(40) % 2
    means = np.array([table[targets == code].mean(axis=0) for code in (0, 1)])
    sd = np.sqrt((table - means[targets]).var(axis=0) * 40 / 38 + 0.02)
    oracle = LedoitWolf(assume_centered=True).fit((table - means[targets]) / sd)
    expected = np.array([oracle.mahalanobis((table - mean) / sd) for mean in means]).T
    assert_allclose(-(Discriminant(table, targets).scores(table) ** 3), expected, rtol=0.01)


def test_words_cross_neither_groups_nor_gaps():
    groups = Groups(np.array([0, 1, -1, 1, 0, 0])[:, None], np.array([4, 2]))
    table = Vocabulary(groups, 2).table(groups)
    assert table.shape[1] == len({"0", "1", "01", "00"})
    assert_array_equal(np.diff(table.indptr), [3, 2])


def test_the_blend_finds_the_true_posterior_among_noise():
    rng = np.random.default_rng(3)
    targets = np.arange(3000) % 2
    signal = rng.normal(2 * targets - 1)
    scores = rng.normal(size=(4, 2, 3000))
    scores[1] = [-7 * signal, 7 * signal]
    truths = Truths(targets, np.ones(3000), np.zeros((2, 1)))
    calibration = calibrate(scores, truths, np.arange(3000) % 5, [0])
    assert calibration.weights[1] > 0.9
    found = np.exp(log_posteriors(calibration, scores, np.ones(2)))[:, 1]
    assert np.abs(found - 1 / (1 + np.exp(-2 * signal))).mean() < 0.02
    assert unlike(calibration, scores).mean() == pytest.approx(0.01, abs=4 * 0.0018)
