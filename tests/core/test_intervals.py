import numpy as np
import pytest
from scipy import stats

from grpcls.core.intervals import mean_share, proportion


@pytest.mark.parametrize(("errors", "trials"), [(0, 50), (1, 50), (17, 200), (50, 50)])
def test_the_interval_of_a_proportion_is_wilsons(errors, trials):
    expected = stats.binomtest(errors, trials).proportion_ci(method="wilson")
    assert proportion(errors / trials, trials)[1:] == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize(
    "chances",
    [(0.81, 0.18, 0.01), (0.9, 0, 0.1), (0.8, 0.2, 0)],
    ids=["independent", "together", "apart"],
)
def test_the_interval_covers_however_a_trials_two_groups_depend(chances):
    repeats, trials, shares = 4000, 1000, np.array([0, 0.5, 1])
    counts = np.random.default_rng(1).multinomial(trials, chances, size=repeats)
    found = [mean_share(row @ shares, row @ shares**2, trials, groups=2) for row in counts]
    covered = np.mean([low <= 0.1 <= high for _, low, high in found])
    assert covered == pytest.approx(0.95, abs=4 * np.sqrt(0.95 * 0.05 / repeats))
