"""What stands in a panel: formulas as lines, and simulations as points with their intervals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from grpcls.core.arrays import Array
from grpcls.core.results import Method, Row
from grpcls.report.estimates import is_bound
from grpcls.report.plot_plan import Plan
from grpcls.report.style import look_of
from grpcls.report.view import METHOD_WORDS, Entry, grouped

INK = "#444444"
MOST_NAMES = 24

_DASHES: dict[Method, Any] = {
    "exact": "-",
    "approximate": (0, (4, 2)),
    "lower": (0, (1, 1.5)),
    "upper": (0, (5, 1.5, 1, 1.5)),
}

LegendKey = tuple[Line2D, str]


def draw_curves(axes: Axes, entries: Sequence[Entry], plan: Plan) -> None:
    """Draw one panel's entries, each hue in its own colour and shape."""
    x = plan.x
    has_lines = x.is_numeric and any(row.method in _DASHES for _, row in entries)
    for (value,), curve in grouped(entries, [plan.hue]).items():
        hue = plan.hue.values.index(value)
        positions = plan.positions if has_lines or x == plan.hue else _moved(plan, hue)
        at = dict(zip(x.values, positions, strict=True))
        curve.sort(key=lambda entry: at[entry[0][x.place]])
        lined = {key for key, row in curve if row.method in ("exact", "approximate")}
        for method in sorted({row.method for _, row in curve}):
            xs = np.array([at[key[x.place]] for key, row in curve if row.method == method])
            rows = [row for _, row in curve if row.method == method]
            if method == "simulated":
                _draw_points(axes, xs, rows, hue, joined=x.is_numeric and len(lined) < len(rows))
            else:
                _draw_formula(axes, xs, rows, hue, plan)


def legend_keys(plan: Plan, has_floor: bool) -> tuple[list[LegendKey], list[LegendKey]]:
    """Return the keys that name the colours, and those that say what each kind of mark means."""
    entries = [entry for own in plan.panels.values() for entry in own]
    names = []
    for (value,), own in grouped(entries, [plan.hue]).items():
        hue, methods = plan.hue.values.index(value), {row.method for _, row in own}
        look = _look(hue, linestyle=next((_DASHES[m] for m in _DASHES if m in methods), ""))
        if plan.is_dotted:
            look = _dot(hue)
        elif "simulated" not in methods:
            look["marker"] = ""
        names.append((Line2D([], [], **look), plan.hue.describe(value)))

    rows = [row for _, row in entries]
    methods = {row.method for row in rows}
    marks = []
    if "simulated" in methods:
        interval = ", 95% interval" if any(row.low is not None for row in rows) else ""
        marks.append((Line2D([], [], **_look(0, color=INK)), f"simulated{interval}"))
    if has_floor and any(map(is_bound, rows)):
        marks.append((Line2D([], [], **_look(0, color=INK, marker="v")), "none seen"))
    for method, dashes in _DASHES.items():
        if method in methods and len(methods) > 1:
            marks.append((Line2D([], [], color=INK, linestyle=dashes), METHOD_WORDS[method]))
    return [] if plan.x == plan.hue else names[:MOST_NAMES], marks


def _moved(plan: Plan, hue: int) -> Array:
    """Move a series a little to one side, so that equal values do not hide each other."""
    positions, hues = plan.positions, len(plan.hue.values)
    aside = hue - (hues - 1) / 2
    if not plan.x.is_numeric:
        return positions + aside * 0.7 / hues
    even = np.log(positions) if plan.is_log else positions
    shift = aside * min(0.009 * np.ptp(even), 0.4 * np.diff(np.sort(even)).min() / hues)
    return np.asarray(np.exp(even + shift) if plan.is_log else even + shift)


def _draw_points(axes: Axes, xs: Array, rows: Sequence[Row], hue: int, joined: bool) -> None:
    look = _look(hue, markersize=5 if len(xs) <= 30 else 2.5)
    value, low, high = np.array([(row.value, row.low, row.high) for row in rows], float).T
    bound = np.array(list(map(is_bound, rows)))
    bound &= axes.get_yscale() == "log"
    value[bound] = np.nan
    bars = np.column_stack([np.where(bound, np.nan, low), high, np.full(len(xs), np.nan)])
    if joined:
        axes.plot(xs, value, color=look["color"], linewidth=0.6, alpha=0.35)
    axes.plot(np.repeat(xs, 3), bars.ravel(), color=look["color"], linewidth=0.9)
    axes.plot(xs, value, zorder=3, **look)
    if bound.any():  # zero is off a logarithmic axis, so these stand on its floor
        floor = np.full(bound.sum(), axes.get_ylim()[0])
        axes.vlines(xs[bound], floor, high[bound], color=look["color"], linewidth=0.7, alpha=0.5)
        axes.plot(xs[bound], floor, clip_on=False, zorder=3, **_look(hue, marker="v"))


def _draw_formula(axes: Axes, xs: Array, rows: Sequence[Row], hue: int, plan: Plan) -> None:
    """Draw a line, or level strokes where there is nothing to join."""
    values, hues = np.array([row.value for row in rows], float), len(plan.hue.values)
    width = 1.1 + 0.25 * min(3, hues - 1 - hue)  # a line shows from under an equal, later one
    look = _look(hue, marker="", linestyle=_DASHES[rows[0].method], linewidth=width)
    if plan.is_dotted:
        look = _dot(hue)
    elif not plan.x.is_numeric:
        reach = (0.25 if plan.x == plan.hue else min(0.25, 0.35 / hues)) * np.array([-1, 1, np.nan])
        xs, values = (xs[:, None] + reach).ravel(), np.repeat(values, 3)
    elif len(xs) == 1:
        look |= {"marker": "_", "markersize": 12}
    axes.plot(xs, values, **look)


def _look(hue: int, **changes: object) -> dict[str, Any]:
    return look_of(hue) | {"markerfacecolor": "none", "linestyle": ""} | changes


def _dot(hue: int) -> dict[str, Any]:
    return _look(hue, markerfacecolor=None, markersize=7)
