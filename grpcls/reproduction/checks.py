"""Checks that need no claim: simulations against formulas, and a run against a stored one."""

import csv
import io
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from grpcls.core.errors import InputError
from grpcls.core.intervals import proportion
from grpcls.core.results import Results, Row
from grpcls.report.estimates import estimate
from grpcls.report.formats import to_csv
from grpcls.report.view import METHOD_WORDS
from grpcls.reproduction.ranges import Span, span_of
from grpcls.reproduction.selection import Finder, Found

DRIFT = 1e-6
"""The share by which a formula may move between machines and versions of its libraries."""

_Rows = dict[tuple[str, ...], Row]


class Check(NamedTuple):
    """The outcome of many comparisons of one kind."""

    compared: int = 0
    misses: tuple[str, ...] = ()


def check_formulas(finder: Finder) -> Check:
    """Compare each simulated row with its exact value and its bounds."""
    count, misses = 0, []
    for (name, key, method), formula in finder.rows.items():
        simulated = finder.rows.get((name, key, "simulated"))
        if simulated is None or method not in ("exact", "lower", "upper"):
            continue
        low, high = span_of(formula)
        allowed = {"exact": Span(low, high), "lower": Span(low=low), "upper": Span(high=high)}
        count += 1
        if not span_of(simulated).meets(allowed[method]):
            where = Found(finder.views[name], key, simulated).where
            misses.append(
                f"{name}.csv at {where}: simulated {estimate(simulated)}, "
                f"{METHOD_WORDS[formula.method]} {estimate(formula)}."
            )
    return Check(count, tuple(misses))


def check_stored(results: Results, folder: Path) -> Check:
    """Compare every row with that of the run stored in ``folder``."""
    count, misses = 0, []
    texts = {f"{name}.csv": to_csv(table) for name, table in results.tables().items()}
    ours = {name: _parse(text, name) for name, text in texts.items()}
    stored = {path.name: _parse(path.read_text("utf-8"), path) for path in folder.glob("*.csv")}
    for order, name in enumerate(dict.fromkeys([*ours, *sorted(stored)])):
        new, old = ours.get(name, {}), stored.get(name, {})
        for key in dict.fromkeys([*new, *old]):
            count += 1
            now, before = new.get(key), old.get(key)
            if order and key[-1] == "simulated":  # an event that never happened has no row
                now, before = now or _never(ours), before or _never(stored)
            if not (now and before and _match(now, before)):
                values = [str(estimate(row)) if row else "missing" for row in (now, before)]
                misses.append(
                    f"{name} at {', '.join(key)}: {values[0]} now, {values[1]} in {folder}."
                )
    return Check(count, tuple(misses))


def _match(now: Row, before: Row) -> bool:
    if now.method == "simulated" and now.low is None:
        return True  # its sampling error is not known
    is_same = repr(now.value) == repr(before.value)
    stored = span_of(before).widened(1e-14, DRIFT)
    if is_same or span_of(now).meets(stored):
        return True
    # A short run can miss the rare trials that make up the spread, so it borrows the stored one.
    stretch = math.sqrt((before.trials or 0) / (now.trials or 1))
    return abs(now.value - before.value) < stretch * (stored.high - stored.low) / 2


def _never(run: Mapping[str, _Rows]) -> Row | None:
    trials = min(
        (row.trials for rows in run.values() for row in rows.values() if row.trials), default=0
    )
    return Row("", "", "simulated", *proportion(0.0, trials), trials) if trials else None


def _parse(text: str, source: object) -> _Rows:
    """Read a table of results. A row's key is its swept values, series, part and method."""
    try:
        return dict(_records(text))
    except (ValueError, LookupError, csv.Error):
        raise InputError(
            f"{source}: this is not a table of results. Name a run's folder."
        ) from None


def _records(text: str) -> Iterator[tuple[tuple[str, ...], Row]]:
    methods = {str(method): method for method in METHOD_WORDS}
    _, *lines = csv.reader(io.StringIO(text))
    for *key, value, low, high, trials in lines:
        ends = (float(end) if end else None for end in (low, high))
        count = int(trials) if trials else None
        yield (
            tuple(key),
            Row(key[-3], key[-2], methods[key[-1]], float(value), next(ends), next(ends), count),
        )
