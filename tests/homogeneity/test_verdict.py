import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

from grpcls.homogeneity import TESTS, make_test
from grpcls.homogeneity.verdict import examine, odd_objects, too_few_rounds

AUTO, CONCORDANCE = make_test("auto", {}), make_test("concordance", {})


def rejected(test, readings):
    readings = readings if readings.ndim == 4 else readings[..., None]
    return np.mean(examine(test, readings, 0.05).p_value <= 0.05)


def margin(share, trials):
    """Three standard errors."""
    return 3 * np.sqrt(share * (1 - share) / trials)


def test_the_default_holds_its_level_where_concordance_does_not(rng):
    noise = rng.normal(size=(4000, 5, 80))
    correlated = lfilter([1], [1, -0.5], noise)[..., 20:]
    correlated = correlated * rng.lognormal(size=(4000, 1, 60)) + rng.normal(size=(4000, 1, 60))
    assert rejected(AUTO, noise[..., 20:]) <= 0.06
    assert rejected(AUTO, correlated) <= 0.075
    assert rejected(CONCORDANCE, correlated) > 0.4


def test_the_default_loses_little_power(rng):
    readings = rng.normal(size=(4000, 5, 60))
    readings[:, 0] += 0.45
    assert rejected(AUTO, readings) >= rejected(CONCORDANCE, readings) - 0.05


@pytest.mark.parametrize("name", list(TESTS.homes))
def test_every_test_holds_its_level_with_ties_gaps_and_two_features(name, rng):
    readings = rng.normal(size=(400, 4, 30, 2)).round(1)
    readings[:, 0, 18:] = readings[:, 1, :4] = np.nan
    options = {} if name in ("auto", "likelihood-ratio") else {"permutations": 199}
    test = make_test(name, options)
    assert rejected(test, readings) <= 0.05 + margin(0.05, 400)
    readings[:, 2, :, 1] += 2
    assert rejected(test, readings[:50]) > 0.9


def test_features_share_the_level_unless_they_are_tied(five):
    alone = examine(CONCORDANCE, five[..., None], 0.05)
    both = examine(CONCORDANCE, np.stack([five * 0, five % 1, five], axis=-1), 0.05)
    assert_allclose(both.p_value, 2 * alone.p_value)
    assert both.feature[0] == 2


def test_the_default_tells_a_noisy_object_from_a_shifted_one(rng):
    readings = rng.normal(size=(2, 5, 100, 1))
    readings[0, 3] *= 5
    readings[1, 1] += 5
    verdict = examine(AUTO, readings, 0.05)
    assert list(verdict.on) == ["spread", "level"]
    assert_array_equal(odd_objects(AUTO, readings, verdict, 0.05), np.eye(5)[[3, 1]])


@pytest.mark.parametrize(("objects", "odd"), [(5, 2), (80, 23)])
def test_odd_objects_are_named_without_those_they_push_aside(objects, odd, rng):
    readings = rng.normal(size=(20, objects, 30, 1))
    readings[:, :odd] += 4
    found = odd_objects(CONCORDANCE, readings, examine(CONCORDANCE, readings, 0.01), 0.01)
    assert np.mean((found == (np.arange(objects) < odd)).all(axis=-1)) >= 0.9


def test_a_group_with_no_majority_has_no_odd_objects(rng):
    readings = rng.normal(size=(1, 6, 30, 1)) + 5 * (np.arange(6) // 2)[:, None, None]
    verdict = examine(AUTO, readings, 0.05)
    assert verdict.p_value[0] < 0.05
    assert not odd_objects(AUTO, readings, verdict, 0.05).any()


def test_a_pair_needs_six_rounds():
    assert "at least 6" in too_few_rounds(CONCORDANCE, 2, 5, 0.05)  # 2 / 2^5 > 0.05 > 2 / 2^6
    assert not too_few_rounds(CONCORDANCE, 2, 6, 0.05)
