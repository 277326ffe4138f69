import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels.api import OLS
from statsmodels.multivariate.manova import MANOVA

from grpcls.theory.wilks import wilks


def sample(classes, features):
    rng = np.random.default_rng(1)
    labels = np.arange(61) % classes
    rows = rng.normal(size=(61, features)) + rng.normal(size=(classes, features))[labels]
    rows = rows @ rng.normal(size=(features, features))
    design = np.eye(classes)[labels]
    design[:, 0] = 1
    inner, total = OLS(rows, design).fit().resid, rows - rows.mean(axis=0)
    within = inner.T @ inner
    return rows, design, wilks(within, total.T @ total - within, 61, classes)


def manova(rows, design):
    contrasts = np.eye(design.shape[1])[1:]
    return MANOVA(rows, design).mv_test([("class", contrasts)])["class"]["stat"].iloc[0]


@pytest.mark.parametrize(("classes", "features"), [(4, 3), (2, 2), (3, 5), (6, 2)])
def test_lambda_and_raos_f_match_statsmodels(classes, features):
    rows, design, found = sample(classes, features)
    expected = manova(rows, design)[["Value", "F Value", "Num DF", "Den DF"]]
    assert_allclose([found.wilks_lambda, found.rao_f, *found.rao_degrees], expected.astype(float))


@pytest.mark.parametrize("feature", range(3))
def test_each_features_statistics_match_an_analysis_of_covariance(feature):
    rows, design, found = sample(4, 3)
    own, others = rows[:, feature], np.delete(rows, feature, axis=1)
    full = OLS(own, np.c_[design, others]).fit()
    f_value, _, degrees = full.compare_f_test(OLS(own, np.c_[design[:, 0], others]).fit())
    assert found.lambda_to_remove[feature] == pytest.approx(manova(others, design)["Value"])
    assert found.f_to_remove[feature] == pytest.approx(f_value)
    assert found.removal_degrees == (degrees, full.df_resid)
    assert found.tolerance[feature] == pytest.approx(full.ssr / OLS(own, design).fit().ssr)


def test_the_papers_lambda_gives_an_f_of_473():
    found = wilks(np.eye(3), np.diag([1 / 0.01622 - 1, 0, 0]), 400, 4)
    assert found.rao_f == pytest.approx(473, abs=0.5)
