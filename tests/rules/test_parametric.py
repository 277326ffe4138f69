"""The normal, T, Gauss-Markov, Wishart and voting rules on arrays: oracles and invariances."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, optimize, stats

from grpcls.core.linalg import gram
from grpcls.core.matrices import pack, unpack
from grpcls.core.moments import MeanAndScatter, Moments, ThinMoments
from grpcls.distributions.normal import Normal
from grpcls.distributions.wishart import Wishart
from grpcls.rules import build_rule
from grpcls.theory.student_fit import fit_student
from grpcls.theory.wishart_densities import likeliest_df

COMMON = {"covariance": "common"}
ON_MOMENTS = [
    *((f"normal-{kind}", way) for kind in ("plugin", "unbiased", "bayes") for way in ({}, COMMON)),
    ("student-t", {"df": 3, "shared_scale": True}),
]
ON_VECTORS = [
    *ON_MOMENTS,
    ("student-t", {"df": 3}),
    ("student-t", {"df": 3, **COMMON}),
    ("gauss-markov", {}),
    ("gauss-markov", {"estimator": "plugin"}),
    ("vote", {}),
]


def scores(name, options, train, groups):
    rule = build_rule(name, options)
    pooled = [rule.statistic.pool([rule.statistic.reduce(rows[None])]) for rows in train]
    return rule.score(rule.fit(pooled), rule.statistic.reduce(groups))


def draw(seed, *shapes):
    rng = np.random.default_rng(seed)
    return [rng.normal(index / 4, size=shape) for index, shape in enumerate(shapes)]


@pytest.mark.parametrize(("name", "options"), ON_VECTORS)
@given(seed=st.integers(0, 999), unit=st.sampled_from([1e-6, 1, 1e6]), size=st.integers(1, 5))
def test_an_affine_map_changes_scores_only_by_its_jacobian(name, options, seed, unit, size):
    *data, noise, offset = draw(seed, (40, 3), (30, 3), (4, size, 3), (3, 3), 3)
    units = np.array([unit, 1, 1 / unit])
    matrix = np.linalg.qr(noise).Q * [1, 2, 5] @ np.linalg.qr(noise.T).Q * units
    moved = [rows @ matrix + 1e3 * offset * units for rows in data]
    jacobian = 0 if name == "vote" else size * np.log(10)
    before, after = (scores(name, options, rows[:2], rows[2]) for rows in (data, moved))
    assert_allclose(after + jacobian, before, rtol=1e-7, equal_nan=False)


@pytest.mark.parametrize("estimator", ["bayes", "plugin", "unbiased"])
@given(seed=st.integers(0, 999))
def test_wishart_log_ratios_ignore_a_change_of_basis(estimator, seed):
    *data, noise = draw(seed, (30, 5, 3), (20, 5, 3), (4, 2, 5, 3), (3, 3))
    ratios = []
    for matrix in (np.eye(3), np.linalg.qr(noise).Q * [1e-6, 1, 1e6]):
        *train, groups = (pack(gram(rows @ matrix)) for rows in data)
        ratios.append(np.diff(scores("wishart", {"estimator": estimator, "df": 5}, train, groups)))
    assert_allclose(*ratios, atol=1e-8, equal_nan=False)


@pytest.mark.parametrize(
    ("name", "options"), [*ON_VECTORS, ("normal-bayes", {"prior": "conjugate"})]
)
def test_a_stack_of_trials_scores_as_each_trial_alone(name, options):
    first, second, groups = draw(1, (90, 25, 2), (90, 20, 2), (2, 90, 3, 2))
    stacked = scores(name, options, [first, second], groups)
    for trial in (0, 41, 89):
        alone = scores(name, options, [first[trial], second[trial]], groups[:, trial])
        assert_allclose(stacked[:, trial], alone, rtol=1e-9, equal_nan=False)


@pytest.mark.parametrize(("name", "options"), [rule for rule in ON_VECTORS if not rule[1]])
@pytest.mark.parametrize("trials", [3, 200])
def test_a_singular_trial_scores_nan(name, options, trials):
    first, second, groups = draw(2, (trials, 12, 2), (trials, 12, 2), (trials, 3, 2))
    first[1, :, 1] = 3 * first[1, :, 0]
    options = {"df": 4} if name == "student-t" else options
    failed = np.isnan(scores(name, options, [first, second], groups)).any(axis=-1)
    assert_array_equal(np.flatnonzero(failed), [1])


@pytest.mark.parametrize(("name", "options"), ON_MOMENTS)
@pytest.mark.parametrize("size", [1, 2, 5])
def test_groups_of_few_rows_score_as_their_full_summaries(name, options, size):
    first, second, rows = draw(3, (200, 12), (150, 12), (6, size, 12))
    rule, summarise = build_rule(name, options), MeanAndScatter().reduce
    model, thin = rule.fit([summarise(first), summarise(second)]), summarise(rows)
    full = Moments(size, rows.mean(axis=1), gram(rows - rows.mean(axis=1, keepdims=True)))
    assert isinstance(thin, ThinMoments)
    assert_allclose(rule.score(model, thin), rule.score(model, full), equal_nan=False)


def test_the_bayes_score_is_a_chain_of_student_predictions():
    train, group = draw(4, (7, 3), (4, 3))
    expected = 0
    for index, row in enumerate(group):
        seen = np.concatenate([train, group[:index]])
        size = len(seen)
        shape = np.cov(seen.T) * (size - 1) * (size + 1) / size / (size - 3)
        expected += stats.multivariate_t(seen.mean(axis=0), shape, df=size - 3).logpdf(row)
    assert_allclose(scores("normal-bayes", {}, [train], group), [expected])


def test_the_conjugate_score_with_a_common_covariance_is_a_ratio_of_marginals():
    first, second, group = draw(5, (2, 1), (3, 1), (2, 1))
    prior = {"mean": 0.5, "size": 2, "df": 3, "scatter": 1.5}

    def marginal(*samples):
        labels = np.repeat([0, 1], [len(rows) for rows in samples])
        shape = (np.eye(len(labels)) + (labels == labels[:, None]) / 2) * 1.5 / 3
        return stats.multivariate_t(shape=shape, df=3).logpdf(np.concatenate(samples)[:, 0] - 0.5)

    joined = (
        marginal(np.vstack([first, group]), second),
        marginal(first, np.vstack([second, group])),
    )
    found = scores("normal-bayes", {"prior": prior, **COMMON}, [first, second], group)
    assert_allclose(found, joined - marginal(first, second))


@pytest.mark.parametrize(
    ("name", "options", "law"),
    [
        ("normal-unbiased", {}, Normal(dim=2)),
        ("normal-unbiased", {"cov": 1}, Normal(dim=2)),
        ("wishart", {"estimator": "unbiased", "df": 3}, Wishart(3, dim=2)),
    ],
)
def test_the_unbiased_estimate_has_the_true_density_as_its_mean(name, options, law):
    rng, rule = np.random.default_rng(6), build_rule(name, options)
    group = rule.statistic.reduce(law.sample(rng, 1, 2))
    train = law.shortcut(rule.statistic, 12).draw(rng, (100_000,))
    ratios = np.exp(rule.score(rule.fit([train]), group)[:, 0] - law.log_likelihood(group))
    assert abs(ratios.mean() - 1) < 4 * stats.sem(ratios) < 0.03


def test_the_t_fit_is_where_a_general_optimiser_ends():
    rng = np.random.default_rng(7)
    samples = [rng.standard_t(3, (25, 1)), 4 + rng.standard_t(3, (15, 1))]

    def loss(point):
        pairs = zip(samples, point[:2], strict=True)
        return -sum(stats.t.logpdf(rows, 3, centre, point[2]).sum() for rows, centre in pairs)

    best = optimize.minimize(loss, [0, 4, 1], method="Nelder-Mead", tol=1e-9).x
    centres, scale = fit_student(samples, 3)
    assert_allclose([*np.ravel(centres), np.sqrt(scale[0, 0])], best, atol=1e-6)


@pytest.mark.parametrize(("trials", "size", "dim"), [(200, 12, 2), (1, 50_000, 3), (2, 300, 40)])
def test_the_student_fit_solves_the_likelihood_equations(trials, size, dim):
    samples = 5 + np.random.default_rng(7).standard_t(2, (trials, size, dim))
    [centres], scales = fit_student([samples], 3)
    for gaps, scale in zip(samples - centres[:, None], scales, strict=True):
        weights = (3 + dim) / (3 + np.sum(gaps @ np.linalg.inv(scale) * gaps, axis=1))
        assert_allclose(weights @ gaps / size, 0, atol=1e-7)
        assert_allclose(weights * gaps.T @ gaps / size, scale, atol=1e-7)


@pytest.mark.parametrize(("dim", "outlier"), [(1, 1e11), (20, 99999)])
def test_a_wild_value_in_each_column_hardly_moves_the_student_fit(dim, outlier):
    rows = np.random.default_rng(7).normal(size=(400, dim))
    np.fill_diagonal(rows, outlier)
    [centre], scale = fit_student([rows], 4)
    assert_allclose(centre, 0, atol=0.25)
    assert 0.5 < np.diag(scale).min() <= np.diag(scale).max() < 5


@pytest.mark.parametrize(("df", "size", "spread"), [(1, 1, 1), (3, 4, 1e3), (200, 60, 0.3)])
def test_two_scales_match_quadrature_over_the_ratio(df, size, spread):
    train, group = draw(8, (9, 1), (size, 1))
    group *= spread
    found = scores("student-t", {"df": df, "shared_scale": True}, [train], group)[0]

    def share(log_ratio):
        ratio = np.exp(log_ratio)
        shape = train.var(ddof=1) * (ratio * np.eye(size) + 1 / 9)
        density = stats.multivariate_t(shape=shape, df=8).logpdf(group[:, 0] - train.mean())
        return np.exp(density + stats.f.logpdf(ratio, df, df) + log_ratio - found)

    nodes = np.linspace(-3, 3, 200) if df > 100 else np.linspace(-18, 30, 150)
    assert_allclose(
        integrate.trapezoid([share(x) for x in nodes], nodes), 1, rtol=1e-3 if df == 1 else 1e-7
    )


def test_the_gauss_markov_plugin_is_least_squares():
    train, group = draw(9, (30, 2), (4, 2))
    design = np.c_[np.ones(29), train[:-1]]
    slopes = np.linalg.lstsq(design, train[1:])[0]
    noise = gram(train[1:] - design @ slopes) / 29
    residuals = group[1:] - np.c_[np.ones(3), group[:-1]] @ slopes
    later = stats.multivariate_normal(cov=noise).logpdf(residuals).sum()
    first = stats.multivariate_normal(train.mean(axis=0), np.cov(train.T, ddof=0)).logpdf(group[0])
    assert_allclose(
        scores("gauss-markov", {"estimator": "plugin"}, [train], group), [first + later]
    )


def test_gauss_markov_never_joins_rows_across_a_gap():
    train, groups = draw(10, (21, 2), (3, 7, 2))
    train[10, 0] = groups[0, 3, 1] = groups[2] = np.nan
    rule = build_rule("gauss-markov", {"estimator": "plugin"})
    model = rule.fit([rule.statistic.pool([np.stack([train[:10], train[11:]])])])
    runs = rule.score(model, groups[0, :3]) + rule.score(model, groups[0, 4:])
    expected = [runs, rule.score(model, groups[1]), [np.nan]]
    assert_allclose(scores("gauss-markov", {"estimator": "plugin"}, [train], groups), expected)


def test_votes_count_rows_where_the_likelihood_follows_one_outlier():
    train = [np.array([[-1.0], [0], [1]]), np.array([[9.0], [10], [11]])]
    group = np.array([[-1.0]] * 14 + [[100], [5]])
    assert_array_equal(scores("vote", COMMON, train, group), [14.5, 1.5])
    assert_allclose(np.diff(scores("normal-plugin", COMMON, train, group)), [165])


@pytest.mark.parametrize("size", [2, 50])
def test_the_degrees_of_freedom_of_matrices_are_estimated_even_from_small_classes(size):
    classes = unpack(Wishart(6, dim=2).sample(np.random.default_rng(11), 4000 // size, size))
    log_dets = np.linalg.slogdet([classes.mean(axis=1, keepdims=True).repeat(size, 1), classes])[1]
    gap = np.subtract(*log_dets).sum()
    assert abs(likeliest_df([size] * len(classes), gap, 2) - 6) < 4 * 0.1  # standard errors
