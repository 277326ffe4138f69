import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import grpcls
from grpcls.rules.random_effects import RandomEffects

RULE = RandomEffects()
WITHIN = np.array([[1.0, 0.6], [0.6, 2.0]])
BETWEEN = np.array([[0.5, -0.2], [-0.2, 0.3]])


def draw(rng, groups, size, centre=0.0, stretch=1.0):
    rows = rng.multivariate_normal([0, 0], WITHIN, (groups, size)) * stretch
    return rows + rng.multivariate_normal([centre] * 2, BETWEEN, (groups, 1))


def fitted(*classes):
    return RULE.fit([RULE.statistic.pool([RULE.statistic.reduce(rows)]) for rows in classes])


def covariances(law):
    unwhiten = np.linalg.inv(law.axes)
    return unwhiten.T @ unwhiten, unwhiten.T * law.between @ unwhiten


def test_both_covariances_are_recovered():
    rng = np.random.default_rng(1)
    within, between = covariances(fitted(draw(rng, 4000, 6), draw(rng, 4000, 6, 3))[0])
    assert_allclose(within, WITHIN, atol=4 * 0.02)  # four standard errors
    assert_allclose(between, BETWEEN, atol=4 * 0.011)


def test_degrees_of_freedom_follow_the_variation_of_variances():
    rng = np.random.default_rng(2)
    stretch = np.sqrt(20 / rng.chisquare(20, (2, 6000, 1, 1)))
    varied = fitted(*(draw(rng, 6000, 20, stretch=each) for each in stretch))
    assert varied[0].df == pytest.approx(20, abs=4 * 0.6)  # four standard errors
    assert fitted(draw(rng, 6000, 20), draw(rng, 6000, 20))[0].df > 200


def test_the_mean_is_student():
    rng = np.random.default_rng(3)
    law, means = fitted(draw(rng, 9, 5), draw(rng, 7, 5, 2))[1], rng.normal(size=(4, 2))
    within, between = covariances(law)
    expected = stats.multivariate_t(law.centre, between + within / 3, law.df).logpdf(means)
    assert_allclose(law.of_mean(means, 3), expected)


def test_the_contrasts_are_a_chain_of_student_predictions():
    rng = np.random.default_rng(4)
    law, contrasts = fitted(draw(rng, 9, 5), draw(rng, 7, 5, 2))[0], rng.normal(size=(3, 2))
    expected, scale = 0, law.scale.matrix
    for seen, row in enumerate(contrasts):
        expected += stats.multivariate_t([0, 0], scale / (law.df + seen), law.df + seen).logpdf(row)
        scale = scale + np.outer(row, row)
    rows = np.linalg.svd(np.ones((1, 4)))[2][1:].T @ contrasts
    shared = contrasts.size / 2 * np.log(np.pi)
    assert law.of_scatter(RULE.statistic.reduce(rows)) - shared == pytest.approx(expected)


def test_many_rows_do_not_turn_a_quirk_into_certainty(lots):
    train = lots(200, 10, 1, shift=1, quirk=1)
    new = lots(1, 5000, 1, quirk=0, seed=1)
    plain = grpcls.classify(new, train=train, rule="normal-bayes", options={"covariance": "common"})
    assert plain["probability"][0] > 0.999
    assert grpcls.classify(new, train=train, rule="random-effects")["probability"][0] < 0.9


def test_one_row_groups_keep_their_correlations(lots):
    train, new = lots(200, 1, shift=0, quirk=0), lots(100, 1, shift=0, quirk=0, seed=1)
    for table in train, new:
        table["x1"] = table.x0 + 0.15 * table.x1 + 0.8 * (table.label == "b")
    answers = grpcls.classify(new, train=train, rule="random-effects")
    assert np.mean(new.label == answers["predicted"]) > 0.95


def test_stacked_trials_match_single_ones():
    rng = np.random.default_rng(5)
    train = [draw(rng, 15, 4, centre).reshape(5, 3, 4, 2) for centre in (0, 1)]
    groups = draw(rng, 3, 6)
    together = RULE.score(fitted(*train), RULE.statistic.reduce(groups))
    for trial, scores in enumerate(together):
        model = fitted(*(rows[:, trial] for rows in train))
        assert_allclose(scores, RULE.score(model, RULE.statistic.reduce(groups[trial])))
