import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from grpcls.core.errors import InputError
from grpcls.distributions.modified import Contaminated
from grpcls.distributions.normal import Normal
from grpcls.distributions.parse import parse_distribution

MIXTURE = stats.Mixture([stats.Normal(), stats.Normal(mu=1, sigma=4)], weights=[0.8, 0.2])


@pytest.mark.parametrize(
    ("law", "cdf", "log_pdf"),
    [
        (Contaminated(Normal(), Normal(1, 4), 0.2), MIXTURE.cdf, MIXTURE.logpdf),
        *[
            (parse_distribution(keys), oracle.cdf, oracle.logpdf)
            for keys, oracle in [
                ({"distribution": "exponential", "mean": 3, "shift": -1}, stats.expon(-1, 3)),
                ({"distribution": "gamma", "a": 2, "loc": 1, "shift": 2}, stats.gamma(2, loc=3)),
            ]
        ],
    ],
)
def test_draws_density_and_quantiles_describe_one_law(law, cdf, log_pdf):
    rows = law.sample(np.random.default_rng(1), 2000, 10)
    assert stats.kstest(rows.ravel(), cdf).pvalue > 1e-4  # about 4 standard errors
    assert_allclose(law.log_density(rows), log_pdf(rows).sum(axis=(1, 2)))
    shares = np.array([1e-6, 0.3, 0.99])
    assert_allclose(cdf(law.quantile(shares)), shares)
    assert_allclose(law.cdf(rows), cdf(rows), atol=1e-15)


def test_each_row_is_replaced_whole_and_independently():
    law = Contaminated(Normal(dim=2), Normal(100, dim=2), 0.3)
    replaced = law.sample(np.random.default_rng(2), 20_000, 5) > 50
    assert (replaced[..., 0] == replaced[..., 1]).all()
    counts = np.bincount(replaced[..., 0].sum(axis=1), minlength=6)
    assert stats.chisquare(counts, 20_000 * stats.binom.pmf(range(6), 5, 0.3)).pvalue > 1e-4


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"distribution": "gama"}, 'Did you mean "gamma"'),
        ({"distribution": "gamma"}, 'needs "a"'),
        ({"distribution": "gamma", "a": -1}, "undefined for a = -1"),
        ({"distribution": "cauchy", "sd": 1}, '"loc", "scale"'),
        ({"distribution": "poisson", "mu": 1}, "discrete"),
        ({"distribution": "os:system"}, "--plugin"),
    ],
)
def test_bad_distributions_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        parse_distribution(keys)
