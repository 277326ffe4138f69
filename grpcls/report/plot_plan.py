"""Choosing what a figure shows: its horizontal axis, its colours, its panels and its scales."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from grpcls.core.results import Row
from grpcls.report.estimates import is_bound
from grpcls.report.view import Dimension, Entry, Key, View, grouped

MOST_PANELS = 16
MOST_HUES = 8
"""Values of a swept variable that colours alone can tell apart."""
MOST_DECADES = 9


class Plan(NamedTuple):
    x: Dimension
    hue: Dimension
    facets: Sequence[Dimension]
    """The dimensions that tell panels apart. The last runs along a row."""
    panels: dict[Key, list[Entry]]
    columns: int
    all_panels: int
    """How many there would be, were none left out."""


def plan_figure(view: View) -> Plan:
    """Give each dimension that varies a role: the axis, then the colours, then panels."""
    names = [each for each in (view.series, view.part) if len(each.values) > 1]
    sweeps = view.sweeps
    x = sweeps.pop(0) if sweeps else names.pop(0) if names else view.series
    free = [each for each in sweeps if each.name != view.layout.panels]
    hues = [each for each in sweeps if each.name == view.layout.colours]
    hues += names + [each for each in free if len(each.values) <= MOST_HUES]
    hue = hues[0] if hues else view.series
    facets = [each for each in names + sweeps[::-1] if each != hue]

    panels = grouped(view.entries, facets)
    kept = _thinned(facets)
    chosen = {
        key: entries
        for key, entries in panels.items()
        if all(value in each.values for each, value in zip(kept, key, strict=True))
    } or dict([next(iter(panels.items()))])
    count = len(chosen)
    columns = len(kept[-1].values) if len(kept) > 1 else count
    if not 1 < columns <= 4 or (len(kept) == 1 and count == 4):
        columns = min(4, math.ceil(math.sqrt(count)))
    return Plan(x, hue, facets, chosen, columns, len(panels))


def is_geometric(x: Dimension) -> bool:
    """Tell whether a sweep's values are more evenly spread on a logarithmic axis."""
    values = sorted(cast(Sequence[float], x.values))
    if values[0] <= 0 or values[-1] < 10 * values[0] or len(values) < 3:
        return False
    return _largest_step(list(map(math.log, values))) < 0.8 * _largest_step(values)


def log_limits(rows: Sequence[Row], asked: str | None) -> tuple[float, float] | None:
    """Return the limits of a logarithmic axis for these rows, or None if a linear one suits.

    A formula is followed only a little below the least value that the simulation could see.
    """
    heights = [(row.high or 0) if is_bound(row) else row.value for row in rows]
    positive = [height for height in heights if height > 0]
    if asked == "linear" or not positive:
        return None
    seen = [h for h, row in zip(heights, rows, strict=True) if h > 0 and row.method == "simulated"]
    top = max(positive)
    bottom = max(min(positive), min(seen) / 10 if seen else top / 10**MOST_DECADES)
    lowest = min(row.value if row.low is None else row.low for row in rows)
    if asked is None and (lowest < 0 or top < 50 * bottom):
        return None
    margin = max(1.2, (top / bottom) ** 0.06)
    return bottom / margin, max(top, *(row.high or 0 for row in rows)) * margin


def _thinned(facets: Sequence[Dimension]) -> list[Dimension]:
    """Keep evenly spaced values of each dimension, few enough for the panels to stay legible."""
    counts = [min(len(each.values), MOST_PANELS) for each in facets]
    while math.prod(counts) > MOST_PANELS:
        counts[counts.index(max(counts))] -= 1
    thinned = []
    for each, count in zip(facets, counts, strict=True):
        step = (len(each.values) - 1) / max(1, count - 1)
        thinned.append(each._replace(values=[each.values[round(at * step)] for at in range(count)]))
    return thinned


def _largest_step(values: Sequence[float]) -> float:
    return max(after - before for before, after in pairwise(values)) / (values[-1] - values[0])
