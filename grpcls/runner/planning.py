"""The least size, or shift, at which one rule reaches a target error."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from grpcls.core.errors import InputError, NotWholeError
from grpcls.core.limits import MAX_SIZE
from grpcls.core.results import ERRORS, TOTAL, Row
from grpcls.core.search import least_positive, least_whole
from grpcls.runner.jobs import Budget, Job
from grpcls.runner.ledger import Ledger
from grpcls.runner.schedule import run_jobs
from grpcls.runner.spec import GridCell
from grpcls.runner.workers import Workers
from grpcls.studies.protocols import Total

FIRST_TRIALS = 250
ERRORS_WANTED = 1_000
"""By default, a value near the answer is simulated until about this many trials have erred."""
MOST_TRIALS = 10**7
MOST_WORK = 10**9
"""The default limits for one value; work is in normal draws."""
COSTLIEST_TRIAL = 300_000
"""The search goes no further than trials of this much work."""


class Answer(NamedTuple):
    """What a rule needs, with a 95% interval if it was simulated."""

    value: float | None
    """None if no value is enough."""
    low: float | None
    high: float | None
    error: Row
    """The total error at ``tried``: at the answer or, failing one, at the largest value."""
    tried: float


@dataclass
class Planner:
    """Searches one variable of a study that has a single rule.

    An exact formula settles each value at once. Otherwise a value gets more trials only while its
    error is near the target. The interval runs from the least value whose error is not clearly
    above the target to the least whose error is clearly below it.
    """

    cell_at: Callable[[float], GridCell]
    target: float
    trials: int | None
    ledger: Ledger
    workers: Workers
    _errors: dict[float, Row | None] = field(default_factory=dict)
    _obstacle: InputError | None = None

    def solve(self) -> Answer:
        value = self._least(lambda row: row.value, precision=0.002)
        known = {tried: row for tried, row in self._errors.items() if row is not None}
        if not known:
            raise self._obstacle or InputError("one trial is too large to plan with. Shrink it.")
        if value is None:
            tried = max(known)
            return Answer(
                None, None, None, self._measure(tried, in_full=True) or known[tried], tried
            )
        if known[value].method != "simulated":
            value = self._least(lambda row: row.value, precision=1e-9) or value
            return Answer(value, None, None, self._error(value) or known[value], value)
        low = self._least(lambda row: row.low or 0.0, precision=0.002)
        high = self._least(lambda row: row.high or row.value, precision=0.002)
        low = value if low is None else min(low, value)
        return Answer(value, low, None if high is None else max(high, value), known[value], value)

    def _least(self, side: Callable[[Row], float], precision: float) -> float | None:
        def holds(value: float) -> bool:
            row = self._error(value)
            return row is not None and side(row) <= self.target

        if self._is_count():
            return least_whole(holds, MAX_SIZE)
        return least_positive(holds, MAX_SIZE, precision)

    def _is_count(self) -> bool:
        try:
            self.cell_at(1.5)
        except InputError as error:
            return isinstance(error, NotWholeError)
        return False

    def _error(self, value: float) -> Row | None:
        if value not in self._errors:
            self._errors[value] = self._measure(value)
        return self._errors[value]

    def _measure(self, value: float, in_full: bool = False) -> Row | None:
        """Return the total error at ``value``, or None where the rule cannot run."""
        try:
            cell = self.cell_at(value)
        except InputError as error:
            self._obstacle = self._obstacle or error
            return None
        if cell.skipped:
            self._obstacle = InputError(cell.skipped[0].reason)
            return None
        formulas = _totals(cell, {})
        if "exact" in formulas or not cell.experiments:
            return formulas.get("exact") or formulas.get("approximate")
        work = sum(cell.experiments[0].cost)
        if work > COSTLIEST_TRIAL:
            return None
        most = self.trials or min(math.ceil(ERRORS_WANTED / self.target), MOST_TRIALS)
        if most * self.target < 10:
            raise InputError(
                f"{most:,} trials cannot show an error of {self.target:g}, and no exact formula "
                f"holds. Give --trials {10 / self.target:.0e} or more, or a larger --error."
            )
        most = most if self.trials else min(most, MOST_WORK // work)
        trials = most if in_full else min(FIRST_TRIALS, most)
        while True:
            row = self._simulate(cell, trials)
            assert row.low is not None
            assert row.high is not None
            # Twice the interval's reach keeps the repeated looks from misleading the search.
            if trials == most or not 2 * row.low <= self.target + row.value <= 2 * row.high:
                return row
            trials = min(4 * trials, most)

    def _simulate(self, cell: GridCell, trials: int) -> Row:
        job = Job(cell.experiments[0], Budget(cell.budget.seed, trials), self.ledger)
        run_jobs([job], self.workers)
        for name, failure in job.failures.items():
            raise InputError(f'"{name}" raised {failure}. Mend it, or remove it from the spec.')
        return _totals(cell, job.totals)["simulated"]


def _totals(cell: GridCell, totals: dict[str, Total]) -> dict[str, Row]:
    """Return the total error by each method."""
    rows = cell.study.rows(totals)
    return {row.method: row for row in rows if row.part == TOTAL and row.quantity == ERRORS}
