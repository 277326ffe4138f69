import math

import pytest
from scipy import stats

import grpcls
from grpcls.core.errors import InputError

SPEC = {
    "classes": {"a": "normal", "b": {"distribution": "normal", "shift": 0.5}},
    "train_size": 200,
    "group_size": 100,
    "rules": ["optimal", {"rule": "mean", "ordered": True}],
}
NEEDED = (2 * stats.norm.isf(0.01)) ** 2  # the size for classes one deviation apart


def plan(solve, error=0.01, **changes):
    return {row["rule"]: row for row in grpcls.plan(SPEC | changes, solve, error, workers=1)}


def test_exact_formulas_give_the_known_sizes_and_shift():
    sizes = plan("group_size")
    assert sizes["optimal"]["group_size"] == math.ceil(NEEDED / 0.25)
    assert sizes["mean"]["group_size"] == math.ceil(1 / (0.25 / NEEDED - 1 / 400))
    assert plan("train_size")["mean"]["train_size"] == math.ceil(0.5 / (0.25 / NEEDED - 1 / 100))
    assert plan("shift")["optimal"]["shift"] == pytest.approx(math.sqrt(NEEDED / 100))
    assert {row["method"] for row in sizes.values()} == {"exact"}


def test_ranks_need_pi_over_three_times_the_size():
    rules = [{"rule": name, "ordered": True} for name in ("mean", "rank-sum")]
    found = plan("n", 0.05, rules=rules, train_size="$n", group_size="$n", sweep={"n": [5, 9]})
    row, expected = found["rank-sum"], found["mean"]["n"] * math.pi / 3
    assert row["method"] == "simulated"
    assert row["low"] <= row["n"] <= row["high"] < 1.2 * row["low"]
    assert abs(row["n"] - expected) <= row["high"] - row["low"]  # about 4 standard errors


def test_too_little_training_sets_a_floor():
    table = grpcls.plan(SPEC | {"train_size": 10}, workers=1)
    assert table["group_size"][1] is None
    assert table["floor"][1] == pytest.approx(stats.norm.sf(0.25 * math.sqrt(20)))
    assert "mean: no group_size is enough" in table.notes[0]


@pytest.mark.parametrize(
    ("solve", "error", "message"),
    [
        ("groupsize", 0.1, 'mean "group_size"'),
        ("shift", 1.5, "below 1"),
        ("shift", 1e-9, "--trials"),
    ],
)
def test_impossible_questions_are_refused(solve, error, message):
    with pytest.raises(InputError, match=message):
        plan(solve, error, rules=["rank-sum"])
