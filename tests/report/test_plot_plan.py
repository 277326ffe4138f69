import pytest

from grpcls.core.results import ERRORS, Row
from grpcls.report.plot_plan import are_alike, log_limits, plan_figure
from grpcls.report.view import View

SWEEP = {"dim": [1, 2], "shift": [0.1, 0.2, 0.3]}


def plan_of(results):
    return plan_figure(View.of(results, ERRORS).only(["total"]))


@pytest.mark.parametrize(
    ("sweep", "options", "roles"),
    [
        ({}, {}, ("rule", "rule", [])),
        ({"law": ["normal", "t"], "dim": [3]}, {}, ("law", "rule", [])),
        (SWEEP, {}, ("shift", "rule", ["dim"])),
        (SWEEP, {"x": "dim"}, ("dim", "rule", ["shift"])),
        (SWEEP, {"panels": "shift"}, ("dim", "rule", ["shift"])),
        (SWEEP, {"colours": "dim"}, ("shift", "dim", ["rule"])),
        (SWEEP, {"rules": ["mean"]}, ("shift", "dim", [])),
    ],
)
def test_each_dimension_gets_a_role(make_results, sweep, options, roles):
    plan = plan_of(make_results(sweep, **options))
    assert (plan.x.name, plan.hue.name, [each.name for each in plan.facets]) == roles


def test_a_large_grid_keeps_the_ends_of_each_variable(make_results):
    plan = plan_of(make_results({"shift": range(12), "a": range(10), "b": range(7)}))
    assert (len(plan.panels), plan.all_panels, plan.columns) == (16, 70, 4)
    assert {(0, 0), (6, 9)} <= plan.panels.keys()


@pytest.mark.parametrize(
    ("values", "expected"), [([1, 10, 100], True), (range(1, 101), False), ([0, 1, 100], False)]
)
def test_a_geometric_sweep_gets_a_log_axis(make_results, values, expected):
    assert plan_of(make_results({"size": values})).is_log == expected


def test_a_log_axis_stops_a_decade_below_what_the_simulation_sees():
    high, tiny = Row("a", "total", "exact", 0.3), Row("a", "total", "exact", 1e-80)
    unseen = Row("a", "total", "simulated", 0.0, 0.0, 4e-4, 10_000)
    bottom, top = log_limits([high, tiny, unseen], None)
    assert 1e-5 < bottom < 4e-5
    assert top > 0.3
    assert log_limits([high, high._replace(value=0.1)], None) is None
    assert log_limits([high, unseen, high._replace(value=-0.1)], None) is None


def test_panels_share_an_axis_unless_it_would_flatten_one():
    def panel(*values):
        return [Row("a", "total", "exact", value) for value in values]

    assert are_alike([panel(0.1, 0.5), panel(0.2, 0.3)], is_log=False)
    assert not are_alike([panel(0.1, 0.5), panel(0.001, 0.01)], is_log=False)
    assert are_alike([panel(0.1, 0.5), panel(0.001, 0.01)], is_log=True)
