"""The formulas of the parametric families, through the specs that use them."""

import pytest
from numpy.testing import assert_allclose

import grpcls

COV = [[2, 0.5], [0.5, 1]]
VOTE_WITH_PRIORS = {"rule": "vote", "use_priors": True}


def law(name, **keys):
    return {"distribution": name, **keys}


def run(classes, rule="optimal", **keys):
    spec = {"classes": dict(zip("abc", classes, strict=False)), "rules": [rule], **keys}
    return list(grpcls.simulate(spec, workers=1).table("errors"))


SHIFTED = [law("normal"), law("normal", shift=1)]
FAR = [law("normal", dim=5), law("normal", dim=5, shift=3)]
CHAIN = law("gauss-markov", transition=[[0.5, 0.2], [0, 0.3]], noise=COV)
SHARED = law("student-t", df=3, scale=COV, shared_scale=True)
HEAVY = law("student-t", df=3, scale=COV)


@pytest.mark.parametrize(
    ("classes", "rule", "keys", "expected"),
    [
        (SHIFTED, "optimal", {}, 0.1317762386),
        (SHIFTED, "optimal", {"priors": [0.7, 0.3]}, 0.1160174982),
        (SHIFTED, "vote", {}, 0.1745571959),
        (SHIFTED, "vote", {"group_size": 6}, 0.1745571959),
        (SHIFTED, VOTE_WITH_PRIORS, {"priors": [0.7, 0.3]}, 0.2270133607),
        (
            SHIFTED,
            {"rule": "normal-bayes", "covariance": "common"},
            {"train_size": 10},
            0.1673074280,
        ),
        (
            [law("chi-square", df=4, scale=v) for v in (1, 2)],
            "optimal",
            {"group_size": 2},
            0.2493011034,
        ),
        (
            [law("wishart", df=4, scale=v) for v in ([1, 1], COV)],
            "optimal",
            {"group_size": 2},
            0.2110325348,
        ),
    ],
)
def test_reference_values(classes, rule, keys, expected):
    total = run(classes, rule, **{"study": "formula", "group_size": 5, **keys})[-1]
    assert (total["class"], total["method"]) == ("total", "exact")
    assert_allclose(total["error"], expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("classes", "rule", "keys"),
    [
        ([law("normal", dim=2), law("normal", cov=COV, mean=[0.3, -0.5])], "optimal", {}),
        ([law("normal"), law("normal", sd=2)], VOTE_WITH_PRIORS, {}),
        (
            [law("normal", cov=COV, mean=x) for x in (0, 2, 0.7)],
            "optimal",
            {"priors": [0.5, 0.3, 0.2]},
        ),
        ([law("normal", mean=x) for x in ([0, 0], [1, 0], [0, 1])], "optimal", {"priors": "equal"}),
        ([CHAIN, {**CHAIN, "mean": 1}], "optimal", {}),
        ([CHAIN, {**CHAIN, "transition": -0.2, "shift": 1}], "optimal", {}),
        ([SHARED, {**SHARED, "shift": 2}], "optimal", {}),
        ([HEAVY, {**HEAVY, "shift": 2}], "optimal", {}),
        ([HEAVY, {**HEAVY, "shift": 2}], "vote", {}),
        ([law("wishart", df=2.5, scale=v) for v in ([1, 1], COV)], "optimal", {}),
        ([law("chi-square", df=3, scale=v) for v in (1, 2)], "vote", {}),
        (
            SHIFTED,
            {"rule": "normal-plugin", "covariance": "known"},
            {"train_size": 3, "priors": "equal"},
        ),
    ],
)
def test_simulation_is_within_four_standard_errors_of_the_formulas(classes, rule, keys):
    keys = {"group_size": 4, "priors": [0.35, 0.65], "trials": 50_000, "seed": 1, **keys}
    rows = run(classes, rule, **keys)
    simulated = {row["class"]: row for row in rows if row["method"] == "simulated"}
    assert len(rows) > len(simulated)
    for row in rows:
        seen = simulated[row["class"]]
        excess = (seen["error"] - row["error"]) / ((seen["high"] - seen["low"]) / 3.92)
        assert row["method"] == "lower" or excess < 4
        assert row["method"] == "upper" or excess > -4


@pytest.mark.parametrize(
    ("classes", "rule", "keys"),
    [
        (SHIFTED, "optimal", {"contamination": law("normal", sd=5, epsilon=0.1)}),
        (SHIFTED, "vote", {"train_size": 10}),
        (SHIFTED, "normal-bayes", {"train_size": 10}),
        (SHIFTED, {"rule": "normal-plugin", "covariance": "common"}, {"train_size": [10, 20]}),
        ([SHARED, {**SHARED, "shift": 2}], "vote", {}),
        (FAR, {"rule": "normal-plugin", "covariance": "common"}, {"train_size": 10}),
        ([law("chi-square", df=3), law("chi-square", df=5)], "optimal", {}),
    ],
)
def test_no_formula_is_shown_where_none_holds(classes, rule, keys):
    rows = run(classes, rule, group_size=3, trials=10, **keys)
    assert {row["method"] for row in rows} == {"simulated"}


def test_optimal_uses_the_degrees_of_freedom_when_they_alone_differ():
    classes = [law("chi-square", df=2), law("chi-square", df=40)]
    assert run(classes, group_size=3, trials=1000)[-1]["error"] == 0
