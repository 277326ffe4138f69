"""The normal, T, Gauss-Markov and Wishart laws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

from grpcls.core.errors import InputError
from grpcls.core.matrices import MatrixSum, unpack
from grpcls.core.moments import Mean, MeanAndScatter
from grpcls.distributions.gauss_markov import GaussMarkov
from grpcls.distributions.normal import Normal
from grpcls.distributions.parse import parse_distribution
from grpcls.distributions.student_t import StudentT
from grpcls.distributions.wishart import ChiSquare, Wishart

COV = ((2, 0.9, -0.4), (0.9, 1, 0.1), (-0.4, 0.1, 3))
STEP = ((0.5, 0.4, 0), (-0.2, 0.3, 0), (0, 0.6, -0.7))
NORMAL = Normal((1, 2, 3), cov=COV, shift=0.5)
SHARED = StudentT(4, (1, 2, 3), COV, shared_scale=True)
LEVEL = 1e-5
"""For each Kolmogorov test: the same as 4.4 standard errors."""


def numbers(summary):
    """Each number of a summary, and products that show how they depend on each other."""
    parts = [getattr(summary, name, None) for name in ("mean", "scatter", "total")]
    flat = np.hstack([part.reshape(len(part), -1) for part in parts if part is not None])
    return np.hstack([flat, flat[:, :1] * flat, flat.sum(axis=1, keepdims=True)])


@pytest.mark.parametrize("size", [1, 2, 3, 4, 20])
@pytest.mark.parametrize(
    ("law", "statistic"),
    [
        (NORMAL, Mean()),
        (NORMAL, MeanAndScatter()),
        (Normal(sd=(1, 3)), MeanAndScatter()),
        (SHARED, Mean()),
        (SHARED, MeanAndScatter()),
        (Wishart(2.5, COV), MatrixSum(2.5)),
        (ChiSquare(3, 2), MatrixSum(3)),
    ],
)
def test_direct_sampling_matches_raw_sampling(law, statistic, size):
    rng = np.random.default_rng(size)
    direct = law.shortcut(statistic, size).draw(rng, (8000,))
    raw = statistic.reduce(law.sample(rng, 8000, size))
    assert direct.size == raw.size == size
    assert stats.ks_2samp(numbers(direct), numbers(raw), method="asymp").pvalue.min() > LEVEL


@pytest.mark.parametrize("trials", [10, 5000])
def test_wishart_draws_match_scipy(trials):
    rng = np.random.default_rng(1)
    ours = [Wishart(3.5, COV).sample(rng, trials, 1)[:, 0] for _ in range(5000 // trials)]
    theirs = stats.wishart(3.5, COV).rvs(5000, rng)
    assert stats.ks_2samp(unpack(np.vstack(ours)), theirs, method="asymp").pvalue.min() > LEVEL


@pytest.mark.parametrize("df", [0.3, 1, 1.99, 2, 7, 1e9])
def test_chi_square_draws_match_scipy(df):
    draws = ChiSquare(df, 3).sample(np.random.default_rng(5), 100_000, 1).ravel()
    assert stats.kstest(draws, stats.chi2(df, scale=3).cdf, method="asymp").pvalue > LEVEL


@pytest.mark.parametrize(
    ("law", "oracle"),
    [
        (NORMAL, stats.norm(1.5, np.sqrt(2))),
        (SHARED, stats.t(4, 1, np.sqrt(2))),
        (StudentT(2, shift=1), stats.t(2, 1)),
        (ChiSquare(3, 2), stats.chi2(3, scale=2)),
    ],
)
def test_mean_and_variance_match_scipy(law, oracle):
    assert_allclose(law.mean_and_variance(), oracle.stats())


def test_independent_t_rows_have_no_shortcut():
    assert StudentT(4).shortcut(MeanAndScatter(), 5) is None


def test_log_densities_match_scipy():
    rows = np.random.default_rng(2).normal(size=(4, 5, 3))
    normal = stats.multivariate_normal((1.5, 2, 3), COV)
    assert_allclose(NORMAL.log_density(rows), normal.logpdf(rows).sum(axis=1))
    single = stats.multivariate_t((1, 2, 3), COV, df=4)
    assert_allclose(StudentT(4, (1, 2, 3), COV).log_density(rows), single.logpdf(rows).sum(axis=1))
    joint = stats.multivariate_t([1, 2, 3] * 5, np.kron(np.eye(5), COV), df=4)
    assert_allclose(SHARED.log_density(rows), joint.logpdf(rows.reshape(4, 15)))
    values = np.array([[[0.5], [3.0]], [[-1.0], [3.0]]])
    expected = stats.chi2(3, scale=2).logpdf(values).sum(axis=(1, 2))
    assert_allclose(ChiSquare(3, 2).log_density(values), expected)


def test_a_chain_is_stationary_and_has_its_joint_law():
    law = GaussMarkov(STEP, COV, mean=1)
    stationary = linalg.solve_discrete_lyapunov(np.array(STEP), np.array(COV))
    assert_allclose(law.stationary.covariance, stationary)
    rows, joint = law.sample(np.random.default_rng(3), 20_000, 4), law.joint(4)
    flat = rows.reshape(-1, 12)
    oracle = stats.multivariate_normal(joint.centre, joint.shape.matrix)
    assert_allclose(law.log_density(rows), oracle.logpdf(flat))
    white = joint.shape.whiten(flat - 1)
    assert np.abs(white.T @ white / 20_000 - np.eye(12)).max() < 4 * np.sqrt(2 / 20_000)


@pytest.mark.parametrize(
    "law", [NORMAL, SHARED, StudentT(3, shift=2), GaussMarkov(STEP, COV), ChiSquare(3, 2)]
)
def test_the_first_coordinate_follows_its_cdf(law):
    first = law.sample(np.random.default_rng(4), 5000, 3)[:, -1, 0]
    assert stats.kstest(first, law.cdf).pvalue > LEVEL
    assert_allclose(law.cdf(law.quantile(np.array([0.01, 0.7]))), [0.01, 0.7])


@pytest.mark.parametrize(
    ("name", "keys", "message"),
    [
        ("normal", {"cov": [[1, 2], [2, 1]]}, "cov: .*not positive definite"),
        ("normal", {"cov": [[1e-12, 1e-13], [0, 1e-12]]}, "cov: .*not symmetric"),
        ("normal", {"cov": [[1, 0], [0]]}, "cov: .*not square"),
        ("normal", {"cov": [1, -1]}, "cov: .*not positive definite"),
        ("normal", {"cov": []}, "cov: found 0 entries"),
        ("normal", {"mean": [0, 0], "dim": 3}, "mean: found 2 entries for 3"),
        ("normal", {"sd": 1, "cov": 1}, "Remove one"),
        ("normal", {"sd": 1e200}, "sd: .*too large"),
        ("wishart", {"df": 2, "dim": 3}, "df: .*more than 2"),
        ("chi-square", {"df": 2, "dim": 3}, "unknown key"),
        ("gauss-markov", {"transition": [[0, 2], [-0.5, 0]]}, "transition: .*not stationary"),
    ],
)
def test_impossible_keys_are_refused(name, keys, message):
    with pytest.raises(InputError, match=message):
        parse_distribution({"distribution": name, **keys})
