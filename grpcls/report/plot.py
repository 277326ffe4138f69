"""A figure of one quantity: its panels, their axes, and the legend."""

import math
from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from grpcls.core.results import TOTAL, Row
from grpcls.report.blocks import Picture
from grpcls.report.marks import INK, draw_curves, legend_keys
from grpcls.report.plot_plan import MOST_HUES, Plan, are_alike, log_limits, plan_figure
from grpcls.report.style import log_ticks, new_figure, render
from grpcls.report.text import printable, shown
from grpcls.report.view import METHOD_WORDS, View

_MOST_TICKS = 24
_LETTERS_PER_INCH = 12


def draw(view: View, title: str, name: str = "figure") -> Picture:
    """Draw the main parts of a quantity, in panels if there is more to tell apart than colours."""
    if view.sweeps or view.layout.parts or len(view.part.values) > MOST_HUES:
        view = view.only(view.main_parts)
    plan = plan_figure(view)
    count = len(plan.panels)
    lines = math.ceil(count / plan.columns)
    size = (6.8, 4.2) if count == 1 else (max(6.8, 0.7 + 2.2 * plan.columns), 1.8 + 2.1 * lines)
    room = round(_LETTERS_PER_INCH * (size[0] - 0.7 if count > 1 else 4.8) / plan.columns)
    if count < plan.all_panels:
        title += f" ({count} of {plan.all_panels:,} panels)"
    with new_figure(*size) as figure:
        panels = [figure.add_subplot(lines, plan.columns, at + 1) for at in range(count)]
        contents = [[row for _, row in entries] for entries in plan.panels.values()]
        for start in range(0, count, plan.columns):
            line = slice(start, start + plan.columns)
            _set_heights(panels[line], contents[line], view.layout.y_scale)
        for axes, (place, entries) in zip(panels, plan.panels.items(), strict=True):
            _set_widths(axes, plan, room)
            draw_curves(axes, entries, plan)
            phrases = [each.describe(value) for each, value in zip(plan.facets, place, strict=True)]
            axes.set_title(_packed(phrases, room), y=1)
        for axes in panels[-plan.columns :]:
            axes.set_xlabel(_wrapped(plan.x.label, room + 4))
        for axes in panels[:: plan.columns]:
            axes.set_ylabel(_wrapped(_height_label(view), 44 if count == 1 else 28))
        _add_legend(figure, plan)
        figure.suptitle(_wrapped(title, round(size[0] * 11)))
        return render(figure, name, alt=f"{title}: {view.quantity.label}")


def _set_widths(axes: Axes, plan: Plan, room: int) -> None:
    """Set the horizontal axis of a panel that is ``room`` letters wide."""
    positions = plan.positions
    if not plan.x.is_numeric:
        labels = [_wrapped(shown(value), 24) for value in plan.x.values]
        step = math.ceil(len(labels) / _MOST_TICKS)
        crowded = len(labels) * max(map(len, labels)) > room
        slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(positions[::step], labels[::step], **(slant if crowded else {}))
        axes.set_xlim(-0.6, len(labels) - 0.4)
        axes.grid(False, axis="x")
    elif plan.is_log:
        margin = (positions.max() / positions.min()) ** 0.06
        axes.set_xscale("log")
        axes.set_xlim(positions.min() / margin, positions.max() * margin)
        log_ticks(axes.xaxis, most=room // 6)
        labels = [f"{value:g}" for value in positions]
        gaps = np.diff(np.sort(np.log(positions))) / np.ptp(np.log(axes.get_xlim()))
        if room * gaps.min() > max(map(len, labels)) + 1:
            axes.set_xticks(positions, labels)
    else:
        whole = bool(np.all(positions % 1 == 0))
        bins = min(9, room // 5)
        axes.xaxis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole))


def _set_heights(
    panels: Sequence[Axes], contents: Sequence[Sequence[Row]], scale: str | None
) -> None:
    """Give a line of panels one vertical axis, unless that would flatten one of them."""
    rows = [row for own in contents for row in own]
    limits = log_limits(rows, scale)
    first, *others = panels
    if others and not are_alike(contents, is_log=limits is not None):
        for axes, own in zip(panels, contents, strict=True):
            _set_heights([axes], [own], "log" if limits else "linear")
        return
    for axes in others:
        axes.sharey(first)
        axes.tick_params(labelleft=False)
    if limits:
        bottoms, tops = zip(
            *filter(None, (log_limits(own, "log") for own in contents)), strict=True
        )
        first.set_yscale("log")
        first.set_ylim(min(bottoms), max(tops))
        log_ticks(first.yaxis, most=8)
        return
    if any(min(row.value, row.low or 0) < 0 for row in rows):
        for axes in panels:
            axes.axhline(0, color=INK, linewidth=0.6, zorder=1)


def _height_label(view: View) -> str:
    label, (part, *others) = view.quantity.label, view.part.values
    if not others and part != TOTAL:
        label += f", {part}"
    if (method := view.sole_formula) and method != "exact":
        label += f" ({METHOD_WORDS[method]})"
    return label


def _add_legend(figure: Figure, plan: Plan) -> None:
    """Put the legend beside a lone panel, or under several. The marks get their own column."""
    names, marks = legend_keys(plan, any(axes.get_yscale() == "log" for axes in figure.axes))
    beside = len(plan.panels) == 1
    columns = 1 + len(names) // 16 if beside else max(3, plan.columns)
    height = max(len(marks), math.ceil(len(names) / max(1, columns - bool(marks))), 1)
    blanks = bool(names and marks) if beside else -len(names) % height
    keys = [*names, *[(Line2D([], [], linestyle=""), "")] * blanks, *marks]
    if keys:
        figure.legend(
            [handle for handle, _ in keys],
            [_wrapped(text, 28) for _, text in keys],
            loc="outside right center" if beside else "outside lower center",
            ncols=columns if beside else math.ceil(len(keys) / height),
            borderpad=0.8,
        )


def _packed(phrases: Sequence[str], room: int) -> str:
    """Join phrases with commas, and break lines only between them."""
    lines: list[str] = []
    for phrase in phrases:
        if lines and len(lines[-1]) + len(phrase) + 2 <= room:
            lines[-1] += f", {phrase}"
        else:
            lines.append(phrase)
    return ",\n".join(_wrapped(line, room + 6) for line in lines)


def _wrapped(text: str, room: int) -> str:
    return fill(printable(text), room, max_lines=3, break_on_hyphens=False, placeholder="…")
