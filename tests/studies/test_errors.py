from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats

import grpcls
from grpcls.core.intervals import Z
from grpcls.core.rows import Rows

MILLION_TRIALS = {  # an independent simulation of the rank paper's table, at shifts 0.2 and 0.6
    "mean": (0.2116, 0.00839),
    "rank-sum": (0.2151, 0.00916),
    "rank-nearest": (0.2630, 0.00918),
    "scores-sum": (0.2111, 0.00832),
    "scores-nearest": (0.2572, 0.00833),
}


def run(high=None, **keys):
    classes = {"low": "normal", "high": high or {"distribution": "normal", "shift": 0.5}}
    spec = {"classes": classes, "train_size": 20, "group_size": 10, "trials": 40_000} | keys
    results = grpcls.simulate(spec, workers=1)
    assert not results.failures
    return {(row.series, row.part, row.method): row for _, row in results.rows}


def assert_near(row, expected, errors=4):
    assert abs(row.value - expected) <= errors * (row.high - row.low) / (2 * Z)


def test_the_papers_table():
    results = grpcls.simulate(trials=40_000, overrides={"shift": [0.2, 0.6]}, workers=1)
    rows = list(results.select(results.quantities[0]))
    assert {row.method for _, row in rows} == {"simulated"}
    totals = [(point["shift"], row) for point, row in rows if row.part == "total"]
    assert len(totals) == 10
    for shift, row in totals:
        assert_near(row, MILLION_TRIALS[row.series][shift == 0.6])


@pytest.mark.parametrize(
    "keys",
    [
        {"rules": ["mean", "optimal"], "priors": [0.2, 0.8]},
        {"rules": ["mean"], "train_groups": 3, "test_groups": 4},
        {
            "rules": [{"rule": "mean", "ordered": True}],
            "high": {"distribution": "normal", "mean": 1, "sd": 3},
            "train_size": {"high": 40, "low": 5},
        },
    ],
)
def test_simulation_agrees_with_every_exact_formula(keys):
    rows = run(**keys)
    exact = [row for row in rows.values() if row.method == "exact"]
    assert len(exact) >= 3 * len(keys["rules"])
    for row in exact:
        assert_near(rows[row.series, row.part, "simulated"], row.value)


def test_approximations_are_close_for_other_distributions():
    laws = {name: {"distribution": "logistic", "shift": i * 0.7} for i, name in enumerate("ab")}
    rules = [{"rule": "rank-sum", "ordered": True}, "mean"]
    rows = run(classes=laws, rules=rules, train_size=60, group_size=60)
    for name in ("rank-sum", "mean"):
        assert_near(rows[name, "total", "simulated"], rows[name, "total", "approximate"].value)


@pytest.mark.parametrize(
    "keys",
    [
        {"rules": ["rank-sum", "rank-nearest"]},
        {"train_size": [20, 30]},
        {"group_size": 8},
        {"contamination": {"epsilon": 0.1, "distribution": "normal", "sd": 3}},
        {"rules": ["mean"], "high": {"distribution": "cauchy"}},
    ],
)
def test_no_formula_is_shown_where_it_does_not_hold(keys):
    rows = run(**{"rules": [{"rule": "rank-sum", "ordered": True}], "trials": 10} | keys)
    assert {method for *_, method in rows} == {"simulated"}


def test_the_optimal_rule_knows_of_contamination():
    stray = {"epsilon": 0.3, "distribution": "normal", "mean": 3, "sd": 0.1}
    rows = run(rules=["optimal"], group_size=1, contamination=stray)
    assert_near(rows["optimal", "total", "simulated"], 0.7 * stats.norm.cdf(-0.25) + 0.3 / 2)


@dataclass(frozen=True)
class Constant:
    scores: tuple

    statistic = Rows()

    def fit(self, train):
        return None

    def score(self, model, group):
        return np.broadcast_to(self.scores, (*group.shape[:-2], len(self.scores)))


def test_ties_are_drawn_fairly_and_failures_count_as_errors():
    rules = [{"rule": Constant((1, 1, 0)), "name": "tied"}, Constant((np.nan, 1, 0))]
    rows = run(classes=dict.fromkeys("abc", "normal"), rules=rules, group_size=1, train_size=1)
    assert_near(rows["tied", "a", "simulated"], 0.5)
    assert_near(rows["tied", "b", "simulated"], 0.5)
    assert rows["tied", "c", "simulated"].value == rows["tied", "tie", "simulated"].value == 1
    assert rows["Constant", "total", "simulated"].value == pytest.approx(1)
    assert rows["Constant", "failed", "simulated"].value == 1


def test_a_paired_difference_is_tighter_than_its_two_errors():
    rows = run(rules=["rank-nearest", "scores-nearest"])
    first, second, gap = (
        rows[name, "total", "simulated"]
        for name in ("rank-nearest", "scores-nearest", "scores-nearest - rank-nearest")
    )
    assert gap.value == pytest.approx(second.value - first.value)
    assert gap.high - gap.low < (first.high - first.low) * 0.7


@pytest.mark.parametrize(
    ("config", "expected"),
    [("ranks-efficiency-optimal", 0.9545), ("ranks-efficiency-mean", 0.9554)],
)
def test_the_papers_efficiencies(config, expected):
    table = grpcls.simulate(config).table()
    row = next(row for row in table if row.get("level") == 0.01 or row.get("law") == "normal")
    assert row["value"] == pytest.approx(expected, abs=2e-4)
