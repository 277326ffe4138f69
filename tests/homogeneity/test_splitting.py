import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from grpcls.homogeneity import histogram
from grpcls.homogeneity.labelling import Composition
from grpcls.homogeneity.selection import Selection
from grpcls.homogeneity.splitting import Splitting


def split(readings, **settings):
    how = Splitting(**settings)
    return how.split(how.levelled(readings), np.ones(len(readings), dtype=bool))


@pytest.mark.parametrize("by", ["majority", "deviation"])
def test_the_five_object_example_by_histogram(by, five):
    counts = histogram.bin_counts(five, np.linspace(0, 10, 11))
    assert list(counts) == [0, 7, 1, 1, 1, 2, 0, 0, 2, 1]
    found = split(five, by=by, bins=10, span=(0, 10), clusters=3)
    assert_array_equal(found.thresholds[0], [3.5, 7])
    assert_array_equal(found.clusters[0], [0, 1, 2, 0, 0])


@given(scale=st.sampled_from([1e-6, 1, 1e6]), offset=st.sampled_from([0, -50, 1e9]))
def test_means_find_three_classes_in_any_units(scale, offset):
    noise = np.random.default_rng(1).normal(size=(1, 5, 4))
    readings = scale * (noise + 9 * np.array([0, 1, 2, 0, 0])[:, None] + offset)
    assert_array_equal(split(readings).clusters[0], [0, 1, 2, 0, 0])


@given(st.lists(st.integers(0, 40), min_size=3, max_size=25).filter(any))
def test_peaks_and_their_prominences_match_scipy(counts):
    padded = np.pad(np.array(counts, dtype=float), 1)
    padded[1:-1] -= 1e-6 * np.arange(len(counts)) * (padded[1:-1] > 0)  # the left one is higher
    places, found = signal.find_peaks(padded, prominence=0.5)
    peaks, bases = histogram._peaks(counts)
    assert_array_equal(peaks, places - 1)
    assert_allclose(np.array(counts)[peaks] - bases, found["prominences"], atol=1e-3)


def test_majority_resists_an_outlier_and_breaks_ties_by_the_mean():
    values = np.array([[0, 0, 0, 90], [0, 0, 2, 2], [0, 0, 1.5, 1.5]], dtype=float)
    assert list(histogram.by_majority(values, np.ones(1))) == [0, 1, 0]
    assert list(histogram.by_deviation(values, np.ones(1))) == [1, 1, 0]


def test_too_few_peaks_leave_a_group_whole(five):
    assert split(five, by="majority", clusters=3).counts[0] == 1


@pytest.mark.parametrize("noise", ["normal", "standard_cauchy"])
def test_means_recover_the_partition_under_drift_and_gaps(noise, rng):
    classes = np.array([0, 1, 0, 2, 1, 0])
    readings = getattr(rng, noise)(size=(100, 6, 40)) + 6 * classes[:, None] + np.arange(40)
    readings[:, 0, :25] = readings[:, 3, 20:] = np.nan
    assert np.mean((split(readings).clusters == classes).all(axis=-1)) > 0.85


def test_objects_that_move_together_are_one_class(rng):
    readings = rng.normal(size=(1, 7, 200)) + 30 * rng.integers(2, size=200)
    readings[0, 5:] += 9
    assert list(split(readings, by="majority", drift=True).clusters[0]) == [0] * 5 + [1] * 2


def test_labels_by_order_shares_and_counts():
    def names(sizes, **known):
        return ["/".join(label.classes) for label in Composition(**known).labels(sizes)]

    shares = {"a": 0.6, "b": 0.3, "c": 0.1}
    assert names((3, 1, 1), classes=("a", "b", "c")) == ["a", "b", "c"]
    assert names((3, 2), classes=("a", "b", "c")) == ["a/b", "b/c"]
    assert names((3, 1, 1), shares=shares) == ["a", "b/c", "b/c"]
    assert names((3, 1, 1), shares=shares, classes=("a", "c", "b")) == ["a", "c", "b"]
    assert names((1, 4), counts={"a": 4, "b": 1}) == ["b", "a"]
    assert names((2, 3), counts={"a": 4, "b": 1}) == []
    assert_allclose(Composition(shares=shares).labels((3, 1, 1))[0].probability, 18 / 23)


@pytest.mark.parametrize(
    ("count", "target", "known", "expected"),
    [
        (3, "lowest", {}, [0, 3, 4]),
        (2, "highest", {}, [1, 2]),
        (1, "c", {"classes": ("a", "b", "c")}, [2]),
        (1, "b", {"classes": ("a", "b", "c")}, [1]),
        (1, "b", {"classes": ("a", "b", "c"), "counts": {"a": 3, "b": 1, "c": 1}}, [1]),
        (3, None, {}, [0, 3, 4]),
        (1, None, {}, []),
        (6, "lowest", {}, []),
    ],
)
def test_selection(count, target, known, expected, five):
    chosen = Selection(count, target, Composition(**known), Splitting()).by_score(five)
    assert list(np.flatnonzero(chosen)) == expected
