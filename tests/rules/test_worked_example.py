"""One small example through every estimate, against values found by independent routes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from grpcls.core.matrices import Totals, unpack
from grpcls.core.moments import MeanAndScatter
from grpcls.distributions.gauss_markov import GaussMarkov
from grpcls.distributions.normal import Normal
from grpcls.distributions.student_t import StudentT
from grpcls.distributions.wishart import Wishart
from grpcls.rules import build_rule
from grpcls.theory.densities import summary_jacobian
from grpcls.theory.wishart_densities import log_carrier

A = np.array([(0, 0), (2, 1), (1, 3), (-1, 1), (3, 2), (0, -2), (-2, -1), (1, 0)], dtype=float)
B = np.array([(3, 1), (5, 2), (2, 4), (4, 5), (1, 2), (3, -2)], dtype=float)
GROUP = np.array([(1, 1), (2, 1), (1, 2)], dtype=float)
COV = ((2, 0.5), (0.5, 1))
MATRICES = np.array([(3, 1, 2), (5, -1, 4)], dtype=float)
CHAIN = GaussMarkov(((0.5, 0.2), (0, 0.3)), COV)
COMMON = {"covariance": "common"}


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("normal-plugin", {}, [-8.535632795, -11.53851648]),
        ("normal-plugin", COMMON, [-9.235931400]),
        ("normal-unbiased", {}, [-9.277358818, -np.inf]),
        ("normal-unbiased", COMMON, [-9.755986647, -11.87331877]),
        ("normal-unbiased", {"cov": COV}, [-8.454479823]),
        ("normal-bayes", {}, [-9.288581197, -11.76727181]),
        ("normal-bayes", COMMON, [-9.878274340, -10.81355542]),
        ("normal-bayes", {"cov": COV}, [-8.203976145]),
        ("normal-bayes", {"prior": {"mean": 0, "size": 1, "df": 4, "scatter": 1}}, [-8.443755463]),
        ("gauss-markov", {"first_row": False}, [-7.584532891]),
        ("student-t", {"df": 5}, [-8.649801219]),
        ("student-t", {"df": 5, "shared_scale": True}, [-8.915219760]),
    ],
)
def test_estimated_log_densities(name, options, expected):
    rule = build_rule(name, options)
    train = [rule.statistic.pool([rule.statistic.reduce(rows[None])]) for rows in (A, B)]
    scores = rule.score(rule.fit(train), rule.statistic.reduce(GROUP))
    assert_allclose(scores[: len(expected)], expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("law", "rows", "expected"),
    [
        (Normal(cov=COV), GROUP, -10.06734060),
        (CHAIN, GROUP, -9.327362394),
        (StudentT(5, scale=COV), GROUP, -10.44846190),
        (StudentT(5, scale=COV, shared_scale=True), GROUP, -10.43687629),
        (Wishart(4, COV), MATRICES, -12.12415328),
    ],
)
def test_true_log_densities(law, rows, expected):
    assert_allclose(law.log_density(rows), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("estimator", "expected"),
    [("plugin", -11.65527590), ("bayes", -12.03883042), ("unbiased", -11.68680994)],
)
def test_wishart_estimates(estimator, expected):
    rule = build_rule("wishart", {"estimator": estimator, "df": 4})
    model = rule.fit([Totals(5, np.array([[30.0, 6], [6, 22]]))])
    score = rule.score(model, rule.statistic.reduce(MATRICES))
    assert_allclose(score + log_carrier(unpack(MATRICES), 4), expected, rtol=1e-9)


def test_the_density_of_a_summary():
    rule, summarise = build_rule("normal-bayes", {}), MeanAndScatter().reduce
    jacobian = summary_jacobian(summarise(GROUP))
    score = rule.score(rule.fit([summarise(A)]), summarise(GROUP))
    assert_allclose([jacobian, score[0] + jacobian], [2.792648319, -6.495932878], rtol=1e-9)


def test_the_separation_of_two_chains():
    assert_allclose(CHAIN.separation(np.ones(2), 3) ** 2, 1.955002967, rtol=1e-9)
