import pytest
from numpy.testing import assert_allclose

import grpcls


def test_the_normal_rules_meet_an_independent_simulation():
    """That one has standard errors of 0.001, and so has this."""
    results = grpcls.simulate(
        {
            "classes": {
                "a": {"distribution": "normal", "dim": 2},
                "b": {"distribution": "normal", "dim": 2, "shift": 1},
            },
            "train_size": 10,
            "group_size": 5,
            "rules": [
                {"rule": f"normal-{kind}", "covariance": way, "name": f"{kind} {way}"}
                for way in ("common", "separate")
                for kind in ("plugin", "bayes", "unbiased")
            ],
        },
        trials=100_000,
        seed=1,
        workers=1,
    )
    totals = [
        row["error"]
        for row in results.table("errors")
        if (row["class"], row["method"]) == ("total", "simulated")
    ]
    assert_allclose(totals, [0.200, 0.199, 0.204, 0.274, 0.256, 0.256], atol=4 * 0.0014)
    events = [row for _, row in results.rows if row.quantity.name == "events"]
    assert [(row.series, row.part) for row in events] == [
        ("unbiased common", "fallback"),
        ("unbiased separate", "fallback"),
    ]
    assert_allclose([row.value for row in events], [0.17, 0.63], atol=0.005 + 4 * 0.001)


@pytest.mark.parametrize(("train_size", "expected"), [(20, 0.649), (100, 0.605), (1000, 0.599)])
def test_the_excess_error_falls_as_one_over_the_training_size(train_size, expected):
    spec = {"study": "learning", "distance": 1, "dim": 2, "group_size": 5, "train_size": train_size}
    simulated, limit = grpcls.simulate(spec, trials=100_000, seed=1, workers=1).table("excess")
    assert abs(simulated["value"] - expected) < 4 * 0.003  # both have standard errors of 0.002
    assert_allclose(limit["value"], 0.5969, atol=5e-5)


@pytest.mark.parametrize(
    ("df", "expected"),
    [(5, [0.0510, 0.0228, 0.0264, 0.1604]), (100, [0.0241, 0.0228, 0.0054, 0.0731])],
)
def test_the_bounds_stand_beside_the_exact_errors(df, expected):
    spec = {"study": "student-bounds", "df": df, "dim": 2, "distance": 4}
    assert_allclose(grpcls.simulate(spec, workers=1).table()["error"], expected, atol=5e-5)
