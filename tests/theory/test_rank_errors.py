import numpy as np
import pytest
from scipy import integrate, stats

from grpcls.distributions.modified import Contaminated
from grpcls.distributions.normal import Normal
from grpcls.distributions.parse import parse_distribution
from grpcls.theory import rank_errors


@pytest.mark.parametrize(
    ("shift", "rank_sum", "mean"),
    [(0.1, 0.345169, 0.341546), (0.4, 0.0547440, 0.0512352), (0.8, 0.000595431, 0.000545418)],
)
def test_reference_errors_for_normal_classes(shift, rank_sum, mean):
    errors = rank_errors.rank_sum_errors(Normal(), Normal(shift=shift), 100, 100)
    assert errors == pytest.approx([rank_sum] * 2, rel=3e-6)
    assert rank_errors.mean_rule_errors(shift, (1, 1), 100, (100, 100)) == pytest.approx(
        [mean] * 2, rel=3e-6
    )


def test_reference_moments():
    pair = rank_errors.overlap(Normal(), Normal(shift=0.4))
    assert pair.mean == pytest.approx(0.3886487054, abs=1e-10)
    variance = rank_errors.rank_sum_moments(pair, 100, 100)[1] * 100**4
    assert variance == pytest.approx(100**2 * 201 / 12 + 157062.1821 + 2 * 79738.27964, rel=1e-9)


@pytest.mark.parametrize(
    ("own", "other"),
    [
        (stats.uniform(), stats.uniform(0.3, 0.5)),
        (stats.cauchy(), stats.norm(2, 0.01)),
        (stats.expon(), stats.laplace(0.5, 3)),
    ],
)
def test_integrals_match_quadrature_for_kinks_and_heavy_tails(own, other):
    def ours(law):
        return parse_distribution(
            {"distribution": law.dist.name} | dict(zip(("loc", "scale"), law.args, strict=False))
        )

    def integrands(share):
        below = other.cdf(own.ppf(share))
        return np.array([below, below**2, (share - 0.5) * below])

    expected = integrate.quad_vec(integrands, 0, 1, epsabs=1e-9)[0]
    assert rank_errors.overlap(ours(own), ours(other)) == pytest.approx(expected, abs=1e-7)


def test_moments_of_the_sum_match_simulation_for_unlike_classes():
    rng, trials = np.random.default_rng(1), 100_000
    own, other = Contaminated(Normal(), Normal(sd=5), 0.2), parse_distribution("exponential")
    group = own.sample(rng, trials, 4)
    total = sum((law.sample(rng, trials, 7).mT < group).mean(axis=(1, 2)) for law in (own, other))
    mean, variance = rank_errors.rank_sum_moments(rank_errors.overlap(own, other), 4, 7)
    assert abs(total.mean() - mean) < 4 * stats.sem(total)
    assert abs(total.var() - variance) < 4 * stats.sem((total - mean) ** 2)
