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


def test_the_gaps_measure_from_the_normal_error_and_from_the_normal_bounds():
    def gaps(df):
        spec = {"study": "student-bounds", "df": df, "dim": 2, "distance": 4}
        return grpcls.simulate(spec, workers=1).table("gaps")["value"]

    assert_allclose(gaps(5)[::2], [0.0264 - 0.0228, 0.1604 - 0.0228], atol=1e-4)
    assert_allclose(gaps(10**6)[1::2], 0, atol=1e-5)


@pytest.mark.parametrize(
    ("law", "rule"),
    [
        ({"distribution": "student-t", "df": 3}, "student-t"),
        ({"distribution": "gauss-markov", "transition": 0.5}, "gauss-markov"),
    ],
)
def test_a_well_trained_rule_is_nearly_optimal(law, rule):
    spec = {"classes": {"a": law, "b": {**law, "shift": 1}}, "rules": ["optimal", rule]}
    sizes = {"group_size": 4, "train_size": 2000, "test_groups": 200}
    results = grpcls.simulate(spec | sizes, trials=400, seed=1, workers=1)
    [excess] = results.table("differences")
    standard_error = (excess["high"] - excess["low"]) / 3.92
    assert abs(excess["value"]) < 4 * standard_error < 0.003
