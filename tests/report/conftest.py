import itertools
import math

import pytest

from grpcls.core.intervals import proportion
from grpcls.core.results import Layout, Results, Row


@pytest.fixture
def make_results():
    """Build results whose error falls with ``shift``. The first rule has an exact formula."""

    def make(sweep, rules=("mean", "rank-sum"), trials=10_000, **layout):
        rows = []
        for values in itertools.product(*sweep.values()):
            point = dict(zip(sweep, values, strict=True))
            for order, rule in enumerate(rules):
                error = math.erfc(point.get("shift", 0.4) * 3) / 2 * (1 + order / 10)
                seen = proportion(round(error * trials) / trials, trials)
                for part in ("low", "high", "total"):
                    rows.append((point, Row(rule, part, "simulated", *seen, trials)))
                    rows += [(point, Row(rule, part, "exact", error))] * (order == 0)
        return Results("run", "A title", tuple(sweep), tuple(rows), Layout(**layout))

    return make
