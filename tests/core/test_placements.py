import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from grpcls.core.placements import Placements

SCORES = {
    "normal": stats.norm.ppf,
    "linear": lambda share: share - 0.5,
    "median": lambda share: np.sign(share - 0.5),
    "savage": stats.expon.ppf,
}
samples = st.lists(st.integers(-6, 6), min_size=1, max_size=40).map(np.array)


def place(group, train, scores="normal"):
    statistic = Placements(scores)
    placed = statistic.relate([statistic.reduce(train[:, None])], statistic.reduce(group[:, None]))
    return placed.location.item(), placed.score.item(), placed.spread.item()


def test_the_tiny_reference_case():
    location, score, _ = place(np.array([0.3, 1.1, 1.9, 2.4]), np.array([-0.5, 0.1, 0.8, 1.5, 2]))
    assert location == pytest.approx(14 / 20 - 0.5)
    assert score == pytest.approx(-0.5126206262, abs=1e-10)


@pytest.mark.parametrize("scores", SCORES)
@given(samples, samples)
def test_tied_samples_match_the_definitions(scores, group, train):
    placements = ((group < train[:, None]) + (group == train[:, None]) / 2).sum(axis=1)
    pooled = np.sort(np.concatenate([group, train]))
    squares = (np.arange(len(pooled)) - (len(pooled) - 1) / 2) ** 2
    expected = (
        stats.mannwhitneyu(group, train, method="asymptotic").statistic / group.size / train.size
        - 0.5,
        SCORES[scores]((placements + 0.5) / (group.size + 1)).mean(),
        np.mean([squares[pooled == value].mean() for value in group]),
    )
    assert_allclose(place(group, train, scores), expected, atol=1e-11)


def test_every_training_size_is_searched_rightly():
    rng = np.random.default_rng(1)
    for train_size in [*range(1, 70), 1000, 4097]:
        group, train = rng.normal(scale=2, size=50), rng.normal(size=train_size)
        assert place(group, train)[0] == pytest.approx((train < group[:, None]).mean() - 0.5)


@pytest.mark.parametrize(
    ("count", "size", "train_size"), [(300, 3, 500), (3, 256, 40), (2, 257, 1), (2, 1500, 3000)]
)
def test_many_short_groups_and_long_ones_are_searched_rightly(count, size, train_size):
    rng, statistic = np.random.default_rng(4), Placements()
    groups = rng.normal(scale=2, size=(count, size, 2)).round(2)
    train = rng.normal(size=(train_size, 2)).round(2)
    placed = statistic.relate([statistic.reduce(train)], statistic.reduce(groups))
    expected = np.sign(groups[:, :, None] - train).mean(axis=(1, 2)) / 2
    assert_allclose(placed.location[:, 0], expected, atol=1e-15)


@pytest.mark.parametrize("train_axes", [(), (4,)], ids=["shared", "per trial"])
def test_leading_axes_and_features_broadcast(train_axes):
    rng, statistic = np.random.default_rng(2), Placements()
    train = [rng.normal(size=(*train_axes, size, 3)) for size in (7, 12)]
    groups = rng.normal(size=(2, 4, 5, 3))
    placed = statistic.relate(list(map(statistic.reduce, train)), statistic.reduce(groups))
    for index, part in enumerate(train):
        above = (groups[..., :, None, :] > part[..., None, :, :]).mean(axis=(-3, -2))
        assert_allclose(placed.location[..., index, :], above - 0.5, atol=1e-15)


def test_pooling_sorts_all_the_rows_together():
    rng, statistic = np.random.default_rng(3), Placements()
    stacks = [rng.normal(size=(3, 4, 2)), rng.normal(size=(2, 5, 2))]
    rows = np.concatenate([stack.reshape(-1, 2) for stack in stacks])
    assert_allclose(statistic.pool(list(map(statistic.reduce, stacks))), np.sort(rows, axis=0).T)


def test_millions_of_tied_single_precision_values_are_counted_exactly():
    group = np.repeat(np.float32([0, 1]), [1_000_001, 1_199_999])
    train = np.repeat(np.float32([0, 1]), [1_100_000, 1_100_000])
    assert place(group, train, "linear")[0] == (1_199_999 - 1_000_001) / 2_200_000 / 4
