import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from grpcls.distributions.normal import Normal
from grpcls.distributions.wishart import ChiSquare
from grpcls.rules import build_rule
from grpcls.studies.density_errors import ABSOLUTE, DensityErrors
from grpcls.theory.density_errors import unknown_variance


def squared_errors(**keys):
    return [row.value for row in DensityErrors(**keys).rows({}) if row.quantity == ABSOLUTE]


@pytest.mark.parametrize(
    ("law", "group", "train_size", "variance", "expected"),
    [
        (Normal(), (0, 1), 10, "known", [5.130794077e-4, 1.018668068e-3]),
        (Normal(), (0, 1), 10, "estimated", [1.205838740e-3, 2.029737680e-3]),
        (ChiSquare(4), (2, 5), 5, "estimated", [2.611970293e-5, 4.084924672e-5]),
    ],
)
def test_reference_values(law, group, train_size, variance, expected):
    found = squared_errors(law=law, group=group, train_size=train_size, variance=variance)
    assert_allclose(found, expected, rtol=2e-9)


def test_the_formulas_describe_the_rules_own_estimates():
    law, rows = Normal(1, 2), np.array([[0.0], [2.5], [4.0]])
    train = law.draw_moments(15, np.random.default_rng(1), (200_000,))
    exact = squared_errors(law=law, group=(0, 2.5, 4), train_size=15)
    for name, expected in zip(("normal-bayes", "normal-unbiased"), exact, strict=True):
        rule = build_rule(name, {})
        estimates = np.exp(rule.score(rule.fit([train]), rule.statistic.reduce(rows))[:, 0])
        squares = (estimates - np.exp(law.log_density(rows))) ** 2
        assert abs(squares.mean() - expected) < 4 * stats.sem(squares) < 0.03 * expected


def test_neither_estimate_dominates():
    ratios = [np.divide(*unknown_variance(np.array([x]), 10)) for x in (0.0, 1.0, 2.0, 3.0)]
    assert_allclose(ratios, [0.94, 0.78, 0.62, 2.64], atol=0.005)


def test_both_reach_the_information_bound_in_large_samples():
    # At x the squared gradient of the log density, over the information, is x^2 + (x^2 - 1)^2 / 2.
    assert_allclose(np.array(unknown_variance(np.array([2.0]), 10**5)) * 10**5, 8.5, rtol=1e-3)


def test_an_error_that_is_not_finite_is_skipped():
    study = DensityErrors(law=Normal(), group=(1, 1, 1), train_size=5)
    assert [skip.name for skip in study.experiments()] == ["bayes", "unbiased"]
