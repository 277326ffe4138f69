"""A figure of groups' readings, with the thresholds and clusters that were found."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from grpcls.core.arrays import Array
from grpcls.core.readings import Readings
from grpcls.homogeneity import histogram
from grpcls.homogeneity.centres import mean
from grpcls.homogeneity.findings import Findings
from grpcls.homogeneity.inquiry import Inquiry
from grpcls.homogeneity.splitting import Splitting
from grpcls.report.style import COLOURS, look_of, new_figure, save_figure
from grpcls.report.text import shortened, shown

MOST_NAMED = 25
"""More objects than this are numbered along their axis."""
MOST_DRAWN = 20_000
"""A group with more readings shows evenly spaced rounds. Its means and histogram use them all."""
MOST_LETTERS = 24


class Panel(NamedTuple):
    """One group, as it is drawn."""

    title: str
    axis: str
    names: Sequence[str]
    values: Array
    """``(objects, rounds)``."""
    kinds: Array
    """Each object's place in ``legend``."""
    legend: Sequence[str]
    thresholds: Array
    edges: Array


def plot_findings(
    table: Readings, inquiry: Inquiry, groups: Array, path: str | Path, inputs: Iterable[object]
) -> None:
    """Draw a row for each of ``groups``: its readings by round, by object and as a histogram."""
    panels = {
        group: _panel(table, inquiry, found, index)
        for found in inquiry.answers(table, groups)
        for index, group in enumerate(found.batch.groups)
        if not np.isnan(found.partition.values[index]).all()
    }
    with new_figure(9, 0.3 + 2.6 * len(panels)) as figure:
        rows = figure.subfigures(max(1, len(panels)), squeeze=False)[:, 0]
        for row, group in zip(rows, sorted(panels), strict=False):
            _draw(row, panels[group])
        if len(groups) < len(table.names):
            figure.suptitle(f"The {len(groups)} of {len(table.names):,} groups with the least p")
        save_figure(figure, path, inputs)


def _panel(table: Readings, inquiry: Inquiry, found: Findings, index: int) -> Panel:
    own: dict[str, Any] = {name: column[index] for name, column in found.of_groups.items()}
    verdict = {True: "homogeneous", False: "mixed", None: "undecided"}[own["homogeneous"]]
    title = f"{_short(table.names[found.batch.groups[index]])}: {verdict}"
    if own["p_value"] is not None:
        title += f", p = {shown(own['p_value'], 2)} ({inquiry.name})"
    axis = "log " * inquiry.log + _short(own.get("feature") or table.features[0])
    how = inquiry.splitting or Splitting(by="majority")
    if found.on[index] == "spread":
        axis = f"spread of {axis}"
    if how.drift or not how.uses_histogram:
        axis += ", drift removed"
    clusters, thresholds, values = (part[index] for part in found.partition)
    if clusters.max() > 0:
        kinds, classes = clusters, found.of_objects.get("class", found.of_objects["cluster"])[index]
        labels = (classes[clusters == kind][0] for kind in range(clusters.max() + 1))
        legend = [
            _short(c) if isinstance(c, str) else f"cluster {k + 1}" for k, c in enumerate(labels)
        ]
    else:
        kinds = found.of_objects["odd"][index].astype(bool).astype(int)
        legend = ["the rest", "odd"] if kinds.any() else []
    edges = histogram.bin_edges(values, how.bins, how.span)
    names = list(map(_short, found.names[index]))
    return Panel(title, axis, names, values, kinds, legend, thresholds, edges)


def _draw(row: SubFigure, panel: Panel) -> None:
    by_round, by_object, pooled = row.subplots(1, 3, sharey=True, width_ratios=[5, 3, 1.6])
    objects, rounds = panel.values.shape
    steps = np.arange(0, rounds, min(-(-panel.values.size // MOST_DRAWN), -(-rounds // 2)))
    size = 12 if objects * len(steps) < 400 else 3
    below = np.zeros(len(panel.edges) - 1)
    for kind in np.unique(panel.kinds[panel.kinds >= 0]):
        places = np.flatnonzero(panel.kinds == kind)
        values, look = panel.values[places], look_of(kind)
        times, levels = np.broadcast_arrays(steps + 1, values[:, steps])
        lines = list(np.stack([times, levels], axis=-1))
        by_round.add_collection(LineCollection(lines, colors=look["color"], lw=0.6, alpha=0.5))
        by_round.scatter(times, levels, size, linewidths=0, **look)
        across = places[:, None] + 1 + np.linspace(-0.22, 0.22, len(steps))
        by_object.scatter(across, levels, size, linewidths=0, alpha=0.6, **look)
        by_object.hlines(mean(values, axis=-1)[:, 0], places + 0.62, places + 1.38, "black")
        counts = histogram.bin_counts(values, panel.edges) + below
        pooled.stairs(
            counts,
            panel.edges,
            baseline=below,
            orientation="horizontal",
            fill=True,
            fc=look["color"],
        )
        below = counts
    for axes in (by_round, by_object, pooled):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
        for threshold in panel.thresholds:
            axes.axhline(threshold, color="black", linestyle="--", linewidth=0.9)
    by_round.set(xlabel="Round", ylabel=panel.axis)
    by_round.set_title(panel.title, loc="left", fontweight="bold")
    pooled.set(xlabel="Readings")
    _name_objects(by_object, panel.names)
    _add_legend(row, panel)


def _name_objects(axes: Axes, names: Sequence[str]) -> None:
    axes.set(xlabel="Object, with its mean")
    axes.grid(False, axis="x")
    if len(names) <= MOST_NAMED:
        crowded = len(names) * (max(map(len, names)) + 1) > 32
        axes.set_xticks(range(1, len(names) + 1), names, rotation=90 * crowded, fontsize=8)


def _add_legend(row: SubFigure, panel: Panel) -> None:
    entries = list(enumerate(panel.legend[: len(COLOURS)]))
    handles = [Line2D([], [], linestyle="", **look_of(kind)) for kind, _ in entries]
    labels = [text for _, text in entries]
    if len(panel.thresholds):
        handles.append(Line2D([], [], color="black", linestyle="--", linewidth=0.9))
        labels.append("threshold")
    if handles:
        style: dict[str, Any] = {
            "columnspacing": 1,
            "handletextpad": 0.3,
            "borderaxespad": 0,
            "borderpad": 0.2,
        }
        style["loc"] = "upper right" if len("".join(labels)) <= 45 else "outside lower center"
        row.legend(handles, labels, ncols=5, **style)


def _short(name: str) -> str:
    return shortened(name, MOST_LETTERS)
