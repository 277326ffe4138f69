import numpy as np
import pytest
from scipy import stats

from grpcls.core.intervals import mean, proportion
from grpcls.core.results import Row
from grpcls.reproduction.ranges import OUR_TAIL, printed_span, span_of


def rate_span(errors, trials):
    return span_of(Row("a", "total", "simulated", *proportion(errors / trials, trials), trials))


@pytest.mark.parametrize("errors", [0, 1, 17, 500, 999, 1000])
def test_a_rate_gets_the_exact_binomial_interval(errors):
    exact = stats.binomtest(errors, 1000).proportion_ci(1 - 2 * OUR_TAIL)
    assert rate_span(errors, 1000) == pytest.approx(exact, rel=1e-5, abs=1e-11)


@pytest.mark.parametrize("truth", [1e-5, 1e-3, 0.02, 0.5])
def test_a_right_rate_is_almost_never_missed(truth):
    spans = np.array([rate_span(errors, 400) for errors in range(401)])
    missed = (truth < spans[:, 0]) | (spans[:, 1] < truth)
    assert 0 < stats.binom.pmf(np.flatnonzero(missed), 400, truth).sum() <= 2 * OUR_TAIL


def test_a_mean_gets_students_interval():
    sample = np.random.default_rng(1).normal(0.3, 0.05, size=12)
    row = Row("a", "total", "simulated", *mean(sample.sum(), sample @ sample, 12), 12)
    expected = stats.t.interval(1 - 2 * OUR_TAIL, 11, sample.mean(), stats.sem(sample))
    assert span_of(row) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("0.50", (0.495, 0.505)),
        ("602", (602, 602)),
        ("1/4", (0.25, 0.25)),
        ("1.4e-6", (1.35e-6, 1.45e-6)),
    ],
)
def test_a_printed_value_is_as_exact_as_its_digits(text, span):
    assert printed_span(text) == pytest.approx(span)


def test_a_printed_value_has_three_standard_errors():
    assert printed_span("5", se=0.1) == pytest.approx((4.7, 5.3))
    assert printed_span("0", trials=1000) == pytest.approx((0, 1 - stats.norm.sf(3) ** 0.001))
