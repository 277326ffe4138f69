"""Drawing a quantity: formulas as lines, simulations as points with their intervals."""

import math
from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator

from grpcls.core.arrays import Array
from grpcls.core.results import TOTAL, Method, Row
from grpcls.report.blocks import Picture
from grpcls.report.estimates import is_bound
from grpcls.report.plot_plan import Plan, is_geometric, log_limits, plan_figure
from grpcls.report.style import COLOURS, MARKERS, log_ticks, new_figure, render
from grpcls.report.text import printable, shown
from grpcls.report.view import METHOD_WORDS, Dimension, Entry, View, describe, grouped

_DASHES: dict[Method, Any] = {
    "exact": "-",
    "approximate": (0, (4, 2)),
    "lower": (0, (1, 1.5)),
    "upper": (0, (5, 1.5, 1, 1.5)),
}
_INK = "#444444"
_MOST_NAMES = 24
"""Names in a legend, or along an axis."""


def draw(view: View, title: str, name: str = "figure") -> Picture:
    """Draw the main parts of a quantity, in panels if there is more to tell apart than colours."""
    view = view.only(view.main_parts)
    plan = plan_figure(view)
    lines = math.ceil(len(plan.panels) / plan.columns)
    size = (6.8, 4.2) if len(plan.panels) == 1 else (2.9 + 2.3 * plan.columns, 1.2 + 2.2 * lines)
    with new_figure(*size) as figure:
        panels = [figure.add_subplot(lines, plan.columns, at + 1) for at in range(len(plan.panels))]
        for axes, (place, entries) in zip(panels, plan.panels.items(), strict=True):
            _draw_panel(axes, entries, plan, view)
            axes.set_title(_wrapped(describe(plan.facets, place), 32), y=1)
        _set_heights(panels, plan, view)
        _label(figure, panels, plan, view)
        _add_legend(figure, panels, plan)
        caption = view.quantity.label + (f" against {plan.x.label}." if plan.x.swept else ".")
        if len(plan.panels) < plan.all_panels:
            omission = f"{len(plan.panels)} of {plan.all_panels:,} panels"
            title, caption = f"{title} ({omission})", f"{caption} This shows {omission}."
        figure.suptitle(_wrapped(title, round(size[0] * 11)))
        return render(figure, name, caption)


def _draw_panel(axes: Axes, entries: Sequence[Entry], plan: Plan, view: View) -> None:
    x, scale = plan.x, view.layout.x_scale
    positions = np.array(x.values if x.is_numeric else range(len(x.values)), float)
    is_log = x.is_numeric and positions.min() > 0 and (scale == "log" if scale else is_geometric(x))
    _set_ticks(axes, x, positions, is_log)
    has_lines = x.is_numeric and any(row.method in _DASHES for _, row in entries)
    for (value,), curve in grouped(entries, [plan.hue]).items():
        hue = plan.hue.values.index(value)
        aside = 0 if has_lines or x == plan.hue else hue - (len(plan.hue.values) - 1) / 2
        moved = _moved(positions, aside, is_log, x.is_numeric, len(plan.hue.values))
        at = dict(zip(x.values, moved, strict=True))
        curve.sort(key=lambda entry: at[entry[0][x.place]])
        methods = {row.method for _, row in curve}
        for method in sorted(methods):
            own = [(at[key[x.place]], row) for key, row in curve if row.method == method]
            xs, rows = np.array([place for place, _ in own]), [row for _, row in own]
            if method == "simulated":
                _draw_points(axes, xs, rows, hue, joined=x.is_numeric and len(methods) == 1)
            else:
                _draw_formula(axes, xs, rows, hue, joined=x.is_numeric, hues=len(plan.hue.values))


def _moved(positions: Array, aside: float, is_log: bool, is_numeric: bool, hues: int) -> Array:
    """Move a series a little to one side, so that equal values do not hide each other."""
    if not is_numeric:
        return positions + aside * 0.7 / hues
    even = np.log(positions) if is_log else positions
    step = min(0.009 * np.ptp(even), 0.4 * np.diff(np.sort(even)).min() / hues)
    return np.asarray(positions * np.exp(aside * step) if is_log else positions + aside * step)


def _draw_points(axes: Axes, xs: Array, rows: Sequence[Row], hue: int, joined: bool) -> None:
    look = _look(hue, markersize=5 if len(xs) <= 30 else 2.5, linestyle="")
    value, low, high = np.array([(row.value, row.low, row.high) for row in rows], float).T
    bound = np.array(list(map(is_bound, rows)))
    value[bound] = np.nan
    bars = np.column_stack([np.where(bound, np.nan, low), high, np.full(len(xs), np.nan)])
    if joined:
        axes.plot(xs, value, color=look["color"], linewidth=0.6, alpha=0.35)
    axes.plot(np.repeat(xs, 3), bars.ravel(), color=look["color"], linewidth=0.9)
    axes.plot(xs, value, zorder=3, **look)
    if bound.any():
        axes.plot(xs[bound], high[bound], **_look(hue, marker="v", linestyle=""))


def _draw_formula(
    axes: Axes, xs: Array, rows: Sequence[Row], hue: int, joined: bool, hues: int
) -> None:
    """Draw a line, or a short level stroke where there is nothing to join."""
    values = np.array([row.value for row in rows], float)
    look: dict[str, Any] = {"color": _look(hue)["color"], "linestyle": _DASHES[rows[0].method]}
    if not joined:
        reach = min(0.25, 0.35 / hues) * np.array([-1, 1, np.nan])
        xs, values = (xs[:, None] + reach).ravel(), np.repeat(values, 3)
    elif len(xs) == 1:
        look |= {"marker": "_", "markersize": 12}
    axes.plot(xs, values, **look)


def _look(hue: int, **changes: object) -> dict[str, Any]:
    colour, marker = COLOURS[hue % len(COLOURS)], MARKERS[hue % len(MARKERS)]
    return {"color": colour, "marker": marker, "markerfacecolor": "none", **changes}


def _set_ticks(axes: Axes, x: Dimension, positions: Array, is_log: bool) -> None:
    labels = [_wrapped(shown(value), 24) for value in x.values]
    if is_log:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    if not x.is_numeric:
        step = math.ceil(len(labels) / _MOST_NAMES)
        crowded = len(labels) * max(map(len, labels)) > 60 * axes.get_position().width
        slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(positions[::step], labels[::step], **(slant if crowded else {}))
        axes.set_xlim(-0.6, len(labels) - 0.4)
        axes.grid(False, axis="x")
    elif is_log:
        margin = (positions.max() / positions.min()) ** 0.06
        axes.set_xlim(positions.min() / margin, positions.max() * margin)
        log_ticks(axes.xaxis)
    else:
        whole = bool(np.all(positions % 1 == 0))
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))


def _set_heights(panels: Sequence[Axes], plan: Plan, view: View) -> None:
    """Give the panels in a row one vertical scale, unless they show different parts."""
    alone = bool(plan.facets) and plan.facets[-1] == view.part
    step = 1 if alone else plan.columns
    contents = list(plan.panels.values())
    for start in range(0, len(panels), step):
        first, *others = panels[start : start + step]
        rows = [row for own in contents[start : start + step] for _, row in own]
        rows = [row for row in rows if math.isfinite(row.value)]
        for axes in others:
            axes.sharey(first)
            axes.tick_params(labelleft=False)
        if limits := log_limits(rows, view.layout.y_scale):
            first.set_yscale("log")
            first.set_ylim(limits)
            log_ticks(first.yaxis)
        else:
            first.autoscale(axis="y")


def _label(figure: Figure, panels: Sequence[Axes], plan: Plan, view: View) -> None:
    label, parts = view.quantity.label, view.part.values
    if len(parts) == 1 and parts[0] != TOTAL and parts[0] in view.layout.parts:
        label += f", {parts[0]}"
    for axes in panels[-plan.columns :]:
        axes.set_xlabel(_wrapped(plan.x.label, 70 if len(panels) == 1 else 34))
    if len(panels) > plan.columns:
        figure.supylabel(_wrapped(label, 60))
    else:
        panels[0].set_ylabel(_wrapped(label, 44 if len(panels) == 1 else 34))


def _add_legend(figure: Figure, panels: Sequence[Axes], plan: Plan) -> None:
    """Name the colours, then say what points and each kind of line mean."""
    entries = [entry for own in plan.panels.values() for entry in own]
    keys = []
    for (value,), own in grouped(entries, [plan.hue]).items():
        look = _look(plan.hue.values.index(value))
        methods = {row.method for _, row in own}
        look["linestyle"] = "-" if methods - {"simulated"} else ""
        look["marker"] = look["marker"] if "simulated" in methods else ""
        keys.append((Line2D([], [], **look), plan.hue.describe(value)))
    keys = [] if plan.x == plan.hue else [*keys[:_MOST_NAMES], (Line2D([], [], linestyle=""), "")]
    rows = [row for _, row in entries]
    methods = {row.method for row in rows}
    if "simulated" in methods:
        interval = ", 95% interval" if any(row.low is not None for row in rows) else ""
        keys.append((Line2D([], [], **_look(0, color=_INK, linestyle="")), f"simulated{interval}"))
    if any(map(is_bound, rows)):
        bound = Line2D([], [], color=_INK, linestyle="", marker="v", markerfacecolor="none")
        keys.append((bound, "none seen: upper bound"))
    for method, dashes in _DASHES.items():
        if method in methods:
            keys.append((Line2D([], [], color=_INK, linestyle=dashes), METHOD_WORDS[method]))
    figure.legend(
        [handle for handle, _ in keys],
        [_wrapped(text, 26) for _, text in keys],
        loc="outside right center",
        ncols=math.ceil(len(keys) / 18),
    )


def _wrapped(text: str, columns: int) -> str:
    return fill(printable(text), columns, max_lines=3, placeholder="…")
