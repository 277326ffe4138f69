import numpy as np
import pytest
from numpy.testing import assert_allclose

from grpcls.core.dataset import Feature
from grpcls.core.errors import InputError
from grpcls.core.ragged import Groups, Summaries

HEADER = "group,label,count,mean_x,mean_y,cov_x_x,cov_x_y,cov_y_y\n"


def test_summaries_equal_those_of_the_rows(read):
    rows = np.random.default_rng(1).normal(size=(7, 2))
    (x, y), cov = rows.mean(axis=0), np.cov(rows.T)
    spelled = {"N": [7], "Mean x": [x], "mean_y_z": [y], "cov_y_z_x": [cov[0, 1]]}
    spelled |= {"sd_x": [cov[0, 0] ** 0.5], "var_y_z": [cov[1, 1]]}
    data = read(spelled)
    centred = rows - rows.mean(axis=0)
    assert data.features == (Feature("x"), Feature("y_z"))
    assert data.groups.sizes.tolist() == [7]
    assert_allclose(data.groups.means, [[x, y]])
    assert_allclose(data.groups.scatters, [centred.T @ centred])


def test_summaries_follow_the_training_features(read):
    text = HEADER + "a,,3,1,2,4,1,9\nb,,1,5,6,,,\n"
    groups = read(text, "classify", like=[Feature("y"), Feature("x")]).groups
    assert groups.means.tolist() == [[2, 1], [6, 5]]
    assert groups.scatters.tolist() == [[[18, 2], [2, 8]], [[0, 0], [0, 0]]]


def test_ordinary_features_are_not_taken_for_summaries(read):
    assert isinstance(read("group,mean_x,sd_x\na,1,2\nb,3,1\n").groups, Groups)
    assert isinstance(read("group,count,mean_x,sd_x\na,5,1,2\na,4,3,1\n").groups, Groups)
    assert isinstance(read(HEADER + "a,u,3,1,2,4,1,9\n", features="*").groups, Groups)
    assert isinstance(read("group,count,mean_x,sd_x\na,5,1,2\nb,4,3,1\n").groups, Summaries)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "a,u,2.5,1,2,4,1,9\n", "line 2: the count"),
        (HEADER + "a,u,3,1,,4,1,9\n", '"mean_y" is empty'),
        (HEADER + "a,u,3,1,2,4e-12,7,9e12\n", "semidefinite"),
        (HEADER + "a,u,3,1,2,-4,1,9\n", "semidefinite"),
        (HEADER + "a,u,3,1,2,0,1,9\n", "semidefinite"),
        (HEADER + "a,u,3,1,2,4,1,9\n" * 2, "several rows"),
        (HEADER.replace("\n", ",cov_y_x\n") + "a,u,3,1,2,4,1,9,2\n", "mirror"),
        ("group,mean_x,cov_x_x\na,1,2\n", '"count" is not among'),
        ("group,n,mean_x,sd_x,mean_y,sd_y\na,3,1,1,1,1\n", '"cov_x_y" is not among'),
    ],
)
def test_impossible_summaries_are_refused(text, cause, read):
    with pytest.raises(InputError, match=cause):
        read(text)
