from dataclasses import replace

import pytest

import grpcls
from grpcls.core.results import Row
from grpcls.report.formats import to_csv
from grpcls.reproduction.checks import check_stored


@pytest.mark.parametrize(("value", "misses"), [(602.0, 0), (603.0, 1)])
def test_a_short_run_that_saw_no_spread_borrows_that_of_the_stored_run(tmp_path, value, misses):
    results = grpcls.simulate(trials=10, overrides={"shift": 1})
    point, _ = results.rows[0]

    def holding(*numbers):
        return replace(results, rows=((point, Row("a", "total", "simulated", *numbers)),))

    (tmp_path / "errors.csv").write_text(to_csv(holding(601.9, 601.87, 601.93, 500).table()))
    assert len(check_stored(holding(value, value, value, 25), tmp_path).misses) == misses
