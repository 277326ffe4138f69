"""Choosing what a figure shows: its horizontal axis, its colours, its panels and its scales."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.results import Row
from grpcls.report.estimates import is_bound
from grpcls.report.view import Dimension, Entry, Key, View, grouped

MOST_PANELS = 16
MOST_HUES = 8
"""Values of a swept variable that colours alone can tell apart."""
MOST_DECADES = 12
LEAST_SHARE = 0.1
"""The least part of a shared axis that a panel may fill."""


class Plan(NamedTuple):
    x: Dimension
    hue: Dimension
    facets: Sequence[Dimension]
    """The dimensions that tell panels apart. The last runs along a row."""
    panels: dict[Key, list[Entry]]
    columns: int
    all_panels: int
    """How many there would be, were none left out."""
    is_log: bool
    """Whether the horizontal axis is logarithmic."""
    is_dotted: bool
    """Whether formulas are dots, having neither a curve to follow nor a simulation to cross."""

    @property
    def positions(self) -> Array:
        """Where each value of ``x`` stands on its axis."""
        return np.array(self.x.values if self.x.is_numeric else range(len(self.x.values)), float)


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
    if not 1 < columns <= 4 or count > 4 * columns or (len(kept) == 1 and count == 4):
        columns = count if count < 4 else math.ceil(math.sqrt(count))
    is_log = x.is_numeric and _suits_log(cast(Sequence[float], x.values), view.layout.x_scale)
    is_dotted = not x.is_numeric and view.sole_formula is not None
    return Plan(x, hue, facets, chosen, columns, len(panels), is_log, is_dotted)


def log_limits(rows: Sequence[Row], asked: str | None) -> tuple[float, float] | None:
    """Return the limits of a logarithmic axis for these rows, or None if a linear one suits."""
    extent = _extent(rows, is_log=True)
    if asked == "linear" or extent is None:
        return None
    bottom, top = extent
    if asked is None and (
        top < 50 * bottom or any(min(row.value, row.low or 0) < 0 for row in rows)
    ):
        return None
    margin = max(1.1, (top / bottom) ** 0.06)
    return bottom / margin, top * margin


def are_alike(panels: Sequence[Sequence[Row]], is_log: bool) -> bool:
    """Tell whether each panel would fill a fair share of an axis that they shared."""
    extents = np.array([extent for rows in panels if (extent := _extent(rows, is_log))] or [(1, 1)])
    extents = np.log(extents) if is_log else extents
    return bool(np.ptp(extents, axis=1).min() >= LEAST_SHARE * np.ptp(extents))


def _extent(rows: Sequence[Row], is_log: bool) -> tuple[float, float] | None:
    """Return the least and greatest heights worth showing.

    On a logarithmic axis a formula is followed only a little below what the simulation could see.
    """
    heights = [((row.high or 0) if is_bound(row) else row.value, row) for row in rows]
    heights = [pair for pair in heights if (0 if is_log else -math.inf) < pair[0] < math.inf]
    if not heights:
        return None
    bottom = min(height for height, _ in heights)
    top = max(max(height, row.high or height) for height, row in heights)
    if not is_log:
        return min(min(height, row.low or height) for height, row in heights), top
    seen = [height for height, row in heights if row.method == "simulated"]
    return max(bottom, min(seen) / 10 if seen else top / 10**MOST_DECADES), top


def _suits_log(sweep: Sequence[float], asked: str | None) -> bool:
    """Unless asked otherwise, choose the axis on which a sweep's values are more evenly spread."""
    values = sorted(sweep)
    if asked or values[0] <= 0 or values[-1] < 10 * values[0]:
        return asked == "log" and values[0] > 0
    return _largest_step(list(map(math.log, values))) < 0.8 * _largest_step(values)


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
