"""The plots of an evaluation."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter

from grpcls.core.arrays import Array
from grpcls.core.intervals import proportion
from grpcls.core.table import Table
from grpcls.report.blocks import Picture
from grpcls.report.style import COLOURS, log_ticks, look_of, new_figure, render
from grpcls.report.text import shortened

BANDS = (0.2, 0.4, 0.6, 0.75, 0.9, 0.99)
"""The edges between the bands of stated probability."""
LONGEST_LABEL = 18


def by_size(table: Table, median: float) -> Picture:
    """Draw each rule's error against size. Whole groups stand at the median size, or last."""
    last = max(median, 1.2 * max(filter(None, table["size"])))
    with new_figure() as figure:
        axes = figure.subplots()
        for index, rule in enumerate(dict.fromkeys(table["rule"])):
            look = look_of(index)
            rows = [row for row in table if row["rule"] == rule]
            sizes = [row["size"] or last for row in rows]
            error, low, high = ([row[key] for row in rows] for key in ("error", "low", "high"))
            axes.plot(sizes, error, label=shortened(rule, 40), **look)
            axes.fill_between(sizes, low, high, color=look["color"], alpha=0.12, linewidth=0)
        axes.axvline(last, color=COLOURS[-1], linestyle=":", label="whole groups")
        axes.set(xscale="log", xlabel="Observations in a group", ylabel="Error", ylim=(0, None))
        log_ticks(axes.xaxis)
        axes.set_xticks([tick for tick in axes.get_xticks() if tick % 1 == 0 and tick <= last])
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(loc="outside upper center", ncols=4)
        caption = "Error on runs of successive rows cut from held-out groups, with 95% intervals."
        return render(figure, "sizes", caption)


def confusion(counts: Array, answers: Sequence[str], rule: str) -> Picture:
    """Draw counts ``(classes, answers)``, shaded by their share of the true class."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    labels, side = [shortened(name, LONGEST_LABEL) for name in answers], 2.6 + 0.3 * len(answers)
    with new_figure(side + 0.4, side) as figure:
        axes = figure.subplots()
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, counts[row, column], color=colour, ha="center", va="center")
        axes.set_xticks(range(len(labels)), labels, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(counts)), labels[: len(counts)])
        axes.set(xlabel="Answer", ylabel="True class")
        axes.grid(False)
        return render(figure, "confusion", f"Held-out groups by true class and {rule}'s answer.")


def calibration(groups: Table, rule: str) -> Picture:
    """Draw how often answers were right against the probability that they were given."""
    answered = [row for row in groups if row["probability"] is not None]
    stated = np.array([row["probability"] for row in answered])
    right = np.array([row["predicted"] == row["label"] for row in answered])
    bands = np.searchsorted(BANDS, stated)
    with new_figure(4.6, 4.4) as figure:
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color=COLOURS[-1], linestyle=":")
        for band in np.unique(bands):
            count, place = int(np.sum(bands == band)), stated[bands == band].mean()
            share, low, high = proportion(right[bands == band].mean(), count)
            reach = [[share - low], [high - share]]
            axes.errorbar(place, share, reach, color=COLOURS[0], marker="o", capsize=2)
            end, gap = (high, 5) if band == len(BANDS) else (low, -11)  # the last two stand close
            axes.annotate(
                f"{count:,}", (place, end), (0, gap), textcoords="offset points", ha="center"
            )
        axes.margins(0.07)
        axes.set(xlabel="Stated probability", ylabel="Share of answers that were right")
        caption = (
            f"The answers of {rule} in bands of probability, with their number and 95% intervals. "
            "Below the dotted line a rule is too sure of itself."
        )
        return render(figure, "calibration", caption)
