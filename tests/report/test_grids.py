from dataclasses import replace

import pytest

from grpcls.core.intervals import proportion
from grpcls.core.results import ERRORS, Row
from grpcls.report.estimates import estimate
from grpcls.report.grids import grids_of
from grpcls.report.terminal import format_results
from grpcls.report.view import View


def rate(errors, trials):
    return Row("rule", "total", "simulated", *proportion(errors / trials, trials), trials)


def texts(grid):
    return [
        row if isinstance(row, str) else list(map(str, row)) for row in [grid.heads, *grid.rows]
    ]


@pytest.mark.parametrize(
    ("row", "text"),
    [
        (rate(5470, 10**5), "0.0547 ±0.0014"),
        (rate(3, 10**5), "0.00003 (0.00001–0.000089)"),
        (rate(0, 10**5), "< 0.000039"),
        (rate(0, 10**5)._replace(capped=True), "< 0.000039†"),
        (rate(1000, 1000), "1.000 (0.996–1.000)"),
        (rate(12345, 10**10), "1.234e-06 ±2.2e-08"),
        (Row("a - b", "total", "simulated", 0.0, -0.001, 0.001, 10), "0.0000 ±0.0010"),
        (Row("rule", "total", "exact", 0.00715294), "0.007153"),
    ],
)
def test_an_estimate_shows_the_digits_that_its_interval_supports(row, text):
    assert str(estimate(row)) == text


def test_rules_run_down_and_swept_values_across(make_results):
    total, classes = grids_of(View.of(make_results({"shift": [0.2, 1.0]}), ERRORS))
    assert texts(total) == [
        ["shift", "0.2", "1"],
        ["mean", "0.198 ±0.008", "< 0.00039"],
        ["mean exact", "0.1981", "1.105e-05"],
        ["rank-sum", "0.218 ±0.008", "< 0.00039"],
    ]
    assert classes.caption.endswith("low/high")
    assert texts(classes)[1][:2] == ["mean", "0.198/0.198"]


def test_a_long_sweep_runs_down_and_a_second_one_makes_blocks(make_results):
    results = make_results({"dim": [1, 2], "shift": [step / 10 for step in range(1, 11)]})
    head, block, first, *_ = texts(grids_of(View.of(results, ERRORS))[0])
    assert (head, block, first[0]) == (
        ["shift", "mean", "mean exact", "rank-sum"],
        "dim = 1",
        "0.1",
    )


def test_a_skipped_cell_is_a_dash_in_its_own_column(make_results):
    results = make_results({"shift": [0.1, 0.2]})
    kept = [(p, row) for p, row in results.rows if (p["shift"], row.series) != (0.1, "rank-sum")]
    grid = grids_of(View.of(replace(results, rows=tuple(kept)), ERRORS))[0]
    assert texts(grid)[-1] == ["rank-sum", "–", "0.218 ±0.008"]


@pytest.mark.parametrize("steps", [1, 5, 8, 300])
def test_the_terminal_table_fits_80_columns(make_results, steps):
    rules = [f"rule-{order}" for order in range(6)] + ["a-very-long-name-" * 6]
    results = make_results({"shift": [step / 7 for step in range(steps)]}, rules, trials=10**7)
    text = format_results(results)
    assert max(map(len, text.splitlines())) <= 80
    assert "rule-5" in text
    assert ("errors.csv has all" in " ".join(text.split())) == (steps == 300)


def test_labels_are_not_markup_in_the_terminal(make_results):
    printed = format_results(make_results({}, rules=["[red]a[/red]", ":smile:\x1b[2J"]))
    assert "[red]a[/red]" in printed
    assert ":smile:\\x1b[2J" in printed
